package caddytest

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestFallbackPageBehindARedirect(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, `http://localhost:{port} {
		webmcp
		@bare path_regexp /[^./]+$
		redir @bare {path}/ 308
		root * {root}
		try_files {path} {path}index.html /index.html
		file_server
	}`, "root", writeFiles(t, manual()))
	s.waitReady()
	s.get("/nope.md").expect(t, 404)
	s.get("/nope/index.md").expect(t, 404)
	s.get("/guide.md").expect(t, 200, "from nothing")
}

func TestAStubAsHomeAndFallbackPage(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nroot * {root}\ntry_files {path} {path}/ /index.html\nfile_server\n}", "root",
		writeFiles(t, map[string]string{"index.html": `<meta http-equiv="refresh" content="0; url=en/">`, "en/index.html": article("homes")}))
	s.waitReady()
	s.get("/index.md").expect(t, 302).expectHeader(t, "Location", "/en/index.md") // the site says 304 for the stored stub
	s.get("/nope.md").expect(t, 404)
	s.get("/en/nope.md").expect(t, 404)
}

func TestAnUpstreamThatDoesNotKnowTheBase(t *testing.T) {
	t.Parallel()
	u := startFiles(t, portable("otter"))
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/guide" {
			http.Redirect(w, r, "/guide/", http.StatusMovedPermanently)
		}
		return r.URL.Path == "/guide"
	})
	s := startCaddy(t, "http://localhost:{port} {\nhandle_path /docs/* {\nwebmcp\nreverse_proxy {upstream}\n}\n}", "upstream", u.Address)
	expectMainJob(t, loopback, s.URL+"/docs/", "otter")
	s.get("/docs/guide.md").expect(t, 200, "keep a otter")
}

func TestAHostThatDropsTheBasesSlash(t *testing.T) {
	t.Parallel()
	u := startFiles(t, map[string]string{"döcs": htmlPage("Home", links("/döcs/otters")), "döcs/otters": article("otters")})
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		bare, hasSlash := strings.CutSuffix(r.URL.Path, "/")
		if hasSlash {
			http.Redirect(w, r, bare, http.StatusPermanentRedirect)
		}
		return hasSlash
	})
	for _, matcher := range []string{"/döcs/*", "/döcs*"} {
		s := startCaddy(t, "http://localhost:{port} {\nwebmcp "+matcher+"\nreverse_proxy {upstream}\n}", "upstream", u.Address)
		s.waitReady()
		s.get("/döcs/index.md").expect(t, 200, "# Home")
		s.request("POST", "/döcs/_webmcp/call/list_pages", "").expect(t, 200, `"routePath":"/döcs"`, `"routePath":"/döcs/otters"`)
		if matcher == "/döcs*" {
			s.get("/döcs").expectHeader(t, "Link", `</d%C3%B6cs/index.md>; rel="alternate"`)
			s.get("/döcs.md").expect(t, 200, "# Home")
		}
	}
}

func TestAnUpstreamThatInsistsOnHTTPS(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		plain := r.Header.Get("X-Forwarded-Proto") != "https"
		if plain {
			http.Redirect(w, r, "https://"+r.Host+r.URL.Path, http.StatusMovedPermanently)
		}
		return plain
	})
	s := startCaddy(t, "{\nservers {\ntrusted_proxies static private_ranges\n}\n}\nhttp://localhost:{port} {\nwebmcp\nreverse_proxy {upstream}\n}",
		"upstream", u.Address)
	s.waitReady()
	s.get("/llms.txt", "X-Forwarded-Proto: https").expect(t, 200, "Usage")
	for _, path := range []string{"/llms.txt", "/guide/usage.md"} {
		s.get(path).expect(t, 301).expectHeader(t, "Location", s.expand("https://localhost:{port}")+path)
	}
}

func TestAnUpstreamWithDatesAlone(t *testing.T) {
	t.Parallel()
	now := time.Now()
	for name, c := range map[string]struct {
		modified time.Time
		trusted  bool
	}{
		"an hour ago":          {now.Add(-time.Hour), true},
		"this very second":     {now, false},
		"a reproducible build": {time.Unix(1, 0), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var edition, conditional atomic.Int64
			address := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/" {
					http.NotFound(w, r)
					return
				}
				if r.Header["If-Modified-Since"] != nil {
					conditional.Add(1)
				}
				w.Header().Set("Date", now.UTC().Format(http.TimeFormat))
				http.ServeContent(w, r, "index.html", c.modified, strings.NewReader(article(fmt.Sprint("edition ", edition.Load()))))
			})
			s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nreverse_proxy {upstream}\n}", "upstream", address)
			s.waitReady()
			if !c.trusted {
				edition.Add(1)
			}
			s.get("/index.md").expect(t, 200, fmt.Sprint("edition ", edition.Load()))
			if n := conditional.Load(); n > 0 != c.trusted {
				t.Errorf("%d conditional requests", n)
			}
		})
	}
}

func TestDataUnderAMarkdownNameIsLeftAlone(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	types := map[string]string{"/api/README.md": "application/json", "/index.md": "text/javascript", "/guide/usage.md": "text/javascript"}
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		contentType, ok := types[r.URL.Path]
		if ok {
			w.Header().Set("Content-Type", contentType)
			fmt.Fprint(w, "[42]")
		}
		return ok
	})
	s := startProxy(t, u, "")
	s.waitReady()
	for path, contentType := range types {
		s.get(path).expect(t, 200, "[42]").expectHeader(t, "Content-Type", contentType)
	}
	s.call("get_page", `{"routePath": "/guide/usage"}`).expect(t, 200, "paraffin")
	s.get("/llms-full.txt").expect(t, 200, "paraffin", "![42]")
}

func TestRedirectsOfRobotsAndPages(t *testing.T) {
	t.Parallel()
	files := manual()
	files["static/robots.txt"] = "User-agent: *\nDisallow: /reference"
	s := startSite(t, files, "")
	s.reload("http://localhost:{port} {\nwebmcp\nredir /robots.txt /static/robots.txt\nredir /guide/install.html /guide/\nroot * {root}\nfile_server\n}")
	s.waitReady()
	s.expectRoutes("/", "/guide/", "/guide/usage.html")
	if n := len(cacheFiles(t, s, "pages")); n != 3 {
		t.Errorf("%d pages are stored, want the 3 that are left", n)
	}
}

func TestAJSONConfig(t *testing.T) {
	t.Parallel()
	files := map[string]string{"docs/orphan.html": article("orphans"), "docs/index.html": article("homes")}
	s := startCaddy(t, "", "root", writeFiles(t, files))
	s.admin("POST", "/load", s.expand(`{"admin": {"listen": "127.0.0.1:{portAdmin}"}, "apps": {"http": {"servers": {"docs": {
		"listen": ["127.0.0.1:{port}"],
		"routes": [{"match": [{"path": ["/docs/*"]}], "handle": [
			{"handler": "webmcp", "search": {"provider": "local"}, "crawl": {"start": ["/orphan.html"]}},
			{"handler": "file_server", "root": "{root}"}
		]}]}}}}}`), "Content-Type: application/json")
	s.get("/docs/").expect(t, 200, "/docs/_webmcp/bootstrap.")
	s.waitReady()
	s.request("POST", "/docs/_webmcp/call/search_docs", `{"query": "orphans"}`).expect(t, 200, `"link":"/docs/orphan.html`)
}
