package site

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// record is what the crawler knows of a page, a redirect or a text file.
type record struct {
	entry *store.Entry
	order int
	// confirmedAs is nobody until the crawler has seen the page under the running config.
	confirmedAs identity
}

// catalog is the crawler's working list. Readers get snapshots of it.
type catalog struct {
	mu      sync.Mutex
	records map[string]record
	changed bool
	latest  *snapshot
}

// snapshot is the site's structure at one moment. It never changes.
type snapshot struct {
	outline *outline.Outline
	entries map[string]*store.Entry
	serial  uint64
	// completeAs is who finished the pass that it results from; nobody if it is a draft.
	completeAs identity
	// fresh is until when a draft is used even if the catalog has changed.
	fresh time.Time
}

func newCatalog() *catalog { return &catalog{records: map[string]record{}} }

func (c *catalog) get(path string) (record, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r, ok := c.records[path]
	return r, ok
}

// keepOrder, as a record's order, leaves the page where it is.
const keepOrder = -1

func (c *catalog) put(path string, r record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	old, ok := c.records[path]
	if r.order == keepOrder {
		r.order = old.order
	}
	c.changed = c.changed || !ok || old.order != r.order || old.confirmedAs != r.confirmedAs ||
		old.entry.ContentHash != r.entry.ContentHash || old.entry.Digest != r.entry.Digest
	c.records[path] = r
}

func (c *catalog) remove(path string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, ok := c.records[path]; ok {
		delete(c.records, path)
		c.changed = true
	}
}

func (c *catalog) retain(keep func(path string) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	before := len(c.records)
	maps.DeleteFunc(c.records, func(path string, _ record) bool { return !keep(path) })
	c.changed = c.changed || len(c.records) != before
}

// touch makes the next snapshot be built anew.
func (c *catalog) touch() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changed = true
}

func (r record) isConfirmedPage() bool {
	return r.confirmedAs != nobody && r.entry.FileType == "" && r.entry.Kind != page.Redirect
}

func (c *catalog) countPages() (n int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, r := range c.records {
		if r.isConfirmedPage() {
			n++
		}
	}
	return n
}

// pagesInOrder returns the routes of the confirmed pages, as the crawler found them.
func (c *catalog) pagesInOrder() (paths []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for path, r := range c.records {
		if r.isConfirmedPage() {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return c.records[a].order - c.records[b].order })
	return paths
}

// confirms reports whether who has seen this very content at path under the running config.
func (c *catalog) confirms(path, stamp string, who identity) bool {
	r, ok := c.get(path)
	return ok && who != nobody && r.confirmedAs == who && r.entry.ContentHash == stamp
}

// last returns the latest snapshot, or nil, and whether the catalog has changed since it was taken.
func (c *catalog) last() (*snapshot, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.latest, c.changed
}

func (c *catalog) publish(s *snapshot) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// A draft that was slow to build must not replace the result of a pass that has finished meanwhile.
	if s.completeAs != nobody || c.latest == nil || c.latest.completeAs == nobody {
		c.latest = s
	}
}

// doubt withdraws a complete snapshot, when the crawler no longer enters as the one who made it.
func (c *catalog) doubt(who identity) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest != nil && c.latest.completeAs != who {
		c.latest = nil
	}
}

// sources returns the material for a snapshot: what completeAs has confirmed or, for a draft, everything.
func (c *catalog) sources(completeAs identity) ([]outline.Source, map[string]*store.Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changed = false
	sources, entries := make([]outline.Source, 0, len(c.records)), make(map[string]*store.Entry, len(c.records))
	for path, r := range c.records {
		if completeAs != nobody && r.confirmedAs != completeAs {
			continue
		}
		if entries[path] = r.entry; r.entry.FileType == "" {
			sources = append(sources, outline.Source{Summary: &r.entry.Summary, Order: r.order, Digest: r.entry.Digest})
		}
	}
	slices.SortFunc(sources, func(a, b outline.Source) int { return strings.Compare(a.Route, b.Route) })
	return sources, entries
}
