package site

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

const (
	// restFactor is how many times as long as its last pass the crawler rests, at least.
	restFactor = 10
	// After a pass that could not finish, the pause doubles from firstRetry, up to lastRetry during an outage.
	firstRetry = 500 * time.Millisecond
	lastRetry  = 30 * time.Second
)

// Site is one host behind one directive, under one config.
type Site struct {
	group   *Sites
	host    string
	origin  *url.URL
	logger  *slog.Logger
	cache   *cache // nil past max_sites
	catalog *catalog
	lastUse atomic.Int64
	// needsHTTPS makes the crawler come as visitors do through a TLS terminator.
	needsHTTPS atomic.Bool

	ctx     context.Context
	stop    context.CancelFunc
	stopped chan struct{}
	started time.Time
	// tried closes once the crawler has asked for the home page, and settled once a pass has ended, well or not.
	tried, settled chan struct{}
	wake           chan struct{}
	entrance       atomic.Pointer[entrance]
	confirming     singleflight.Group
	drafting       sync.Mutex
	// indexed is the snapshot that the search index last caught up with, without its outline. Changing it takes indexing.
	indexed  atomic.Pointer[snapshot]
	indexing sync.Mutex
	priming  sync.Once

	mu       sync.Mutex
	report   report
	waiters  []chan error
	reported map[string]bool
}

func (g *Sites) unlisted(host string) *Site {
	return &Site{group: g, host: host, origin: g.Origin(host)}
}

func (g *Sites) start(host, dir string) *Site {
	s := g.unlisted(host)
	s.logger = g.Logger.With("site", s.URL())
	s.cache, s.catalog = hold(dir, host), newCatalog()
	s.ctx, s.stop = context.WithCancel(g.ctx)
	s.stopped, s.tried, s.settled, s.wake = make(chan struct{}), make(chan struct{}), make(chan struct{}), make(chan struct{}, 1)
	s.started, s.reported = time.Now(), map[string]bool{}
	go s.run()
	return s
}

// URL returns the address of the site's base.
func (s *Site) URL() string { return s.origin.JoinPath(s.group.Scope.Base).String() }

func (s *Site) session(client fetch.Client) reader.Session {
	session := reader.Session{Reader: s.group.Reader, Scope: s.group.Scope, Client: client, Origin: s.origin, Store: new(store.Store)}
	if s.cache != nil {
		session.Store = s.cache.pages()
	}
	if e := s.entrance.Load(); e != nil {
		session.Home = e.home
	}
	return session
}

func (s *Site) run() {
	defer close(s.stopped)
	gauges := new(gauges)
	defer gauges.set("", 0)
	gauges.set(Building, 0)
	s.resume()
	tried, settled := sync.OnceFunc(func() { close(s.tried) }), sync.OnceFunc(func() { close(s.settled) })
	for failures := 0; ; {
		waiters, began := s.takeWaiters(), time.Now()
		err := s.pass(failures, tried)
		tried()
		pause := max(s.group.Refresh, restFactor*time.Since(began))
		if failures++; err == nil {
			failures = 0
		} else {
			pause = min(firstRetry<<min(failures-1, 20), lastRetry)
			if errors.As(err, new(keptOut)) {
				pause = min(firstRetry<<min(failures-1, 20), max(s.group.Refresh, lastRetry))
			}
		}
		if s.ctx.Err() == nil {
			s.conclude(err, pause)
			gauges.set(s.progress())
		}
		settled()
		for _, waiter := range waiters {
			waiter <- err
		}
		select {
		case <-time.After(pause):
		case <-s.wake:
		case <-s.ctx.Done():
			return
		}
	}
}

func (s *Site) close() {
	s.stop()
	<-s.stopped
	s.cache.release()
}

// resume takes over what an earlier run or config stored. None of it is listed until it has been confirmed.
func (s *Site) resume() {
	pages := s.cache.pages()
	if parent := filepath.Dir(s.cache.wanted); parent == s.group.discoveredDir() {
		sweep(parent, s.group.MaxSites)
	}
	if s.cache.problem != nil {
		s.warnOnce("cannot use the cache folder, so every pass converts every page; fix its permissions or set cache_dir", s.cache.problem)
	}
	for _, entry := range pages.Entries() {
		if entry.FileType == "" && !entry.NoIndex && s.group.Reader.Current(entry) && !s.group.Scope.Excludes(entry.Route) {
			s.catalog.put(entry.Route, record{entry: entry, order: len(entry.Route)})
		}
	}
}

// Refresh starts a pass now, or after the one under way. The function that it returns waits for that pass.
func (s *Site) Refresh() (wait func(context.Context) error) {
	done := make(chan error, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiters = append(s.waiters, done)
	select {
	case s.wake <- struct{}{}:
	default:
	}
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

func (s *Site) takeWaiters() []chan error {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.wake: // the pass about to begin serves it
	default:
	}
	waiters := s.waiters
	s.waiters = nil
	return waiters
}

// warnOnce keeps the log quiet while a problem lasts.
func (s *Site) warnOnce(message string, cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.reported[message] {
		s.reported[message] = true
		s.logger.Warn(message, "cause", cause.Error())
	}
}

// recovered turns a panic into an error: background goroutines are not under net/http, and must not end the process.
func recovered(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error: %v", cause)
	}
}

// gauges is one site's share of the series that sum over all sites.
type gauges struct {
	state State
	pages int
}

func (g *gauges) set(state State, pages int) {
	if g.state != "" {
		metrics.Sites.WithLabelValues(string(g.state)).Dec()
	}
	if state != "" {
		metrics.Sites.WithLabelValues(string(state)).Inc()
	}
	metrics.Pages.Add(float64(pages - g.pages))
	g.state, g.pages = state, pages
}
