package access

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/grep"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// grepTimeout is how long a grep may count matches, and then again how long it may quote them.
	grepTimeout = 2 * time.Second
	// MaxCounted is the number of matching public pages up to which each is checked before it is counted.
	//
	// Past it, a literal is counted as lists are, by a sample of each folder: a string on so many pages is no secret.
	// A regular expression stops there, since "common|guess" would tell by its total what an unchecked page says.
	MaxCounted = 40
)

// scanners bounds the pages being scanned over all calls, so that greps cannot crowd out visitors.
var scanners = make(chan struct{}, runtime.GOMAXPROCS(0))

// GrepQuery asks for a range of the matching lines in the pages of one edition whose routes begin with Prefix.
type GrepQuery struct {
	Pattern                     *grep.Pattern
	Edition                     outline.Edition
	Prefix                      string
	Offset, Limit, ContextLines int
}

// GrepMatch is one matching line.
type GrepMatch struct {
	Page *page.Summary
	// Heading is that of the innermost entry around the line.
	Heading page.Heading
	grep.Excerpt
}

// GrepResults has the lines that begin with their match first, and is otherwise in reading order.
type GrepResults struct {
	Matches []GrepMatch
	Total   int
	// TimedOut and Capped say that pages were left out for lack of time, and past [MaxCounted].
	TimedOut, Capped bool
	// Incomplete says that the site is not ready, or that checks failed or could not be made.
	Incomplete bool
}

// run is the matching lines of one page that lead with their match, or those that do not.
type run struct {
	path    string
	leading bool
	// skip and count say which of those lines are meant.
	skip, count int
}

// grepper carries out one grep.
type grepper struct {
	*checker
	GrepQuery
	// counts has each copy of a page that has been scanned.
	counts map[*store.Entry]lineCounts
}

type lineCounts struct{ leading, other int }

// Grep finds matching lines. Each page that it quotes has been checked as the caller.
func (v *View) Grep(ctx context.Context, query GrepQuery) (results GrepResults, err error) {
	if err := v.open(ctx); err != nil {
		return results, err
	}
	g, began := grepper{v.newChecker(listTTL), query, map[*store.Entry]lineCounts{}}, time.Now()
	var paths []string
	for _, summary := range v.catalog.Pages(query.Edition) {
		if strings.HasPrefix(summary.Route, query.Prefix) {
			paths = append(paths, summary.Route)
		}
	}
	// These are checked whatever the pattern, or what the caller learns would depend on the text of restricted pages.
	g.checkForList(ctx, slices.DeleteFunc(slices.Clone(paths), g.isPublic))

	// Each round counts without the pages that have been denied so far, until no check is left to make.
	var runs []run
	for round, timeLeft := 1, grepTimeout; ; round++ {
		shows, scanBegan := g.shows(), time.Now()
		shown := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !shows(path) })
		if results.TimedOut, err = g.scan(ctx, shown, timeLeft); err != nil {
			return results, err
		}
		timeLeft -= time.Since(scanBegan)
		var counted []string
		runs, counted = g.countable(g.runsOf(shown))
		due := append(pathsOf(g.window(runs)), counted...)
		for _, path := range due {
			if began.Sub(g.decisions[path].at) > quoteTTL {
				delete(g.decisions, path)
			}
		}
		if !g.check(ctx, due) && round > 1 {
			runs = slices.DeleteFunc(runs, func(r run) bool { return counted != nil && !g.decisions[r.path].allows() })
			results.Capped = len(counted) == MaxCounted
			results.Incomplete = !v.catalog.Complete || !g.allowsAll(due) || g.lacksAny(paths)
			break
		}
		g.checkForList(ctx, pathsOf(runs))
	}
	for _, r := range runs {
		results.Total += r.count
	}
	ctx, cancel := context.WithTimeout(ctx, grepTimeout)
	defer cancel()
	results.Matches, err = g.quoteRuns(ctx, g.window(runs))
	results.TimedOut = results.TimedOut || ctx.Err() != nil
	return results, err
}

// entryOf returns the copy of a page that the caller would get.
func (g grepper) entryOf(path string) *store.Entry {
	r := g.catalog.Records[path]
	return cmp.Or(g.ownCopy(r), r.Entry)
}

// load returns the content of that copy; none if the page has gone since.
func (g grepper) load(ctx context.Context, path string) (content page.Content, err error) {
	if r := g.catalog.Records[path]; g.ownCopy(r) != nil {
		content, err = g.caller.load(ctx, g.ownCopy(r))
	} else {
		content, err = g.session.LoadContent(ctx, r)
	}
	if errors.Is(err, crawl.ErrGone) || ctx.Err() != nil {
		return page.Content{}, nil
	}
	return content, err
}

