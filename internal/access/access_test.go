package access_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// rule returns the status that a user gets at a path, or 0 for the page. The crawler's credentials name "crawler".
type rule func(user, path string) int

// lab is a crawled site whose folders each hold some pages about the folder's name.
type lab struct {
	*testing.T
	*fetchtest.Upstream
	site *site.Site
}

func word(i int) string { return fmt.Sprintf("topic%c%c", 'a'+i/26, 'a'+i%26) }

func newLab(t *testing.T, folders map[string]int, r rule) lab {
	files, links := map[string]string{}, []string{}
	for folder, pages := range folders {
		for i := range pages {
			path := folder + word(i) + ".html"
			files[path], links = fetchtest.Page("lantern"+strings.ReplaceAll(folder, "/", " ")+word(i)), append(links, path)
		}
	}
	slices.Sort(links)
	files["/"] = fetchtest.Page("Home", links...)
	l := lab{T: t, Upstream: fetchtest.New(files)}
	l.enforce(r)
	pages, _ := reader.New("", nil, 1<<20)
	sites := site.Start(t.Context(), site.Config{
		Scope: route.Scope{Base: "/"}, Fetcher: l.Upstream, Reader: pages, Logger: slog.New(slog.DiscardHandler),
		Hosts: []string{"example.com"}, Origin: func(host string) *url.URL { return &url.URL{Scheme: "http", Host: host} },
		CacheDir: t.TempDir(), Index: new(publish.IndexConfig),
		Crawl: crawl.Config{
			Refresh: time.Hour, Concurrency: 4, MaxPages: 10_000, CacheSize: 1 << 30,
			Credentials: fetch.Credentials{Header: http.Header{"X-User": {"crawler"}}},
		},
	})
	t.Cleanup(func() { sites.Close(); pages.Close() })
	l.site = sites.For("example.com")
	l.refresh()
	return l
}

func (l lab) refresh() {
	if err := l.site.Refresh()(l.Context()); err != nil {
		l.Log(err)
	}
	l.Drain()
}

func (l lab) enforce(r rule) {
	l.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		status := r(request.Header.Get("X-User"), request.URL.Path)
		if status == http.StatusOK {
			fmt.Fprint(w, fetchtest.Page("Not in your country"))
		} else if status != 0 {
			w.WriteHeader(status)
		}
		return status != 0
	})
}

func open(string, string) int { return 0 }

// refuse gives status to the named users under a prefix.
func refuse(status int, prefix string, users ...string) rule {
	return func(user, path string) int {
		if slices.Contains(users, user) && strings.HasPrefix(path, prefix) {
			return status
		}
		return 0
	}
}

func (l lab) caller(user string) *access.Caller {
	r := httptest.NewRequest(http.MethodGet, "/llms.txt", nil)
	if user != "" {
		r.Header.Set("X-User", user)
	}
	return l.site.Guard.Caller(r, "/llms.txt")
}

func (l lab) view(user string) *access.View {
	view, err := l.caller(user).Admit(l.Context())
	if err != nil {
		l.Fatal(err)
	}
	return view
}

// list returns the listing, and all that it shows but the home page.
func (l lab) list(user string) (listing *access.Listing, text string) {
	listing, err := l.view(user).List(l.Context(), (*outline.Outline).All)
	if err != nil {
		l.Fatal(err)
	}
	for _, summary := range listing.All()[1:] {
		markdown, err := listing.Markdown(l.Context(), summary)
		if err != nil {
			l.Fatal(err)
		}
		text += fmt.Sprintln(summary.Route, summary.Title, summary.Description, summary.TOC, markdown)
	}
	return listing, text
}

func (l lab) search(user, text string) (results access.Results, shown string) {
	view := l.view(user)
	edition, _ := view.Edition(l.Context(), "", "", "")
	results, err := view.Search(l.Context(), search.Query{Text: text, Limit: 10}, edition, "")
	if err != nil {
		l.Fatal(err)
	}
	return results, fmt.Sprint(results.Groups)
}

// requests counts those that a user has made since the last call.
func (l lab) requests(user string) (n, conditional int) {
	for _, r := range l.Drain() {
		if r.Header.Get("X-User") == user {
			if n++; r.Header["If-None-Match"] != nil {
				conditional++
			}
		}
	}
	return n, conditional
}

func (l lab) expect(text string, parts ...string) {
	l.Helper()
	for _, part := range parts {
		if plain, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, plain) == unwanted {
			l.Errorf("want %q in: %.1500s", part, text)
		}
	}
}

