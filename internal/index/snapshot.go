package index

import (
	"cmp"
	"slices"
	"sync"
)

// A snapshot is the pages that searches see between two Syncs. It numbers them in the order of their routes, so ties fall
// the same way whichever segments hold them.
type snapshot struct {
	pages    []livePage
	citers   []int32 // by page: how many links lead to it from articles
	segments []*segment
	mappings []mapping // by segment
	editions map[string]*edition
	readers  sync.WaitGroup
}

type livePage struct {
	Document
	segment *segment
	slot    int // among the segment's pages
}

func (p *livePage) stored() *storedPage { return &p.segment.Pages[p.slot] }

// A mapping takes a segment's numbers to the snapshot's.
type mapping struct {
	pages   []int32  // by slot
	targets []target // by link
}

// A target is where a link leads. Its passage is numbered within the segment.
type target struct{ page, segment, passage int32 }

// nowhere is the page of what has been removed, and of links that lead out of the index.
const nowhere = -1

type edition struct {
	member                 []bool // by page
	pages, passages, words int
}

func (e *edition) has(page int32) bool { return page != nowhere && e.member[page] }

func newSnapshot(pages []livePage) *snapshot {
	pages = slices.Clone(pages)
	slices.SortStableFunc(pages, func(a, b livePage) int { return cmp.Compare(a.Route, b.Route) })
	pages = slices.CompactFunc(pages, func(a, b livePage) bool { return a.Route == b.Route })
	s := &snapshot{pages: pages, citers: make([]int32, len(pages)), editions: map[string]*edition{}}
	numbers := map[*segment]int32{}
	for i := range pages {
		p := &pages[i]
		if _, ok := numbers[p.segment]; !ok {
			numbers[p.segment] = int32(len(s.segments))
			s.segments = append(s.segments, p.segment)
			s.mappings = append(s.mappings, mapping{pages: slices.Repeat([]int32{nowhere}, len(p.segment.Pages))})
		}
		s.mappings[numbers[p.segment]].pages[p.slot] = int32(i)

		stored := p.stored()
		for _, key := range p.Editions {
			e := s.editions[key]
			if e == nil {
				e = &edition{member: make([]bool, len(pages))}
				s.editions[key] = e
			}
			if !e.member[i] {
				e.member[i] = true
				e.pages, e.passages, e.words = e.pages+1, e.passages+int(stored.Last-stored.First+1), e.words+stored.Words
			}
		}
	}
	s.resolveLinks(numbers)
	return s
}

// resolveLinks finds the passage that each link leads to. A link to an unknown anchor leads to the top of its page.
func (s *snapshot) resolveLinks(numbers map[*segment]int32) {
	addresses := map[uint64]target{}
	for i := range s.pages {
		p := &s.pages[i]
		stored, segment := p.stored(), numbers[p.segment]
		// Backwards, because the first use of an anchor is the one that browsers go to.
		for passage := stored.Last; passage >= stored.First; passage-- {
			if anchor := p.segment.Passages[passage].Anchor; anchor != 0 {
				addresses[anchor] = target{int32(i), segment, passage}
			}
		}
		addresses[address(p.Route, "")] = target{int32(i), segment, stored.First}
	}
	for i, segment := range s.segments {
		m := &s.mappings[i]
		m.targets = make([]target, len(segment.Links))
		for n, link := range segment.Links {
			to, ok := addresses[link.Anchor]
			if !ok {
				to, ok = addresses[link.Top]
			}
			if !ok || m.pages[link.Page] == nowhere {
				to.page = nowhere
			} else if segment.Pages[link.Page].Role == article {
				s.citers[to.page]++
			}
			m.targets[n] = to
		}
	}
}

// shows reports whether the snapshot is of exactly docs.
func (s *snapshot) shows(docs []Document) bool {
	return len(docs) == len(s.pages) && !slices.ContainsFunc(docs, func(doc Document) bool {
		i, ok := slices.BinarySearchFunc(s.pages, doc.Route, func(p livePage, route string) int { return cmp.Compare(p.Route, route) })
		if !ok {
			return true
		}
		p := &s.pages[i]
		return p.stored().Revision != doc.revision() || !slices.Equal(p.Editions, doc.Editions)
	})
}
