package caddytest

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestDamagedCache(t *testing.T) {
	t.Parallel()
	const pages = 20
	u, want := undisturbed(t, pages)
	s := startProxy(t, u, samePlace+"\nmemory 1KB") // so that memory does not hide the disk
	s.waitReady()
	tr := startTraffic(s, pages)
	for name, damage := range damages {
		t.Log(name, "while running")
		damageCache(s, damage)
		tr.flow(t, 20)
		expectSame(t, everything(s), want)
		s.refresh()
		if files := cacheFiles(t, s, "pages"); len(files) != pages+1 {
			t.Errorf("%s: %d pages are on disk after a pass", name, len(files))
		}

		t.Log(name, "while stopped")
		tr.during(func() {
			s.stop()
			damageCache(s, damage)
			s.start()
		})
		s.waitReady()
		expectSame(t, everything(s), want)
	}
}

func TestKilledDuringACrawl(t *testing.T) {
	t.Parallel()
	const pages = 60
	u, want := undisturbed(t, pages)
	var fetched atomic.Int64
	u.handle(func(_ http.ResponseWriter, r *http.Request) bool {
		if isCrawler(r) && r.Header.Get("If-None-Match") == "" && strings.HasSuffix(r.URL.Path, ".html") {
			fetched.Add(1)
			time.Sleep(30 * time.Millisecond)
		}
		return false
	})
	s := startProxy(t, u, samePlace)
	tr, random := startTraffic(s, pages), rand.New(rand.NewPCG(9, 9))
	const kills = 4
	for range kills {
		goal := min(fetched.Load()+1+random.Int64N(15), pages)
		eventually(t, "the crawl goes on", func() bool { return fetched.Load() >= goal })
		tr.during(func() { s.kill(); s.start() })
	}
	s.waitReady()
	expectSame(t, everything(s), want)
	if n := fetched.Load(); n > pages+kills*8 {
		t.Errorf("%d full fetches for %d pages: progress was lost", n, pages)
	}
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	const pages = 10
	u, want := undisturbed(t, pages)
	// Permissions do not stop root, but a file where the folder should be stops everyone.
	blocked := writeFiles(t, map[string]string{"file": ""}) + "/file/cache"
	for option, warning := range map[string]string{"cache_dir " + blocked: "cannot use the cache folder", "cache_size 3KB": "cannot write to the cache"} {
		s := startProxy(t, u, samePlace+"\n"+option)
		tr := startTraffic(s, pages)
		s.waitReady()
		s.refresh()
		tr.flow(t, 20)
		tr.stop()
		expectSame(t, everything(s), want)
		if n := strings.Count(s.log.String(), warning); n != 1 {
			t.Errorf("%s: %q is logged %d times", option, warning, n)
		}
	}
}

var outages = map[string]http.HandlerFunc{
	"500":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) },
	"429":   func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusTooManyRequests) },
	"reset": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	"half a page": func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, htmlPage("Half", "<p>This is not the page.</p>"))
		_ = http.NewResponseController(w).Flush()
		panic(http.ErrAbortHandler)
	},
}

func TestOutageKeepsTheIndex(t *testing.T) {
	t.Parallel()
	const pages = 30
	u, want := undisturbed(t, pages)
	s := startProxy(t, u, samePlace)
	s.waitReady()
	tr := startTraffic(s, pages)
	for name, outage := range outages {
		// The outage begins in the middle of a pass.
		var crawled atomic.Int64
		tr.during(func() {
			u.handle(func(w http.ResponseWriter, r *http.Request) bool {
				if isCrawler(r) && strings.HasPrefix(r.URL.Path, "/book/") {
					crawled.Add(1)
				}
				down := crawled.Load() > 5
				if down {
					outage(w, r)
				}
				return down
			})
			s.request("POST", s.expand("http://127.0.0.1:{portAdmin}/webmcp/refresh?wait=1"), "").expect(t, 502, "stopped answering")
			if r := s.call("search_docs", `{"query": "shelf"}`); r.Status < 429 {
				t.Errorf("%s: a search gives %d while the site fails", name, r.Status)
			}
			// Go's transport repeats a request once if the connection is reset before any answer.
			if status := s.status()[0]; status.Pages != pages+1 || status.Problem == "" || crawled.Load() >= 2*pages {
				t.Errorf("%s: after %d requests: %+v", name, crawled.Load(), status)
			}
			u.handle(nil)
		})
		expectSame(t, everything(s), want)
	}
}

func TestBrokenPagesAreNotRetriedAndKeepTheirPlace(t *testing.T) {
	t.Parallel()
	files := manual()
	files["reference.html"] = htmlPage("Reference", links("/behind.html"))
	files["behind.html"] = article("what lies behind")
	u := startFiles(t, files)
	s := startProxy(t, u, "crawl {\nconcurrency 1\n}")
	s.waitReady()
	var failedAt, nextAt atomic.Int64
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Path {
		case "/reference.html":
			failedAt.Store(time.Now().UnixNano())
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusInternalServerError)
		case "/behind.html":
			nextAt.Store(time.Now().UnixNano())
		}
		return r.URL.Path == "/reference.html"
	})
	u.drain()
	s.refresh()
	if n, pause := countRequests(u.drain(), "/reference.html"), time.Duration(nextAt.Load()-failedAt.Load()); n != 1 || pause < time.Second {
		t.Errorf("the broken page was asked for %d times, and the crawler went on after %v", n, pause)
	}
	if status := s.status()[0]; status.Pages != 6 || !strings.Contains(reasonFor(status, "/reference.html"), "500") {
		t.Errorf("got %+v", status)
	}
	s.get("/reference.md").expect(t, 500).expectHeader(t, "Retry-After", "1")
}

