// Package crawl finds a site's pages, by its links, its sitemaps and its robots.txt, and keeps the store up to date.
package crawl

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// Config is what the crawlers of one directive share.
type Config struct {
	// Start lists routes to which no link need lead.
	Start                 []string
	Refresh               time.Duration
	Concurrency, MaxPages int
	// Rate is the most requests a second to one site, or zero.
	Rate        float64
	Credentials fetch.Credentials
	CacheSize   int64
}

// Crawler crawls one site under one config.
type Crawler struct {
	Config
	Records  *Records
	Schedule *Schedule
	Throttle *Throttle

	ctx      context.Context // ends with the config
	upstream *reader.Upstream
	warn     func(message string, cause error)
	progress progress
	session  atomic.Pointer[Session]
	// needsHTTPS makes the crawler come as visitors do through a TLS terminator.
	needsHTTPS atomic.Bool
	// These bound the visits that callers cause.
	rechecks     chan struct{}
	homeChecks   *rate.Limiter
	checkingHome singleflight.Group
	// robots is the last robots.txt that could be read.
	robots *Robots

	// All requests go by these. See [Crawler.sendPolitely].
	limiter limiter
	backoff backoff
	missing missing
	sending *semaphore.Weighted
	// anonymous and signedIn keep their cookies apart.
	anonymous, signedIn cookieJar
	// lastAnswered is a request for a page that succeeded. Repeating it tells a broken URL from an outage.
	lastAnswered atomic.Pointer[fetch.Request]
	stopPass     atomic.Pointer[context.CancelCauseFunc]

	// passes counts those that have finished, also in earlier runs.
	passes atomic.Int64
	// refreshWanted becomes refreshing when the next pass begins, and that lasts until one has finished.
	refreshWanted, refreshing atomic.Bool
	// visited holds the pages read since the last whole walk. See [pass.resume].
	visited sync.Map
	loss    loss
	lacked  atomic.Pointer[lackedFiles]
	saving  sync.Mutex
}

// New returns a Crawler that stops with ctx. It tells warn of problems that do not end a pass.
func New(ctx context.Context, config Config, upstream *reader.Upstream, throttle *Throttle, warn func(string, error)) *Crawler {
	c := &Crawler{
		Config: config, Records: newRecords(), Throttle: throttle,
		ctx: ctx, upstream: upstream, warn: warn, rechecks: make(chan struct{}, config.Concurrency),
		sending: semaphore.NewWeighted(alone), limiter: limiter{ceiling: config.Rate}, backoff: backoff{failures: map[string]failure{}},
	}
	c.Schedule, c.homeChecks = newSchedule(config.Refresh, &c.loss), rate.NewLimiter(rate.Every(homeCheckInterval), 1)
	c.lacked.Store(new(lackedFiles))
	upstream.Lacks = c.lacks
	return c
}

// Resume takes over what an earlier run or config stored. It counts as unverified until it is visited again.
func (c *Crawler) Resume() {
	c.loadState()
	for _, entry := range c.upstream.Folder.Pages().Entries() {
		if entry.FileType == "" && c.upstream.Current(entry) && !c.upstream.Scope.Excludes(entry.Route) {
			c.Records.put(catalog.Record{Entry: entry, Order: len(entry.Route)})
			if entry.Kind != page.Redirect {
				c.loss.pages++
			}
		}
	}
}

// Refresh starts a pass that takes nothing for unchanged, now or after the one under way. The channel gets its outcome.
func (c *Crawler) Refresh() <-chan error {
	c.refreshWanted.Store(true)
	return c.Schedule.enqueue()
}

// Answered tells the crawler that a caller has just read a page, so that it need no longer be left alone.
func (c *Crawler) Answered(path string) { c.backoff.forget(path) }

// Recheck has the crawler look again, in the background, at a public page that a caller was refused.
func (c *Crawler) Recheck(path string) {
	select {
	case c.rechecks <- struct{}{}:
	default:
		return // each caller's own checks go on hiding the page
	}
	go func() {
		defer func() { <-c.rechecks }()
		defer task.Recover(new(error)) // the next pass meets the same fault, and reports it
		if s := c.Session(); !s.Denied && c.Records.mayRecheck(path) {
			s.update(c.ctx, path, keepOrder, false)
		}
	}()
}

// Close waits for the rechecks under way and keeps any more from starting, so that the cache can be released.
func (c *Crawler) Close() {
	for range cap(c.rechecks) {
		c.rechecks <- struct{}{}
	}
}
