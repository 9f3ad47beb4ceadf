package caddytest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func stubTo(url string) string { return `<meta http-equiv="refresh" content="0; url=` + url + `">` }

func TestRedirectsToOtherHosts(t *testing.T) {
	t.Parallel()
	u := startFiles(t, map[string]string{
		"index.html": strings.Replace(htmlPage("Home", links("/a.html")), "<title>", `<link rel="canonical" href="https://built.example/"><title>`, 1),
		"a.html":     article("otter"),
		"stub.html":  stubTo("https://new.example/a.html"),
		"alias.html": stubTo("https://built.example/a.html"),
	})
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		host, ok := strings.CutPrefix(r.URL.Path, "/to/")
		if ok {
			http.Redirect(w, r, "https://"+host+"/a.html", http.StatusMovedPermanently)
		}
		return ok
	})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp {\npublic_origin https://public.example\n}\nreverse_proxy {upstream} {\nheader_up Host inner.example\n}\n}\n"+
		"http://moved.localhost:{port} {\nwebmcp\nredir https://new.example{uri} 301\n}", "upstream", u.Address)
	eventually(t, "both sites are diagnosed", func() bool {
		status := s.status()
		return len(status) == 2 && status[0].Pages+status[1].Pages == 2 && strings.Contains(status[0].Problem+status[1].Problem, "another host")
	})
	getPage := func(route string) reply { return s.call("get_page", fmt.Sprintf(`{"routePath": %q}`, route)) }
	for _, route := range []string{"/to/new.example", "/stub.html"} {
		getPage(route).expect(t, 404, "another host", "https://new.example/a.html", "!sign in", "!otter")
	}
	s.get("/to/new.example.md").expect(t, 301).expectHeader(t, "Location", "https://new.example/a.html")
	for _, route := range []string{"/to/inner.example", "/to/public.example", "/alias.html"} {
		getPage(route).expect(t, 200, `"routePath":"/a.html"`)
	}
}

func TestAFoldersFallbackPageIsNoPage(t *testing.T) {
	t.Parallel()
	root := writeFiles(t, map[string]string{
		"index.html":      htmlPage("Home", links("/app/", "/book/")),
		"app/index.html":  htmlPage("App", "<p>The app's front page.</p>"+links("real.html", "dead/link.html")),
		"app/real.html":   article("otter"),
		"book/index.html": htmlPage("Intro", links("intro.html")),
		"book/intro.html": htmlPage("Intro", links("intro.html")),
	})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nroot * {root}\nhandle /app/* {\ntry_files {path} /app/index.html\n}\nfile_server\n}", "root", root)
	s.waitReady()
	for _, twin := range []string{"/app/nothing.md", "/app/deep/nothing/index.md", "/app/dead/link.md"} {
		s.get(twin).expect(t, 404, "!front page")
	}
	for _, twin := range []string{"/app/index.md", "/app/real.md", "/book/intro.md"} {
		s.get(twin).expect(t, 200)
	}
}

func TestNoIndexOnAWholeSiteOrVersion(t *testing.T) {
	t.Parallel()
	marked := func(html string) string {
		return strings.Replace(html, "<title>", `<meta name="robots" content="noindex, nofollow"><title>`, 1)
	}
	root := writeFiles(t, map[string]string{
		"index.html":    htmlPage("Home", links("a.html", "b.html", "draft.html", "v1/")),
		"a.html":        article("otter"),
		"b.html":        article("stoat"),
		"draft.html":    marked(article("ferret")),
		"v1/index.html": marked(htmlPage("Old home", links("a.html", "b.html"))),
		"v1/a.html":     marked(article("marten")),
		"v1/b.html":     marked(article("weasel")),
	})
	plain := writeFiles(t, map[string]string{"index.html": htmlPage("Home", links("a.html")), "a.html": article("badger")})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nroot * {root}\nfile_server\n}\n"+
		"http://localhost:{port2} {\nwebmcp\nheader X-Robots-Tag \"noindex, nofollow\"\nroot * {plain}\nfile_server\n}", "root", root, "plain", plain)
	s.waitReady()
	s.call("search_docs", `{"query": "marten", "version": "v1"}`).expect(t, 200, "/v1/a.html")
	s.get("/llms-full.txt").expect(t, 200, "otter", "!ferret")
	s.get(s.expand("http://localhost:{port2}/llms-full.txt")).expect(t, 200, "badger")
}
