package publish

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/embedding"
	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// IndexConfig asks for a local search index.
type IndexConfig struct {
	// Embeddings, if set, lets it match by meaning.
	Embeddings *embedding.Client
}

// indexer is the state of a Publisher's search index.
type indexer struct {
	index      *Index
	searchable bool
	// indexed is the catalog that the index last caught up with, without its outline. Changing it takes indexing.
	indexed   atomic.Pointer[catalog.Catalog]
	indexing  sync.Mutex
	firstSync sync.Once
	// synced wakes the goroutine that works for embedder. Both may be nil.
	embedder *embedding.Client
	synced   chan struct{}
}

// SearchIndex returns the index and the catalog that it agrees with, or nils if nothing is indexed yet.
// While the first pass is under way it indexes draft, so that what an earlier run stored can be searched.
func (p *Publisher) SearchIndex(s *crawl.Session, draft *catalog.Catalog) (*index.Index, *catalog.Catalog, error) {
	if p.indexed.Load() == nil && !s.Denied {
		p.firstSync.Do(func() { _ = p.syncIndex(p.ctx, s, draft) }) // Finish reports any fault
	}
	indexed := p.indexed.Load()
	if indexed == nil {
		return nil, nil, nil
	}
	ix, err := p.index.open()
	return ix, indexed, err
}

// RepairIndex indexes again the pages of c whose segments are damaged.
func (p *Publisher) RepairIndex(s *crawl.Session, c *catalog.Catalog) error {
	if p.indexed.Load().Serial > c.Serial {
		return nil // a later catalog has been indexed since
	}
	return p.syncIndex(p.ctx, s, c)
}

func (p *Publisher) syncIndex(ctx context.Context, s *crawl.Session, c *catalog.Catalog) error {
	if !p.searchable {
		return p.index.delete()
	}
	p.indexing.Lock()
	defer p.indexing.Unlock()
	if indexed := p.indexed.Load(); !c.Complete && indexed != nil && (indexed.Serial > c.Serial || indexed.Complete) {
		return nil // overtaken while it waited
	}
	ix, err := p.index.open()
	if err != nil {
		return err
	}
	sync := ix.Sync
	if !c.Complete { // the crawl is still running
		sync = ix.SyncGently
	}
	err = sync(ctx, documents(c), func(path string) (page.Content, error) {
		r, ok := c.Records[path]
		if !ok {
			return page.Content{}, crawl.ErrGone
		}
		p.crawler.Throttle.Wait(ctx, r.Length)
		return s.LoadContent(ctx, r)
	})
	if err == nil {
		p.indexed.Store(&catalog.Catalog{Records: c.Records, Serial: c.Serial, Complete: c.Complete})
		select {
		case p.synced <- struct{}{}:
		default:
		}
	}
	return err
}

func documents(c *catalog.Catalog) (documents []index.Document) {
	for _, summary := range c.All() {
		if summary.Kind == page.Shell {
			continue
		}
		r := c.Records[summary.Route]
		document := index.Document{Summary: summary, ContentHash: r.ContentHash, Size: r.Length}
		for _, edition := range c.EditionsOf(summary) {
			document.Editions = append(document.Editions, edition.Key())
		}
		documents = append(documents, document)
	}
	return documents
}
