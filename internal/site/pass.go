package site

import (
	"context"
	"errors"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// firstDraft is when a first pass that is still running begins to feed the search index. The wait doubles each time.
const firstDraft = 4 * time.Second

// pass is one round of the crawler.
type pass struct {
	*Site
	*entrance
	reached sync.Map // the routes that are still part of the site
}

func (s *Site) pass(failures int, entered func()) (err error) {
	defer recovered(&err)
	ctx := s.ctx
	e, err := s.enter(ctx, failures)
	if errors.As(err, new(keptOut)) {
		// The pass goes on and finds nothing, which withdraws whatever was listed.
		e = s.noEntrance()
		e.identity = anonymous
	} else if err != nil {
		return err
	}
	s.entrance.Store(e)
	s.catalog.doubt(e.identity)
	entered()
	for _, slot := range []chan struct{}{s.cache.turn, s.group.passes} {
		select {
		case slot <- struct{}{}:
			defer func() { <-slot }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	s.beginReport(e)
	p := &pass{Site: s, entrance: e}
	if !e.shut {
		if err := p.walk(ctx); err != nil {
			return err
		}
		p.findOwnFiles(ctx)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	wasReached := func(path string) bool { _, ok := p.reached.Load(path); return ok }
	s.catalog.retain(wasReached)
	e.session.Store.Retain(wasReached)
	return errors.Join(err, s.complete(ctx, e))
}

func (p *pass) walk(ctx context.Context) error {
	config, session := p.group.Config, p.entrance.session
	ctx, cancel := context.WithCancel(ctx)
	var drafting sync.WaitGroup
	defer drafting.Wait()
	defer cancel()
	drafting.Go(func() { p.indexDrafts(ctx) })

	walk := crawl.Walk{
		Home: p.door, Seeds: append(slices.Clone(config.Start), p.seeds(ctx)...),
		Concurrency: config.Concurrency, MaxPages: config.MaxPages,
		Wanted: p.wants, Visit: p.visit, Found: p.found, Skipped: p.skip,
		Alive: func(ctx context.Context) bool { return session.Ask(ctx, p.home).Outcome != reader.Failed },
	}
	return walk.Run(ctx)
}

// seeds returns the pages that the site lists in files, to which no link need lead.
func (p *pass) seeds(ctx context.Context) []string {
	session, base, complete := p.entrance.session, p.group.Scope.Base, true
	unreadable := func(path string, err error) {
		p.skip(path, err.Error())
		complete = false
	}
	seeds := crawl.ReadSitemaps(ctx, session.Client, p.sitemaps(), p.group.MaxPages, unreadable)
	if strings.Count(p.home, "/") > strings.Count(base, "/") { // the home page is in a folder, perhaps a version's
		versions, err := crawl.ReadVersions(ctx, session.Client, base)
		if seeds = append(seeds, versions...); err != nil {
			unreadable(base+"versions.json", err)
		}
	}
	if !complete {
		// The pages that only such a file leads to must outlast its outage.
		for _, entry := range session.Store.Entries() {
			if entry.FileType == "" {
				seeds = append(seeds, entry.Route)
			}
		}
		slices.Sort(seeds)
	}
	return seeds
}

func (p *pass) wants(path string) bool {
	if !p.group.Scope.Contains(path) || route.IsAsset(path) || isOurs(path) {
		return false
	}
	reason := p.forbids(path)
	if reason != "" {
		p.skip(path, reason)
	}
	// The home page leads to the others even if it is not to be listed.
	return reason == "" || (path == p.door || path == p.home) && p.robots.Allows(path)
}

func isOurs(path string) bool { return strings.Contains(path, "/_webmcp/") }

func (p *pass) visit(ctx context.Context, path string, order int) crawl.Finding {
	v, links := p.examine(ctx, p.entrance, path, order, true)
	p.visited()
	if ctx.Err() != nil {
		return crawl.Finding{}
	}
	metrics.Fetches.WithLabelValues(string(v.Outcome)).Inc()
	finding := crawl.Finding{Links: links}
	switch v.Outcome {
	case reader.Found:
		finding.Settled, finding.Shape = true, v.Entry.Shape
	case reader.Moved:
		finding.Target = v.Target
	case reader.Refused, reader.Unreadable:
		finding.Settled = !errors.Is(v.Reason, reader.ErrLeaves)
	case reader.Failed:
		finding.Settled, finding.Failed = true, true
		if v.Response != nil {
			finding.RetryAfter = retryAfter(v.Response.Header.Get("Retry-After"))
		}
	}
	if v.Outcome == reader.Found || v.Outcome == reader.Moved || v.Outcome == reader.Failed {
		p.reached.Store(path, true)
	}
	if v.Reason != nil {
		p.skip(path, v.Reason.Error())
	}
	if v.Response != nil {
		p.group.pacer.rest(ctx, len(v.Response.Body))
	}
	return finding
}

func retryAfter(value string) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, _ := http.ParseTime(value) // no date is one long past
	return time.Until(date)
}

// ownTwinSample is how many pages are tried for Markdown of their own before the site is taken to have none.
// Asking for every page would fill the upstream's log with as many 404s.
const ownTwinSample = 32

// findOwnFiles stores the site's own twins and llms files, so that reading them again costs the site a 304.
func (p *pass) findOwnFiles(ctx context.Context) {
	base := p.group.Scope.Base
	sample, rest := []string{base + "llms.txt", base + "llms-full.txt"}, []string(nil)
	for i, page := range p.catalog.pagesInOrder() {
		if _, ok := p.reached.Load(page); !ok {
			continue
		}
		if twin := p.group.Scope.Twin(page); i < ownTwinSample || p.entrance.session.Store.Get(twin) != nil {
			sample = append(sample, twin)
		} else {
			rest = append(rest, twin)
		}
	}
	p.examineFiles(ctx, sample)
	if slices.ContainsFunc(sample, func(file string) bool { _, ok := p.catalog.get(file); return ok && path.Ext(file) == ".md" }) {
		p.examineFiles(ctx, rest)
	}
}

func (p *pass) examineFiles(ctx context.Context, paths []string) {
	// These are extras: at the first sign of trouble the site is left in peace, and what is known of them stays.
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	inParallel(p.group.Concurrency, paths, func(path string) {
		if _, isPage := p.reached.Load(path); isPage || !p.robots.Allows(path) {
			return
		}
		outcome := reader.Failed
		if ctx.Err() == nil {
			outcome = p.examineFile(ctx, p.entrance, path)
			p.group.pacer.rest(ctx, 0)
		}
		if outcome == reader.Failed {
			giveUp()
		}
		if outcome == reader.Found || outcome == reader.Failed {
			p.reached.Store(path, true)
		}
	})
}
