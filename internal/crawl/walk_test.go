package crawl

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
)

// walk runs a pass on the fake clock, and returns the order that each route was given.
func walk(t *testing.T, alive bool, visit func(route string) Result) (orders map[string]int, took time.Duration, err error) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		orders = map[string]int{}
		w := Walk{
			Home: "/", Concurrency: 4, MaxPages: 10_000,
			Wanted: func(string) bool { return true }, Alive: func(context.Context) bool { return alive },
			Found: func(int) {}, Skipped: func(string, string) {},
			Visit: func(_ context.Context, route string, order int) Result {
				mu.Lock()
				if _, again := orders[route]; again {
					t.Errorf("%s is visited twice", route)
				}
				orders[route] = order
				mu.Unlock()
				return visit(route)
			},
		}
		began := time.Now()
		err = w.Run(t.Context())
		took = time.Since(began)
	})
	return orders, took, err
}

func numbered(n int) (routes []string) {
	for i := range n {
		routes = append(routes, fmt.Sprint("/p", i))
	}
	return routes
}

func TestOrderDoesNotDependOnTiming(t *testing.T) {
	orderWith := func(slow string) map[string]int {
		orders, _, _ := walk(t, true, func(route string) Result {
			if route == slow {
				time.Sleep(time.Second)
			}
			switch {
			case route == "/":
				return Result{Links: numbered(2 * window)}
			case route[1] == 'p':
				return Result{Links: []string{"/", "/child" + route}}
			}
			return Result{}
		})
		return orders
	}
	first := orderWith("/p0")
	if diff := cmp.Diff(first, orderWith("/p300")); diff != "" || len(first) != 1+4*window {
		t.Errorf("%d routes; %s", len(first), diff)
	}
}

func TestFailures(t *testing.T) {
	failing := func(retryAfter time.Duration) func(string) Result {
		return func(route string) Result {
			if route == "/" {
				return Result{Links: numbered(50)}
			}
			return Result{Failed: true, RetryAfter: retryAfter}
		}
	}
	if orders, _, err := walk(t, false, failing(0)); !errors.Is(err, ErrOutage) || len(orders) > 15 {
		t.Errorf("an outage: %d visits, %v", len(orders), err)
	}
	if orders, took, err := walk(t, true, failing(0)); err != nil || len(orders) != 51 || took < 10*time.Second {
		t.Errorf("broken pages: %d visits in %v, %v", len(orders), took, err)
	}
	if _, took, _ := walk(t, true, failing(24*time.Hour)); took < 10*MaxPause || took > 50*MaxPause {
		t.Errorf("with Retry-After the pass took %v", took)
	}
}
