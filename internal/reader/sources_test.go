package reader

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

const viewerPage = `<redoc spec-url="/api.json"></redoc>`

func description(summary string) string {
	return `{"openapi": "3.1.0", "paths": {"/a": {"$ref": "part.json"}, "/b": {"get": {"summary": "` + summary + `"}}}}`
}

// apiSite is a viewer whose description has a part in a second file.
type apiSite struct {
	*fetchtest.Upstream
	t        *testing.T
	upstream *Upstream
	pages    *store.Store
}

func newAPISite(t *testing.T) *apiSite {
	files := fetchtest.New(map[string]string{"/api.html": viewerPage, "/api.json": description("Moor"), "/part.json": `{"get": {"summary": "Secret"}}`})
	r, err := New("", nil, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	origin := &url.URL{Scheme: "http", Host: "docs.test"}
	return &apiSite{files, t, &Upstream{Reader: r, Fetcher: files, Scope: route.Scope{Base: "/"}, Origin: origin, Folder: new(store.Folder)}, store.Open(t.TempDir())}
}

// as returns a new visitor with a cookie.
func (s *apiSite) as(cookie string) Visitor {
	r := httptest.NewRequest(http.MethodGet, "http://docs.test/", nil)
	r.Header.Set("Cookie", cookie)
	visitor := s.upstream.As(fetch.AsCaller(s.Upstream, r))
	visitor.Store = s.pages
	return visitor
}

func (s *apiSite) crawl() {
	crawler := s.as("a=crawler")
	crawler.Crawling = true
	v := crawler.Visit(s.t.Context(), "/api.html")
	if err := s.pages.Put(v.Entry, v.Page, 1<<20); err != nil {
		s.t.Fatal(err)
	}
}

// downloads counts the unconditional requests for the description since the last call.
func (s *apiSite) downloads() (n int) {
	for _, r := range s.Drain() {
		if r.URL.Path == "/api.json" && r.Header.Get("If-None-Match") == "" {
			n++
		}
	}
	return n
}

func TestAStoredDescriptionIsNotReadAgain(t *testing.T) {
	s := newAPISite(t)
	var nonce atomic.Int32
	s.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/api.html" {
			fmt.Fprintf(w, `<!doctype html><script nonce="%d">headers["X-CSRFToken"] = "%020[1]d"</script>%s`, nonce.Add(1), viewerPage)
		}
		return r.URL.Path == "/api.html"
	})
	s.crawl()
	s.Drain()
	for _, at := range []string{"/api.html", "/api.html#/paths/~1b/get", "/api.html?from=mail"} {
		if v := s.as("a=1").Visit(t.Context(), at); v.Outcome != Found || v.Page != nil {
			t.Errorf("%s is %s, and converted: %t", at, v.Outcome, v.Page != nil)
		}
	}
	if n := s.downloads(); n != 1 {
		t.Errorf("one caller was sent the description %d times", n)
	}
}

func TestAnEditedDescriptionIsConvertedOnce(t *testing.T) {
	s := newAPISite(t)
	s.crawl()
	for _, summary := range []string{"Cast off", strings.Repeat("More than the memory holds. ", 20_000)} {
		s.Set("/api.json", description(summary))
		first, second := s.as("a=crawler").Visit(t.Context(), "/api.html"), s.as("a=2").Visit(t.Context(), "/api.html")
		if first.Page == nil || first.Page != second.Page || !strings.Contains(first.Page.Markdown, summary[:8]) {
			t.Errorf("for %.8s, the visits give the pages %p and %p", summary, first.Page, second.Page)
		}
	}
}

func TestCallersAtOnceShareNoRefusedFile(t *testing.T) {
	s := newAPISite(t)
	s.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		refused := r.URL.Path == "/part.json" && r.Header.Get("Cookie") == "staff=false"
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	var callers sync.WaitGroup
	for i := range 20 {
		callers.Go(func() {
			staff := i%2 == 0
			v := s.as(fmt.Sprint("staff=", staff)).Visit(t.Context(), "/api.html")
			if v.Outcome != Found || strings.Contains(v.Page.Markdown, "Secret") != staff {
				t.Errorf("staff=%t gets %+v", staff, v.Page)
			}
		})
	}
	callers.Wait()
}

func TestAPageHasTheOutcomeOfItsFiles(t *testing.T) {
	for _, c := range []struct {
		file   string
		status int
		want   Outcome
	}{{"/api.json", 401, Refused}, {"/api.json", 503, Failed}, {"/part.json", 429, Failed}, {"/api.json", 404, Found}} {
		s := newAPISite(t)
		s.crawl()
		s.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == c.file {
				w.WriteHeader(c.status)
			}
			return r.URL.Path == c.file
		})
		for _, v := range []Visit{s.as("a=crawler").Check(t.Context(), "/api.html"), s.as("a=1").Visit(t.Context(), "/api.html")} {
			if v.Outcome != c.want || c.want == Found && !strings.Contains(v.Entry.Problem, "404") || c.want != Found && v.Response.Status != c.status {
				t.Errorf("with %d for %s: %+v", c.status, c.file, v)
			}
		}
	}
}
