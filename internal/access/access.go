// Package access decides what a caller may see of a site. It is the only way from the gateway and the tools to content.
package access

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/frontproxy"
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// ErrTooManySites is why a host that is not crawled has no listings.
var ErrTooManySites = failure.New(http.StatusServiceUnavailable,
	"this host has no index yet, as the server limits the hosts that it crawls (max_sites); try again, or read its pages one by one")

// Guard stands between the callers of one site and its content.
type Guard struct {
	Upstream *reader.Upstream
	Crawler  *crawl.Crawler
	// Publisher is nil for a site that is not crawled.
	Publisher *publish.Publisher
	// Provider answers searches in place of the local index.
	Provider search.Provider
	Cache    *Cache
	Rules    Rules
	// Front is nil if the operator vouches for what stands in front of the server.
	Front *frontproxy.Site
	// FirstSession ends once the crawler has asked for the home page, and FirstPass once callers should no longer wait for
	// a complete catalog.
	FirstSession, FirstPass <-chan struct{}
	// Health is the outcome of the last pass, and nil before the first.
	Health atomic.Pointer[health.Report]

	grouping sync.Mutex
	groups   *groups
}

// await returns when done or ctx ends.
func await(ctx context.Context, done <-chan struct{}) {
	select {
	case <-done:
	case <-ctx.Done():
	}
}

// IndexDir returns the folder of the llms.txt that lists the page at path, for someone who has just been given that page.
// It is empty until the site has been read.
func (g *Guard) IndexDir(path string) string {
	if g.Publisher != nil {
		if c := g.Publisher.Complete(); c != nil {
			return c.LLMs.DirOf(path)
		}
	}
	return ""
}
