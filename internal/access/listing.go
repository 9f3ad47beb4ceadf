package access

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// maxExact is the number of pages up to which a list checks each one, since a sample would save little.
const maxExact = 16

// Listing is the site's structure, holding only pages that the caller may see.
type Listing struct {
	catalog.Contents
	// Ready says that a whole pass has finished under the running config.
	Ready bool
	// Partial says that pages may be missing: the site is not ready, or some checks failed or are still to be made.
	Partial bool
	// Personal says that some text is read as the caller, and so must not be stored or shared with another.
	Personal bool
	// Key is the same for two listings only if they have the same contents. It is empty for a partial one.
	Key string

	checker *checker
}

// List returns the site's structure, checked as the caller for the pages that needs picks: a sample of each folder if
// they are public, and each page otherwise. Nothing in the outline that needs is given may be shown.
func (v *View) List(ctx context.Context, needs func(unchecked *outline.Outline) []*page.Summary) (*Listing, error) {
	if err := v.open(ctx); err != nil {
		return nil, err
	}
	var paths []string
	for _, summary := range needs(v.catalog.Outline) {
		if summary != nil {
			paths = append(paths, summary.Route)
		}
	}
	c := v.newChecker(listTTL)
	c.checkForList(ctx, paths)
	return c.listing(paths), nil
}

// ListLLMs is List for the pages of the llms files in dir.
func (v *View) ListLLMs(ctx context.Context, dir string) (*Listing, error) {
	return v.List(ctx, func(*outline.Outline) []*page.Summary { return v.catalog.LLMs.Pages(dir) })
}

func (c *checker) checkForList(ctx context.Context, paths []string) {
	groups := slices.Concat(c.groups.restricted, c.publicGroups(paths))
	var first []string
	if len(paths) <= maxExact {
		first = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return c.changes[path] == crawl.Failing })
	}
	// A denied sample calls for more of its group, and those come before the groups that the budget has no room for.
	for room := maxChecks * 3 / 4; ; room, first = maxChecks, nil {
		var more, fresh []string
		for _, g := range groups {
			if samples := c.nextSamples(g); g.restricted || len(samples) > 1 {
				more = append(more, samples...)
			} else {
				fresh = append(fresh, samples...)
			}
		}
		if !c.check(ctx, slices.Concat(first, more, fresh[:min(len(fresh), room)])) {
			break
		}
	}
	c.sweep(ctx, paths)
	denied := c.deniedGroups()
	c.check(ctx, slices.DeleteFunc(append([]string{c.session.Home}, paths...), func(path string) bool {
		return c.isPublic(path) || denied[c.groups.byRoute[path]]
	}))
}

// publicGroups returns the groups of the public pages among paths, those that matter most first.
func (c *checker) publicGroups(paths []string) (groups []*group) {
	seen := map[*group]bool{nil: true}
	// The home page has been checked, and stands for its group until a page of that is denied.
	home := c.groups.byRoute[c.session.Home]
	seen[home] = home != nil && len(c.nextSamples(home)) < 2
	for _, path := range paths {
		if g := c.groups.byRoute[path]; !seen[g] && !g.restricted {
			groups, seen[g] = append(groups, g), true
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.priority(), a.priority()) })
	return groups
}

// priority is higher where a rule is likelier, or would hide more.
func (g *group) priority() int {
	if g.named {
		return math.MaxInt
	}
	return len(g.routes)
}

// shows returns a filter for the pages that may be listed, by what is known so far.
func (c *checker) shows() func(path string) bool {
	denied := c.deniedGroups()
	return func(path string) bool {
		if d, ok := c.decisions[path]; ok {
			return d.allows() && (!denied[c.groups.byRoute[path]] || c.ownCopy(c.catalog.Records[path]) == nil)
		}
		return c.isPublic(path) && !denied[c.groups.byRoute[path]]
	}
}

// lacksAny reports whether one of the pages is hidden only because its check failed or was not made.
func (c *checker) lacksAny(paths []string) bool {
	denied := c.deniedGroups()
	return slices.ContainsFunc(paths, func(path string) bool {
		return c.hasFailed(path) || !c.isDecided(path) && !c.isPublic(path) && !denied[c.groups.byRoute[path]]
	})
}