func TestAListFindsARuleOnAFolder(t *testing.T) {
	l := newLab(t, map[string]int{"/": 20, "/guide/": 20, "/guide/admin/": 20, "/guide/admin/deep/": 5, "/api/": 20}, open)
	for _, status := range []int{http.StatusForbidden, http.StatusNotFound, http.StatusOK} {
		user := fmt.Sprint("user", status)
		l.enforce(refuse(status, "/guide/admin/", user))
		listing, text := l.list(user)
		l.expect(text, "!admin", "/guide/topicat.html", "/api/topicaa.html")
		if n, conditional := l.requests(user); conditional > 8 || conditional < n && status != http.StatusOK || listing.Partial || listing.Len() != 61 {
			t.Errorf("%d: %d requests, %d conditional, %d pages, partial: %t", status, n, conditional, listing.Len(), listing.Partial)
		}
		_, hits := l.search(user, "lantern admin")
		l.expect(hits, "!admin", "lantern")
	}
	_, text := l.list("other")
	l.expect(text, "admin deep")
}

func TestChecksAreBounded(t *testing.T) {
	folders := map[string]int{"/large/": 10}
	for i := range 80 {
		folders["/"+word(i)+"/"] = 2
	}
	l := newLab(t, folders, refuse(http.StatusForbidden, "/large/", "bob"))
	listing, text := l.list("bob")
	l.expect(text, "!large")
	if n, _ := l.requests("bob"); n > 50 || listing.Len() != 161 {
		t.Errorf("%d requests for %d pages", n, listing.Len())
	}
}

func TestSearchRefillsWhatItDrops(t *testing.T) {
	l := newLab(t, map[string]int{"/admin/": 100, "/guide/": 12}, refuse(http.StatusForbidden, "/admin/", "bob"))
	results, hits := l.search("bob", "lantern admin")
	l.expect(hits, "!admin")
	if n, _ := l.requests("bob"); len(results.Groups[0].Results) != 10 || results.Incomplete || n > 30 {
		t.Errorf("%d requests: %+v", n, results)
	}
	l.search("bob", "lantern admin")
	if n, _ := l.requests("bob"); n != 1 {
		t.Errorf("a repeated search made %d requests", n)
	}
}

func TestAFailedCheckHidesItsPageAndSaysSo(t *testing.T) {
	l := newLab(t, map[string]int{"/guide/": 3}, open)
	l.enforce(refuse(http.StatusTooManyRequests, "/guide/topicab", "bob"))
	results, hits := l.search("bob", "lantern")
	listing, text := l.list("bob")
	l.expect(hits+text, "!topicab", "topicaa")
	if !results.Incomplete || !listing.Partial {
		t.Errorf("incomplete: %t, partial: %t", results.Incomplete, listing.Partial)
	}
	l.enforce(open)
	_, hits = l.search("bob", "lantern")
	l.expect(hits, "topicab")
}

func TestAPageThatIsMadePrivate(t *testing.T) {
	l := newLab(t, map[string]int{"/guide/": 30}, open)
	l.enforce(func(user, path string) int {
		return refuse(http.StatusForbidden, "/guide/topicae", "", "bob", "carol")(user, path) + refuse(http.StatusInternalServerError, "/guide/topicaf", user)(user, path)
	})
	if _, err := l.caller("bob").Page(l.Context(), "/guide/topicae.html"); reader.OutcomeOf(err) != reader.Refused {
		t.Fatal(err)
	}
	_, text := l.list("bob")
	l.expect(text, "!topicae")
	// The crawler looks again at once, which hides the page from those who have not asked for it.
	for deadline := time.Now().Add(time.Minute); len(l.site.Guard.Crawler.Records.Changes()) == 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	_, text = l.list("carol")
	l.expect(text, "!topicae")
	l.refresh()
	_, text = l.list("dave")
	_, hits := l.search("dave", "topicaf")
	l.expect(text+hits, "topicae", "!# lantern guide topicaf", "# lantern guide topicag")
	l.expect(hits, "!topicaf")
}

