package crawl

import (
	"maps"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
)

// maxSkipped is how many skipped URLs a pass remembers.
const maxSkipped = 10_000

// Progress describes the pass under way, or the last one.
type Progress struct {
	// Visited and Found count URLs.
	Visited, Found int
	// Skipped holds, by route, the URLs that are not listed.
	Skipped map[string]health.Skip
	// Rate is the requests a second that the crawler keeps to, or zero if it has no limit.
	Rate float64
}

type progress struct {
	mu sync.Mutex
	Progress
}

// Progress returns how far the crawler has come.
func (c *Crawler) Progress() (copied Progress) {
	c.progress.update(func(p *Progress) {
		copied = Progress{p.Visited, p.Found, map[string]health.Skip{}, c.limiter.rate()}
		maps.Copy(copied.Skipped, p.Skipped)
	})
	return copied
}

func (p *progress) update(change func(*Progress)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.Progress)
}

func (p *progress) reset() {
	p.update(func(p *Progress) { *p = Progress{Skipped: map[string]health.Skip{}} })
}

// visited takes back any skip: a link that one page could not vouch for may be in another's sidebar.
func (p *progress) visited(path string) {
	p.update(func(p *Progress) {
		if p.Visited++; p.Skipped[path].Kind == health.Avoided {
			delete(p.Skipped, path)
		}
	})
}

func (p *progress) found(total int) { p.update(func(p *Progress) { p.Found = total }) }

func (p *progress) skip(path string, kind health.Kind, reason string) {
	p.update(func(p *Progress) {
		if len(p.Skipped) < maxSkipped {
			p.Skipped[path] = health.Skip{Path: path, Kind: kind, Reason: reason}
		}
	})
}
