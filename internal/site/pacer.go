package site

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

// pacer makes background work give way to visitors.
type pacer struct {
	requests atomic.Int64
	limiter  *rate.Limiter

	mu    sync.Mutex
	since time.Time
	busy  bool
}

func newPacer() *pacer {
	return &pacer{limiter: rate.NewLimiter(busyRate, busyRate), since: time.Now()}
}

func (p *pacer) noteRequest() { p.requests.Add(1) }

func (p *pacer) isBusy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if elapsed := time.Since(p.since); elapsed >= busyWindow {
		p.busy = time.Duration(p.requests.Swap(0))*busyWindow >= busyRequests*elapsed
		p.since = time.Now()
	}
	return p.busy || p.requests.Load() >= busyRequests
}

// rest pauses after work on size bytes, if the server is busy.
func (p *pacer) rest(ctx context.Context, size int) {
	if p.isBusy() {
		_ = p.limiter.WaitN(ctx, min(max(size, leastCost), busyRate)) // fails only when the work is cancelled
	}
}
