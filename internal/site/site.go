package site

import (
	"context"
	"errors"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// startupWait is how long after its start a site lets callers wait for the first pass. Most need less.
const startupWait = 2 * time.Second

// sessionWait is how long they wait for it to begin, which a rate limit may hold up.
const sessionWait = 10 * time.Second

// Site is one host behind one directive, under one config.
type Site struct {
	// Guard is the only way to the site's content.
	Guard *access.Guard

	crawler   *crawl.Crawler
	publisher *publish.Publisher
	cache     *cache
	reporter  reporter
	proxyLog  *reporter
	// demanded counts the requests for the site. See [indexDemand].
	demanded atomic.Int64
	lastUse  atomic.Int64

	ctx     context.Context
	stop    context.CancelFunc
	stopped chan struct{}
}

// newSite returns a site whose pages can be read, but which is not crawled.
func (g *Sites) newSite(ctx context.Context, host string, folder *store.Folder) *Site {
	s := &Site{proxyLog: &g.proxyLog, ctx: ctx}
	upstream := &reader.Upstream{Reader: g.Reader, Fetcher: g.Fetcher, Scope: g.Scope, Origin: g.Origin(host), PublicOrigin: g.PublicOrigin, Folder: folder}
	s.crawler = crawl.New(ctx, g.Crawl, upstream, g.throttle, s.reporter.warnOnce)
	s.Guard = &access.Guard{Upstream: upstream, Crawler: s.crawler, Provider: g.Provider, Cache: g.decisions, Rules: g.Rules, Front: g.frontProxy(ctx, host)}
	return s
}

// start returns a site that is crawled, with its cache in dir.
func (g *Sites) start(host, dir string) *Site {
	ctx, stop := context.WithCancel(g.ctx)
	cache := acquireCache(dir, host)
	s := g.newSite(ctx, host, cache.folder)
	s.cache, s.stop, s.stopped = cache, stop, make(chan struct{})
	s.reporter.logger = g.Logger.With("site", s.URL())
	s.publisher = publish.New(ctx, s.crawler, cache.index, g.Index, s.reporter.warnOnce)
	firstSession, sessionBegun := context.WithTimeout(ctx, sessionWait)
	firstPass, passEnded := context.WithTimeout(ctx, startupWait)
	s.Guard.Publisher, s.Guard.FirstSession, s.Guard.FirstPass = s.publisher, firstSession.Done(), firstPass.Done()
	go func() {
		defer close(s.stopped)
		defer s.reporter.setGauges("", 0)
		s.reporter.setGauges(catalog.Building, 0)
		if _, err := cache.folder.Dir(); err != nil {
			s.reporter.warnOnce("cannot use the cache folder, so every pass converts every page; fix its permissions or set cache_dir", err)
		}
		if parent := filepath.Dir(dir); parent == g.discoveredDir() {
			store.Sweep(parent, g.MaxSites)
		}
		s.crawler.Resume()
		s.crawler.Schedule.Run(ctx, func() error { return s.pass(g.passes, sessionBegun) }, func(err error, pause time.Duration) {
			if sessionBegun(); ctx.Err() == nil {
				s.report(err, pause)
			}
			passEnded()
			store.SweepAbandoned(g.CacheDir)
		})
	}()
	return s
}

// pass crawls the site and publishes the result. It waits for a place in slots.
func (s *Site) pass(slots chan struct{}, sessionBegun func()) (err error) {
	defer task.Recover(&err)
	session, denied := s.crawler.Begin(s.ctx)
	if session == nil {
		return denied
	}
	sessionBegun()
	for _, lock := range []chan struct{}{s.cache.passLock, slots} {
		select {
		case lock <- struct{}{}:
			defer func() { <-lock }()
		case <-s.ctx.Done():
			return s.ctx.Err()
		}
	}
	s.reporter.update(func(status *Status) {
		status.Crawling, status.SignedIn = true, !session.Denied && !s.crawler.Credentials.IsZero()
	})
	stopDrafts := s.publisher.IndexDrafts(session)
	defer stopDrafts()
	if err := session.Crawl(s.ctx); err != nil {
		return err
	}
	stopDrafts()
	return errors.Join(denied, s.publisher.Finish(session))
}

// URL returns the address of the site's base.
func (s *Site) URL() string {
	return s.Guard.Upstream.Origin.JoinPath(s.Guard.Upstream.Scope.Base).String()
}

// Refresh starts a pass now, or after the one under way. The function that it returns waits for that pass.
func (s *Site) Refresh() (wait func(context.Context) error) {
	done := s.crawler.Refresh()
	return func(ctx context.Context) error {
		select {
		case err := <-done:
			return err
		case <-s.stopped:
			return errors.New("the config was reloaded")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Site) close() {
	s.stop()
	<-s.stopped
	s.crawler.Close()
	s.cache.release()
}
