package crawl

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// maxLookalikes is how many pages that differ only in their numbers may lead on to more of their kind.
	maxLookalikes = 100
	// maxRepeats is how often a path may hold one segment. Relative links on a catch-all page make endless paths.
	maxRepeats = 4
)

// frontier decides which routes are still to visit.
type frontier struct {
	walk   *Walk
	seen   map[string]bool
	done   map[string]bool // by twin, which the URL variants of one page share
	shapes map[uint64]int
	hops   map[string]int // redirects that led to a route
	keys   *queryKeys
	queue  []string
	taken  int
}

func newFrontier(walk *Walk) *frontier {
	return &frontier{walk: walk, seen: map[string]bool{}, done: map[string]bool{}, shapes: map[uint64]int{}, hops: map[string]int{}, keys: newQueryKeys()}
}

func (f *frontier) add(path string) {
	// Routes that are never visited count too, or a site with endless links would fill the memory.
	if f.seen[path] || len(f.seen) >= 10*f.walk.MaxPages+1000 {
		return
	}
	path = strings.Clone(path)
	f.seen[path] = true
	switch {
	case route.IsAction(path) && len(f.done) > 0: // the way to the home page may look like anything
		f.add(route.Bare(path))
	case !f.walk.Wanted(path):
	case repeats(path):
		f.walk.Skipped(path, "its path repeats itself, as endless links do")
	default:
		f.queue = append(f.queue, path)
	}
}

func (f *frontier) record(path string, result Result) {
	f.keys.record(path, result.Shape != 0)
	if result.Done {
		f.done[route.Twin(path)] = true
	}
	if target := result.Target; target != "" && !f.seen[target] {
		if f.hops[target] = f.hops[path] + 1; f.hops[target] > route.MaxRedirects {
			f.walk.Skipped(target, "it ends a chain of too many redirects")
		} else {
			f.add(target)
		}
	}
	f.shapes[result.Shape]++
	endless := result.Shape != 0 && f.shapes[result.Shape] > maxLookalikes
	for _, link := range result.Links {
		if endless && !f.seen[link] && folderShape(link) == folderShape(path) {
			f.walk.Skipped(link, "it continues a series of pages that differ only in their numbers")
		} else {
			f.add(link)
		}
	}
}

// next returns the next level. Of several URL variants of a page it takes the first, and the others wait on the outcome.
func (f *frontier) next() []string {
	var level, waiting []string
	inLevel := map[string]bool{}
	for i := 0; i < len(f.queue); i++ { // the queue may grow meanwhile
		path := f.queue[i]
		switch twin := route.Twin(path); {
		case f.done[twin]:
		case inLevel[twin]:
			waiting = append(waiting, path)
		case f.taken >= f.walk.MaxPages:
			f.walk.Skipped(path, "the crawl has reached max_pages")
		default:
			switch admitted := f.keys.admit(path); admitted {
			case path:
				inLevel[twin], level = true, append(level, path)
				f.taken++
			case "":
				waiting = append(waiting, path)
			default:
				f.add(admitted)
			}
		}
	}
	f.queue = waiting
	f.walk.Found(f.taken)
	return level
}

func repeats(path string) bool {
	if strings.Count(path, "/") <= maxRepeats {
		return false
	}
	counts := map[string]int{}
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if counts[segment]++; counts[segment] > maxRepeats {
			return true
		}
	}
	return false
}

// Shape hashes text without its numbers and spacing. The pages of a calendar have few shapes between them.
func Shape(text string) uint64 {
	kept := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		if c > ' ' && (c < '0' || c > '9') && c != '-' {
			kept = append(kept, c)
		}
	}
	return xxh3.Hash(kept)
}

func folderShape(path string) uint64 {
	key := route.Key(path)
	return Shape(key[:strings.LastIndexByte(key, '/')])
}
