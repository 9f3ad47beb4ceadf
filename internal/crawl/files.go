package crawl

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// How many 404s the search for the upstream's own Markdown may bring a pass to. Servers ban an address for ten or so.
// Two more come before the walk, for robots.txt and the probe for soft 404s.
const (
	firstPassMisses = 7
	laterPassMisses = 4
	// localMisses applies where the requests never leave Caddy, and so reach no log.
	localMisses = 32
)

// lackedFiles is what a proxied upstream has been found not to have of its own.
type lackedFiles struct {
	Markdown bool
	// Files may hold the llms files, and the probe for soft 404s.
	Files []string
}

// lacks reports whether the upstream is known to have no file at the route of a twin, an llms file or a probe.
// Asking for it would cost a round trip, and a 404 under the caller's address.
func (c *Crawler) lacks(path string) bool {
	lacked := c.lacked.Load()
	if slices.Contains(lacked.Files, path) {
		return true
	}
	pages := c.upstream.Folder.Pages()
	return lacked.Markdown && strings.HasSuffix(path, ".md") && pages.Get(path) == nil &&
		slices.ContainsFunc(slices.AppendSeq(route.Variants(path), route.RareVariants(path)), func(page string) bool { return pages.Get(page) != nil })
}

// findLLMsFiles stores the upstream's own llms files, so that reading them again costs it a 304. It returns those that
// it does not have.
func (p *pass) findLLMsFiles(ctx context.Context) (lacked []string) {
	for _, path := range []string{p.Scope.Base + "llms.txt", p.Scope.Base + "llms-full.txt"} {
		if p.robots.Allows(path) && p.updateFile(ctx, path) == reader.Missing {
			lacked = append(lacked, path)
		}
	}
	return lacked
}

// findMarkdown stores the upstream's own Markdown for its pages, until that has missed too often. Each pass begins with
// other pages. It reports whether there seems to be none.
func (p *pass) findMarkdown(ctx context.Context, missesSoFar int) (lacked bool, err error) {
	allowedMisses := max(laterPassMisses-missesSoFar, 1)
	if !p.proxied {
		allowedMisses = localMisses
	} else if p.number == 0 {
		allowedMisses = max(firstPassMisses-missesSoFar, 1)
	}
	var stored, unknown []string
	for _, page := range p.crawler.Records.Pages() {
		switch twin := p.Scope.Twin(page); {
		case !p.hasReached(page) || p.hasReached(twin) || page != route.Bare(page) || source.IsText(page) || !p.robots.Allows(twin):
		case p.Store.Get(twin) != nil:
			stored = append(stored, twin)
		default:
			unknown = append(unknown, twin)
		}
	}
	seed, shuffled := uint64(p.number), unknown
	if p.number == 0 { // the home page and the first that it links to are the likeliest to have any
		shuffled = unknown[min(2, len(unknown)):]
	}
	slices.SortFunc(shuffled, func(a, b string) int {
		return cmp.Compare(xxh3.HashStringSeed(a, seed), xxh3.HashStringSeed(b, seed))
	})
	var found, missed, failed atomic.Int64
	update := func(twins []string) error {
		return task.Each(p.crawler.Concurrency, twins, func(twin string) {
			switch p.updateFile(ctx, twin) {
			case reader.Found, reader.Unreadable:
				found.Add(1)
			case reader.Failed:
				failed.Add(1)
			default:
				missed.Add(1)
			}
		})
	}
	// Batches of the misses that are left keep the result from depending on timing.
	for batch := stored; err == nil && failed.Load() == 0; unknown = unknown[len(batch):] {
		err = update(batch)
		left := allowedMisses - int(missed.Load())
		if !p.proxied && found.Load() > 0 {
			left = len(unknown)
		}
		if batch = unknown[:max(min(left, len(unknown)), 0)]; len(batch) == 0 {
			break
		}
	}
	return found.Load() == 0 && failed.Load() == 0 && missed.Load() > 0, err
}

// updateFile keeps what is known of a file that fails.
func (p *pass) updateFile(ctx context.Context, path string) reader.Outcome {
	v := p.File(ctx, path)
	p.crawler.Throttle.Wait(ctx, 0)
	switch v.Outcome {
	case reader.Found:
		visibility := catalog.Public
		if p.Private {
			visibility = catalog.Restricted
		}
		p.save(v)
		p.crawler.Records.put(catalog.Record{Entry: v.Entry, Visibility: visibility})
		fallthrough
	case reader.Failed:
		p.reached.Store(path, true)
	default:
		p.crawler.Records.remove(path)
	}
	return v.Outcome
}
