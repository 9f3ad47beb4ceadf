package index

import (
	"cmp"
	"context"
	"slices"
	"sync"
)

const (
	// window is how many pages are reranked at a time, and perPage how many passages of each.
	window  = 20
	perPage = 4
	// maxRepeats is how many results one page may have.
	maxRepeats = 3
)

// A searcher runs one query against one corpus.
type searcher struct {
	*generation
	corpus    *corpus
	readers   []*segmentReader
	languages []*language
	query     *query
	*scratch
}

// scratch is the memory that one search leaves to the next. On a large site it is megabytes.
type scratch struct {
	matches []pageMatch
	scores  accumulators
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// A segmentReader is a segment that holds some of the corpus.
type segmentReader struct {
	*liveSegment
	visible    []bool // by slot: whether the page is in the corpus
	allVisible bool
	language   *language
}

// A candidate is a passage that matches. It is numbered within its segment.
type candidate struct {
	page, passage int32
	score         float32
}

// byScore puts the best first, and breaks ties by route and then by position in the page.
func byScore(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.page, b.page), cmp.Compare(a.passage, b.passage))
}

func newSearcher(g *generation, c *corpus) *searcher {
	s := &searcher{generation: g, corpus: c, scratch: scratches.Get().(*scratch)}
	for _, segment := range g.segments {
		visible := make([]bool, len(segment.Pages))
		for slot, page := range segment.pages {
			visible[slot] = c.has(page)
		}
		if !slices.Contains(visible, true) {
			continue
		}
		language := languages[segment.Language]
		s.readers = append(s.readers, &segmentReader{segment, visible, !slices.Contains(visible, false), language})
		if !slices.Contains(s.languages, language) {
			s.languages = append(s.languages, language)
		}
	}
	return s
}

// search ranks in two steps: all passages by the postings, then the best of them by their text.
func (g *generation) search(ctx context.Context, text, edition string, limit int, keep func(string) bool) ([]Hit, error) {
	if g.editions[edition] == nil {
		return nil, nil
	}
	s := newSearcher(g, g.editions[edition])
	s.query = parseQuery(text, s.languages)
	if err := s.lookUp(ctx); err != nil {
		return nil, err
	}
	pages := s.score()

	var hits []Hit
	kept := map[int32]bool{}
	reranker := newReranker(s)
	for len(pages) > 0 && len(hits) < limit {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var best []pageMatch
		best, pages = takeBest(pages, max(window, limit))
		for _, r := range reranker.rank(best) {
			route := g.pages[r.page].Route
			if _, asked := kept[r.page]; !asked {
				kept[r.page] = keep == nil || keep(route)
			}
			if kept[r.page] {
				if hits = append(hits, Hit{route, reranker.present(r)}); len(hits) == limit {
					break
				}
			}
		}
	}
	scratches.Put(s.scratch) // not deferred: a failed search may leave the accumulators dirty
	return hits, nil
}

// takeBest splits off the n best pages, in order, without sorting the rest.
func takeBest(pages []pageMatch, n int) (best, rest []pageMatch) {
	n = min(n, len(pages))
	order := func(a, b pageMatch) int { return byScore(a[0], b[0]) }
	best = pages[:n]
	slices.SortFunc(best, order)
	for i := n; i < len(pages); i++ {
		if p := pages[i]; order(p, best[n-1]) < 0 {
			at, _ := slices.BinarySearchFunc(best, p, order)
			pages[i] = best[n-1]
			copy(best[at+1:], best[at:])
			best[at] = p
		}
	}
	return best, pages[n:]
}
