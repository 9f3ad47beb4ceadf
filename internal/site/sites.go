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
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

const (
	// maxPasses is how many sites of one directive are crawled at once.
	maxPasses = 4
	// idleAfter is how long a site counts as in use after its last request.
	idleAfter = 10 * time.Minute
)

// Config is what the sites of one directive share.
type Config struct {
	Scope   route.Scope
	Fetcher fetch.Fetcher
	Reader  *reader.Reader
	Logger  *slog.Logger
	// Hosts are the sites that the config names. Any other starts at its first request, up to MaxSites of them.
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

	// Index asks for a local search index. Provider answers searches otherwise.
	Index    bool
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
	// proxyLog is shared, since callers choose the hosts and must not fill the log.
	proxyLog reporter
	warned   sync.Once
}

// Start begins to crawl the named sites, and those that the config before a reload had discovered.
func Start(ctx context.Context, config Config) *Sites {
	g := &Sites{Config: config, CheckToken: frontproxy.NewToken(), throttle: crawl.NewThrottle(), decisions: access.NewCache(), passes: make(chan struct{}, maxPasses), byHost: map[string]*Site{}}
	g.proxyLog.logger = g.Logger
	if g.Rules == nil {
		g.Rules = access.NoRules{}
	}
	g.ctx, g.stop = context.WithCancel(ctx)
	for _, host := range g.Hosts {
		g.byHost[host] = g.start(host, filepath.Join(g.CacheDir, store.FolderName(host, g.Key)))
	}
	for _, host := range openHosts(g.discoveredDir()) {
		g.For(host)
	}
	return g
}

func (g *Sites) discoveredDir() string {
	return filepath.Join(g.CacheDir, store.FolderName("any-host", g.Key+" "+g.Patterns))
}

// For returns the site at host, which is in lower case and has no port. Past MaxSites it is one that lists nothing.
func (g *Sites) For(host string) *Site {
	g.throttle.CountRequest()
	g.mu.RLock()
	s := g.byHost[host]
	g.mu.RUnlock()
	if s == nil {
		s = g.discover(host)
	}
	s.lastUse.Store(time.Now().Unix())
	return s
}

func (g *Sites) discover(host string) *Site {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.byHost[host]; s != nil {
		return s
	}
	if g.ctx.Err() != nil {
		return g.newSite(g.ctx, host, new(store.Folder))
	}
	if len(g.byHost)-len(g.Hosts) >= g.MaxSites && !g.evict() {
		g.warned.Do(func() {
			g.Logger.Warn("more hosts than max_sites: this one gets tags and twins, but no listings or search; "+
				"name the hosts in the site address, or raise max_sites", "host", host)
		})
		return g.newSite(g.ctx, host, new(store.Folder))
	}
	s := g.start(host, filepath.Join(g.discoveredDir(), store.FolderName(host, "")))
	s.lastUse.Store(time.Now().Unix())
	g.byHost[host] = s
	return s
}

// evict makes room by closing a discovered site that nobody uses or that has turned out to have no home page.
func (g *Sites) evict() bool {
	for host, s := range g.byHost {
		idle := time.Since(time.Unix(s.lastUse.Load(), 0)) > idleAfter
		if (idle || s.reporter.isEmpty()) && !slices.Contains(g.Hosts, host) {
			delete(g.byHost, host)
			go s.close() // a page view is waiting
			return true
		}
	}
	return false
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
