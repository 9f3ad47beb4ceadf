package crawl

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// fixture is a crawler in front of a fake upstream that passes for a proxied one.
type fixture struct {
	*Crawler
	*fetchtest.Upstream
	t   *testing.T
	dir string
}

// onFakeClock runs test against a home page that links to /p0 and so on.
func onFakeClock(t *testing.T, pages int, test func(*testing.T, *fixture)) {
	// The store's compressors make their channels at first use, which must not be inside a bubble.
	warm := newFixture(t, 1)
	warm.crawl()
	warm.restart()
	synctest.Test(t, func(t *testing.T) { test(t, newFixture(t, pages)) })
}

func newFixture(t *testing.T, pages int) *fixture {
	files := map[string]string{"/": fetchtest.Page("everything", numbered(pages)...)}
	for _, path := range numbered(pages) {
		files[path] = fetchtest.Page(path)
	}
	f := &fixture{Upstream: fetchtest.New(files), t: t, dir: t.TempDir()}
	f.answer(func(string) int { return 0 })
	f.restart()
	return f
}

func (f *fixture) restart() {
	if f.Crawler != nil {
		f.upstream.Folder.Close()
	}
	pages, err := reader.New("", nil, 1<<20)
	if err != nil {
		f.t.Fatal(err)
	}
	upstream := &reader.Upstream{
		Reader: pages, Fetcher: f.Upstream, Scope: route.Scope{Base: "/"},
		Origin: &url.URL{Scheme: "http", Host: "docs.test"}, Folder: &store.Folder{Wanted: f.dir},
	}
	f.t.Cleanup(func() { pages.Close(); upstream.Folder.Close() })
	config := Config{Refresh: time.Hour, Concurrency: 4, MaxPages: 1000, CacheSize: 1 << 30}
	f.Crawler = New(f.t.Context(), config, upstream, NewThrottle(), func(message string, cause error) { f.t.Error(message, cause) })
	f.Resume()
}

// answer has the upstream send the status that a function gives for a path, unless that is zero.
func (f *fixture) answer(statusOf func(path string) int) {
	f.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Via", "1.1 Caddy")
		status := statusOf(r.URL.Path)
		if status != 0 {
			w.WriteHeader(status)
		}
		return status != 0
	})
}

func (f *fixture) pass() error {
	session, err := f.Begin(f.t.Context())
	if err != nil {
		return err
	}
	return session.Crawl(f.t.Context())
}

// crawl runs a pass that must finish, and returns the paths that it asked for.
func (f *fixture) crawl() (paths []string) {
	f.t.Helper()
	f.Drain()
	if err := f.pass(); err != nil {
		f.t.Fatal(err)
	}
	for _, r := range f.Drain() {
		paths = append(paths, r.URL.Path)
	}
	return paths
}

func withPrefix(paths []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !strings.HasPrefix(path, prefix) || strings.HasSuffix(path, ".md") })
}

func TestVisitorsKeepTheirShareOfARateLimit(t *testing.T) {
	for _, status := range []int{http.StatusServiceUnavailable, http.StatusTooManyRequests} {
		onFakeClock(t, 300, func(t *testing.T, f *fixture) {
			bucket := rate.NewLimiter(10, 20)
			f.answer(func(string) int { return map[bool]int{false: status}[bucket.Allow()] })
			var visitors, refused atomic.Int64
			go func() {
				for ; t.Context().Err() == nil; time.Sleep(250 * time.Millisecond) {
					if visitors.Add(1); !bucket.Allow() {
						refused.Add(1)
					}
				}
			}()
			t.Cleanup(func() { time.Sleep(time.Second) })
			began := time.Now()
			f.crawl()
			if got := f.Progress(); len(f.Records.Pages()) != 301 || got.Rate > 5 || time.Since(began) > 2*time.Minute || 100*refused.Load() >= visitors.Load() {
				t.Errorf("%d: %d pages in %v, at %.1f a second; %d of %d visitors refused",
					status, len(f.Records.Pages()), time.Since(began), got.Rate, refused.Load(), visitors.Load())
			}
		})
	}
}

