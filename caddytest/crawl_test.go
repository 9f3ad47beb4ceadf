package caddytest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

func article(name string) string { return htmlPage(name, "<p>All there is to say about "+name+".</p>") }

func reasonFor(status site.Status, path string) string {
	if i := slices.IndexFunc(status.Skipped, func(skip health.Skip) bool { return skip.Path == path }); i >= 0 {
		return status.Skipped[i].Reason
	}
	return ""
}

func TestCrawlFindsPagesOnThisSiteOnly(t *testing.T) {
	t.Parallel()
	var elsewhere atomic.Int64
	other := "http://" + startUpstream(t, func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) })
	urlset := func(locations ...string) string {
		return `<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` +
			strings.Join(locations, "</loc></url><url><loc>") + "</loc></url></urlset>"
	}
	files := map[string]string{
		"index.html":         htmlPage("Home", links("linked.html", "private/a.html", "private/open.html", "meta.html", "header.html", "missing.html", "manual.pdf", other+"/foreign.html")),
		"robots.txt":         "\ufeffUser-agent: other\r\nDisallow: /\r\n\r\nnonsense\r\nUSER-AGENT: *\r\ndisallow: /private/\r\nAllow: /private/open\r\nSitemap: " + other + "/maps/index.xml\r\n",
		"maps/index.xml":     `<sitemapindex><sitemap><loc>https://built-for.example/maps/a.xml.gz</loc></sitemap><sitemap><loc>index.xml</loc></sitemap></sitemapindex>`,
		"maps/a.xml.gz":      string(coding.Encode([]byte(urlset(other+"/gzipped.html")), coding.Gzip, coding.Fast)),
		"sitemap.xml":        urlset("file:///file.html", " relative.html\n", "/private/b.html"),
		"meta.html":          strings.Replace(htmlPage("Meta", links("behind.html")), "<title>", `<meta name="ROBOTS" content="NOINDEX"><title>`, 1),
		"private/open.html":  article("open"),
		"private/a.html":     article("a"),
		"private/b.html":     article("b"),
		"orphans/start.html": article("start"),
	}
	for _, name := range []string{"linked", "gzipped", "file", "relative", "header", "behind", "foreign"} {
		files[name+".html"] = article(name)
	}
	u := startFiles(t, files)
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp {\ncrawl {\nstart /orphans/start.html\n}\n}\nheader /header.html X-Robots-Tag noindex\nreverse_proxy {upstream}\n}",
		"upstream", u.Address)
	s.waitReady()
	s.expectRoutes("/", "/linked.html", "/private/open.html", "/behind.html", "/gzipped.html", "/file.html", "/relative.html", "/orphans/start.html")
	requests := u.drain()
	if n := elsewhere.Load() + int64(countRequests(requests, "/private/a.html")+countRequests(requests, "/manual.pdf")); n > 0 {
		t.Errorf("%d requests that should not have been made", n)
	}
	for path, reason := range map[string]string{"/private/a.html": "robots.txt", "/meta.html": "noindex", "/header.html": "noindex", "/missing.html": "404"} {
		if got := reasonFor(s.status()[0], path); !strings.Contains(got, reason) {
			t.Errorf("%s is skipped because %q, want %q", path, got, reason)
		}
	}
	s.get("/meta.md").expect(t, 200, "# Meta") // not indexed, but as readable as the page

	converted := s.metric(`caddy_webmcp_cache_lookups_total{result="converted"}`)
	s.refresh()
	if now := s.metric(`caddy_webmcp_cache_lookups_total{result="converted"}`); converted == 0 || now != converted {
		t.Errorf("%v conversions became %v with no page changed", converted, now)
	}
}

func TestCrawlEnds(t *testing.T) {
	t.Parallel()
	files := map[string]string{"real.html": article("real")}
	stubs := ""
	for i := range 150 {
		stubs += fmt.Sprintf(`<a href="/stub%d.html">old</a> `, i)
		files[fmt.Sprintf("stub%d.html", i)] = `<meta http-equiv="refresh" content="0; url=/real.html">`
	}
	files["index.html"] = htmlPage("Home", links("/calendar/2027/", "/list?page=1", "/hop/1", "/maze/", "/real.html", "/index.html")+stubs)
	u := startFiles(t, files)
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		var n int
		if _, err := fmt.Sscanf(r.URL.Path, "/calendar/%d/", &n); err == nil {
			fmt.Fprint(w, htmlPage(fmt.Sprint("Events in ", n), links(fmt.Sprintf("../%d/", n+1), fmt.Sprintf("../%d/", n-1))))
		} else if _, err := fmt.Sscanf(r.URL.Path, "/hop/%d", &n); err == nil {
			http.Redirect(w, r, fmt.Sprint(n+1), http.StatusFound)
		} else if r.URL.Path == "/list" {
			fmt.Fprint(w, htmlPage("List", links("?page=1"+r.FormValue("page"))))
		} else if strings.HasPrefix(r.URL.Path, "/maze/") {
			fmt.Fprint(w, htmlPage("Maze", links("turn/")))
		} else {
			return false
		}
		return true
	})
	s := startProxy(t, u, "")
	s.waitReady()
	requests := u.drain()
	if status := s.status()[0]; status.Visited > 300 || countRequests(requests, "/real.html") != 1 {
		t.Errorf("%d URLs visited, and the real page %d times", status.Visited, countRequests(requests, "/real.html"))
	}
	s.call("list_pages", `{"query": "real"}`).expect(t, 200, `"total":1`)
	s.call("list_pages", `{"query": "maze"}`).expect(t, 200, `"total":1`)
	s.call("list_pages", `{"query": "stub"}`).expect(t, 200, `"total":0`)
}

