package crawl

import (
	"cmp"
	"maps"
	"slices"
	"sync"
)

// maxRetriedMissing is how many of the URLs that answered 404 a scheduled pass asks for again.
const maxRetriedMissing = 4

// missing keeps the 404s that the crawler causes few, since servers ban an address for ten or so.
// It is in force only during a walk: the home page, robots.txt and the probe for soft 404s are asked for in every pass.
type missing struct {
	mu sync.Mutex
	// askedIn holds, by route, the pass in which the upstream last answered 404.
	askedIn map[string]int
	pass    int
	// skipped holds the routes that this walk does not ask for, and next is what becomes askedIn when it ends.
	skipped map[string]bool
	next    map[string]int
	// count is how many 404s this walk has caused.
	count int
}

// begin starts a walk that asks again for up to retries routes, those that have waited longest.
func (m *missing) begin(pass, retries int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pass, m.count, m.skipped, m.next = pass, 0, map[string]bool{}, map[string]int{}
	byAge := slices.SortedFunc(maps.Keys(m.askedIn), func(a, b string) int {
		return cmp.Or(cmp.Compare(m.askedIn[a], m.askedIn[b]), cmp.Compare(a, b))
	})
	for _, path := range byAge[min(retries, len(byAge)):] {
		m.skipped[path] = true
	}
}

// end keeps what the walk found out about the routes that keep accepts, and returns how many 404s it caused.
func (m *missing) end(keep func(path string) bool) (count int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	maps.DeleteFunc(m.next, func(path string, _ int) bool { return !keep(path) })
	m.askedIn, m.skipped, m.next = m.next, nil, nil
	return m.count
}

func (m *missing) skips(path string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.skipped[path] {
		m.next[path] = m.askedIn[path]
	}
	return m.skipped[path]
}

func (m *missing) record(path string, notFound bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.next == nil:
	case !notFound:
		delete(m.next, path)
	case len(m.next) < maxFailures:
		m.next[path] = m.pass
		m.count++
	}
}