func TestAFailedURLBacksOff(t *testing.T) {
	for status, tries := range map[int]int{http.StatusInternalServerError: 1, http.StatusServiceUnavailable: 2} {
		onFakeClock(t, 3, func(t *testing.T, f *fixture) {
			f.answer(func(path string) int { return map[string]int{"/p1": status}[path] })
			expect := func(when string, want int) {
				if got := len(withPrefix(f.crawl(), "/p1")); got != want || f.Progress().Rate != 0 {
					t.Errorf("%d, %s: %d requests, want %d; rate %v", status, when, got, want, f.Progress().Rate)
				}
			}
			expect("at first", tries)
			f.restart()
			expect("after a restart", 0)
			time.Sleep(firstBackoff)
			expect("after the backoff", tries)
			time.Sleep(firstBackoff)
			expect("within the next", 0)
			f.answer(func(string) int { return 0 })
			f.Refresh()
			expect("in a refresh", 1)
		})
	}
}

// Caddy holds a missed deadline against the upstream's health, but not a cancelled request.
func TestAPageThatHangsIsCancelledAndLeftAlone(t *testing.T) {
	onFakeClock(t, 3, func(t *testing.T, f *fixture) {
		var ends []error
		f.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/p1" {
				<-r.Context().Done()
				ends = append(ends, context.Cause(r.Context()))
			}
			return false
		})
		f.crawl()
		if f.crawl(); len(ends) != 1 || !errors.Is(ends[0], context.Canceled) || len(f.Records.Pages()) != 3 {
			t.Errorf("the requests ended with %v, and the pages are %v", ends, f.Records.Pages())
		}
	})
}

func TestAPassGoesOnWhereAnOutageEndedIt(t *testing.T) {
	onFakeClock(t, 40, func(t *testing.T, f *fixture) {
		var requests atomic.Int64
		f.answer(func(string) int { return map[bool]int{true: http.StatusServiceUnavailable}[requests.Add(1) > 30] })
		if err := f.pass(); !errors.Is(err, ErrOutage) || requests.Load() > 45 {
			t.Errorf("%v after %d requests", err, requests.Load())
		}
		f.answer(func(string) int { return 0 })
		if paths := withPrefix(f.crawl(), "/p"); len(paths) > 20 || len(f.Records.Pages()) != 41 {
			t.Errorf("%d pages after asking for %v", len(f.Records.Pages()), paths)
		}
	})
}

func TestAPageThatCrashesTheUpstreamTwiceIsLeftAlone(t *testing.T) {
	onFakeClock(t, 3, func(t *testing.T, f *fixture) {
		var upAt atomic.Int64
		f.answer(func(path string) int {
			if now := time.Now().Unix(); path == "/p1" && now >= upAt.Load() {
				upAt.Store(now + 5)
			}
			time.Sleep(10 * time.Millisecond) // the crash takes the requests beside it along
			return map[bool]int{true: http.StatusBadGateway}[time.Now().Unix() < upAt.Load()]
		})
		for range 2 {
			if err := f.pass(); !errors.Is(err, ErrOutage) {
				t.Fatal(err)
			}
			time.Sleep(time.Minute)
		}
		f.Refresh()
		if paths := withPrefix(f.crawl(), "/p"); !slices.Equal(slices.Sorted(slices.Values(paths)), []string{"/p0", "/p2"}) {
			t.Errorf("asked for %v", paths)
		}
		f.answer(func(string) int { return 0 })
		f.Answered("/p1")
		if paths := withPrefix(f.crawl(), "/p1"); len(paths) != 1 {
			t.Errorf("once a caller has read it, asked for %v", paths)
		}
	})
}

