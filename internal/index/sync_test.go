package index

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func TestSyncTouchesOnlyWhatChanged(t *testing.T) {
	dir, s := t.TempDir(), randomSite(1, 40)
	ix := open(t, dir)
	s.syncTo(t, ix)
	if loaded := s.syncTo(t, ix); len(loaded) > 0 {
		t.Errorf("with no change, loaded %v", loaded)
	}

	s["/p1"], s["/new"] = "# Lighthouse", "# Lighthouse keeper"
	delete(s, "/p2")
	if loaded := s.syncTo(t, ix); !slices.Equal(loaded, []string{"/new", "/p1"}) {
		t.Errorf("loaded %v", loaded)
	}
	if got := links(find(t, ix, "lighthouse")); !slices.Equal(got, []string{"/p1", "/new"}) {
		t.Errorf("found %v", got)
	}

	ix.Close()
	ix = open(t, dir)
	if loaded := s.syncTo(t, ix); len(loaded) > 0 {
		t.Errorf("after a restart, loaded %v", loaded)
	}
	wantAnswersOf(t, ix, s)
}

func TestEditionsChangeWithoutLoading(t *testing.T) {
	s := site{"/a": "# Tides"}
	ix, docs := s.index(t), s.documents()
	docs[0].Editions = []string{"moved"}
	if err := ix.Sync(t.Context(), docs, nil); err != nil {
		t.Fatal(err)
	}
	if found, _ := ix.Find(t.Context(), Query{Text: "tides", Edition: "moved", Limit: 10}); len(found.Hits) != 1 || len(find(t, ix, "tides")) != 0 {
		t.Errorf("the page did not move: %v", found)
	}
}

func TestHistoryDoesNotShow(t *testing.T) {
	dir, r, s := t.TempDir(), rand.New(rand.NewPCG(2, 0)), site{}
	ix := open(t, dir)
	for step := range 60 {
		for range 1 + r.IntN(6) {
			if route := fmt.Sprintf("/p%d", r.IntN(50)); r.IntN(4) == 0 {
				delete(s, route)
			} else {
				s[route] = randomPage(r, 50)
			}
		}
		if step%10 == 9 {
			ix.Close()
			ix = open(t, dir)
		}
		s.syncTo(t, ix)
		wantAnswersOf(t, ix, s)
	}
}

func TestSegmentsStayFew(t *testing.T) {
	ix, s := open(t, ""), site{}
	for i := range 100 {
		s[fmt.Sprint("/", i)] = "# Tides\ntext"
		s.syncTo(t, ix)
	}
	if len(ix.segments) > maxPerTier {
		t.Errorf("%d segments", len(ix.segments))
	}
}

func TestSpaceIsGivenBack(t *testing.T) {
	dir, s := t.TempDir(), randomSite(3, 300)
	ix := open(t, dir)
	s.syncTo(t, ix)
	before := diskUse(t, dir)
	maps.DeleteFunc(s, func(route, _ string) bool { return !strings.HasSuffix(route, "0") })
	s.syncTo(t, ix)
	if after := diskUse(t, dir); after > before/3 {
		t.Errorf("a tenth of the pages take %d bytes of %d", after, before)
	}
	site{}.syncTo(t, ix)
	if after := diskUse(t, dir); after > 0 {
		t.Errorf("no pages take %d bytes", after)
	}
}

func TestFailedLoadIsRetried(t *testing.T) {
	s := site{"/a": "# Tides", "/b": "# Tides\nold"}
	ix := s.index(t)
	s["/b"] = "# Tides\nnew"
	if err := ix.Sync(t.Context(), s.documents(), func(string) (page.Content, error) { return page.Content{}, errors.New("gone") }); err != nil {
		t.Fatal(err)
	}
	if got := links(find(t, ix, "tides")); !slices.Equal(got, []string{"/a"}) {
		t.Errorf("found %v", got)
	}
	if loaded := s.syncTo(t, ix); !slices.Contains(loaded, "/b") {
		t.Errorf("loaded %v", loaded)
	}
}

func TestCancelledSyncKeepsItsWork(t *testing.T) {
	dir, s := t.TempDir(), randomSite(4, 200)
	ix := open(t, dir)
	ctx, cancel := context.WithCancel(t.Context())
	var loads atomic.Int32
	err := ix.Sync(ctx, s.documents(), func(route string) (page.Content, error) {
		if loads.Add(1) == 100 {
			cancel()
		}
		return s.load(route)
	})
	if !errors.Is(err, context.Canceled) || loads.Load() == 200 {
		t.Fatalf("after %d loads: %v", loads.Load(), err)
	}
	ix.Close()
	ix = open(t, dir)
	if loaded := s.syncTo(t, ix); len(loaded) != 200-int(loads.Load()) {
		t.Errorf("loaded %d pages after %d", len(loaded), loads.Load())
	}
	wantAnswersOf(t, ix, s)
}

func TestSearchesGoOnDuringSync(t *testing.T) {
	ix := open(t, t.TempDir())
	var searches sync.WaitGroup
	for seed := range uint64(8) {
		s := randomSite(seed, 30)
		s["/fixed"] = "# Lighthouse"
		err := ix.Sync(t.Context(), s.documents(), func(route string) (page.Content, error) {
			check := func() {
				if found, err := ix.Find(t.Context(), Query{Text: "lighthouse tides", Limit: 1}); seed > 0 && (err != nil || found.Hits[0].Link != "/fixed") {
					t.Errorf("got %v, %v", found, err)
				}
			}
			check()
			searches.Go(check)
			return s.load(route)
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	searches.Wait()
}