func TestUpstreamThatStartsLateOrHangs(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	u.handle(func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true })
	s := startProxy(t, u, "")
	s.call("get_site_info", "").expect(t, 502)
	release := make(chan struct{})
	u.handle(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/guide/" && isCrawler(r) {
			<-release
		}
		return false
	})
	// One page hangs, and the others are listed and found all the same.
	eventually(t, "a partial index answers", func() bool {
		return strings.Contains(s.call("search_docs", `{"query": "paraffin"}`).Body, "usage.html")
	})
	s.get("/llms.txt").expect(t, 200, "Usage").expectHeader(t, "Cache-Control", "no-store")
	s.reload("") // a hanging fetch must not hold this up
	close(release)
	s.waitReady()
}

func TestReloads(t *testing.T) {
	t.Parallel()
	const pages = 40
	u, want := undisturbed(t, pages)
	// Without keepalive, the idle connections of each old reverse_proxy do not count as ours.
	s := startCaddy(t, ":{port} {\nwebmcp {\n"+samePlace+"\n}\nreverse_proxy {upstream} {\ntransport http {\nkeepalive off\n}\n}\n}", "upstream", u.Address)
	s.get("/")
	s.waitReady()
	settled := func() map[string]float64 {
		s.waitReady()
		loopback.CloseIdleConnections()
		return map[string]float64{"go_goroutines": s.metric("go_goroutines"), "process_open_fds": s.metric("process_open_fds")}
	}
	before, converted := settled(), s.metric(`caddy_webmcp_cache_lookups_total{result="converted"}`)
	tr := startTraffic(s, pages)
	for range 100 {
		s.reload("")
	}
	tr.stop()
	var after map[string]float64
	eventually(t, "what the old configs held is released", func() bool {
		after = settled()
		maps.DeleteFunc(after, func(series string, value float64) bool { return value <= before[series]+10 })
		return len(after) == 0
	})
	if now := s.metric(`caddy_webmcp_cache_lookups_total{result="converted"}`); now != converted {
		t.Errorf("%v pages were converted again", now-converted)
	}
	if sites := s.metric(`caddy_webmcp_sites{state="ready"}`) + s.metric(`caddy_webmcp_sites{state="building"}`); sites != 1 {
		t.Errorf("the gauge counts %v sites", sites)
	}
	expectSame(t, everything(s), want)
}

func TestOneCacheDirForSeveralProcesses(t *testing.T) {
	t.Parallel()
	u, want := undisturbed(t, 10)
	options := samePlace + "\ncache_dir " + t.TempDir()
	first, second := startProxy(t, u, options), startProxy(t, u, options)
	if output, err := first.command("validate", "--config", "Caddyfile").CombinedOutput(); err != nil {
		t.Errorf("validate: %v\n%s", err, output)
	}
	for _, s := range []*server{first, second} {
		s.waitReady()
		expectSame(t, everything(s), want)
	}
	if a, b := first.status()[0].CacheDir, second.status()[0].CacheDir; a == b || a == "" || b == "" {
		t.Errorf("the processes use %q and %q", a, b)
	}
}

func TestWarmRestartConvertsNothing(t *testing.T) {
	t.Parallel()
	s := startSite(t, library(10), "")
	s.kill()
	s.start()
	s.waitReady()
	s.get("/book/3.md").expect(t, 200)
	s.call("search_docs", `{"query": "topicda"}`).expect(t, 200, "/book/3.html")
	if n := s.metric(`caddy_webmcp_cache_lookups_total{result="converted"}`); n != 0 || s.metric(`caddy_webmcp_cache_lookups_total{result="disk"}`) == 0 {
		t.Errorf("%v pages were converted again", n)
	}
}

func TestReplicasBehindABalancer(t *testing.T) {
	t.Parallel()
	u := startFiles(t, library(30))
	balancer := newServer(t)
	public := "public_origin " + balancer.URL // where a check may reach either replica
	a, b := startProxy(t, u, public+"\ncrawl {\nconcurrency 1\n}"), startProxy(t, u, public+"\ncrawl {\nconcurrency 16\n}")
	a.waitReady()
	b.waitReady()
	balancer.configure(fmt.Sprintf("http://localhost:{port} {\nreverse_proxy 127.0.0.1:%d 127.0.0.1:%d {\nlb_policy round_robin\n}\n}", a.Port, b.Port))
	balancer.start()
	for _, path := range []string{"/", "/book/3.html", "/book/3.md", "/llms.txt", "/llms-full.txt", scriptOf(t, a.get("/"))} {
		for _, encoding := range []string{"Accept-Encoding: identity", "Accept-Encoding: gzip"} {
			first, second := balancer.get(path, encoding).expect(t, 200), balancer.get(path, encoding)
			etag := first.Header.Get("ETag")
			if first.Body != second.Body && strings.HasSuffix(encoding, "identity") || etag == "" || etag != second.Header.Get("ETag") {
				t.Errorf("%s differs between the replicas", path)
			}
			for range 2 {
				balancer.get(path, encoding, "If-None-Match: "+etag).expect(t, 304)
			}
		}
	}
}
