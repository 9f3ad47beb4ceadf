package reader

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// newVisitor returns a caller of the upstream, whose store holds the given pages.
func newVisitor(t *testing.T, fake *fetchtest.Upstream, stored ...string) Visitor {
	t.Helper()
	r, err := New("", nil, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	upstream := &Upstream{
		Reader: r, Fetcher: fake, Scope: route.Scope{Base: "/", Exclude: []string{"/drafts/*"}},
		Origin: &url.URL{Scheme: "http", Host: "docs.test"}, Folder: &store.Folder{Wanted: t.TempDir()},
	}
	t.Cleanup(func() { r.Close(); upstream.Folder.Close() })
	visitor := upstream.As(fetch.AsCrawler(fake, upstream.Origin, fetch.Credentials{}))
	for _, path := range stored {
		v := visitor.Visit(t.Context(), path)
		if err := errors.Join(v.Err(), visitor.Store.Put(v.Entry, v.Page, 1<<20)); err != nil {
			t.Fatal(err)
		}
	}
	fake.Drain()
	return visitor
}

func TestOutcomes(t *testing.T) {
	fake := fetchtest.New(map[string]string{
		"/page.html": fetchtest.Page("wicks"), "/data.json": "{}", "/stub.html": `<meta http-equiv="refresh" content="0; url=page.html">`,
	})
	fake.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Path {
		case "/old":
			http.Redirect(w, r, "/page.html", http.StatusMovedPermanently)
		case "/private":
			http.Redirect(w, r, "/login?next=/private", http.StatusFound)
		case "/forbidden":
			w.WriteHeader(http.StatusForbidden)
		case "/busy":
			w.WriteHeader(http.StatusTooManyRequests)
		case "/dropped":
			panic(http.ErrAbortHandler)
		case "/huge":
			w.Header().Set("Content-Length", "99999999")
		default:
			return false
		}
		return true
	})
	visitor := newVisitor(t, fake)
	for path, want := range map[string]Outcome{
		"/page.html": Found, "/old": Moved, "/stub.html": Moved, "/nope": Missing, "/data.json": Missing,
		"/private": Refused, "/forbidden": Refused, "/dropped": Refused, "/busy": Failed, "/huge": Unreadable,
	} {
		if v := visitor.Visit(t.Context(), path); v.Outcome != want || want == Moved && v.Target != "/page.html" {
			t.Errorf("%s: %s (%v), want %s", path, v.Outcome, v.Reason, want)
		}
	}
}

func TestAStoredPageTakesOneConditionalRequest(t *testing.T) {
	fake := fetchtest.New(map[string]string{"/a.html": fetchtest.Page("wicks")})
	visitor := newVisitor(t, fake, "/a.html")
	_, v := visitor.Page(t.Context(), "/a.md")
	_, content, err := visitor.Load(t.Context(), v)
	if requests := fake.Drain(); err != nil || !strings.Contains(content.Markdown, "wicks") || len(requests) != 1 || v.Response.Status != http.StatusNotModified {
		t.Errorf("%q after %d requests: %v", content.Markdown, len(requests), err)
	}
	fake.Set("/a.html", fetchtest.Page("candles"))
	if _, v = visitor.Page(t.Context(), "/a"); v.Page == nil || v.Page.Title != "candles" {
		t.Errorf("after a change: %+v", v)
	}
}

func TestWhatIsNoPageCountsAsMissing(t *testing.T) {
	fake := fetchtest.New(map[string]string{"/real": fetchtest.Page("wicks"), "/drafts/a": fetchtest.Page("drafts")})
	fake.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		unknown := r.URL.Path != "/real" && r.URL.Path != "/drafts/a"
		if unknown {
			_, _ = w.Write([]byte(fetchtest.Page("everything")))
		}
		return unknown
	})
	visitor := newVisitor(t, fake)
	for path, want := range map[string]Outcome{"/": Found, "/real": Found, "/nope": Missing, "/drafts/a": Missing} {
		if v := visitor.Exact(t.Context(), path); v.Outcome != want {
			t.Errorf("%s: %s, want %s", path, v.Outcome, want)
		}
	}
}

func TestFilesOfTheUpstreamsOwn(t *testing.T) {
	fake := fetchtest.New(map[string]string{"/a.md": "# Its own", "/b.md": "# Added since the last pass"})
	visitor := newVisitor(t, fake)
	visitor.Lacks = func(path string) bool { return path == "/b.md" }
	own, lacked := visitor.File(t.Context(), "/a.md"), visitor.File(t.Context(), "/b.md")
	if requests := fake.Drain(); own.Outcome != Found || own.Page.Markdown != "# Its own" || lacked.Outcome != Missing || len(requests) != 1 {
		t.Errorf("%s and %s after %d requests", own.Outcome, lacked.Outcome, len(requests))
	}
}
