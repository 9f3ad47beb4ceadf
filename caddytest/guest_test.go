package caddytest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/time/rate"
)

// afterPasses waits until the crawler has finished n more passes of its own accord.
func (s *server) afterPasses(n float64) {
	s.t.Helper()
	const finished = `caddy_webmcp_crawl_passes_total{outcome="finished"}`
	goal := s.metric(finished) + n
	eventually(s.t, "passes finish", func() bool { return s.metric(finished) >= goal })
}

func TestAPageThatTripsAHealthCheckIsLeftAlone(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]http.HandlerFunc{"reset": outages["reset"], "500": outages["500"]} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := startFiles(t, library(12))
			var hits atomic.Int64
			u.handle(func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path != "/book/2.html" {
					return false
				}
				hits.Add(1)
				fail(w, r)
				return true
			})
			// Without keepalive, Go's transport does not repeat a request whose connection was reset.
			s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nreverse_proxy {upstream} {\nfail_duration 3s\nunhealthy_status 500\n"+
				"transport http {\nkeepalive off\n}\n}\n}", "upstream", u.Address)
			s.waitReady()
			s.refresh()
			s.kill()
			s.start()
			s.waitReady()
			status := s.status()[0]
			if reason := reasonFor(status, "/book/2.html"); hits.Load() != 1 || status.Pages != 12 || !strings.Contains(reason, "leaves it alone") {
				t.Errorf("asked %d times; %d pages; reason: %s", hits.Load(), status.Pages, reason)
			}
			s.get("/book/3.html").expect(t, 200)
		})
	}
}

