// Package crawl finds a site's pages, by its links, its sitemaps and its robots.txt, and keeps the store up to date.
package crawl

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// Config is what the crawlers of one directive share.
type Config struct {
	// Start lists routes to which no link need lead.
	Start                 []string
	Refresh               time.Duration
	Concurrency, MaxPages int
	Credentials           fetch.Credentials
	CacheSize             int64
}

// Crawler crawls one site under one config.
type Crawler struct {
	Config
	Records  Records
	Schedule Schedule
	Throttle *Throttle

	ctx      context.Context // ends with the config
	upstream *reader.Upstream
	warn     func(message string, cause error)
	progress progress
	session  atomic.Pointer[Session]
	// needsHTTPS makes the crawler come as visitors do through a TLS terminator.
	needsHTTPS atomic.Bool
	verifying  singleflight.Group
}

// New returns a Crawler that stops with ctx. It tells warn of problems that do not end a pass.
func New(ctx context.Context, config Config, upstream *reader.Upstream, throttle *Throttle, warn func(string, error)) *Crawler {
	return &Crawler{
		Config: config, Schedule: Schedule{refresh: config.Refresh, wake: make(chan struct{}, 1)}, Throttle: throttle,
		ctx: ctx, upstream: upstream, warn: warn,
	}
}

// Resume takes over what an earlier run or config stored. None of it is listed until it has been verified.
func (c *Crawler) Resume() {
	for _, entry := range c.upstream.Folder.Pages().Entries() {
		if entry.FileType == "" && !entry.NoIndex && c.upstream.Current(entry) && !c.upstream.Scope.Excludes(entry.Route) {
			c.Records.put(catalog.Record{Entry: entry, Order: len(entry.Route)})
		}
	}
}

// Verify fetches those of the paths that the crawler has not yet seen under the running config, until ctx ends.
func (s *Session) Verify(ctx context.Context, paths []string) {
	c := s.crawler
	if s.Denied || c.Session().Identity != s.Identity {
		return
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return !s.isUnverified(path) })
	_ = task.Each(c.Concurrency, paths, func(path string) { // a page that could not be verified stays hidden
		if ctx.Err() != nil {
			return
		}
		select {
		case <-ctx.Done():
		case <-c.verifying.DoChan(path, func() (_ any, err error) {
			defer task.Recover(&err)
			switch {
			case !s.isUnverified(path):
			case s.Forbids(path) != "":
				c.Records.remove(path)
			default:
				s.update(c.ctx, path, keepOrder, false)
			}
			return nil, nil
		}):
		}
	})
}

func (s *Session) isUnverified(path string) bool {
	r, ok := s.crawler.Records.Get(path)
	_, failed := s.failed.Load(path)
	return ok && r.VerifiedAs != s.Identity && !failed
}
