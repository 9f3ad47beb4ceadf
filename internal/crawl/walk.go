package crawl

import (
	"cmp"
	"context"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// Walk is one breadth-first pass. It takes routes in batches and records the results in order, so which pages it finds,
// and in which order, does not depend on timing: replicas agree.
type Walk struct {
	// Home is visited first. Seeds follow the pages that it links to.
	Home  string
	Seeds []string
	// Concurrency is how many visits run at once, and MaxPages how many there are at most.
	Concurrency, MaxPages int
	// Wanted says whether a route may be visited.
	Wanted func(route string) bool
	// Visit fetches a route. Order counts the routes in the order in which they were found.
	Visit func(ctx context.Context, route string, order int) Result
	// Found is told how many routes are known so far.
	Found func(total int)
	// Skipped is told of the routes that the walk itself keeps out.
	Skipped func(route string, kind health.Kind, reason string)
}

// Result is the result of a visit.
type Result struct {
	Links []string
	// Target is where the route redirects to.
	Target string
	// Done says that the page was read or refused, so that its URL variants need no visit.
	Done bool
	// Text returns the start of the page's text. It is nil if no page was found.
	Text func() string
	// Vouches reports whether the page shows a link to lead to documentation, although its path may name an action.
	// It may be nil.
	Vouches func(link string) bool
}

// Run visits each route once, or returns the cause with which ctx ends.
func (w *Walk) Run(ctx context.Context) error {
	type visit struct {
		route  string
		order  int
		result Result
	}
	frontier := newFrontier(w)
	frontier.add(w.Home, untested)
	for seeds := w.Seeds; ; seeds = nil {
		var batch []*visit
		first := frontier.taken
		for i, route := range frontier.next() {
			batch = append(batch, &visit{route: route, order: first + i})
		}
		if len(batch) == 0 && len(seeds) == 0 {
			return nil
		}
		panicked := task.Each(w.Concurrency, batch, func(v *visit) {
			if ctx.Err() == nil {
				v.result = w.Visit(ctx, v.route, v.order)
			}
		})
		if err := cmp.Or(panicked, context.Cause(ctx)); err != nil {
			return err
		}
		for _, v := range batch {
			frontier.record(v.route, v.result)
		}
		for _, seed := range seeds {
			frontier.add(seed, trusted)
		}
	}
}