func TestTheCrawlerFindsARateUnderTheLimit(t *testing.T) {
	t.Parallel()
	const pages = 14
	u := startFiles(t, library(pages))
	// As in nginx's limit_req: one bucket for everyone, and 503 when it is empty.
	bucket := rate.NewLimiter(4, 12)
	var refused atomic.Int64
	u.handle(func(w http.ResponseWriter, _ *http.Request) bool {
		if bucket.Allow() {
			return false
		}
		refused.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	s := startProxy(t, u, "")
	s.waitReady()
	status := s.status()[0]
	if status.Pages != pages+1 || refused.Load() > 8 || refused.Load() > 0 && (status.Rate == 0 || status.Rate > 4) {
		t.Errorf("%d pages at %.1f a second, with %d requests refused", status.Pages, status.Rate, refused.Load())
	}
	s.kill()
	s.start()
	eventually(t, "the rate is remembered", func() bool { return s.status()[0].Rate >= status.Rate })
}

func TestFew404s(t *testing.T) {
	t.Parallel()
	files := library(40)
	u := startFiles(t, files)
	count := func(of func(*http.Request) bool) (missing, all int) {
		for _, r := range u.drain() {
			if of(r) {
				if all++; files[r.URL.Path[1:]] == "" && r.URL.Path != "/" {
					missing++
				}
			}
		}
		return missing, all
	}
	s := startProxy(t, u, "")
	s.waitReady()
	first, _ := count(isCrawler)
	s.refresh()
	if later, _ := count(isCrawler); first >= 10 || later >= first {
		t.Errorf("%d 404s in the first pass, and %d in the next", first, later)
	}

	s.kill()
	s.start()
	s.waitReady()
	u.set("book/5.html", htmlPage("topicfa", "<p>This has changed since the last pass.</p>"))
	s.get("/book/3.md").expect(t, 200, "topicda")
	s.get("/book/5.md").expect(t, 200, "has changed")
	s.get("/book/6.html", "Accept: text/markdown").expect(t, 200, "# topicga")
	s.call("get_page", `{"routePath": "/book/7"}`).expect(t, 200, "topicha")
	isCaller := func(r *http.Request) bool { return !isCrawler(r) }
	if missing, all := count(isCaller); missing > 0 || all != 4 {
		t.Errorf("four pages took %d requests, of which %d were 404s", all, missing)
	}
	s.get("/llms.txt").expect(t, 200, "topicda")
	if missing, _ := count(isCaller); missing > 0 {
		t.Errorf("llms.txt caused %d 404s", missing)
	}

	for i := range 40 {
		u.set(fmt.Sprintf("book/%d.md", i), "The upstream's own text.")
	}
	u.set("index.md", "The upstream's own text.")
	u.set("llms.txt", "The upstream's own index.")
	s.refresh()
	s.get("/book/3.md").expect(t, 200, "own text")
	s.get("/llms.txt").expect(t, 200, "own index")
}

func TestUnsafeLinksAreNotFollowed(t *testing.T) {
	t.Parallel()
	unsafe := []string{"/notes/1/delete", "/cart/add/7", "/Account/Logout/all", "/notes/shopping/remove", "/by-method", "/hidden", "/in-hidden", "/by-meta", "/by-header"}
	files := map[string]string{
		"index.html": strings.Replace(htmlPage("Home", links(unsafe[:4]...)+links("/meta.html", "/header.html", "/commands/delete.html")+
			`<a href="/by-method" data-method="delete">Delete</a> <a href="/hidden" style="display: none">x</a><div hidden><a href="/in-hidden">x</a></div>`),
			"<main>", `<nav class="sidebar"><ul><li><a href="/">Home</a><li><a href="/api/logout">Log out</a><li><a href="/Account/Logout/all">Sign out</a>
<li>More<ul style="display: none"><li><a href="/collapsed.html">Collapsed</a></ul></ul></nav><main>`, 1),
		"meta.html":   strings.Replace(htmlPage("Meta", links("/by-meta")), "<title>", `<meta name="robots" content="NoFollow, max-image-preview: none"><title>`, 1),
		"header.html": htmlPage("Header", links("/by-header")),
		"robots.txt":  "Sitemap: /sitemap.php?part=1",
		"sitemap.php": "\ufeffhttps://built-for.example/v/2/delete\r\n",
	}
	for _, name := range []string{"commands/delete.html", "api/logout", "collapsed.html", "v/2/delete"} {
		files[name] = article(name)
	}
	for options, token := range map[string]string{"": "", "crawl {\nheader X-Token secret\n}": "secret"} {
		u := startFiles(t, files)
		var sessions atomic.Int64
		u.handle(func(w http.ResponseWriter, r *http.Request) bool {
			if r.Header.Get("X-Token") != token || r.URL.Path == "/sitemap.php" && r.URL.RawQuery != "part=1" {
				w.WriteHeader(http.StatusForbidden)
				return true
			}
			if _, err := r.Cookie("visitor"); err != nil && isCrawler(r) {
				http.SetCookie(w, &http.Cookie{Name: "visitor", Value: fmt.Sprint(sessions.Add(1))})
			}
			if r.URL.Path == "/header.html" {
				w.Header().Set("X-Robots-Tag", "nofollow")
			}
			return false
		})
		s := startProxy(t, u, options)
		s.waitReady()
		for _, r := range u.drain() {
			if slices.Contains(unsafe, r.URL.Path) {
				t.Errorf("%s was fetched", r.URL.Path)
			}
		}
		want := []string{"/", "/api/logout", "/collapsed.html", "/commands/delete.html", "/header.html", "/meta.html", "/v/2/delete"}
		if got := slices.Sorted(slices.Values(s.routes("X-Token: " + token))); !slices.Equal(got, want) || sessions.Load() != 1 {
			t.Errorf("listed %q, in %d sessions", got, sessions.Load())
		}
		if reason := reasonFor(s.status()[0], "/notes/1/delete"); !strings.Contains(reason, "action") {
			t.Errorf("got %q", reason)
		}
	}
}

func TestTrapsEndAndStatusSaysSo(t *testing.T) {
	t.Parallel()
	u := startFiles(t, map[string]string{"index.html": htmlPage("Home", links("/days/2027-01-04", "/shop/"))})
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if day, err := time.Parse("/days/2006-01-02", r.URL.Path); err == nil {
			fmt.Fprint(w, htmlPage(day.Format("Monday, 2 January"), links(day.AddDate(0, 0, 1).Format(time.DateOnly), day.AddDate(0, 0, -1).Format(time.DateOnly))))
		} else if chosen, ok := strings.CutPrefix(r.URL.Path, "/shop/"); ok {
			fmt.Fprint(w, htmlPage("Shirts "+chosen, links(strings.Fields("red/ blue/ green/ small/ large/ wool/ silk/ cheap/")...)))
		}
		return strings.HasPrefix(r.URL.Path, "/days/") || strings.HasPrefix(r.URL.Path, "/shop/")
	})
	s := startProxy(t, u, "")
	s.waitReady()
	status := s.status()[0]
	if text := fmt.Sprint(status.Skipped); status.Visited > 500 || !strings.Contains(text, "/days/") || !strings.Contains(text, "under /shop/ seem endless") {
		t.Errorf("%d URLs visited; skipped: %.1000s", status.Visited, text)
	}
}

func TestAValidatorThatNeverChanges(t *testing.T) {
	t.Parallel()
	var fuel atomic.Value
	fuel.Store("paraffin")
	address := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("ETag", `"constant"`)
		http.ServeContent(w, r, "index.html", time.Time{}, strings.NewReader(article(fuel.Load().(string))))
	})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nreverse_proxy {upstream}\n}", "upstream", address)
	s.waitReady()
	fuel.Store("kerosene")
	s.refresh()
	s.get("/index.md").expect(t, 200, "kerosene")
	s.call("search_docs", `{"query": "kerosene"}`).expect(t, 200, `"link":"/`)

	fuel.Store("beeswax")
	s.reload("http://localhost:{port} {\nwebmcp {\ncrawl {\nrefresh 1ms\n}\n}\nreverse_proxy {upstream}\n}")
	s.afterPasses(9)
	s.get("/index.md").expect(t, 200, "beeswax")
}

