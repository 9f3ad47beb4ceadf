package access

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/frontproxy"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// maxChecks is how many public pages one call may request, besides the home page.
	maxChecks = 48
	// checkConcurrency lets the hits of one search be checked in one round trip.
	checkConcurrency = 24
	// checkTimeout is how long one call waits for its checks. The pages that are left over stay hidden.
	checkTimeout = 10 * time.Second
)

// checker finds out, for one call, which pages of a catalog the caller may see.
type checker struct {
	*View
	// decisions are recent enough for the call's purpose.
	decisions map[string]decision
	// doubted holds the public pages that need a check of their own: this caller or the crawler has been denied them.
	doubted map[string]bool
	// incomplete says that a page is hidden only because its check failed or was not made.
	incomplete bool
}

func (v *View) newChecker(ttl time.Duration) *checker {
	c := &checker{View: v, decisions: map[string]decision{}, doubted: map[string]bool{}}
	for path, d := range v.guard.Cache.decisions(v.caller.key) {
		if time.Since(d.at) < ttl {
			c.decisions[path] = d
		} else if !d.allows() {
			c.doubted[path] = true
		}
	}
	for path, change := range v.changes {
		c.doubted[path] = c.doubted[path] || change == crawl.Withdrawn
	}
	return c
}

// isPublic reports whether the crawler has seen the catalog's version of a page anonymously, under the running config.
func (c *checker) isPublic(path string) bool {
	r, ok := c.catalog.Records[path]
	if ok && r.Visibility == catalog.Unverified {
		if current, ok := c.guard.Crawler.Records.Get(path); ok && current.ContentHash == r.ContentHash {
			r = current
		}
	}
	open, _ := c.caller.passesFrontProxy(r)
	return r.Visibility == catalog.Public && !c.session.Private && !c.doubted[path] && open
}

func (c *checker) isRestricted(path string) bool {
	return c.session.Private || c.catalog.Records[path].Visibility == catalog.Restricted || c.isGuardedInFront(path)
}

func (c *checker) isDecided(path string) bool {
	_, ok := c.decisions[path]
	return ok
}

// check requests, as the caller, those of the pages that are undecided. It reports whether it requested any.
func (c *checker) check(ctx context.Context, paths []string) bool {
	var due []string
	seen := map[string]bool{}
	for _, path := range paths {
		if c.isDecided(path) || seen[path] {
			continue
		}
		if !c.isRestricted(path) {
			if c.checks >= maxChecks {
				continue
			}
			c.checks++
		}
		due, seen[path] = append(due, path), true
	}
	if len(due) == 0 {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, c.deadline)
	defer cancel()
	var mu sync.Mutex
	made := map[string]decision{}
	_ = task.Each(checkConcurrency, due, func(path string) { // a panic leaves its page undecided
		if ctx.Err() == nil {
			d := c.decide(ctx, path)
			mu.Lock()
			defer mu.Unlock()
			made[path] = d
		}
	})
	maps.Copy(c.decisions, made)
	requested := len(made) > 0
	// A failure says nothing about the caller's rights, so the next call tries again.
	maps.DeleteFunc(made, func(path string, _ decision) bool { return c.hasFailed(path) })
	c.guard.Cache.add(c.caller.key, made)
	return requested
}

func (c *checker) decide(ctx context.Context, path string) decision {
	if c.session.Forbids(path) != "" {
		return decisionOf(reader.Visit{Outcome: reader.Missing})
	}
	v := c.caller.revalidate(ctx, path)
	if v.Outcome == reader.Moved && route.Key(v.Target) == route.Key(path) { // a provider may link another URL variant
		v = c.caller.revalidate(ctx, v.Target)
	}
	if v.Outcome != reader.Found && v.Outcome != reader.Failed {
		c.guard.Crawler.Recheck(path)
	}
	mode := frontproxy.Recent
	if c.isGuardedInFront(path) {
		mode = frontproxy.Guarded
	}
	return decisionOf(c.caller.atPublicAddress(ctx, v, mode))
}

// ownCopy returns the caller's copy of an allowed page if that differs from r, the crawler's.
func (c *checker) ownCopy(r catalog.Record) *store.Entry {
	if r.Entry == nil {
		return nil
	}
	if own := c.decisions[r.Route].entry; own != nil && own.ContentHash != r.ContentHash {
		return own
	}
	return nil
}

// nextSamples returns the pages of g to check next: one sample, or all if the caller may be denied the group.
func (c *checker) nextSamples(g *group) (samples []string) {
	suspect, decided := false, false
	for _, path := range g.routes {
		d, ok := c.decisions[path]
		decided = decided || ok && slices.Contains(g.samples, path)
		suspect = suspect || ok && (!d.allows() || d.entry.Title != c.catalog.Records[path].Title)
	}
	for _, path := range g.samples {
		// A request for a page that is failing could make Caddy take the whole upstream for down.
		if !c.isDecided(path) && c.changes[path] != crawl.Failing && (suspect || !decided && samples == nil) {
			samples = append(samples, path)
		}
	}
	return samples
}

// isDenied reports whether the samples show that the caller is kept from a group as a whole.
func (c *checker) isDenied(g *group) bool {
	denied, allowed := 0, map[uint64]int{}
	for _, path := range g.samples {
		if d, ok := c.decisions[path]; d.allows() {
			allowed[d.entry.Fingerprint]++
		} else if ok {
			denied++
		}
	}
	for fingerprint, n := range allowed {
		if n > 1 { // one notice in place of different pages
			denied += n
			delete(allowed, fingerprint)
		}
	}
	if g.restricted { // its pages are shown only if allowed one by one, so one exception is reason to check the rest
		return denied == len(g.samples) && !slices.ContainsFunc(g.routes, func(path string) bool { return c.decisions[path].allows() })
	}
	return denied > len(allowed)
}

// deniedGroups returns the groups that the caller is kept from.
func (c *checker) deniedGroups() map[*group]bool {
	denied := map[*group]bool{}
	for path, d := range c.decisions {
		g := c.groups.byRoute[path]
		if _, judged := denied[g]; g != nil && !judged && (!d.allows() || d.entry.Title != c.catalog.Records[path].Title) {
			denied[g] = c.isDenied(g)
		}
	}
	maps.DeleteFunc(denied, func(_ *group, denied bool) bool { return !denied })
	return denied
}

// hasFailed reports whether a page's check got no answer.
func (c *checker) hasFailed(path string) bool { return c.decisions[path].outcome == reader.Failed }
