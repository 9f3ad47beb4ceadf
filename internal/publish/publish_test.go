package publish

import (
	"errors"
	"net/url"
	"testing"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

func newPublisher(t *testing.T, fake *fetchtest.Upstream) *Publisher {
	t.Helper()
	pages, err := reader.New("", nil, 1<<20)
	if err != nil {
		t.Fatal(err)
	}
	folder := &store.Folder{Wanted: t.TempDir()}
	upstream := &reader.Upstream{
		Reader: pages, Fetcher: fake, Scope: route.Scope{Base: "/"}, Origin: &url.URL{Scheme: "http", Host: "docs.test"}, Folder: folder,
	}
	warn := func(message string, cause error) { t.Error(message, cause) }
	config := crawl.Config{Refresh: time.Hour, Concurrency: 2, MaxPages: 100, CacheSize: 1 << 20}
	ix := NewIndex(folder)
	t.Cleanup(func() { ix.Close(); folder.Close(); pages.Close() })
	return New(t.Context(), crawl.New(t.Context(), config, upstream, crawl.NewThrottle(), warn), ix, new(IndexConfig), warn)
}

func crawlOnce(t *testing.T, p *Publisher) *crawl.Session {
	t.Helper()
	session, err := p.crawler.Begin(t.Context())
	if err == nil {
		err = session.Crawl(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return session
}

func TestCallersReadTheLastWholePass(t *testing.T) {
	fake := fetchtest.New(map[string]string{"/": fetchtest.Page("lanterns", "/wick", "/oil"), "/wick": fetchtest.Page("wicks")})
	p := newPublisher(t, fake)
	session := crawlOnce(t, p)
	if draft := p.Current(session); draft.Complete || draft.Len() != 2 || p.Complete() != nil {
		t.Fatalf("before the first pass is finished: %+v", draft)
	}
	if err := p.Finish(session); err != nil {
		t.Fatal(err)
	}
	first := p.Complete()
	if err := p.Finish(crawlOnce(t, p)); err != nil || p.Complete() != first {
		t.Errorf("a pass that changed nothing gave another catalog (%v)", err)
	}

	fake.Set("/oil", fetchtest.Page("oils"))
	if session = crawlOnce(t, p); p.Current(session) != first {
		t.Error("an unfinished pass is shown")
	}
	if err := p.Finish(session); err != nil || p.Complete().Len() != 3 {
		t.Fatalf("%d pages (%v)", p.Complete().Len(), err)
	}
	if _, indexed, err := p.SearchIndex(session, nil); err != nil || indexed.Serial != p.Complete().Serial {
		t.Errorf("the index is of another catalog (%v)", err)
	}
}

func TestListsArePublishedIfTheIndexFails(t *testing.T) {
	p := newPublisher(t, fetchtest.New(map[string]string{"/": fetchtest.Page("lanterns")}))
	p.index.Close()
	if err := p.Finish(crawlOnce(t, p)); !errors.Is(err, index.ErrClosed) || p.Complete() == nil {
		t.Errorf("got %v and %v", err, p.Complete())
	}
}
