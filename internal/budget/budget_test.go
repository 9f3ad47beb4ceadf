package budget

import (
	"context"
	"errors"
	"net/http"
	"os"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func poolOf(size int) *Pool { return &Pool{size: func() int { return size }, maxWait: maxWait} }

func TestLargeJobsLeaveRoomForSmallOnes(t *testing.T) {
	p, large := poolOf(1000), 0
	for p.Lease().TryGrow(300) {
		large++
	}
	if large != 2 || !p.Lease().TryGrow(100) {
		t.Errorf("%d large jobs hold %d bytes", large, p.used)
	}
}

func TestOneJobAtATimeMayExceedThePool(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := poolOf(1000)
		first, second := p.Lease(), p.Lease()
		if err := errors.Join(first.Grow(t.Context(), 5000), p.Lease().Grow(t.Context(), 10)); err != nil {
			t.Fatal(err)
		}
		if err := second.Grow(t.Context(), 5000); !errors.Is(err, ErrBusy) {
			t.Errorf("beside the first: %v", err)
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if err := second.Grow(cancelled, 5000); !errors.Is(err, context.Canceled) {
			t.Errorf("with the caller gone: %v", err)
		}
		time.AfterFunc(time.Second, first.Release)
		if err := second.Grow(t.Context(), 5000); err != nil {
			t.Errorf("after the first: %v", err)
		}
	})
}

func TestHalfGrownLeasesAllFinish(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := poolOf(1000)
		var jobs sync.WaitGroup
		for range 50 {
			jobs.Go(func() {
				lease := p.Lease()
				defer lease.Release()
				for range 20 {
					if err := lease.Grow(t.Context(), 40); err != nil {
						t.Error(err)
					}
					time.Sleep(time.Millisecond)
				}
			})
		}
		if jobs.Wait(); p.used != 0 || p.overdraft != nil {
			t.Errorf("%d bytes are still held", p.used)
		}
	})
}

// A client reads a chunk at each interval, until its write deadline is set.
type client struct {
	http.ResponseWriter
	interval time.Duration
	cut      chan struct{}
}

func (c client) SetWriteDeadline(time.Time) error { close(c.cut); return nil }

func (c client) Write(p []byte) (int, error) {
	select {
	case <-time.After(c.interval):
		return len(p), nil
	case <-c.cut:
		return 0, os.ErrDeadlineExceeded
	}
}

func TestOnlyStalledClientsAreCutAndOnlyForWaiters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, shared := poolOf(100*chunkSize), make([]byte, 90*chunkSize)
		send := func(interval time.Duration, body []byte) <-chan error {
			result := make(chan error, 1)
			go func() { result <- p.Send(client{interval: interval, cut: make(chan struct{})}, body) }()
			return result
		}
		slow, stalled := send(time.Second, shared), send(time.Hour, shared)
		other := send(time.Hour, make([]byte, 20*chunkSize))
		used := func() int {
			p.mu.Lock()
			defer p.mu.Unlock()
			return p.used
		}
		if time.Sleep(30 * time.Second); used() != 110*chunkSize || len(stalled) > 0 {
			t.Errorf("with nobody waiting, %d chunks are held", used()/chunkSize)
		}
		if err := p.Lease().Grow(t.Context(), 1); err != nil {
			t.Errorf("the waiter: %v", err)
		}
		if err := <-other; err == nil {
			t.Error("the stalled client was not cut")
		}
		if err := <-slow; err != nil {
			t.Errorf("the slow client: %v", err)
		}
		if err := <-stalled; used() != 1 {
			t.Errorf("%d bytes are held at the end, after %v", used(), err)
		}
	})
}