// scan counts the matching lines of those pages that it has not counted before.
func (g grepper) scan(ctx context.Context, paths []string, timeLeft time.Duration) (timedOut bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeLeft)
	defer cancel()
	var (
		mu      sync.Mutex
		loadErr error
	)
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { _, ok := g.counts[g.entryOf(path)]; return ok })
	err = task.Each(cap(scanners), slices.Collect(slices.Chunk(paths, 16)), func(chunk []string) {
		for _, path := range chunk {
			counts, err := g.count(ctx, path)
			mu.Lock()
			if timedOut, loadErr = timedOut || ctx.Err() != nil, cmp.Or(loadErr, err); !timedOut {
				g.counts[g.entryOf(path)] = counts
			}
			mu.Unlock()
		}
	})
	return timedOut, cmp.Or(err, loadErr)
}

func (g grepper) count(ctx context.Context, path string) (counts lineCounts, err error) {
	if ctx.Err() != nil {
		return counts, nil
	}
	count := func(markdown []byte) {
		select {
		case scanners <- struct{}{}:
			defer func() { <-scanners }()
		case <-ctx.Done():
		}
		for m := range g.Pattern.Matches(ctx, markdown) {
			if m.Leading {
				counts.leading++
			} else {
				counts.other++
			}
		}
	}
	if g.session.Store.Markdown(g.entryOf(path), count) != nil { // not on disk
		var content page.Content
		content, err = g.load(ctx, path)
		count([]byte(content.Markdown))
	}
	return counts, err
}

func (g grepper) runsOf(paths []string) []run {
	var leading, other []run
	for _, path := range paths {
		counts := g.counts[g.entryOf(path)]
		if counts.leading > 0 {
			leading = append(leading, run{path: path, leading: true, count: counts.leading})
		}
		if counts.other > 0 {
			other = append(other, run{path: path, count: counts.other})
		}
	}
	return append(leading, other...)
}

// countable applies [MaxCounted]. It returns the runs to count, and the public pages that must each be checked first.
// Pages that are not public have been checked already.
func (g grepper) countable(runs []run) (kept []run, due []string) {
	for _, r := range runs {
		if len(due) < MaxCounted && g.isPublic(r.path) && !slices.Contains(due, r.path) {
			due = append(due, r.path)
		}
	}
	if len(due) == MaxCounted && g.Pattern.IsLiteral() {
		return runs, nil
	}
	return slices.DeleteFunc(runs, func(r run) bool { return g.isPublic(r.path) && !slices.Contains(due, r.path) }), due
}

// window cuts runs down to the lines that the query asks for.
func (g grepper) window(runs []run) (cut []run) {
	skip, left := g.Offset, g.Limit
	for _, r := range runs {
		r.skip = min(skip, r.count)
		r.count = min(r.count-r.skip, left)
		if skip, left = skip-r.skip, left-r.count; r.count > 0 {
			cut = append(cut, r)
		}
	}
	return cut
}

func pathsOf(runs []run) (paths []string) {
	for _, r := range runs {
		paths = append(paths, r.path)
	}
	return paths
}

// quoteRuns stops at a page that has not been checked, so that a later call can go on from there.
func (g grepper) quoteRuns(ctx context.Context, runs []run) ([]GrepMatch, error) {
	if end := slices.IndexFunc(runs, func(r run) bool { return !g.decisions[r.path].allows() }); end >= 0 {
		runs = runs[:end]
	}
	matches := make([][]GrepMatch, len(runs))
	var group errgroup.Group
	group.SetLimit(cap(scanners))
	for i, r := range runs {
		group.Go(func() (err error) {
			defer task.Recover(&err)
			matches[i], err = g.quoteRun(ctx, r)
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(matches...), err
}

func (g grepper) quoteRun(ctx context.Context, r run) (matches []GrepMatch, err error) {
	content, err := g.load(ctx, r.path)
	markdown, seen := []byte(content.Markdown), 0
	for m := range g.Pattern.Matches(ctx, markdown) {
		if m.Leading != r.leading {
			continue
		}
		if seen++; seen > r.skip {
			matches = append(matches, GrepMatch{&g.entryOf(r.path).Summary, content.HeadingAt(m.Start), g.Pattern.Excerpt(ctx, markdown, m, g.ContextLines)})
		}
		if len(matches) == r.count {
			break
		}
	}
	return matches, err
}
