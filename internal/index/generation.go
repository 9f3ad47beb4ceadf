package index

import (
	"cmp"
	"slices"
	"sync"
)

// A generation is the pages that searches see between two Syncs. It numbers them in the order of their routes, so ties fall
// the same way whichever segments hold them.
type generation struct {
	pages    []livePage
	segments []*liveSegment
	files    []*file
	editions map[string]func() *corpus
	searches sync.WaitGroup
}

type livePage struct {
	Document
	segment *segment
	slot    int // its position among the segment's pages
}

func (p *livePage) stored() *storedPage { return &p.segment.Pages[p.slot] }

// A liveSegment is a segment with its place in a generation.
type liveSegment struct {
	*segment
	number  int32
	pages   []int32  // by slot: the page's number in the generation
	targets []target // by link
}

// A target is where a link leads. Its passage is numbered within the segment.
type target struct{ page, segment, passage int32 }

// nowhere is the page number of what has been removed, and of links that lead out of the index.
const nowhere = -1

func newGeneration(pages []livePage) *generation {
	pages = slices.Clone(pages)
	slices.SortStableFunc(pages, func(a, b livePage) int { return cmp.Compare(a.Route, b.Route) })
	pages = slices.CompactFunc(pages, func(a, b livePage) bool { return a.Route == b.Route })
	g := &generation{pages: pages, editions: map[string]func() *corpus{}}
	members := map[string][]int32{}
	live := map[*segment]*liveSegment{}
	for i := range pages {
		p := &pages[i]
		if live[p.segment] == nil {
			s := &liveSegment{segment: p.segment, number: int32(len(g.segments)), pages: slices.Repeat([]int32{nowhere}, len(p.segment.Pages))}
			live[p.segment], g.segments, g.files = s, append(g.segments, s), append(g.files, s.file)
		}
		live[p.segment].pages[p.slot] = int32(i)
		for _, key := range slices.Compact(slices.Sorted(slices.Values(p.Editions))) {
			members[key] = append(members[key], int32(i))
		}
	}
	for key, pages := range members {
		g.editions[key] = sync.OnceValue(func() *corpus { return newCorpus(g, pages) })
	}
	g.resolveLinks(live)
	return g
}

// resolveLinks finds the passage that each link leads to. A link to an unknown anchor leads to the top of its page.
func (g *generation) resolveLinks(live map[*segment]*liveSegment) {
	passages := 0
	for _, s := range g.segments {
		passages += len(s.Passages)
	}
	addresses := make(map[uint64]target, passages)
	for i := range g.pages {
		p := &g.pages[i]
		stored, segment := p.stored(), live[p.segment].number
		// Backwards, because the first use of an anchor is the one that browsers go to.
		for passage := stored.Last; passage >= stored.First; passage-- {
			if anchor := p.segment.Passages[passage].Anchor; anchor != 0 {
				addresses[anchor] = target{int32(i), segment, passage}
			}
		}
		addresses[address(p.Route, "")] = target{int32(i), segment, stored.First}
	}
	for _, s := range g.segments {
		s.targets = make([]target, len(s.Links))
		for n, link := range s.Links {
			to, ok := addresses[link.Anchor]
			if !ok {
				to, ok = addresses[link.Top]
			}
			if !ok {
				to.page = nowhere
			}
			s.targets[n] = to
		}
	}
}

// holds reports whether the generation has exactly docs.
func (g *generation) holds(docs []Document) bool {
	return len(docs) == len(g.pages) && !slices.ContainsFunc(docs, func(doc Document) bool {
		p := g.page(doc.Route)
		return p == nil || p.stored().Revision != doc.revision() || !slices.Equal(p.Editions, doc.Editions)
	})
}

// page returns the page at a route, or nil.
func (g *generation) page(route string) *livePage {
	if i, ok := slices.BinarySearchFunc(g.pages, route, func(p livePage, route string) int { return cmp.Compare(p.Route, route) }); ok {
		return &g.pages[i]
	}
	return nil
}
