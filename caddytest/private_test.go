package caddytest

import (
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestPrivateSite(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ rule, crawl string }{
		"header":    {"basic_auth {\n{alice}\n}", `header Authorization "Basic YWxpY2U6b3BlbiBzZXNhbWU="`},
		"client_ip": {"@out not client_ip private_ranges\nrespond @out 403", "client_ip 10.1.2.3"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			caddyfile := func(crawl string) string {
				return "http://localhost:{port} {\nwebmcp {\ncrawl {\n" + crawl + "\n}\n}\n" + c.rule + "\nroot * {root}\nfile_server\n}"
			}
			s := startCaddy(t, caddyfile(""), "root", writeFiles(t, manual()), "alice", aliceAccount)
			s.waitReady()
			for range 2 { // more passes must not repeat the warning
				s.request("POST", s.expand("http://127.0.0.1:{portAdmin}/webmcp/refresh?wait=1"), "").expect(t, 502, "the site answered 40")
			}
			if log := s.log.String(); strings.Count(log, "kept out") != 1 || !strings.Contains(log, "crawl { header <name> <value> }") {
				t.Errorf("want one warning, with the fix:\n%s", log)
			}
			s.call("list_pages", "", aliceHeader).expect(t, 200, `"total":0`)
			s.get("/guide/usage.md", aliceHeader).expect(t, 200, "paraffin").expectHeader(t, "Cache-Control", "private")
			if n := len(cacheFiles(t, s, "pages")); n > 0 {
				t.Errorf("%d pages that only a signed-in caller saw are stored", n)
			}

			s.reload(caddyfile(c.crawl))
			s.waitReady()
			if status := s.status()[0]; !status.SignedIn || status.Pages != 5 || status.Problem != "" {
				t.Errorf("got %+v", status)
			}
			s.call("search_docs", `{"query": "paraffin"}`, aliceHeader).expect(t, 200, "/guide/usage.html")
			s.get("/llms.txt", aliceHeader).expect(t, 200, "Usage").expectHeader(t, "Cache-Control", "private")
		})
	}
}

// cacheFiles returns the files in the default cache that lie in a folder of the given name.
func cacheFiles(t *testing.T, s *server, folder string) (files []string) {
	t.Helper()
	_ = filepath.WalkDir(filepath.Join(s.Dir, "data", "caddy", "webmcp"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (folder == "" || filepath.Base(filepath.Dir(path)) == folder) {
			files = append(files, path)
		}
		return nil
	})
	return files
}

func TestCredentialsAreNotSentForPublicPages(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	s := startProxy(t, u, letCrawlerIn)
	s.waitReady()
	for _, r := range u.drain() {
		// The home page is read both ways, since its menus may have more for someone who is signed in.
		if r.URL.Path != "/" && (signedIn(r) || r.Header.Get("X-Forwarded-For") != "203.0.113.1") {
			t.Errorf("%s came with %v", r.URL, r.Header)
		}
	}
	if status := s.status()[0]; status.Pages != 5 || status.Problem != "" {
		t.Errorf("got %+v", status)
	}
}

func TestAPrivateSiteThatGoesPublic(t *testing.T) {
	t.Parallel()
	u := startFiles(t, guardedSite())
	refuse := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }
	u.set("reference.html", htmlPage("Reference", links("/logout")))
	u.handle(inUpstream("", refuse))
	s := startProxy(t, u, letCrawlerIn)
	s.waitReady()
	s.get("/llms.txt", aliceHeader).expect(t, 200, "Zebra")
	if countRequests(u.drain(), "/logout") > 0 {
		t.Error("the crawler signed itself out")
	}

	u.handle(inUpstream("/secret.html", refuse)) // with no reload, and no pass due
	s.get("/llms-full.txt").expect(t, 200, "!Zebra")
	if leaks := holding(harvest(s, outsider), "zebra"); len(leaks) > 0 {
		t.Errorf("leaked:\n%s", strings.Join(leaks, "\n"))
	}
	eventually(t, "the public pages are listed", func() bool { return len(s.routes()) == 5 })
}

func TestAPageThatDiffersByVisitor(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/reference.html" {
			return false
		}
		// One ETag for both, as a careless application sends it; Vary tells the truth.
		w.Header().Set("Vary", "Cookie")
		w.Header().Set("ETag", `"same"`)
		if r.Header.Get("If-None-Match") != "" {
			w.WriteHeader(http.StatusNotModified)
		} else {
			_, _ = w.Write([]byte(htmlPage("Reference", "<p>Hello, "+r.Header.Get("Cookie")+".</p>")))
		}
		return true
	})
	s := startProxy(t, u, "")
	s.waitReady()
	s.get("/reference.md", "Cookie: alice").expect(t, 200, "Hello, alice").expectHeader(t, "Cache-Control", "private")
	s.get("/reference.md", "Cookie: bob").expect(t, 200, "Hello, bob")
	s.get("/reference.md").expect(t, 200, "Hello, .")
	s.get("/llms-full.txt").expect(t, 200, "!alice")
}

func TestSearchForgetsWhatAnEarlierConfigServed(t *testing.T) {
	t.Parallel()
	internal, public := startFiles(t, manual()), startFiles(t, manual())
	internal.set("reference.html", htmlPage("Zebra reference", "<p>The takeover of the zebra.</p>"))
	release := make(chan struct{})
	defer close(release)
	public.handle(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/sitemap.xml" {
			<-release
		}
		return false
	})
	s := startProxy(t, internal, "")
	s.waitReady()
	s.reload("http://localhost:{port} {\nwebmcp\nreverse_proxy " + public.Address + "\n}")
	s.call("search_docs", `{"query": "takeover"}`).expect(t, 200, "!ebra")
	s.call("search_docs", `{"query": "paraffin"}`).expect(t, 200, "/guide/usage.html#wick")
	s.call("list_pages", "").expect(t, 200, "!ebra", `"partial":true`, "/guide/usage.html")
	s.call("get_site_info", "").expect(t, 200, `"state":"building"`)
	s.get("/llms.txt").expect(t, 200, "!ebra", "Usage").expectHeader(t, "Cache-Control", "no-store")
}