func TestBrokenPagesSeldomTripAHealthCheck(t *testing.T) {
	for broken, maxTrips := range map[string]int64{"/p": maxOutagesInFolder, "/": 8} {
		onFakeClock(t, 20, func(t *testing.T, f *fixture) {
			f.Concurrency = 1
			var (
				trips     atomic.Int64
				healthyAt time.Time
			)
			// As Caddy does with fail_duration 30s and unhealthy_status 500.
			f.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
				if time.Now().Before(healthyAt) {
					w.WriteHeader(http.StatusServiceUnavailable)
					return true
				}
				w.Header().Set("Via", "1.1 Caddy")
				if !strings.HasPrefix(r.URL.Path, broken) {
					return false
				}
				trips.Add(1)
				healthyAt = time.Now().Add(30 * time.Second)
				w.WriteHeader(http.StatusInternalServerError)
				return true
			})
			ctx, stop := context.WithTimeout(t.Context(), 3*time.Hour)
			defer stop()
			if f.Schedule.Run(ctx, f.pass, func(error, time.Duration) {}); trips.Load() == 0 || trips.Load() > maxTrips {
				t.Errorf("%s: %d outages in three hours", broken, trips.Load())
			}
		})
	}
}

func TestBrokenLinksAreRetriedAFewAtATime(t *testing.T) {
	onFakeClock(t, 0, func(t *testing.T, f *fixture) {
		f.Set("/", fetchtest.Page("everything", numbered(20)...))
		f.crawl()
		f.Set("/p7", fetchtest.Page("latecomers"))
		for range 7 {
			if paths := slices.DeleteFunc(f.crawl(), func(path string) bool { return path == "/" || path == "/p7" }); len(paths) > 7 {
				t.Errorf("asked for %v", paths)
			}
		}
		if pages := f.Records.Pages(); !slices.Equal(pages, []string{"/", "/p7"}) {
			t.Errorf("found %v", pages)
		}
	})
}

func TestALargeLossIsConfirmedAndThenWatched(t *testing.T) {
	onFakeClock(t, 20, func(t *testing.T, f *fixture) {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		go f.Schedule.Run(ctx, f.pass, func(error, time.Duration) {})
		synctest.Wait()
		whole, began := fetchtest.Page("everything", numbered(20)...), time.Now()
		f.Set("/", fetchtest.Page("everything", numbered(10)...))
		if err := <-f.Refresh(); err != nil || time.Since(began) != confirmAfter || len(f.Records.Pages()) != 11 {
			t.Errorf("%d pages after %v: %v", len(f.Records.Pages()), time.Since(began), err)
		}
		f.Set("/", whole)
		if time.Sleep(time.Minute); len(f.Records.Pages()) != 21 {
			t.Errorf("%d pages a minute after they came back", len(f.Records.Pages()))
		}
	})
}

func TestOwnMarkdownIsLearntAndRemembered(t *testing.T) {
	onFakeClock(t, 30, func(t *testing.T, f *fixture) {
		f.crawl()
		f.restart()
		if !f.lacks("/p1.md") || !f.lacks("/llms.txt") || f.lacks("/README.md") {
			t.Errorf("lacks %+v", f.lacked.Load())
		}
		for _, path := range numbered(30) {
			f.Set(path+".md", "Its own.")
		}
		f.Set("/index.md", "Its own.")
		if f.crawl(); f.lacks("/p1.md") || len(f.upstream.Folder.Pages().Entries()) != 62 {
			t.Errorf("lacks %+v, and stores %d files", f.lacked.Load(), len(f.upstream.Folder.Pages().Entries()))
		}
	})
}

func TestActions(t *testing.T) {
	for want, paths := range map[string]string{
		"action": "/notes/1/delete /notes/1/edit/ /cart/add/7 /cart/clear /Account/Logout/all /logout.php /users/sign_out /delete_note/12 " +
			"/posts/0b9e6c1e-3f1a-4c55-9d1e-5a0f6f1c2b3d/publish",
		"maybe": "/api/logout /notes/shopping/delete /api/cart/add /cli/remove/",
		"page":  "/commands/delete.html /docs/16/delete.html /guide/delete-a-file/ /cli/add/ /archive/2024/ /v2/edit/ /vector/clear /signing-out",
	} {
		for path := range strings.FieldsSeq(paths) {
			got := map[[2]bool]string{{false, false}: "page", {false, true}: "maybe"}[[2]bool{isAction(path), mayBeAction(path)}]
			if isAction(path) {
				got = "action"
			}
			if got != want {
				t.Errorf("%s: %s", path, got)
			}
		}
	}
}
