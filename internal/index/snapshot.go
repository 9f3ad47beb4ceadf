package index

import (
	"cmp"
	"slices"
	"sync"
)

// A snapshot is the pages that searches see between two Syncs. It numbers pages in the order of their routes and passages in
// the order of their pages, so every number, sum and tie is the same whichever segments hold them.
type snapshot struct {
	pages    []livePage
	segments []*segment
	mappings []mapping // by segment
	passages int32
	editions map[string]*edition
	readers  sync.WaitGroup
}

type livePage struct {
	Document
	segment *segment
	slot    int   // among the segment's pages
	first   int32 // the number of its first passage
	role    role
	citers  int32 // how many links lead to it from articles
}

func (p *livePage) stored() *storedPage { return &p.segment.Pages[p.slot] }

// entry returns what the segment knows of one of the page's passages, and its number there.
func (p *livePage) entry(passage int32) (*storedPassage, int32) {
	local := passage - p.first + p.stored().First
	return &p.segment.Passages[local], local
}

// A mapping takes a segment's numbers to the snapshot's.
type mapping struct {
	pages   []place // by slot; passage is what to add to the numbers of its passages
	targets []place // by link
}

type place struct{ page, passage int32 }

// nowhere is the page of what has been removed, and of links that lead out of the index.
const nowhere = -1

type edition struct {
	member                 []bool // by page
	pages, passages, words int
}

func (e *edition) has(page int32) bool { return page != nowhere && e.member[page] }

func newSnapshot(pages []livePage) *snapshot {
	slices.SortStableFunc(pages, func(a, b livePage) int { return cmp.Compare(a.Route, b.Route) })
	pages = slices.CompactFunc(slices.Clone(pages), func(a, b livePage) bool { return a.Route == b.Route })
	s := &snapshot{pages: pages, editions: map[string]*edition{}}
	position := map[*segment]int{}
	for i := range pages {
		p := &pages[i]
		stored := p.stored()
		summary := *p.Summary // the caller may reuse its own
		p.Summary, p.Editions = &summary, slices.Compact(slices.Sorted(slices.Values(p.Editions)))
		p.first, p.role = s.passages, stored.Role
		passages := stored.Last - stored.First + 1
		s.passages += passages

		if _, ok := position[p.segment]; !ok {
			position[p.segment] = len(s.segments)
			s.segments = append(s.segments, p.segment)
			s.mappings = append(s.mappings, mapping{pages: slices.Repeat([]place{{page: nowhere}}, len(p.segment.Pages))})
		}
		s.mappings[position[p.segment]].pages[p.slot] = place{int32(i), p.first - stored.First}

		for _, key := range p.Editions {
			e := s.editions[key]
			if e == nil {
				e = &edition{member: make([]bool, len(pages))}
				s.editions[key] = e
			}
			e.member[i] = true
			e.pages, e.passages, e.words = e.pages+1, e.passages+int(passages), e.words+stored.Words
		}
	}
	s.resolveLinks()
	return s
}

// resolveLinks finds the passage that each link leads to. A link to an unknown anchor leads to the top of its page.
func (s *snapshot) resolveLinks() {
	places := make(map[uint64]place, s.passages)
	for i := range s.pages {
		p := &s.pages[i]
		stored := p.stored()
		for n, passage := range slices.Backward(p.segment.Passages[stored.First : stored.Last+1]) {
			if passage.Anchor != 0 {
				places[passage.Anchor] = place{int32(i), p.first + int32(n)}
			}
		}
		places[address(p.Route, "")] = place{int32(i), p.first}
	}
	for i, segment := range s.segments {
		targets := make([]place, len(segment.Links))
		for n, link := range segment.Links {
			target, ok := places[link.Anchor]
			if !ok {
				target, ok = places[link.Top]
			}
			if !ok {
				target.page = nowhere
			} else if from := s.mappings[i].pages[link.Page].page; from != nowhere && s.pages[from].role == article {
				s.pages[target.page].citers++
			}
			targets[n] = target
		}
		s.mappings[i].targets = targets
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
		return p.stored().Revision != doc.revision() || !sameSet(p.Editions, doc.Editions)
	})
}

func sameSet(a, b []string) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(s string) bool { return !slices.Contains(all, s) })
	}
	return slices.Equal(a, b) || within(a, b) && within(b, a)
}
