package site

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

func manual() *fetchtest.Upstream {
	return fetchtest.New(map[string]string{"/": fetchtest.Page("lanterns", "/wick"), "/wick": fetchtest.Page("wicks")})
}

func startSites(t *testing.T, fake *fetchtest.Upstream, hosts ...string) *Sites {
	t.Helper()
	pages, err := reader.New("", nil, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	sites := Start(t.Context(), Config{
		Scope: route.Scope{Base: "/"}, Fetcher: fake, Reader: pages, Logger: slog.New(slog.DiscardHandler),
		Hosts: hosts, MaxSites: 4, CacheDir: t.TempDir(), Index: new(publish.IndexConfig),
		Origin: func(host string) *url.URL { return &url.URL{Scheme: "http", Host: host} },
		Crawl:  crawl.Config{Refresh: time.Hour, Concurrency: 2, MaxPages: 100, CacheSize: 1 << 20},
	})
	t.Cleanup(func() { sites.Close(); pages.Close() })
	return sites
}

func TestStatusTellsOfAPageThatFails(t *testing.T) {
	fake := manual()
	s := startSites(t, fake, "docs.test").For("docs.test")
	if err := s.Refresh()(t.Context()); err != nil || s.Status().State != catalog.Ready || s.Status().Pages != 2 {
		t.Fatalf("%v: %+v", err, s.Status())
	}
	fake.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/wick" {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return r.URL.Path == "/wick"
	})
	_ = s.Refresh()(t.Context())
	if skipped := s.Status().Skipped; len(skipped) != 1 || skipped[0].Path != "/wick" || !strings.Contains(skipped[0].Reason, "500") {
		t.Errorf("skipped %+v", skipped)
	}
}

func TestARefreshFailsIfTheIndexCannotBeUpdated(t *testing.T) {
	fake := manual()
	s := startSites(t, fake, "docs.test").For("docs.test")
	if err := s.Refresh()(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.cache.index.Close()
	fake.Set("/wick", fetchtest.Page("candles"))
	if err := s.Refresh()(t.Context()); err == nil || !strings.Contains(err.Error(), "search index") {
		t.Errorf("got %v", err)
	}
}

func TestHostsEarnTheirCrawlByDemand(t *testing.T) {
	sites := startSites(t, manual())
	isCrawled := func(host string) bool { return sites.ForIndex(host).publisher != nil }
	for i := range 50 {
		sites.For(fmt.Sprint("made-up-", i))
	}
	if n := len(sites.All()); n != 3 || !isCrawled("real") {
		t.Errorf("page views started %d crawls, or the real host has none", n)
	}
	for i := range 50 {
		sites.For("real")
		isCrawled(fmt.Sprint("more-", i))
	}
	if len(sites.starts) != 5 || isCrawled("late") || !isCrawled("late") || len(sites.All()) != 4 || sites.byHost["real"] == nil {
		t.Errorf("%d crawls started, and %d sites are left", len(sites.starts), len(sites.All()))
	}
}
