// Package publish turns the crawler's records into what callers read: a catalog, and a search index that agrees with it.
package publish

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// firstDraft is when a first pass that is still running begins to feed the search index. The wait doubles each time.
	firstDraft = 4 * time.Second
	// draftLifetime is how many times as long as it took to build a draft is used, even if the records change.
	draftLifetime = 10
)

// Publisher holds the latest catalog of one site.
type Publisher struct {
	ctx     context.Context // ends with the config
	crawler *crawl.Crawler
	warn    func(message string, cause error)
	indexer

	drafting sync.Mutex
	mu       sync.Mutex
	latest   release
}

// release is a catalog, and what tells whether it is out of date.
type release struct {
	*catalog.Catalog
	// revision is that of the records that it was built from.
	revision uint64
	expires  time.Time
}

// New returns a Publisher that stops with ctx. Without a config, it deletes the index instead of updating it.
func New(ctx context.Context, crawler *crawl.Crawler, index *Index, config *IndexConfig, warn func(string, error)) *Publisher {
	p := &Publisher{ctx: ctx, crawler: crawler, warn: warn, indexer: indexer{index: index, searchable: config != nil}}
	if config != nil && config.Embeddings != nil {
		p.embedder, p.synced = config.Embeddings, make(chan struct{}, 1)
		go p.embedInBackground()
	}
	return p
}

// Complete returns the catalog of the last whole pass, or nil.
func (p *Publisher) Complete() *catalog.Catalog {
	if r := p.load(); r.Catalog != nil && r.Complete {
		return r.Catalog
	}
	return nil
}

// Current returns the catalog of the last whole pass, or else a recent draft.
func (p *Publisher) Current(s *crawl.Session) *catalog.Catalog {
	if complete := p.Complete(); complete != nil {
		return complete
	}
	p.drafting.Lock()
	defer p.drafting.Unlock()
	r := p.load()
	if r.Catalog == nil || !r.Complete && r.revision != p.crawler.Records.Revision() && time.Now().After(r.expires) {
		r, _ = p.build(s) // a draft may have gaps
		p.store(r)
	}
	return r.Catalog
}

// IndexDrafts makes pages searchable as a long first pass finds them, until the returned function is called.
func (p *Publisher) IndexDrafts(s *crawl.Session) (stop func()) {
	ctx, cancel := context.WithCancel(p.ctx)
	resumed := p.crawler.Records.Revision() > 0
	var running sync.WaitGroup
	running.Go(func() {
		defer task.Recover(new(error)) // Finish meets the same fault, and reports it
		for wait := firstDraft; p.searchable; wait *= 2 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return
			}
			if resumed && p.indexed.Load() == nil {
				continue // after a restart the first search opens the stored index, and until then a draft is wasted work
			}
			draft := p.Current(s)
			if draft.Complete {
				return
			}
			_ = p.syncIndex(ctx, s, draft) // as above
		}
	})
	return func() { cancel(); running.Wait() }
}

// Finish publishes the result of a whole pass, once the search index agrees with it.
func (p *Publisher) Finish(s *crawl.Session) (err error) {
	r := p.load()
	if r.Catalog == nil || !r.Complete || r.revision != p.crawler.Records.Revision() {
		if r, err = p.build(s); err != nil {
			return err
		}
		// Indexing may take long. Until it ends this is the best draft, and an older one need not stay in memory.
		p.store(r)
		r.Catalog = new(*r.Catalog)
		r.Complete = true
		r.LLMs.DirOf(s.Home) // the first call lays out the files, which no visitor should wait for
	}
	if err = p.syncIndex(p.ctx, s, r.Catalog); p.ctx.Err() != nil {
		return p.ctx.Err()
	} else if err != nil { // the lists are published all the same
		err = fmt.Errorf("cannot update the search index: %w", err)
	}
	p.store(r)
	p.crawler.Records.Published(r.revision)
	return err
}

// build returns a draft of the records. After an error it lacks some page's menus.
func (p *Publisher) build(s *crawl.Session) (release, error) {
	began := time.Now()
	records, revision := p.crawler.Records.Copy()
	var failure atomic.Pointer[error]
	built := catalog.Build(s.Scope.Base, s.Home, records, func(r catalog.Record) nav.Navigation {
		if failure.Load() != nil { // the upstream is failing: do not keep asking
			return nav.Navigation{}
		}
		navigation, err := s.LoadNavigation(p.ctx, r)
		if err != nil && !errors.Is(err, crawl.ErrGone) {
			failure.Store(&err)
		}
		return navigation
	})
	r := release{built, revision, time.Now().Add(draftLifetime * time.Since(began))}
	if err := failure.Load(); err != nil {
		r.revision = 0 // to be built again
		return r, *err
	}
	return r, nil
}

func (p *Publisher) load() release {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest
}

func (p *Publisher) store(r release) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A draft that was slow to build must not replace the result of a pass that has finished meanwhile.
	if r.Complete || p.latest.Catalog == nil || !p.latest.Complete {
		p.latest = r
	}
}
