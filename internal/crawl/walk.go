package crawl

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// ErrOutage ends a pass when the whole upstream has stopped answering.
var ErrOutage = errors.New("the site stopped answering")

// Walk is one breadth-first pass. It takes a whole level at a time, so which pages it finds, and in which order, does
// not depend on timing: replicas agree.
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
	// Alive says whether the home page answers, which tells broken pages from an outage.
	Alive func(ctx context.Context) bool
	// Found is told how many routes are known so far.
	Found func(total int)
	// Skipped is told of the routes that a limit keeps out.
	Skipped func(route, reason string)
}

// Result is the result of a visit.
type Result struct {
	Links []string
	// Target is where the route redirects to.
	Target string
	// Done says that the page was read or refused, so that its URL variants need no visit.
	Done bool
	// Shape is what [Shape] gives for the page's text; zero if it is not a page.
	Shape uint64
	// Failed asks the walk to slow down, by at least RetryAfter.
	Failed     bool
	RetryAfter time.Duration
}

// Run visits each route once.
func (w *Walk) Run(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	frontier := newFrontier(w)
	backoff := new(backoff)
	frontier.add(w.Home)
	for level, seeds := frontier.next(), w.Seeds; len(level) > 0; level, seeds = frontier.next(), nil {
		first := frontier.taken - len(level)
		w.inOrder(ctx, len(level), func(i int) Result {
			backoff.wait(ctx)
			result := w.Visit(ctx, level[i], first+i)
			if backoff.record(result) && !w.Alive(ctx) {
				stop(ErrOutage)
			}
			return result
		}, func(i int, result Result) { frontier.record(level[i], result) })
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, seed := range seeds {
			frontier.add(seed)
		}
	}
	if backoff.used() && !w.Alive(ctx) {
		return ErrOutage
	}
	return context.Cause(ctx)
}

// window is how far visits may run ahead of a slow one. Their results wait in memory until it ends.
const window = 256

// inOrder runs visit for 0 to n-1 concurrently, and hands the results to record in that order.
func (w *Walk) inOrder(ctx context.Context, n int, visit func(int) Result, record func(int, Result)) {
	var (
		workers sync.WaitGroup
		next    atomic.Int64
		ahead   = make(chan struct{}, window)
		results [window]chan Result
	)
	for i := range min(n, window) {
		results[i] = make(chan Result, 1)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer workers.Wait()
	defer cancel()
	for range min(n, w.Concurrency) {
		workers.Go(func() {
			for ctx.Err() == nil {
				select {
				case ahead <- struct{}{}:
				case <-ctx.Done():
					return
				}
				i := int(next.Add(1)) - 1
				if i >= n {
					return
				}
				results[i%window] <- visit(i)
			}
		})
	}
	for i := range n {
		select {
		case result := <-results[i%window]:
			record(i, result)
			<-ahead
		case <-ctx.Done():
			return
		}
	}
}
