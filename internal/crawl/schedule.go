package crawl

import (
	"context"
	"errors"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

const (
	// restFactor is how many times as long as its last pass the crawler rests, at least.
	restFactor = 10
	// After a pass that could not finish, the pause doubles from firstRetry, up to lastRetry during an outage.
	firstRetry = 500 * time.Millisecond
	lastRetry  = 30 * time.Second
	// failuresForAMinute is after how many such passes the pause reaches a minute.
	failuresForAMinute = 8
	// requestInterval is how often callers can bring a pass forward.
	requestInterval = 10 * time.Second
)

// Schedule decides when the next pass begins.
type Schedule struct {
	refresh  time.Duration
	loss     *loss
	wake     chan struct{}
	requests *rate.Limiter
	// failures counts the passes in a row that could not finish. Only the goroutine in Run uses it.
	failures int
	// homeFails says that the upstream itself has failed the home page in one of them, and homeTrips that Caddy then
	// took it for unhealthy.
	homeFails, homeTrips bool

	mu      sync.Mutex
	waiters []chan error
}

func newSchedule(refresh time.Duration, loss *loss) *Schedule {
	return &Schedule{refresh: refresh, loss: loss, wake: make(chan struct{}, 1), requests: rate.NewLimiter(rate.Every(requestInterval), 1)}
}

// Run calls pass until ctx ends. After each, it gives done the outcome and the pause that follows.
func (s *Schedule) Run(ctx context.Context, pass func() error, done func(err error, pause time.Duration)) {
	var waiters []chan error
	for ctx.Err() == nil {
		waiters = append(waiters, s.takeWaiters()...)
		began := time.Now()
		err := pass()
		pause := s.pauseAfter(err, time.Since(began))
		done(err, pause)
		if !errors.Is(err, errUnconfirmed) {
			for _, waiter := range waiters {
				waiter <- err
			}
			waiters = nil
		}
		select {
		case <-time.After(pause):
		case <-s.wake:
		case <-ctx.Done():
		}
	}
}

func (s *Schedule) pauseAfter(err error, took time.Duration) time.Duration {
	if errors.Is(err, errUnconfirmed) {
		return confirmAfter
	} else if err == nil {
		s.failures, s.homeFails, s.homeTrips = 0, false, false
		pause := max(s.refresh, restFactor*took)
		if s.loss.isRecent() { // the pauses double
			pause = min(pause, max(confirmAfter, time.Since(s.loss.published), took))
		}
		return pause
	}
	s.failures++
	longest := max(lastRetry, restFactor*took)
	if errors.As(err, new(DeniedError)) {
		longest = max(s.refresh, lastRetry)
	} else if s.tripsHealthCheck(err) {
		s.failures, longest = max(s.failures, failuresForAMinute), outageBackoff
	}
	return min(firstRetry<<min(s.failures-1, 20), longest)
}

// tripsHealthCheck reports whether asking for the home page again would take the upstream down for everyone again.
func (s *Schedule) tripsHealthCheck(err error) bool {
	if home, _ := errors.AsType[reader.Error](err); home.Outcome == reader.Failed && home.Response != nil {
		s.homeTrips = s.homeTrips || s.homeFails && attempt{Response: home.Response}.isUnhealthy()
		s.homeFails = home.Response.IsProxied()
	}
	return s.homeTrips
}

// enqueue starts a pass now, or after the one under way. The channel gets that pass's outcome.
func (s *Schedule) enqueue() <-chan error {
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

// Request starts a pass because a caller has found the last one to be out of date, unless a caller has just done so.
// The channel gets the outcome of that pass, if there is one.
func (s *Schedule) Request() <-chan error {
	if !s.requests.Allow() {
		return nil
	}
	return s.enqueue()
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
