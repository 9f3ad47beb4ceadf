package crawl

import (
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// A URL that failed is left alone for four times as long with each failure in a row.
const (
	firstBackoff = 15 * time.Minute
	// outageBackoff is where that starts for a URL whose failure took the whole upstream down.
	outageBackoff = 4 * time.Hour
	maxBackoff    = 7 * 24 * time.Hour
	// maxOutagesInFolder is how many URLs of a folder may cause an outage before no new one in it is tried.
	maxOutagesInFolder = 3
	// maxFailures is how many failed URLs are remembered.
	maxFailures = 10_000
)

// failure is what is remembered of a URL that failed.
type failure struct {
	Reason string
	// Count is of the failures in a row. It is zero for a route that is only suspected of an outage.
	Count int
	Until time.Time
	// CausedOutage says that the upstream stopped answering because of this request.
	CausedOutage bool
}

func (f failure) Error() string {
	reason := f.Reason
	if f.CausedOutage {
		reason += ", and then stopped answering at all"
	}
	return fmt.Sprintf("%s; the crawler leaves it alone until %s", reason, f.Until.UTC().Format("2006-01-02 15:04 UTC"))
}

// backoff keeps the crawler from asking again for URLs that failed.
type backoff struct {
	mu       sync.Mutex
	failures map[string]failure // by route
}

// check returns the failure that the route is still left alone for, if there is one.
func (b *backoff) check(path string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if f, ok := b.failures[path]; ok && time.Now().Before(f.Until) {
		return f
	}
	return nil
}

// fail records a failure of the route itself.
func (b *backoff) fail(path string, reason error, causedOutage bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	f, wait := b.failures[path], firstBackoff
	if causedOutage {
		wait = outageBackoff
	}
	wait = min(wait<<min(2*f.Count, 10), maxBackoff)
	b.put(path, failure{reason.Error(), f.Count + 1, time.Now().Add(wait), causedOutage})
}

// suspect records a failure with which an outage began, and reports whether the route was a suspect already. Once may
// be chance, so the route is not left alone for it.
func (b *backoff) suspect(path string) (again bool) {
	if again = b.isSuspect(path); !again {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.put(path, failure{Until: time.Now()})
	}
	return again
}

// isSuspect reports whether an outage began with the route's last failure.
func (b *backoff) isSuspect(path string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	f, ok := b.failures[path]
	return ok && (f.Count == 0 || f.CausedOutage)
}

func (b *backoff) put(path string, f failure) {
	if _, known := b.failures[path]; known || f.CausedOutage || len(b.failures) < maxFailures {
		b.failures[path] = f
	}
}

func (b *backoff) forget(path string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.failures, path)
}

// forgetHarmless forgets the failures of the matching routes, but not those that caused an outage.
func (b *backoff) forgetHarmless(matches func(path string) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.failures, func(path string, f failure) bool { return !f.CausedOutage && matches(path) })
}

// harmfulFolders returns the folders in which too many routes are left alone for having caused an outage.
func (b *backoff) harmfulFolders() map[string]bool {
	outages, harmful := map[string]int{}, map[string]bool{}
	for path, f := range b.copy() {
		if folder := folderOf(path); f.CausedOutage && time.Now().Before(f.Until) {
			outages[folder]++
			harmful[folder] = outages[folder] >= maxOutagesInFolder
		}
	}
	return harmful
}

// copy returns the failures, without those of routes that have long not been asked for.
func (b *backoff) copy() map[string]failure {
	b.mu.Lock()
	defer b.mu.Unlock()
	maps.DeleteFunc(b.failures, func(_ string, f failure) bool { return time.Since(f.Until) > maxBackoff })
	return maps.Clone(b.failures)
}

func folderOf(path string) string {
	key := route.Key(route.Bare(path))
	return key[:strings.LastIndexByte(key, '/')+1]
}
