package crawl

import (
	"maps"
	"slices"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// Records is the crawler's working list, from which catalogs are built. It is safe for concurrent use.
type Records struct {
	mu      sync.Mutex
	byRoute map[string]catalog.Record
	// revision goes up with each change that a catalog would show.
	revision uint64
}

// Get returns the record at a route.
func (rs *Records) Get(path string) (catalog.Record, bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r, ok := rs.byRoute[path]
	return r, ok
}

// Verified reports whether who has seen this very content at path under the running config.
func (rs *Records) Verified(path, contentHash string, who catalog.Identity) bool {
	r, ok := rs.Get(path)
	return ok && who != catalog.Unverified && r.VerifiedAs == who && r.ContentHash == contentHash
}

// Revision changes whenever the records do.
func (rs *Records) Revision() uint64 {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.revision
}

// Copy returns all records by route, and their revision.
func (rs *Records) Copy() (map[string]catalog.Record, uint64) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return maps.Clone(rs.byRoute), rs.revision
}

// Pages returns the routes of the verified pages, in the order in which the crawler found them.
func (rs *Records) Pages() (paths []string) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for path, r := range rs.byRoute {
		if r.VerifiedAs != catalog.Unverified && r.FileType == "" && r.Kind != page.Redirect {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return rs.byRoute[a].Order - rs.byRoute[b].Order })
	return paths
}

// keepOrder, as a record's order, leaves the page where it is.
const keepOrder = -1

func (rs *Records) put(r catalog.Record) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.byRoute == nil {
		rs.byRoute = map[string]catalog.Record{}
	}
	old, ok := rs.byRoute[r.Route]
	if r.Order == keepOrder {
		r.Order = old.Order
	}
	if !ok || old.Order != r.Order || old.VerifiedAs != r.VerifiedAs || old.ContentHash != r.ContentHash || old.Digest != r.Digest {
		rs.revision++
	}
	rs.byRoute[r.Route] = r
}

func (rs *Records) remove(path string) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if _, ok := rs.byRoute[path]; ok {
		delete(rs.byRoute, path)
		rs.revision++
	}
}

func (rs *Records) retain(keep func(path string) bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for path := range rs.byRoute {
		if !keep(path) {
			delete(rs.byRoute, path)
			rs.revision++
		}
	}
}
