package site

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// serials numbers the snapshots of the process.
var serials atomic.Uint64

// build takes a snapshot of the catalog. After an error the snapshot lacks some page's navigation.
func (s *Site) build(ctx context.Context, e *entrance, completeAs identity) (*snapshot, error) {
	began := time.Now()
	sources, entries := s.catalog.sources(completeAs)
	var failure atomic.Pointer[error]
	structure := outline.Build(s.group.Scope.Base, e.home, sources, func(path string) nav.Navigation {
		if failure.Load() != nil { // the site is in trouble: do not keep asking
			return nav.Navigation{}
		}
		navigation, err := s.navigation(ctx, e, entries[path])
		if err != nil && !errors.Is(err, errGone) {
			failure.Store(&err)
		}
		return navigation
	})
	snap := &snapshot{outline: structure, entries: entries, serial: serials.Add(1), completeAs: completeAs, fresh: time.Now().Add(restFactor * time.Since(began))}
	if err := failure.Load(); err != nil {
		s.catalog.touch()
		return snap, *err
	}
	return snap, nil
}

// complete publishes the result of a whole pass, once the search index agrees with it.
func (s *Site) complete(ctx context.Context, e *entrance) error {
	snap, changed := s.catalog.last()
	if changed || snap == nil || snap.completeAs != e.identity {
		var err error
		if snap, err = s.build(ctx, e, e.identity); err != nil {
			return err
		}
		// Indexing may take long. Until it ends this is the best draft, and an older one need not stay in memory.
		draft := *snap
		draft.completeAs = nobody
		s.catalog.publish(&draft)
	}
	if err := s.syncIndex(ctx, e, snap); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		s.warnOnce("cannot update the search index; the next pass tries again", err)
	}
	s.catalog.publish(snap)
	return nil
}

// current returns the result of the last whole pass, or else a recent draft.
func (s *Site) current(e *entrance) *snapshot {
	usable := func() *snapshot {
		snap, changed := s.catalog.last()
		if snap != nil && (snap.completeAs != nobody || !changed || time.Now().Before(snap.fresh)) {
			return snap
		}
		return nil
	}
	if snap := usable(); snap != nil {
		return snap
	}
	s.drafting.Lock()
	defer s.drafting.Unlock()
	snap := usable()
	if snap == nil {
		snap, _ = s.build(s.ctx, e, nobody) // a draft may have gaps
		s.catalog.publish(snap)
	}
	return snap
}

// indexDrafts makes the pages searchable as a long first pass finds them.
func (p *pass) indexDrafts(ctx context.Context) {
	defer recovered(new(error)) // the end of the pass meets the same fault, and reports it
	for wait := firstDraft; p.group.Index; wait *= 2 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		snap := p.current(p.entrance)
		if snap.completeAs != nobody {
			return
		}
		_ = p.syncIndex(ctx, p.entrance, snap) // as above
	}
}

func (s *Site) syncIndex(ctx context.Context, e *entrance, snap *snapshot) error {
	if !s.group.Index {
		return s.cache.dropSearch()
	}
	s.indexing.Lock()
	defer s.indexing.Unlock()
	if indexed := s.indexed.Load(); snap.completeAs == nobody && indexed != nil && (indexed.serial > snap.serial || indexed.completeAs == e.identity) {
		return nil // overtaken while it waited
	}
	ix, err := s.cache.search()
	if err != nil {
		return err
	}
	var documents []index.Document
	for _, summary := range snap.outline.All() {
		if summary.Kind == page.Shell {
			continue
		}
		entry := snap.entries[summary.Route]
		document := index.Document{Summary: summary, ContentHash: entry.ContentHash, Size: entry.Length}
		for _, edition := range snap.outline.EditionsOf(summary) {
			document.Editions = append(document.Editions, edition.Key())
		}
		documents = append(documents, document)
	}
	sync := ix.Sync
	if snap.completeAs == nobody { // the crawl is still running
		sync = ix.SyncGently
	}
	err = sync(ctx, documents, func(path string) (page.Content, error) {
		entry := snap.entries[path]
		if entry == nil {
			return page.Content{}, os.ErrNotExist
		}
		s.group.pacer.rest(ctx, entry.Length)
		return s.content(ctx, e, entry)
	})
	if err == nil {
		s.indexed.Store(&snapshot{entries: snap.entries, serial: snap.serial, completeAs: snap.completeAs})
	}
	return err
}
