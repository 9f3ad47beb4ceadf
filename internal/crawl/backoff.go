package crawl

import (
	"context"
	"sync"
	"time"
)

const (
	firstPause = 100 * time.Millisecond
	// MaxPause is the longest that a Retry-After header holds a pass up.
	MaxPause = 5 * time.Minute
	// outageStreak is how many failures in a row make the crawler check whether the upstream is down.
	outageStreak = 5
)

// backoff holds every visit back after a failure, for twice as long with each failure in a row.
type backoff struct {
	mu     sync.Mutex
	streak int
	until  time.Time
}

// record reports whether the failures so far suggest an outage.
func (b *backoff) record(result Result) (suspect bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !result.Failed {
		b.streak = 0
		return false
	}
	pause := min(max(firstPause<<min(b.streak, outageStreak), result.RetryAfter), MaxPause)
	if until := time.Now().Add(pause); until.After(b.until) {
		b.until = until
	}
	b.streak++
	return b.streak%outageStreak == 0
}

func (b *backoff) deadline() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.until
}

func (b *backoff) used() bool { return !b.deadline().IsZero() }

func (b *backoff) wait(ctx context.Context) {
	for pause := time.Until(b.deadline()); pause > 0 && ctx.Err() == nil; pause = time.Until(b.deadline()) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
