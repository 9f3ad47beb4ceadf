package budget

import (
	"io"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// chunkSize is how much a client must read to count as making progress.
	chunkSize = 64 << 10
	// maxStall is how long a client may make no progress while others wait for the memory that it holds.
	maxStall = 2 * time.Second
)

// Send writes a body that is already in memory, and counts it for as long as that takes, even if the pool is full.
// Clients that are sent the same slice share its cost.
func (p *Pool) Send(w http.ResponseWriter, body []byte) error {
	if len(body) <= Free {
		_, err := w.Write(body)
		return err
	}
	p.countSender(body, 1)
	defer p.countSender(body, -1)
	_, err := p.Guard(w).Write(body)
	return err
}

func (p *Pool) countSender(body []byte, change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.senders == nil {
		p.senders = map[*byte]int{}
	}
	key := &body[0]
	if p.senders[key] == 0 {
		p.used += len(body)
	}
	if p.senders[key] += change; p.senders[key] == 0 {
		delete(p.senders, key)
		p.free(len(body))
	}
}

// Guard returns a writer to w, for a holder of the pool's memory. A write fails if the client stalls while others are
// waiting for the pool. At other times only the server's own write timeout applies.
func (p *Pool) Guard(w http.ResponseWriter) io.Writer { return guard{p, w} }

type guard struct {
	pool *Pool
	w    http.ResponseWriter
}

func (g guard) Write(p []byte) (written int, err error) {
	var progress atomic.Bool
	var watcher sync.WaitGroup
	done := make(chan struct{})
	watcher.Go(func() { g.watch(&progress, done) })
	defer watcher.Wait() // It must not touch the connection once that serves another request.
	defer close(done)
	for chunk := range slices.Chunk(p, chunkSize) {
		n, err := g.w.Write(chunk)
		if written += n; err != nil {
			return written, err
		}
		progress.Store(true)
	}
	return written, nil
}

func (g guard) watch(progress *atomic.Bool, done <-chan struct{}) {
	for tick := time.Tick(maxStall); ; {
		select {
		case <-done:
			return
		case <-tick:
			if !progress.Swap(false) && g.pool.hasWaiters() {
				interrupt(g.w)
			}
		}
	}
}

// interrupt fails a blocked write. It goes to net/http's own writer, as Caddy's wrappers are not safe for concurrent use.
func interrupt(w http.ResponseWriter) {
	if wrapper, ok := w.(interface{ Unwrap() http.ResponseWriter }); ok {
		interrupt(wrapper.Unwrap())
	} else {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now()) // A writer with no deadline has no client.
	}
}

func (p *Pool) hasWaiters() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.waiters > 0
}
