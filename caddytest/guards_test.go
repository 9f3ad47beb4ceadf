package caddytest

import (
	"fmt"
	"net/http"
	"testing"
)

// TestWhatMakesAnAnswerPrivate gives each reason alone, since in most set-ups several hold at once.
func TestWhatMakesAnAnswerPrivate(t *testing.T) {
	t.Parallel()
	files := manual()
	files["staff.html"] = article("staff")
	s := startCaddy(t, `http://localhost:{port} {
		webmcp
		header /guide/ Cache-Control private
		header /guide/usage.html Set-Cookie session=1
		@out {
			path /staff.html
			not remote_ip 127.0.0.1
		}
		respond @out 403
		root * {root}
		file_server
	}
	http://intranet.example:{port} {
		webmcp {
			crawl {
				client_ip 127.0.0.1
			}
		}
		@out not remote_ip 127.0.0.1
		respond @out 403
		root * {root}
		file_server
	}`, "root", writeFiles(t, files))
	s.waitReady()
	for _, c := range []struct{ why, url, header, want string }{
		{"a public page", "/reference.md", "Accept: */*", "no-cache"},
		{"a public listing", "/llms.txt", "Accept: */*", "no-cache"},
		{"Authorization", "/llms.txt", aliceHeader, "private, no-cache"},
		{"a cookie", "/llms.txt", "Cookie: session=1", "private, no-cache"},
		{"a private page", "/guide/index.md", "Accept: */*", "private, no-cache"},
		{"a page that sets a cookie", "/guide/usage.md", "Accept: */*", "private, no-cache"},
		{"a page that the crawler has not seen", "/staff.md", "Accept: */*", "private, no-cache"},
		{"a site that admits by address", "http://intranet.example:{port}/llms.txt", "Accept: */*", "private, no-cache"},
	} {
		if got := s.get(s.expand(c.url), c.header).expect(t, 200).Header.Get("Cache-Control"); got != c.want {
			t.Errorf("%s: Cache-Control is %q, want %q", c.why, got, c.want)
		}
	}
}

func TestStoredPagesMeetTheNewRobotsRules(t *testing.T) {
	t.Parallel()
	u := startFiles(t, guardedSite())
	s := startProxy(t, u, "")
	s.waitReady()
	release := make(chan struct{})
	defer close(release)
	u.handle(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/sitemap.xml" {
			<-release
		}
		return false
	})
	u.set("robots.txt", "User-agent: *\nDisallow: /secret")
	s.reload("")
	s.call("search_docs", `{"query": "takeover"}`).expect(t, 200, "!ebra")
	s.get("/llms-full.txt").expect(t, 200, "paraffin", "!ebra")
}

func TestAnExcludedHomePageOnlyLeadsToTheOthers(t *testing.T) {
	t.Parallel()
	s := startSite(t, manual(), "exclude /index.html")
	s.expectRoutes("/guide/", "/guide/install.html", "/guide/usage.html", "/reference.html")
}

func TestA304DoesNotStandForAPrivateOrUnindexedPage(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	headers := map[string][2]string{"/reference.html": {"Cache-Control", "private"}, "/guide/usage.html": {"X-Robots-Tag", "noindex"}}
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		header, ok := headers[r.URL.Path]
		if ok && r.Header["If-None-Match"] != nil {
			w.WriteHeader(http.StatusNotModified)
		} else if ok {
			w.Header().Set("ETag", `"same"`)
			w.Header().Set(header[0], header[1])
			fmt.Fprint(w, article(r.URL.Path+r.Header.Get("Cookie")))
		}
		return ok
	})
	s := startProxy(t, u, "")
	s.waitReady()
	s.refresh()
	s.expectRoutes("/", "/guide/", "/guide/install.html", "/reference.html")
	s.get("/reference.md", "Cookie: alice").expect(t, 200, "alice")
}

func TestAnotherHandlersAnswersAreNotTheSites(t *testing.T) {
	t.Parallel()
	files := guardedSite()
	files["guide/usage.md"] = "# Zebra notes"
	s := startCaddy(t, "http://localhost:{port} {\nroot * {root}\n@other path /secret.html /guide/usage.md\nhandle @other {\nfile_server\n}\nhandle {\nwebmcp\nfile_server\n}\n}",
		"root", writeFiles(t, files))
	s.waitReady()
	s.get("/secret.html").expect(t, 200, "Zebra")
	s.call("get_page", `{"routePath": "/guide/usage"}`).expect(t, 200, "paraffin")
	s.get("/secret.md").expect(t, 404)
	s.get("/llms-full.txt").expect(t, 200, "paraffin", "!Zebra")
}
