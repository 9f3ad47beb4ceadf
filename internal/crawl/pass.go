package crawl

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// pass is one round of the crawler.
type pass struct {
	*Session
	// number counts the passes that have finished before, also in earlier runs.
	number  int
	harmful map[string]bool // by folder
	reached sync.Map        // the routes that are still part of the site
	// pages counts those that were read, failed or refused: all that have not vanished.
	pages atomic.Int64
}

// Crawl visits the whole site, and then forgets the pages that it did not reach.
func (s *Session) Crawl(ctx context.Context) error {
	c := s.crawler
	p := &pass{Session: s, number: int(c.passes.Load()), harmful: c.backoff.harmfulFolders()}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c.stopPass.Store(&stop)
	defer c.saveState()
	c.progress.reset()
	if !s.Denied {
		if err := p.run(ctx); err != nil {
			return err
		}
		c.visited.Clear()
		if err := c.loss.confirm(int(p.pages.Load()), s.NotFound(ctx)); err != nil {
			return err
		}
	}
	// Not before now: had the pass ended in an outage, the failures would say nothing about these pages.
	for path := range s.failed.Range {
		c.Records.fail(path.(string))
	}
	c.Records.retain(p.hasReached)
	s.Store.Retain(p.hasReached)
	c.passes.Add(1)
	c.refreshing.Store(false)
	return nil
}

func (p *pass) run(ctx context.Context) error {
	c, retries := p.crawler, maxRetriedMissing
	if c.refreshing.Load() || c.loss.isRecent() {
		retries = math.MaxInt
	}
	notFound := p.NotFound(ctx) // before 404s are remembered: the way in which a site says "not found" may change
	c.missing.begin(p.number, retries)
	walk := Walk{
		Home: p.StartURL, Seeds: slices.Concat(c.Start, p.seeds(ctx), p.restrictedSeeds(ctx)),
		Concurrency: c.Concurrency, MaxPages: c.MaxPages,
		Wanted: p.wants, Visit: p.visit, Found: c.progress.found, Skipped: c.progress.skip,
	}
	err := walk.Run(ctx)
	lacked := lackedFiles{Files: p.findLLMsFiles(ctx)}
	// A page that has only just gone is asked for once more.
	misses := c.missing.end(func(path string) bool { return p.Store.Get(path) == nil })
	if err != nil {
		return err
	}
	if lacked.Markdown, err = p.findMarkdown(ctx, misses); err != nil || ctx.Err() != nil {
		return errors.Join(err, context.Cause(ctx))
	}
	if notFound.Outcome == reader.Missing && notFound.Entry == nil {
		lacked.Files = append(lacked.Files, notFound.Route)
	}
	if !p.proxied {
		lacked = lackedFiles{}
	}
	c.lacked.Store(&lacked)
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
		p.crawler.progress.skip(path, health.Failed, err.Error())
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
	if !p.robots.Allows(p.StartURL) {
		seeds = slices.Concat(seeds, []string{p.Home}, p.robots.allowedPaths())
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
	kind, reason := p.forbids(path)
	if reason == "" && len(p.harmful) > 0 && p.harmful[folderOf(path)] && p.Store.Get(path) == nil {
		kind, reason = health.Failed, "several URLs in its folder made the site stop answering, so no new one there is tried for some hours"
	}
	if reason != "" {
		p.crawler.progress.skip(path, kind, reason)
	}
	// The home page leads to the others even if it is not to be listed.
	return reason == "" || (path == p.StartURL || path == p.Home) && p.robots.Allows(path)
}

func isOurs(path string) bool { return strings.Contains(path, "/_webmcp/") }

func (p *pass) visit(ctx context.Context, path string, order int) Result {
	v, links, resumed := p.resume(path, order)
	if !resumed {
		v, links = p.update(ctx, path, order, true)
	}
	if ctx.Err() != nil {
		return Result{}
	}
	p.crawler.progress.visited(path)
	metrics.Fetches.WithLabelValues(string(v.Outcome)).Inc()
	result := Result{Links: links}
	switch v.Outcome {
	case reader.Found:
		result = p.resultOf(v, links)
		p.crawler.visited.Store(path, true)
	case reader.Moved:
		result.Target = v.Target
	case reader.Refused, reader.Unreadable, reader.Failed:
		result.Done = !errors.Is(v.Reason, reader.ErrLeaves)
	}
	if result.Done {
		p.pages.Add(1)
	}
	if v.Outcome == reader.Found || v.Outcome == reader.Moved || v.Outcome == reader.Failed {
		p.reached.Store(path, true)
	}
	if v.Reason != nil {
		p.crawler.progress.skip(path, kindOf(v), v.Reason.Error())
	}
	if v.Response != nil {
		p.crawler.Throttle.Wait(ctx, len(v.Response.Body))
	}
	return result
}

// resume stands in for the visit to a page that a pass has read before an outage ended it.
func (p *pass) resume(path string, order int) (v reader.Visit, links []string, ok bool) {
	_, visited := p.crawler.visited.Load(path)
	r, recorded := p.crawler.Records.Get(path)
	if !visited || !recorded {
		return v, nil, false
	}
	links, err := p.Store.Links(r.Entry)
	if err != nil {
		return v, nil, false
	}
	r.Order = order
	p.crawler.Records.put(r)
	return reader.Visit{Route: path, Outcome: reader.Found, Entry: r.Entry}, links, true
}

// resultOf describes a page that was found. The result holds little of it, and reads the store if more is needed.
func (p *pass) resultOf(v reader.Visit, links []string) Result {
	entry := v.Entry
	if p.obeysNoFollow(entry) {
		links = nil
	}
	text := func() string {
		content, _ := p.Content(entry) // without text, the page counts as saying nothing new
		return sample(content)
	}
	sidebar := sync.OnceValue(func() []nav.Item {
		navigation, _ := p.Store.Navigation(entry) // without a sidebar, fewer links are followed
		return navigation.Sidebar
	})
	if v.Page != nil {
		start, items := sample(v.Page.Content), v.Page.Navigation.Sidebar
		text, sidebar = func() string { return start }, func() []nav.Item { return items }
	}
	return Result{
		Links: links, Done: true, Text: text,
		// A file server acts on no request.
		Vouches: func(link string) bool { return !p.proxied || listsRoute(sidebar(), link) },
	}
}

func kindOf(v reader.Visit) health.Kind {
	switch {
	case errors.Is(v.Reason, reader.ErrLeaves):
		return health.OffSite
	case errors.Is(v.Reason, reader.ErrNotHTML), errors.Is(v.Reason, reader.ErrNotOurs):
		return health.NotPage
	}
	return map[reader.Outcome]health.Kind{
		reader.Moved: health.Redirect, reader.Missing: health.Missing, reader.Refused: health.Denied,
		reader.Failed: health.Failed, reader.Unreadable: health.Unreadable,
	}[v.Outcome]
}