func TestAPassDuringADeploy(t *testing.T) {
	t.Parallel()
	const pages = 20
	u := startFiles(t, library(pages))
	s := startProxy(t, u, "")
	s.waitReady()
	for name, deploy := range map[string]func(http.ResponseWriter, *http.Request) bool{
		"maintenance": func(w http.ResponseWriter, _ *http.Request) bool {
			fmt.Fprint(w, htmlPage("Back soon", "<p>We are putting a new release in place.</p>"))
			return true
		},
		"have gone": func(w http.ResponseWriter, r *http.Request) bool {
			missing := strings.HasPrefix(r.URL.Path, "/book/1")
			if missing {
				http.NotFound(w, r)
			}
			return missing
		},
	} {
		u.handle(deploy)
		s.admin("POST", "/webmcp/refresh", "")
		eventually(t, "status tells of the loss", func() bool { return strings.Contains(s.admin("GET", "/webmcp/status", ""), name) })
		if status := s.status()[0]; status.Pages != pages+1 {
			t.Errorf("%s: %d pages", name, status.Pages)
		}
		u.handle(nil)
		s.refresh()
		s.get("/llms.txt").expect(t, 200, "Library", "/book/13", "!Back soon")
	}
}

func TestRobotsTxtAsRFC9309HasIt(t *testing.T) {
	t.Parallel()
	u := startFiles(t, map[string]string{
		"index.html": htmlPage("Home", links("/secret.html")), "secret.html": article("secrets"),
		"docs/index.html": article("docs"), "docs/mapped.html": article("maps"), "docs/start.html": article("starts"),
		"sitemap.xml": "<urlset><url><loc>/docs/mapped.html</loc></url><url><loc>/secret.html</loc></url></urlset>",
		"robots.txt":  "User-agent: *\nDisallow: /\n" + strings.Repeat("# "+strings.Repeat("padding ", 128)+"\n", 1100) + "Allow: /docs/\n",
	})
	failing := func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/robots.txt" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return r.URL.Path == "/robots.txt"
	}
	u.handle(failing)
	s := startProxy(t, u, "crawl {\nstart /docs/start.html\n}")
	for range 5 {
		s.request("POST", s.expand("http://127.0.0.1:{portAdmin}/webmcp/refresh?wait=1"), "").expect(t, 502, "robots.txt")
	}
	u.handle(nil)
	s.refresh()
	u.handle(failing) // now there is an earlier copy to go by
	s.refresh()
	s.expectRoutes("/docs/", "/docs/mapped.html", "/docs/start.html")
	if n := countRequests(u.drain(), "/secret.html"); n > 0 {
		t.Errorf("a disallowed page was asked for %d times", n)
	}
}

func TestTheRateOptionAndCrawlDelay(t *testing.T) {
	t.Parallel()
	for options, robots := range map[string]string{"crawl {\nrate 10\n}": "User-agent: *\nCrawl-delay: 60", "": "User-agent: caddy-webmcp\nCrawl-delay: 0.1"} {
		files := manual()
		files["robots.txt"] = robots
		u := startFiles(t, files)
		var (
			mu    sync.Mutex
			times []time.Time
		)
		u.handle(func(http.ResponseWriter, *http.Request) bool {
			mu.Lock()
			defer mu.Unlock()
			times = append(times, time.Now())
			return false
		})
		s := startProxy(t, u, options)
		s.waitReady()
		mu.Lock()
		// The first two requests are those that lead to robots.txt.
		if took := times[len(times)-1].Sub(times[0]); took < time.Duration(len(times)-2)*100*time.Millisecond || s.status()[0].Rate != 10 {
			t.Errorf("%q: %d requests in %v, at %v a second", options, len(times), took, s.status()[0].Rate)
		}
		mu.Unlock()
	}
}

func TestAHomePageThatMoves(t *testing.T) {
	t.Parallel()
	u := startFiles(t, nil)
	var current atomic.Value
	current.Store("/1.0/")
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		switch home := current.Load().(string); r.URL.Path {
		case "/":
			http.Redirect(w, r, home, http.StatusFound)
		case home:
			fmt.Fprint(w, article("release "+home))
		default:
			return false
		}
		return true
	})
	s := startProxy(t, u, "")
	s.waitReady()
	current.Store("/2.0/")
	s.get("/llms.txt").expect(t, 200)
	eventually(t, "the new home page is listed", func() bool { return strings.Contains(s.get("/llms.txt").Body, "/2.0/index.md") })
}

func TestMadeUpHostsDoNotKeepTheRealOneOut(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, ":{port} {\nwebmcp {\nmax_sites 3\n}\nroot * {root}\nfile_server\n}", "root", writeFiles(t, manual()))
	for i := range 16 {
		s.get("/", fmt.Sprintf("Host: made-up-%d.example", i)).expect(t, 200, "bootstrap.")
	}
	s.reload("")
	s.get("/llms.txt").expect(t, 200)
	for i := range 16 {
		s.get("/", fmt.Sprintf("Host: more-%d.example", i))
	}
	s.waitReady()
	s.get("/llms.txt").expect(t, 200, "Usage")
}
