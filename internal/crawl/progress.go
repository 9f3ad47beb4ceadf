package crawl

import (
	"maps"
	"sync"
)

// maxSkipped is how many skipped URLs a pass remembers.
const maxSkipped = 10_000

// Progress describes the pass under way, or the last one.
type Progress struct {
	// Visited and Found count URLs.
	Visited, Found int
	// Skipped gives the reason, by route, why a URL is not listed.
	Skipped map[string]string
}

type progress struct {
	mu sync.Mutex
	Progress
}

// Progress returns how far the crawler has come.
func (c *Crawler) Progress() (copied Progress) {
	c.progress.update(func(p *Progress) {
		copied = Progress{p.Visited, p.Found, map[string]string{}}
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
	p.update(func(p *Progress) { *p = Progress{Skipped: map[string]string{}} })
}
func (p *progress) visited()        { p.update(func(p *Progress) { p.Visited++ }) }
func (p *progress) found(total int) { p.update(func(p *Progress) { p.Found = total }) }

func (p *progress) skip(path, reason string) {
	p.update(func(p *Progress) {
		if len(p.Skipped) < maxSkipped {
			p.Skipped[path] = reason
		}
	})
}
