package crawl

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
)

// walk runs a pass on the fake clock, and returns the order that each route was given and the reasons for skips.
func walk(t *testing.T, visit func(route string) Result) (orders map[string]int, skipped map[string]string) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		orders, skipped = map[string]int{}, map[string]string{}
		w := Walk{
			Home: "/", Concurrency: 4, MaxPages: 10_000,
			Wanted: func(string) bool { return true }, Found: func(int) {},
			Skipped: func(route string, _ health.Kind, reason string) { skipped[route] = reason },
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
		if err := w.Run(t.Context()); err != nil {
			t.Error(err)
		}
	})
	return orders, skipped
}

func numbered(n int) (routes []string) {
	for i := range n {
		routes = append(routes, fmt.Sprint("/p", i))
	}
	return routes
}

func TestOrderDoesNotDependOnTiming(t *testing.T) {
	orderWith := func(slow string) map[string]int {
		orders, _ := walk(t, func(route string) Result {
			if route == slow {
				time.Sleep(time.Second)
			}
			switch {
			case route == "/":
				return Result{Links: numbered(2 * maxBatch)}
			case route[1] == 'p':
				return Result{Links: []string{"/", "/child" + route}}
			}
			return Result{}
		})
		return orders
	}
	first := orderWith("/p0")
	if diff := cmp.Diff(first, orderWith("/p300")); diff != "" || len(first) != 1+4*maxBatch {
		t.Errorf("%d routes; %s", len(first), diff)
	}
}

func TestAPanicEndsOnlyTheWalk(t *testing.T) {
	w := Walk{
		Home: "/", Concurrency: 1, MaxPages: 1, Wanted: func(string) bool { return true }, Found: func(int) {},
		Visit: func(context.Context, string, int) Result { panic("a fault") },
	}
	if err := w.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "a fault") {
		t.Errorf("got %v", err)
	}
}
