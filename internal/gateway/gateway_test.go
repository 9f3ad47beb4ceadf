package gateway

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

func TestServe(t *testing.T) {
	upstream := fetchtest.New(map[string]string{
		"/docs/": fetchtest.Page("Lantern", "wick.html", "staff.html"), "/docs/wick.html": fetchtest.Page("Wick"),
		"/docs/drafts/a.html": fetchtest.Page("Draft"), "/blog.html": fetchtest.Page("Blog"),
	})
	upstream.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/docs/staff.html" {
			http.Error(w, "Staff only", http.StatusUnauthorized)
		}
		return r.URL.Path == "/docs/staff.html"
	})
	pages, _ := reader.New("", nil, 1<<20)
	defer pages.Close()
	sites := site.Start(t.Context(), site.Config{
		Scope: route.Scope{Base: "/docs/", Exclude: []string{"/drafts/*"}}, Fetcher: upstream, Reader: pages,
		Hosts: []string{"example.com"}, Origin: func(host string) *url.URL { return &url.URL{Scheme: "http", Host: host} },
		Crawl:  crawl.Config{Refresh: time.Hour, Concurrency: 1, MaxPages: 10, CacheSize: 1 << 20},
		Logger: slog.New(slog.DiscardHandler), CacheDir: t.TempDir(), FrontProxyOpen: true,
	})
	defer sites.Close()
	if err := sites.All()[0].Refresh()(t.Context()); err != nil {
		t.Fatal(err)
	}
	g := New(Config{Sites: sites, Tools: tools.Builtin(), Memory: 1 << 20, Log: func(context.Context, usage.Event) {}})
	defer g.Close()

	for _, c := range []struct {
		request, header string
		status          int
		// body is a part of the answer or, after a "!", what it lacks.
		body string
	}{
		{"GET /docs/wick.html", "", 200, "/docs/_webmcp/bootstrap."},
		{"GET /blog.html", "", 200, "!_webmcp"},
		{"GET /docs/drafts/a.html", "", 200, "!_webmcp"},
		{"GET /docs/wick.md", "", 200, "# Wick"},
		{"GET /docs.md", "", 200, "# Lantern"},
		{"POST /docs/wick.md", "", 404, "!Wick"},
		{"GET /blog.md", "", 404, "!Blog"},
		{"GET /docs/drafts/a.md", "", 404, "!Draft"},
		{"GET /docs/staff.md", "", 401, "Staff only"},
		{"GET /docs/wick.html", "Accept: text/markdown, text/html", 200, "# Wick"},
		{"GET /docs/wick.html", "Accept: text/html, text/markdown", 200, "<h1>"},
		{"GET /docs/wick.html", "Accept: text/markdown;q=0", 200, "<h1>"},
		{"GET /docs/llms.txt", "", 200, "(http://example.com/docs/wick.html.md)"},
		{"GET /docs/llms.txt", "X-Forwarded-Proto: https", 200, "(https://example.com/docs/wick.html.md)"},
		{"GET /docs/llms.txt", "If-None-Match: *", 304, "!Wick"},
		{"GET /docs/llms-full.txt", "", 200, "say about Wick"},
		{"POST /docs/_webmcp/call/list_pages", "", 200, `"total":2`},
		{"POST /docs/_webmcp/call/list_pages", "Origin: https://other.example", 403, "exposed_to"},
		{"PUT /docs/_webmcp/call/list_pages", "", 405, "Use POST"},
		{"POST /docs/_webmcp/call/unknown", "", 404, "list_pages"},
		{"POST /docs/_webmcp/mcp", "", 404, "nothing at this URL"},
	} {
		method, target, _ := strings.Cut(c.request, " ")
		w, r := httptest.NewRecorder(), httptest.NewRequest(method, target, nil)
		if name, value, ok := strings.Cut(c.header, ": "); ok {
			r.Header.Set(name, value)
		}
		err := g.Serve(w, r, r.URL, func(w http.ResponseWriter, r *http.Request) error { upstream.Fetch(w, r); return nil })
		part, unwanted := strings.CutPrefix(c.body, "!")
		if err != nil || w.Code != c.status || strings.Contains(w.Body.String(), part) == unwanted {
			t.Errorf("%s %s: %d %v %.300s", c.request, c.header, w.Code, err, w.Body)
		}
	}
}
