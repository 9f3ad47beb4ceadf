package crawl

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// pass is one round of the crawler.
type pass struct {
	*Session
	reached sync.Map // the routes that are still part of the site
}

// Crawl visits the whole site, and then forgets the pages that it did not reach.
func (s *Session) Crawl(ctx context.Context) error {
	c, p := s.crawler, &pass{Session: s}
	c.progress.reset()
	if !s.Denied {
		walk := Walk{
			Home: s.StartURL, Seeds: slices.Concat(c.Start, p.seeds(ctx), s.restrictedSeeds(ctx)),
			Concurrency: c.Concurrency, MaxPages: c.MaxPages,
			Wanted: p.wants, Visit: p.visit, Found: c.progress.found, Skipped: c.progress.skip,
			Alive: func(ctx context.Context) bool { return s.Check(ctx, s.Home).Outcome != reader.Failed },
		}
		if err := walk.Run(ctx); err != nil {
			return err
		}
		if err := p.findFiles(ctx); err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	// Not before now: had the pass ended in an outage, the failures would say nothing about these pages.
	for path := range s.failed.Range {
		c.Records.fail(path.(string))
	}
	c.Records.retain(p.hasReached)
	s.Store.Retain(p.hasReached)
	return nil
}

func (p *pass) hasReached(path string) bool {
	_, ok := p.reached.Load(path)
	return ok
}

// seeds returns the pages that the site lists in files, to which no link need lead.
func (p *pass) seeds(ctx context.Context) []string {
	base, complete := p.Scope.Base, true
	unreadable := func(path string, err error) {
		p.crawler.progress.skip(path, err.Error())
		complete = false
	}
	sitemaps := append([]string{route.Escape(base + "sitemap.xml"), route.Escape(base + "sitemap-index.xml")}, p.robots.Sitemaps...)
	seeds := ReadSitemaps(ctx, p.Client, sitemaps, p.crawler.MaxPages, unreadable)
	if strings.Count(p.Home, "/") > strings.Count(base, "/") { // the home page is in a folder, perhaps a version's
		versions, err := ReadVersions(ctx, p.Client, base)
		if seeds = append(seeds, versions...); err != nil {
			unreadable(base+"versions.json", err)
		}
	}
	if !complete {
		// The pages that only such a file leads to must outlast its outage.
		for _, entry := range p.Store.Entries() {
			if entry.FileType == "" {
				seeds = append(seeds, entry.Route)
			}
		}
		slices.Sort(seeds)
	}
	return seeds
}

func (p *pass) wants(path string) bool {
	if !p.Scope.Contains(path) || route.IsAsset(path) || isOurs(path) {
		return false
	}
	reason := p.Forbids(path)
	if reason != "" {
		p.crawler.progress.skip(path, reason)
	}
	// The home page leads to the others even if it is not to be listed.
	return reason == "" || (path == p.StartURL || path == p.Home) && p.robots.Allows(path)
}

func isOurs(path string) bool { return strings.Contains(path, "/_webmcp/") }

func (p *pass) visit(ctx context.Context, path string, order int) Result {
	v, links := p.update(ctx, path, order, true)
	p.crawler.progress.visited()
	if ctx.Err() != nil {
		return Result{}
	}
	metrics.Fetches.WithLabelValues(string(v.Outcome)).Inc()
	result := Result{Links: links}
	switch v.Outcome {
	case reader.Found:
		result.Done, result.Shape = true, v.Entry.Shape
	case reader.Moved:
		result.Target = v.Target
	case reader.Refused, reader.Unreadable:
		result.Done = !errors.Is(v.Reason, reader.ErrLeaves)
	case reader.Failed:
		result.Done, result.Failed = true, true
		if v.Response != nil {
			result.RetryAfter = retryAfter(v.Response.Header.Get("Retry-After"))
		}
	}
	if v.Outcome == reader.Found || v.Outcome == reader.Moved || v.Outcome == reader.Failed {
		p.reached.Store(path, true)
	}
	if v.Reason != nil {
		p.crawler.progress.skip(path, v.Reason.Error())
	}
	if v.Response != nil {
		p.crawler.Throttle.Wait(ctx, len(v.Response.Body))
	}
	return result
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, _ := http.ParseTime(value) // no date is one long past
	return time.Until(date)
}
