package crawl

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// restFactor is how many times as long as its last pass the crawler rests, at least.
	restFactor = 10
	// After a pass that could not finish, the pause doubles from firstRetry, up to lastRetry during an outage.
	firstRetry = 500 * time.Millisecond
	lastRetry  = 30 * time.Second
)

// Schedule decides when the next pass begins.
type Schedule struct {
	refresh time.Duration
	wake    chan struct{}
	// failures counts the passes in a row that could not finish. Only the goroutine in Run uses it.
	failures int

	mu      sync.Mutex
	waiters []chan error
}

// Run calls pass until ctx ends. After each, it gives done the outcome and the pause that follows.
func (s *Schedule) Run(ctx context.Context, pass func() error, done func(err error, pause time.Duration)) {
	for ctx.Err() == nil {
		waiters, began := s.takeWaiters(), time.Now()
		err := pass()
		pause := s.pauseAfter(err, time.Since(began))
		done(err, pause)
		for _, waiter := range waiters {
			waiter <- err
		}
		select {
		case <-time.After(pause):
		case <-s.wake:
		case <-ctx.Done():
		}
	}
}

func (s *Schedule) pauseAfter(err error, took time.Duration) time.Duration {
	if err == nil {
		s.failures = 0
		return max(s.refresh, restFactor*took)
	}
	s.failures++
	longest := lastRetry
	if errors.As(err, new(DeniedError)) {
		longest = max(s.refresh, lastRetry)
	}
	return min(firstRetry<<min(s.failures-1, 20), longest)
}

// Request starts a pass now, or after the one under way. The channel gets that pass's outcome.
func (s *Schedule) Request() <-chan error {
	done := make(chan error, 1)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiters = append(s.waiters, done)
	select {
	case s.wake <- struct{}{}:
	default:
	}
	return done
}

func (s *Schedule) takeWaiters() []chan error {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.wake: // the pass about to begin serves it
	default:
	}
	waiters := s.waiters
	s.waiters = nil
	return waiters
}
