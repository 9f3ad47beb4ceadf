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
	// suspectStreak is how many failures in a row raise the question whether the site is down.
	suspectStreak = 5
)

// brake holds every visit back after a failure, for twice as long with each failure in a row.
type brake struct {
	mu     sync.Mutex
	streak int
	until  time.Time
}

// note reports whether the failures so far suggest an outage.
func (b *brake) note(finding Finding) (suspect bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !finding.Failed {
		b.streak = 0
		return false
	}
	pause := min(max(firstPause<<min(b.streak, suspectStreak), finding.RetryAfter), MaxPause)
	if until := time.Now().Add(pause); until.After(b.until) {
		b.until = until
	}
	b.streak++
	return b.streak%suspectStreak == 0
}

func (b *brake) deadline() time.Time {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.until
}

func (b *brake) used() bool { return !b.deadline().IsZero() }

func (b *brake) wait(ctx context.Context) {
	for pause := time.Until(b.deadline()); pause > 0 && ctx.Err() == nil; pause = time.Until(b.deadline()) {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