// listing filters the outline by what is known so far. Needed are the pages whose absence would make it partial.
func (c *checker) listing(needed []string) *Listing {
	shows := c.shows()
	l := &Listing{Contents: c.catalog.Contents, Ready: c.catalog.Complete, Key: fmt.Sprint(c.catalog.Serial), checker: c}
	copies, hidesAny := map[string]*page.Summary{}, false
	for path, d := range c.decisions {
		if own := c.ownCopy(c.catalog.Records[path]); own != nil {
			copies[path] = &own.Summary
		}
		_, own := l.text(path)
		hidesAny, l.Personal = hidesAny || !d.allows(), l.Personal || own
	}
	if !l.Ready || hidesAny || len(copies)+len(c.doubted)+len(c.groups.restricted) > 0 || c.session.Private || c.caller.front != nil {
		c.incomplete = c.incomplete || c.lacksAny(needed)
		c.caller.Private = c.caller.Private || hidesAny || len(copies) > 0
		l.Key += c.hashOf(shows)
		l.Contents, _ = c.guard.Cache.contents.ComputeIfAbsent(l.Key, func() (catalog.Contents, bool) {
			return c.catalog.Filter(shows, copies), false
		})
	}
	if l.Partial = !l.Ready || c.incomplete; l.Partial {
		l.Key = ""
	}
	return l
}

// hashOf identifies which pages are shown, and in whose copy.
func (c *checker) hashOf(shows func(path string) bool) string {
	var sum xxh3.Uint128
	for path, r := range c.catalog.Records {
		if !shows(path) {
			continue
		}
		if own := c.ownCopy(r); own != nil {
			path += " " + own.ContentHash
		}
		hash := xxh3.HashString128(path)
		sum.Hi, sum.Lo = sum.Hi+hash.Hi, sum.Lo+hash.Lo // the order of a map is random
	}
	return fmt.Sprintf(" %x", sum)
}

// LacksText reports whether a listed page has no Markdown for now, because it is failing.
func (l *Listing) LacksText() bool {
	for path := range l.checker.changes {
		if _, listed := l.Find(path); listed {
			if r, _ := l.text(path); r.Entry == nil {
				return true
			}
		}
	}
	return false
}

// ContentHash changes whenever a listed page's Markdown does.
func (l *Listing) ContentHash(summary *page.Summary) string {
	if r, _ := l.text(summary.Route); r.Entry != nil {
		return r.ContentHash
	}
	return ""
}

// text returns what stands for a page's text: the upstream's own Markdown if it has any, and nothing if the page is
// failing, since it may have been made private. Own says that the text must be read as the caller.
func (l *Listing) text(path string) (r catalog.Record, own bool) {
	c := l.checker
	r = c.catalog.Records[path]
	switch d, twin := c.decisions[path], c.session.Scope.Twin(path); {
	case d.allows() && (!c.isPublic(path) || c.ownCopy(r) != nil):
		return catalog.Record{Entry: d.entry}, true
	case !d.allows() && c.changes[path] == crawl.Failing:
		return catalog.Record{}, false
	case c.isPublic(twin) && c.catalog.Records[twin].FileType != "":
		return c.catalog.Records[twin], false
	}
	return r, false
}

// Markdown returns the text of a listed page; none if the page has gone since.
func (l *Listing) Markdown(ctx context.Context, summary *page.Summary) (string, error) {
	r, own := l.text(summary.Route)
	if r.Entry == nil {
		return "", nil
	}
	var (
		content page.Content
		err     error
	)
	if own {
		content, err = l.checker.caller.load(ctx, r.Entry)
	} else {
		content, err = l.checker.session.LoadContent(ctx, r)
	}
	switch {
	case errors.Is(err, crawl.ErrGone):
		return "", nil
	case err == nil && r.FileType != "":
		_, text := reader.ParseMarkdown(content.Markdown, r.FileType)
		return text, nil
	}
	return content.Markdown, err
}
