// Package site starts and stops the sites behind a directive, wires their parts together, and reports their status.
package site

import (
	"context"
	"log/slog"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/frontproxy"
	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// maxPasses is how many sites of one directive are crawled at once.
const maxPasses = 4

// Config is what the sites of one directive share.
type Config struct {
	Scope   route.Scope
	Fetcher fetch.Fetcher
	Reader  *reader.Reader
	Logger  *slog.Logger
	// Hosts are the sites that the config names. Others start on demand, up to MaxSites of them.
	Hosts    []string
	MaxSites int
	// Origin returns the scheme and port under which the server knows a host.
	Origin func(host string) *url.URL
	// PublicOrigin is nil if none is configured. FrontProxyOpen says that pages need no check there.
	PublicOrigin   *url.URL
	FrontProxyOpen bool
	// Rules is nil if no rule names a path.
	Rules access.Rules
	// Key tells this directive's caches in CacheDir from those of others. Patterns does so for its unnamed hosts.
	CacheDir, Key, Patterns string
	Crawl                   crawl.Config

	// Index, if set, asks for a local search index. Provider answers searches otherwise.
	Index    *publish.IndexConfig
	Provider search.Provider
}

// Sites are the sites of one directive under one config.
type Sites struct {
	Config
	// CheckToken marks the checks that the sites make at their public addresses.
	CheckToken *frontproxy.Token

	ctx       context.Context
	stop      context.CancelFunc
	throttle  *crawl.Throttle
	decisions *access.Cache
	passes    chan struct{}

	mu     sync.RWMutex
	byHost map[string]*Site
	// closing counts the sites that have made way for others, until they have let go of their caches.
	closing sync.WaitGroup
	// proxyLog is shared, since callers choose the hosts and must not fill the log.
	proxyLog reporter
	// candidates holds the demand for hosts that have no site, and starts when the recent ones got theirs.
	candidates map[string]int64
	starts     []time.Time
	warned     sync.Once
}

// Start begins to crawl the named sites, and those that the config before a reload had discovered.
func Start(ctx context.Context, config Config) *Sites {
	g := &Sites{Config: config, CheckToken: frontproxy.NewToken(), throttle: crawl.NewThrottle(), decisions: access.NewCache(), passes: make(chan struct{}, maxPasses), byHost: map[string]*Site{}}
	g.proxyLog.logger = g.Logger
	if g.Rules == nil {
		g.Rules = access.NoRules{}
	}
	g.candidates = map[string]int64{}
	g.ctx, g.stop = context.WithCancel(ctx)
	for _, host := range g.Hosts {
		g.byHost[host] = g.start(host, filepath.Join(g.CacheDir, store.FolderName(host, g.Key)))
	}
	for _, host := range openHosts(g.discoveredDir()) {
		if g.byHost[host] == nil && len(g.byHost)-len(g.Hosts) < g.MaxSites {
			g.startDiscovered(host, 0)
		}
	}
	return g
}

// For returns the site at host, which is in lower case and has no port.
func (g *Sites) For(host string) *Site { return g.site(host, 1) }

// ForIndex is For on behalf of a request for a listing or a tool.
func (g *Sites) ForIndex(host string) *Site { return g.site(host, indexDemand) }

func (g *Sites) site(host string, demand int64) *Site {
	g.throttle.CountRequest()
	g.mu.RLock()
	s := g.byHost[host]
	g.mu.RUnlock()
	if s == nil {
		return g.discover(host, demand)
	}
	s.use(demand)
	return s
}

// All returns the sites by host.
func (g *Sites) All() []*Site {
	g.mu.RLock()
	defer g.mu.RUnlock()
	return slices.SortedFunc(maps.Values(g.byHost), func(a, b *Site) int { return strings.Compare(a.URL(), b.URL()) })
}

// Stop ends the crawls. What they have found can still be read.
func (g *Sites) Stop() { g.stop() }

// Close waits for the crawls to end, and lets go of the caches.
func (g *Sites) Close() {
	g.stop()
	for _, s := range g.All() {
		s.close()
	}
	g.closing.Wait()
}

// frontProxy returns a site as it is seen through a proxy in front, or nil if the operator vouches for that.
func (g *Sites) frontProxy(ctx context.Context, host string) *frontproxy.Site {
	if g.FrontProxyOpen {
		return nil
	}
	front := &frontproxy.Site{PublicOrigin: g.PublicOrigin, Scope: g.Scope, Token: g.CheckToken, Context: ctx, Warn: g.proxyLog.warnOnce}
	if slices.Contains(g.Hosts, host) {
		front.Listener = g.Origin(host)
	}
	return front
}
