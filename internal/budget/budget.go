// Package budget bounds the memory that work in progress takes, in the whole process. Caches have their own limit.
//
// The budget is divided into pools, so that one kind of load cannot starve another. To rule out deadlock, a goroutine
// waits for pools only in the order Answers, Fetches, Work, and with one lease in each.
package budget

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"time"
)

// MemoryLimit returns the Go runtime's limit. Unless GOMEMLIMIT is given, Caddy sets it to nine tenths of the
// container's or the machine's memory, before it loads a config.
var MemoryLimit = sync.OnceValue(func() int { return int(debug.SetMemoryLimit(-1)) })

var (
	// Pages is for buffering and compressing visitors' pages. A page that finds no room is streamed.
	Pages = &Pool{size: eighths(3), maxWait: maxWait}
	// Answers is for the bodies of our own requests and responses.
	Answers = &Pool{size: eighths(1), maxWait: maxWait}
	// Fetches is for the upstream's responses to our fetches, until they have been converted.
	Fetches = &Pool{size: eighths(2), maxWait: maxWait}
	// Work is for converting and compressing. Its holders wait for nothing, so waiting for it has no time limit.
	Work = &Pool{size: eighths(2)}
)

const maxWait = 10 * time.Second

// Free is the size of a buffer that need not be counted: a connection's own buffers are of that order.
const Free = 64 << 10

// eighths returns the size of a share of the budget, which is a quarter of the memory limit and at most 256 MiB.
func eighths(n int) func() int {
	return func() int { return min(MemoryLimit()/4, 256<<20) / 8 * n }
}

// ErrBusy says that there was no room in time. It is no fault of the upstream's or of the page's.
var ErrBusy = errors.New("the server is short of memory; try again shortly")

// A Pool is one share of the budget.
type Pool struct {
	size    func() int
	maxWait time.Duration

	mu   sync.Mutex
	used int
	// overdraft is the one lease that may exceed the pool. It lets a job larger than the pool run, and one of many
	// half-grown leases finish.
	overdraft *Lease
	waiters   int
	released  chan struct{} // closed to wake the waiters
	senders   map[*byte]int // how many clients are being sent each body
}

// A Lease is the bytes that one job holds. It is not safe for concurrent use.
type Lease struct {
	pool *Pool
	held int
}

// Lease returns an empty lease, which must be released.
func (p *Pool) Lease() *Lease { return &Lease{pool: p} }

// TryGrow adds n bytes to the lease, if there is room now.
func (l *Lease) TryGrow(n int) bool {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	return l.take(n)
}

// take leaves as much free as it takes, so that large jobs never crowd out small ones.
func (l *Lease) take(n int) bool {
	if l.pool.used+2*n > l.pool.size() {
		return false
	}
	l.pool.used += n
	l.held += n
	return true
}

// Grow adds n bytes to the lease, and waits for room if need be. It fails with [ErrBusy] or the context's error.
func (l *Lease) Grow(ctx context.Context, n int) error {
	released := l.growOrQueue(n)
	if released == nil {
		return nil
	}
	var timeout <-chan time.Time
	if l.pool.maxWait > 0 {
		timeout = time.After(l.pool.maxWait)
	}
	l.pool.countWaiter(1)
	defer l.pool.countWaiter(-1)
	for ; released != nil; released = l.growOrQueue(n) {
		select {
		case <-released:
		case <-timeout:
			return ErrBusy
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// growOrQueue returns nil if the lease has grown, or else a channel that is closed when it is worth trying again.
func (l *Lease) growOrQueue(n int) <-chan struct{} {
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.overdraft == l || l.take(n) {
		return nil
	}
	if p.overdraft == nil && p.used <= p.size() { // Only Send takes more than there is.
		p.overdraft = l
		return nil
	}
	if p.released == nil {
		p.released = make(chan struct{})
	}
	return p.released
}

func (p *Pool) countWaiter(change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiters += change
}

// Release gives back all that the lease holds. A nil lease holds nothing.
func (l *Lease) Release() {
	if l == nil {
		return
	}
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.overdraft == l {
		p.overdraft = nil
	}
	p.free(l.held)
	l.held = 0
}

func (p *Pool) free(n int) {
	if p.used -= n; p.released != nil {
		close(p.released)
		p.released = nil
	}
}
