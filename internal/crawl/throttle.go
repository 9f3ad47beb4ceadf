package crawl

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

const (
	// busyRequests within busyWindow make the server busy.
	busyRequests = 20
	busyWindow   = 100 * time.Millisecond
	// busyRate is how many bytes a second are crawled and indexed on a busy server.
	busyRate = 1 << 20
	// leastCost is what a request counts for, in bytes, however small its answer.
	leastCost = 4 << 10
)

// Throttle makes background work give way to visitors.
type Throttle struct {
	requests atomic.Int64
	limiter  *rate.Limiter

	mu    sync.Mutex
	since time.Time
	busy  bool
}

// NewThrottle returns a Throttle for an idle server.
func NewThrottle() *Throttle {
	return &Throttle{limiter: rate.NewLimiter(busyRate, busyRate), since: time.Now()}
}

// CountRequest counts a visitor's request.
func (t *Throttle) CountRequest() { t.requests.Add(1) }

func (t *Throttle) isBusy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if elapsed := time.Since(t.since); elapsed >= busyWindow {
		t.busy = time.Duration(t.requests.Swap(0))*busyWindow >= busyRequests*elapsed
		t.since = time.Now()
	}
	return t.busy || t.requests.Load() >= busyRequests
}

// Wait pauses after work on size bytes, if the server is busy.
func (t *Throttle) Wait(ctx context.Context, size int) {
	if t.isBusy() {
		_ = t.limiter.WaitN(ctx, min(max(size, leastCost), busyRate)) // fails only when the work is cancelled
	}
}