func TestMaxPages(t *testing.T) {
	t.Parallel()
	s := startSite(t, manual(), "crawl {\nmax_pages 3\n}")
	s.expectRoutes("/", "/guide/", "/guide/install.html")
	if reason := reasonFor(s.status()[0], "/reference.html"); !strings.Contains(reason, "max_pages") {
		t.Errorf("got %q", reason)
	}
	s.get("/reference.md").expect(t, 200, "Every flag")
}

func TestASiteWithNoHomePage(t *testing.T) {
	t.Parallel()
	files := manual()
	delete(files, "index.html")
	u := startFiles(t, files)
	s := startProxy(t, u, "")
	eventually(t, "the log gives the fix", func() bool { return strings.Contains(s.log.String(), "crawl { start <path> }") })
	s.get("/guide/usage.md").expect(t, 200)
	s.reload("http://localhost:{port} {\nwebmcp {\ncrawl {\nstart /guide/\n}\n}\nreverse_proxy {upstream}\n}")
	s.waitReady()
	s.expectRoutes("/guide/", "/guide/install.html", "/guide/usage.html", "/reference.html")
}

func TestAHomePageThatRedirects(t *testing.T) {
	t.Parallel()
	u := startFiles(t, map[string]string{
		"en/index.html": htmlPage("Welcome", links("/de/")),
		"de/index.html": strings.Replace(htmlPage("Willkommen", "<p>Hier steht alles auf Deutsch.</p>"), `lang="en"`, `lang="de"`, 1),
	})
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/" {
			http.Redirect(w, r, map[bool]string{true: "/de/", false: "/en/"}[r.Header.Get("Accept-Language") == "de"], http.StatusFound)
		}
		return r.URL.Path == "/"
	})
	s := startProxy(t, u, "")
	s.waitReady()
	s.call("get_site_info", "").expect(t, 200, `"lang":"en"`)
	s.call("get_site_info?page=/de/", "", "Accept-Language: de").expect(t, 200, `"lang":"de"`)
	s.call("list_pages?page=/de/", "").expect(t, 200, "Willkommen", "!Welcome")
	s.get("/de/llms.txt").expect(t, 200, "Willkommen")
	s.get("/index.md").expect(t, 302).expectHeader(t, "Location", "/en/index.md")
}

func TestChangesUpstream(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	s := startProxy(t, u, "")
	s.waitReady()
	before := s.get("/llms-full.txt").Header.Get("ETag")

	u.set("guide/usage.html", htmlPage("Usage", "<p>Now it burns kerosene.</p>"+links("/added.html")))
	u.set("added.html", article("newcomers"))
	u.set("reference.html", "")
	u.set("guide/setup.html", manual()["guide/install.html"])
	u.set("guide/install.html", `<meta http-equiv="refresh" content="0; url=setup.html">`)
	s.get("/guide/usage.md").expect(t, 200, "kerosene", "!paraffin")
	s.get("/added.md").expect(t, 200, "newcomers")
	s.get("/reference.md").expect(t, 404)
	s.get("/guide/install.md").expect(t, 302)

	s.refresh()
	s.expectRoutes("/", "/guide/", "/guide/setup.html", "/guide/usage.html", "/added.html")
	s.call("search_docs", `{"query": "kerosene"}`).expect(t, 200, "/guide/usage.html")
	s.call("search_docs", `{"query": "paraffin"}`).expect(t, 200, "!/guide/usage.html")
	s.call("search_docs", `{"query": "tarball"}`).expect(t, 200, "/guide/setup.html#linux", "!install.html")
	s.get("/llms-full.txt", "If-None-Match: "+before).expect(t, 200, "kerosene", "!Every flag")

	full := s.status()[0].CacheBytes
	u.set("index.html", article("nothing else"))
	s.refresh()
	if files, size := cacheFiles(t, s, "pages"), s.status()[0].CacheBytes; len(files) != 1 || size > full/2 {
		t.Errorf("%d files and %d of %d bytes remain for one page", len(files), size, full)
	}
}

func TestNewSelectorsConvertAgain(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	s := startProxy(t, u, "")
	s.waitReady()
	s.reload("http://localhost:{port} {\nwebmcp {\nignore pre\n}\nreverse_proxy {upstream}\n}")
	s.get("/guide/install.md").expect(t, 200, "Unpack", "!tar xf")
	s.waitReady()
	s.get("/llms-full.txt").expect(t, 200, "Unpack", "!tar xf")
}

func TestVersionsThatOnlyAScriptLinks(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"index.html":    `<!doctype html><meta http-equiv="refresh" content="0; url=2.0/">`,
		"versions.json": `[{"version": "2.0", "aliases": []}, {"version": "1.0"}, {"version": "../.."}]`,
	}
	for _, version := range []string{"1.0", "2.0"} {
		files[version+"/index.html"] = htmlPage("Lantern", "<p>This is release "+version+".</p>"+links("wick/"))
		files[version+"/wick/index.html"] = htmlPage("Wick", "<p>The wick of release "+version+" burns paraffin.</p>")
	}
	s := startSite(t, files, "")
	s.call("get_site_info", "{}").expect(t, 200, `"versions":["2.0","1.0"]`, `"defaultVersion":"2.0"`)
	s.call("search_docs?page=/1.0/", `{"query": "paraffin"}`).expect(t, 200, "/1.0/wick/", "!/2.0/")
}
