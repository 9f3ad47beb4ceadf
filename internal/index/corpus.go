package index

import (
	"slices"
	"sync"
)

// A corpus is the pages that one search covers. All statistics come from it, so no other page affects the results.
type corpus struct {
	*generation
	members         []int32 // page numbers
	passages, words int
	readers         []*segmentReader
	languages       []*language
	// inlinks counts, by page, the links that lead to it from articles.
	inlinks func() []int32
	member  []bool // by page
}

// A segmentReader is a segment that holds some of a corpus.
type segmentReader struct {
	*liveSegment
	visible    []bool // by slot: whether the page is in the corpus
	allVisible bool
	language   *language
}

func newCorpus(g *generation, members []int32) *corpus {
	c := &corpus{generation: g, members: members, member: make([]bool, len(g.pages))}
	c.inlinks = sync.OnceValue(c.countInlinks)
	for _, page := range members {
		c.member[page] = true
	}
	for _, segment := range g.segments {
		visible := make([]bool, len(segment.Pages))
		for slot, page := range segment.pages {
			if visible[slot] = c.has(page); visible[slot] {
				stored := &segment.Pages[slot]
				c.passages, c.words = c.passages+int(stored.Last-stored.First+1), c.words+stored.Words
			}
		}
		if !slices.Contains(visible, true) {
			continue
		}
		language := languages[segment.Language]
		c.readers = append(c.readers, &segmentReader{segment, visible, !slices.Contains(visible, false), language})
		if !slices.Contains(c.languages, language) {
			c.languages = append(c.languages, language)
		}
	}
	return c
}

func (c *corpus) has(page int32) bool { return page != nowhere && c.member[page] }

// filter returns the corpus without the pages that keep refuses.
func (c *corpus) filter(keep func(route string) bool) *corpus {
	if keep == nil {
		return c
	}
	kept := slices.DeleteFunc(slices.Clone(c.members), func(page int32) bool { return !keep(c.pages[page].Route) })
	if len(kept) == len(c.members) {
		return c
	}
	return newCorpus(c.generation, kept)
}

func (c *corpus) countInlinks() []int32 {
	counts := make([]int32, len(c.pages))
	for _, r := range c.readers {
		for slot, visible := range r.visible {
			if stored := &r.Pages[slot]; visible && stored.Type == article {
				for _, to := range r.targets[stored.LinksStart:stored.LinksEnd] {
					if to.page != nowhere {
						counts[to.page]++
					}
				}
			}
		}
	}
	return counts
}

// frequency returns how many texts and names of the corpus have word.
func (c *corpus) frequency(word string) (count int) {
	for _, r := range c.readers {
		count += r.frequency(word)
	}
	return count
}

func (r *segmentReader) frequency(word string) int {
	lists := r.find(word)
	return r.measure(lists[textField]).passages + r.measure(lists[nameField]).passages
}

// measure returns the frequencies of a list within the corpus.
func (r *segmentReader) measure(list postings) frequencies {
	if r.allVisible {
		return list.frequencies
	}
	return list.measure(r.Passages, r.visible)
}
