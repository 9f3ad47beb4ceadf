package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// How long all requests wait after one has failed, unless Retry-After asks for more.
const (
	failurePause  = 100 * time.Millisecond
	overloadPause = time.Second
)

// wholeEvery is the number of passes in which each page is fetched whole once.
const wholeEvery = 8

// alone is the share of [Crawler.sending] that keeps all other requests waiting.
const alone = math.MaxInt32

// ErrOutage ends a pass when the whole upstream has stopped answering.
var ErrOutage = errors.New("the site stopped answering")

// attempt is one request that was sent, with its outcome.
type attempt struct {
	*fetch.Response
	err  error
	sent time.Time
}

// failure returns the error if the upstream failed. Our own limits, and a connection that a rule drops, are no failures.
func (a attempt) failure() error {
	switch {
	case a.err == nil && fetch.IsFailure(a.Status):
		return fetch.StatusError(a.Status)
	case errors.Is(a.err, fetch.ErrDropped), errors.Is(a.err, fetch.ErrTooLarge), errors.Is(a.err, context.Canceled):
		return nil
	case errors.Is(a.err, context.DeadlineExceeded):
		return fmt.Errorf("the site did not answer within %v", fetch.Timeout)
	}
	return a.err
}

func (a attempt) is(status int) bool { return a.err == nil && a.Status == status }

// isUnhealthy reports whether Caddy answered 503 without asking the upstream, as it does once a health check has failed.
func (a attempt) isUnhealthy() bool { return a.is(http.StatusServiceUnavailable) && !a.IsProxied() }

// isOverload reports whether a rate limiter may have refused the request. That of nginx answers 503.
func (a attempt) isOverload() bool {
	return a.is(http.StatusTooManyRequests) || a.is(http.StatusServiceUnavailable) && a.IsProxied()
}

// sendPolitely is the way out for every request of the crawler. It keeps to the rate, and leaves failed URLs alone.
// After a failure it finds the cause: too many requests, this URL, or an outage.
func (c *Crawler) sendPolitely(ctx context.Context, req fetch.Request, send fetch.Send) (*fetch.Response, error) {
	if err := c.backoff.check(req.Route); err != nil {
		return nil, err
	}
	if c.missing.skips(req.Route) {
		return &fetch.Response{Status: http.StatusNotFound, Header: http.Header{}, Ours: true}, nil
	}
	// A route that may crash the upstream goes alone, or the requests beside it would share the blame.
	share := int64(1)
	if c.backoff.isSuspect(req.Route) {
		share = alone
	}
	if err := c.sending.Acquire(ctx, share); err != nil {
		return nil, err
	}
	defer c.sending.Release(share)
	if c.wantsWhole(req.Route) {
		req.ETag, req.LastModified = "", ""
	}
	first := c.try(ctx, req, send)
	control := c.lastAnswered.Load()
	if first.failure() == nil || control == nil {
		return first.Response, first.err
	}
	last, restoreRate := first, func() {}
	if first.isOverload() {
		restoreRate = c.limiter.slowDown(first.sent)
		defer c.saveState()
		if last = c.try(ctx, req, send); last.failure() == nil {
			return last.Response, last.err
		}
	}
	// The check outlasts the pass, which another request may end first. Its outcome is needed for the next one.
	check := c.try(c.ctx, *control, send)
	if check.failure() == nil {
		restoreRate()
		c.backoff.fail(req.Route, last.failure(), false)
		return nil, cmp.Or(c.backoff.check(req.Route), last.failure())
	}
	if !last.is(http.StatusTooManyRequests) {
		restoreRate()
		c.blameOutage(req.Route, first, check)
	}
	err := fmt.Errorf("%w: %w", ErrOutage, check.failure())
	if stop := c.stopPass.Load(); stop != nil {
		(*stop)(err)
	}
	return nil, err
}

// wantsWhole reports whether a request must not be conditional. Some servers keep an ETag or a date when a page changes.
func (c *Crawler) wantsWhole(path string) bool {
	number := uint64(c.passes.Load())
	return c.refreshing.Load() || number > 0 && xxh3.HashString(path)%wholeEvery == number%wholeEvery
}

// blameOutage backs off from a route if its failure brought the outage about: Caddy took the upstream for unhealthy
// right after it, or an outage has begun with this route before.
func (c *Crawler) blameOutage(path string, failed, check attempt) {
	reachedUpstream := failed.err != nil || failed.IsProxied()
	if reachedUpstream && (check.isUnhealthy() || c.backoff.suspect(path)) {
		c.backoff.fail(path, failed.failure(), true)
		c.saveState()
	}
}

// try sends a request when its turn has come.
func (c *Crawler) try(ctx context.Context, req fetch.Request, send fetch.Send) (a attempt) {
	if a.err = c.limiter.wait(ctx); a.err != nil {
		return attempt{err: context.Canceled}
	}
	a.sent = time.Now()
	a.Response, a.err = send(ctx, req)
	switch {
	case ctx.Err() != nil:
		return attempt{err: context.Canceled}
	case errors.Is(a.err, budget.ErrBusy): // A page must not go unlisted for a passing shortage of our own.
		return c.try(ctx, req, send)
	case a.failure() != nil:
		c.limiter.pause(a.pause())
	case a.err == nil:
		c.limiter.speedUp()
		c.missing.record(req.Route, a.Status == http.StatusNotFound)
		if a.Status == http.StatusOK || a.Status == http.StatusNotModified {
			c.backoff.forget(req.Route)
			if req.Lease = nil; a.Ours && req.HTMLOnly {
				c.lastAnswered.Store(&req)
			}
		}
	}
	return a
}

// pause returns how long to wait after a failure.
func (a attempt) pause() time.Duration {
	pause := failurePause
	if a.isOverload() {
		pause = overloadPause
	}
	if a.err != nil {
		return pause
	}
	return max(pause, header.RetryAfter(a.Header))
}
