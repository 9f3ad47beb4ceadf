package site

import (
	"path/filepath"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
)

// cache is a site's folder, search index and usage counts. It outlives a reload, during which the old config and the new one share it.
type cache struct {
	host   string
	folder *store.Folder
	index  *publish.Index
	usage  *usage.Counts
	// passLock keeps the crawlers of two configs from working against each other.
	passLock chan struct{}
	refs     int // guarded by open.mu
}

var open = struct {
	mu     sync.Mutex
	caches map[string]*cache
}{caches: map[string]*cache{}}

// acquireCache does no I/O, since a page view may be waiting.
func acquireCache(dir, host string) *cache {
	open.mu.Lock()
	defer open.mu.Unlock()
	c := open.caches[dir]
	if c == nil {
		folder := &store.Folder{Wanted: dir}
		c = &cache{host: host, folder: folder, index: publish.NewIndex(folder), usage: usage.New(), passLock: make(chan struct{}, 1)}
		open.caches[dir] = c
	}
	c.refs++
	return c
}

// Usage returns the counts of what agents have asked. Those of a site that is not crawled are not kept.
func (s *Site) Usage() *usage.Counts {
	if s.cache == nil {
		return usage.New()
	}
	return s.cache.usage
}

func openHosts(parent string) (hosts []string) {
	open.mu.Lock()
	defer open.mu.Unlock()
	for dir, c := range open.caches {
		if filepath.Dir(dir) == parent {
			hosts = append(hosts, c.host)
		}
	}
	return hosts
}

func (c *cache) release() {
	open.mu.Lock()
	c.refs--
	last := c.refs == 0
	if last {
		delete(open.caches, c.folder.Wanted)
	}
	open.mu.Unlock()
	if last {
		c.index.Close()
		c.folder.Close()
	}
}
