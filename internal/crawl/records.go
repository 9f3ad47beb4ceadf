package crawl

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// Records is the crawler's working list, from which catalogs are built. It is safe for concurrent use.
type Records struct {
	mu      sync.Mutex
	byRoute map[string]catalog.Record
	// revision goes up with each change that a catalog would show.
	revision  uint64
	changes   map[string]Change
	rechecked map[string]time.Time
}

func newRecords() *Records {
	return &Records{byRoute: map[string]catalog.Record{}, changes: map[string]Change{}, rechecked: map[string]time.Time{}}
}

// Get returns the record at a route.
func (rs *Records) Get(path string) (catalog.Record, bool) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r, ok := rs.byRoute[path]
	return r, ok
}

// Change is what has happened to a page since the last catalog was published.
type Change int

// The changes after which a catalog's word that a page is public no longer holds.
const (
	Withdrawn Change = iota + 1 // gone, or no longer public
	Failing
)

// Changes returns, by route, the pages that the last catalog may be wrong about.
func (rs *Records) Changes() map[string]Change {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return maps.Clone(rs.changes)
}

// Published says that callers now read a catalog of the given revision.
func (rs *Records) Published(revision uint64) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if clear(rs.rechecked); revision == rs.revision {
		maps.DeleteFunc(rs.changes, func(path string, change Change) bool {
			return change == Withdrawn || rs.byRoute[path].Entry == nil
		})
	}
}

// recheckInterval is how often callers can make the crawler visit one page.
const recheckInterval = 10 * time.Second

func (rs *Records) mayRecheck(path string) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.byRoute[path].Visibility != catalog.Public || time.Since(rs.rechecked[path]) < recheckInterval {
		return false
	}
	rs.rechecked[path] = time.Now()
	return true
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
		if r.Visibility != catalog.Unverified && r.FileType == "" && r.Kind != page.Redirect {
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
	old, ok := rs.byRoute[r.Route]
	if r.Order == keepOrder {
		r.Order = old.Order
	}
	if !ok || old.Order != r.Order || old.Visibility != r.Visibility || old.ContentHash != r.ContentHash || old.Digest != r.Digest ||
		old.NoIndex != r.NoIndex {
		rs.revision++
	}
	if r.Visibility == catalog.Public {
		delete(rs.changes, r.Route)
	} else if old.Visibility == catalog.Public || rs.changes[r.Route] != 0 {
		rs.changes[r.Route] = Withdrawn
	}
	rs.byRoute[r.Route] = r
}

// fail keeps the record of a page that the upstream failed to serve.
func (rs *Records) fail(path string) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if _, ok := rs.byRoute[path]; ok && rs.changes[path] != Withdrawn {
		rs.changes[path] = Failing
	}
}

func (rs *Records) remove(path string) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if _, ok := rs.byRoute[path]; ok {
		delete(rs.byRoute, path)
		rs.changes[path] = Withdrawn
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
