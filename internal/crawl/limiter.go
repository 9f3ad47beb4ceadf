package crawl

import (
	"context"
	"sync"
	"time"
)

// The rate follows TCP's congestion control. It has no limit until the upstream refuses a request as one too many.
// Then it starts low and grows by 5% a second until the next refusal. From there on it grows by 0.1% a second, and each
// refusal cuts it to well under the limit, since visitors need their share. Rates are in requests a second.
const (
	restartRate = 2
	minRate     = 0.25
	fastGrowth  = 0.05
	slowGrowth  = 0.001
	cutFactor   = 0.4
	// maxBurst is how many requests leave together at a learned rate.
	maxBurst = 4
	// rateLifetime is how long after the last refusal the rate is kept.
	rateLifetime = 24 * time.Hour
	// MaxPause is the longest that Retry-After or Crawl-delay holds the crawler up.
	MaxPause = 5 * time.Minute
)

// learnedRate is the rate that refusals have led to. The zero value has no limit.
type learnedRate struct {
	PerSecond, Growth float64
	CutAt             time.Time
}

func (r learnedRate) applies() bool {
	return r.PerSecond >= minRate && time.Since(r.CutAt) < rateLifetime
}

// limiter spaces the crawler's requests to one site.
type limiter struct {
	// ceiling is the configured rate, or zero.
	ceiling float64

	mu         sync.Mutex
	learned    learnedRate
	crawlDelay time.Duration
	// sent is when the last request left, and pausedUntil the earliest that the next one may.
	sent, pausedUntil time.Time
	inBurst           int
}

// wait returns when a request may leave.
func (l *limiter) wait(ctx context.Context) error {
	for ctx.Err() == nil {
		delay := l.reserve()
		if delay <= 0 {
			return nil
		}
		select {
		case <-time.After(delay):
		case <-ctx.Done():
		}
	}
	return ctx.Err()
}

// reserve takes the next turn if it has come, and otherwise says how far off it is.
func (l *limiter) reserve() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	delay := max(time.Until(l.sent.Add(l.spacing())), time.Until(l.pausedUntil))
	if delay > 0 {
		return delay
	}
	l.sent = time.Now()
	// Evenly spaced requests would take each token of an exhausted limiter as it comes, and only visitors would be refused.
	if l.learned.applies() {
		if l.inBurst++; l.inBurst >= min(int(l.learned.PerSecond/2), maxBurst) {
			l.pausedUntil, l.inBurst = l.sent.Add(time.Duration(l.inBurst)*perRequest(l.learned.PerSecond)), 0
		}
	}
	return 0
}

// spacing is the least time between two requests that the config and robots.txt allow.
func (l *limiter) spacing() time.Duration { return max(l.crawlDelay, perRequest(l.ceiling)) }

// interval is the mean time between two requests.
func (l *limiter) interval() time.Duration {
	if l.learned.applies() {
		return max(l.spacing(), perRequest(l.learned.PerSecond))
	}
	return l.spacing()
}

func perRequest(rate float64) time.Duration {
	if rate <= 0 {
		return 0
	}
	return time.Duration(min(1/rate, MaxPause.Seconds()) * float64(time.Second))
}

// rate returns the requests a second that are allowed now, or zero if there is no limit.
func (l *limiter) rate() float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	if interval := l.interval(); interval > 0 {
		return 1 / interval.Seconds()
	}
	return 0
}

func (l *limiter) setCrawlDelay(delay time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.crawlDelay = delay
}

func (l *limiter) pause(duration time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if until := time.Now().Add(min(duration, MaxPause)); until.After(l.pausedUntil) {
		l.pausedUntil = until
	}
}

// speedUp counts a request that the upstream answered.
func (l *limiter) speedUp() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.learned.PerSecond += l.learned.Growth
}

// slowDown cuts the rate for a refused request, unless that was sent before the last cut. Undo is for when the refusal
// turns out to have had another cause.
func (l *limiter) slowDown(sent time.Time) (undo func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	before, now := l.learned, time.Now()
	switch {
	case !sent.After(before.CutAt):
		return func() {}
	case before.applies():
		l.learned = learnedRate{max(cutFactor/l.interval().Seconds(), minRate), slowGrowth, now}
	default:
		l.learned = learnedRate{restartRate, fastGrowth, now}
	}
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.learned.CutAt.Equal(now) {
			l.learned = before
		}
	}
}
