package crawl

import (
	"context"
	"path"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// markdownSample is how many pages are tried for Markdown of their own before the upstream is taken to have none.
// Asking for every page would fill its log with as many 404s.
const markdownSample = 32

// findFiles stores the upstream's own Markdown and llms files, so that reading them again costs it a 304.
func (p *pass) findFiles(ctx context.Context) error {
	records, base := p.crawler.Records, p.Scope.Base
	sample, rest := []string{base + "llms.txt", base + "llms-full.txt"}, []string(nil)
	for i, page := range records.Pages() {
		if !p.hasReached(page) {
			continue
		}
		if twin := p.Scope.Twin(page); i < markdownSample || p.Store.Get(twin) != nil {
			sample = append(sample, twin)
		} else {
			rest = append(rest, twin)
		}
	}
	err := p.updateFiles(ctx, sample)
	if err == nil && slices.ContainsFunc(sample, func(file string) bool { _, ok := records.Get(file); return ok && path.Ext(file) == ".md" }) {
		err = p.updateFiles(ctx, rest)
	}
	return err
}

// updateFiles stops at the first failure, since the files are optional. What is known of the others stays.
func (p *pass) updateFiles(ctx context.Context, paths []string) error {
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	visibility := catalog.Public
	if p.Private {
		visibility = catalog.Restricted
	}
	return task.Each(p.crawler.Concurrency, paths, func(path string) {
		if p.hasReached(path) || !p.robots.Allows(path) {
			return
		}
		v := reader.Visit{Outcome: reader.Failed}
		if ctx.Err() == nil {
			v = p.File(ctx, path)
			p.crawler.Throttle.Wait(ctx, 0)
		}
		switch v.Outcome {
		case reader.Found:
			p.save(v)
			p.crawler.Records.put(catalog.Record{Entry: v.Entry, Visibility: visibility})
		case reader.Failed:
			giveUp()
		default:
			p.crawler.Records.remove(path)
			return
		}
		p.reached.Store(path, true)
	})
}