func TestRestrictedPagesLeaveNoTrace(t *testing.T) {
	l := newLab(t, map[string]int{"/guide/": 3, "/payroll/": 40}, func(user, path string) int {
		if user == "dave" && path == "/payroll/topicaf.html" {
			return 0
		}
		return refuse(http.StatusForbidden, "/payroll/", "", "bob", "dave")(user, path)
	})
	listing, text := l.list("bob")
	results, hits := l.search("bob", "lantern payrol")
	if l.expect(fmt.Sprint(text, hits, results.Missing), "!payroll", "guide"); listing.Len() != 4 || len(results.Missing) != 1 {
		t.Errorf("%d pages; missing: %v", listing.Len(), results.Missing)
	}
	if listing, _ = l.list("carol"); listing.Len() != 44 || listing.Partial {
		t.Errorf("carol has %d pages", listing.Len())
	}
	// Nobody knows whether erin may read the pages that were not hits, so she is not told which words they have.
	if results, _ = l.search("erin", "guide unicorn"); results.Missing != nil {
		t.Errorf("missing: %v", results.Missing)
	}
	if _, err := l.caller("dave").Page(l.Context(), "/payroll/topicaf.html"); err != nil {
		t.Fatal(err)
	}
	_, hits = l.search("dave", "payroll topicaf")
	l.expect(hits, "/payroll/topicaf.html", "!/payroll/topicaa.html")
}

func TestOnlyTheCallersCopyIsQuoted(t *testing.T) {
	l := newLab(t, map[string]int{"/team/": 2}, open)
	l.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		user := r.Header.Get("X-User")
		w.Header().Set("Etag", `"same"`)
		switch {
		case r.URL.Path != "/team/topicaa.html":
			return false
		case user == "":
			w.WriteHeader(http.StatusUnauthorized)
		case r.Header.Get("If-None-Match") == `"same"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			fmt.Fprint(w, fetchtest.Page("salary of "+user))
		}
		return true
	})
	l.refresh()
	_, text := l.list("bob")
	_, hits := l.search("bob", "salary")
	l.expect(text, "salary of bob", "!crawler")
	l.expect(hits, "salary of bob", "!crawler")
	_, hits = l.search("bob", "crawler")
	l.expect(hits, "!topicaa")
}

func TestDecisionsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, map[string]int{"/guide/": 20}, open)
		_, hits := l.search("bob", "topicaa")
		_, text := l.list("bob")
		l.expect(hits+text, "/guide/topicaa.html")
		l.enforce(refuse(http.StatusForbidden, "/guide/", "bob"))
		time.Sleep(11 * time.Second)
		_, hits = l.search("bob", "topicaa")
		l.expect(hits, "!guide")
		time.Sleep(time.Minute)
		_, text = l.list("bob")
		l.expect(text, "!guide")
	})
}

// With a slow upstream, the time of a search is that of its round trips.
func TestRoundTripsOfASearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 50 * time.Millisecond
		r := refuse(http.StatusForbidden, "/hr/", "", "bob")
		l := newLab(t, map[string]int{"/guide/": 20, "/hr/": 20}, r)
		l.enforce(func(user, path string) int { time.Sleep(roundTrip); return r(user, path) })
		for _, user := range []string{"bob", "carol"} {
			for _, want := range []time.Duration{3 * roundTrip, roundTrip} {
				began := time.Now()
				if results, _ := l.search(user, "lantern hr"); time.Since(began) > want || len(results.Groups[0].Results) != 10 {
					t.Errorf("%s waited %v, want %v, for %v", user, time.Since(began), want, results)
				}
			}
		}
	})
}

func TestARefusalOutlastsItsDecision(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, map[string]int{"/guide/": 30}, refuse(http.StatusForbidden, "/guide/topicae", "bob"))
		l.search("bob", "topicae")
		time.Sleep(5 * time.Minute)
		_, text := l.list("bob")
		l.expect(text, "!topicae", "topicaf")
	})
}

func TestSearchFindsAnExceptionInARefusedFolder(t *testing.T) {
	l := newLab(t, map[string]int{"/team/": 2, "/payroll/": 40}, func(user, path string) int {
		if user == "" && path != "/" || user == "dave" && strings.HasPrefix(path, "/payroll/") && path != "/payroll/topicaf.html" {
			return http.StatusForbidden
		}
		return 0
	})
	l.list("dave")
	_, hits := l.search("dave", "payroll topicaf")
	l.expect(hits, "/payroll/topicaf.html", "!/payroll/topicaa.html")
}

func TestARestrictedEditionIsNotNamed(t *testing.T) {
	l := newLab(t, map[string]int{"/guide/": 3, "/sv/": 3}, refuse(http.StatusForbidden, "/sv/", "", "bob"))
	for i := range 3 {
		l.Set("/sv/"+word(i)+".html", strings.Replace(fetchtest.Page("lykta "+word(i)), "lang=en", "lang=sv", 1))
	}
	l.refresh()
	for user, want := range map[string]string{"bob": "!sv", "carol": "sv"} {
		_, err := l.view(user).Edition(l.Context(), "", "fr", "")
		l.expect(fmt.Sprint(err), want)
	}
}
