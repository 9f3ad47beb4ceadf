package crawl

import (
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
)

const (
	// maxBatch is how many visits may run ahead of a slow one. Their results wait in memory until it ends.
	maxBatch = 256
	// maxDoubtful is how many routes of a batch may be doubtful, and so how far the walk overshoots into a trap.
	maxDoubtful = 32
)

// frontier decides which routes are still to visit.
type frontier struct {
	walk  *Walk
	seen  map[string]trust
	done  map[string]bool // by twin, which the URL variants of one page share
	hops  map[string]int  // redirects that led to a route
	keys  *queryKeys
	traps *traps
	queue []string
	taken int
	// texts are linked Markdown and text files. They come after the pages, which they may only repeat.
	texts []string
}

func newFrontier(walk *Walk) *frontier {
	return &frontier{
		walk: walk, seen: map[string]trust{}, done: map[string]bool{}, hops: map[string]int{}, keys: newQueryKeys(), traps: newTraps(),
	}
}

func (f *frontier) isNew(path string) bool { return f.seen[path] == 0 }

func (f *frontier) add(path string, t trust) {
	if !f.isNew(path) {
		f.seen[path] = max(f.seen[path], t)
		return
	}
	// Routes that are never visited count too, or a site with endless links would fill the memory.
	if len(f.seen) >= 10*f.walk.MaxPages+1000 {
		return
	}
	path = strings.Clone(path)
	f.seen[path] = t
	switch {
	// The way to the home page may look like an action. A page is still worth a visit if only its query is not.
	case route.IsAction(path) && len(f.done) > 0, !f.walk.Wanted(path):
		if bare := route.Bare(path); !isScript(bare) {
			f.add(bare, t)
		}
	case repeats(path):
		f.walk.Skipped(path, health.Avoided, "its path repeats itself, as endless links do")
	case source.IsText(path):
		f.texts = append(f.texts, path)
	default:
		f.queue = append(f.queue, path)
	}
}

func (f *frontier) record(path string, result Result) {
	f.keys.record(path, result.Text != nil)
	if result.Done {
		f.done[route.Twin(path)] = true
	}
	if target := result.Target; target != "" && f.isNew(target) {
		if f.hops[target] = f.hops[path] + 1; f.hops[target] > route.MaxRedirects {
			f.walk.Skipped(target, health.Avoided, "it ends a chain of too many redirects")
		} else if route.Key(target) == route.Key(path) || f.isSafe(target, result) {
			f.add(target, f.seen[path])
		}
	}
	links := slices.DeleteFunc(slices.Clone(result.Links), func(link string) bool { return !f.isNew(link) || !f.isSafe(link, result) })
	forNewNames := doubtful
	// Most pages of a real site link to nothing new, and are trusted or among good pages, so their text is never read.
	if result.Text != nil && (len(links) > 0 || f.seen[path] != trusted && !f.traps.isInManual(path)) {
		forNewNames = f.traps.judge(path, result.Text())
	}
	for _, link := range links {
		if f.traps.hasNewName(link) {
			f.add(link, forNewNames)
		} else {
			f.add(link, doubtful)
		}
	}
}

// isSafe reports whether a request for a link changes nothing, as far as can be told.
func (f *frontier) isSafe(link string, from Result) bool {
	if isAction(link) || mayBeAction(link) && (from.Vouches == nil || !from.Vouches(link)) {
		f.walk.Skipped(link, health.Avoided, "its path names an action; if it is a page, put it in the sitemap or in crawl { start }")
		return false
	}
	return true
}

// next returns the next batch. Of several URL variants of a page it takes the first, and the others wait on the outcome.
func (f *frontier) next() (batch []string) {
	var waiting []string
	inBatch, doubts := map[string]bool{}, 0
	for len(f.queue) > 0 && len(batch) < maxBatch && doubts < maxDoubtful {
		path := f.queue[0]
		f.queue = f.queue[1:]
		switch twin := route.Twin(path); {
		case f.done[twin], f.done[path] && source.IsText(path), f.seen[path] == doubtful && f.isInTrap(path):
		case inBatch[twin]:
			waiting = append(waiting, path)
		case f.taken >= f.walk.MaxPages:
			f.walk.Skipped(path, health.Limit, "the crawl has reached max_pages")
		default:
			switch admitted := f.keys.admit(path); admitted {
			case path:
				inBatch[twin], batch = true, append(batch, path)
				if f.taken++; f.seen[path] == doubtful {
					doubts++
				}
			case "":
				waiting = append(waiting, path)
			default:
				f.add(admitted, f.seen[path])
			}
		}
	}
	if len(waiting) > 0 {
		f.queue = append(waiting, f.queue...)
	}
	if len(batch) == 0 && len(f.texts) > 0 {
		f.queue, f.texts = append(f.queue, f.texts...), nil
		return f.next()
	}
	f.walk.Found(min(f.taken+len(f.queue), f.walk.MaxPages))
	return batch
}

// isInTrap reports one route of each trap as skipped. The thousands of others would crowd the status.
func (f *frontier) isInTrap(path string) bool {
	folder, trapped := f.traps.around(path)
	if trapped && !f.traps.reported[folder] {
		f.traps.reported[folder] = true
		f.walk.Skipped(path, health.Avoided, "the links under "+folder+" seem endless and yield no new text, so the rest of them are not followed")
	}
	return trapped
}
