package page

import (
	"sort"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/markdown"
)

// An anchorBuilder notes where ids and terms fall in the Markdown as it is written. Their entries are worked out at
// the end, since an anchor often comes before what it names.
type anchorBuilder struct {
	// targets is in document order.
	targets []target
	// containers holds the spans of the block elements with a target in them, in the order in which they end.
	containers []Span
	// items gives the end of the list item, definition, quote or table that begins at an offset, and
	// sectionEnds that of the section.
	items, sectionEnds map[int]int
	// waiting holds the anchors that end a paragraph but are meant for the block after it.
	waiting []*html.Node
}

// A target is an id, or a term if id is empty.
type target struct {
	id string
	// start is the offset of the block that holds or follows the target. end is set if it is a block element itself.
	start, end int
}

// offset returns where the block being written begins in the Markdown.
func (r *renderer) offset() int { return len(r.Markdown()) }

// noteAnchors notes the ids of n.
func (r *renderer) noteAnchors(n *html.Node) {
	for _, a := range n.Attr {
		if a.Val != "" && (a.Key == "id" || a.Key == dom.InnerAnchor || a.Key == "name" && n.DataAtom == atom.A) {
			r.targets = append(r.targets, target{id: a.Val, start: r.offset()})
		}
	}
}

// noteInline notes the ids of an inline element. Where </p> is left out, a block's anchor ends the paragraph before it.
func (r *renderer) noteInline(n *html.Node) {
	if n.FirstChild == nil && n.DataAtom == atom.A && dom.Has(n, "name") && !r.inHeading && !r.InCell() && namesNextBlock(n) {
		r.waiting = append(r.waiting, n)
	} else {
		r.noteAnchors(n)
	}
}

// namesNextBlock reports whether nothing shows between an anchor and a heading, a rule or the block after its paragraph.
func namesNextBlock(a *html.Node) bool {
	const reach = 8 // nodes
	for i, n := 0, dom.Next(a, nil); i < reach && n != nil && !dom.Shows(n); i, n = i+1, dom.Next(n, nil) {
		// An anchor with a class is an entry of the index, for the paragraph that it is in.
		followsParagraph := dom.IsBlock(n) && a.Parent.DataAtom == atom.P && n.Parent == a.Parent.Parent && !dom.Has(a, "class")
		if dom.Rank(n) > 0 || n.DataAtom == atom.Hr || followsParagraph {
			return true
		}
	}
	return false
}

// anchored calls write, which writes the block element n, and gives n's ids all that it wrote.
func (r *renderer) anchored(n *html.Node, write func(*html.Node)) {
	r.EndParagraph()
	for _, a := range r.waiting {
		r.noteAnchors(a)
	}
	r.waiting = nil
	first, start := len(r.targets), r.offset()
	r.noteAnchors(n)
	own := len(r.targets)
	write(n)
	if r.EndParagraph(); r.offset() == start || len(r.targets) == first {
		return
	}
	r.containers = append(r.containers, span(start, r.offset()))
	for i := first; i < own; i++ {
		if n.DataAtom != dom.Fence || r.targets[i].id == dom.ID(n) {
			r.targets[i].end = r.offset()
		}
	}
}

// endItem makes all that was written since start the entry of the targets in its first block.
func (r *renderer) endItem(start int) {
	if last := len(r.targets) - 1; last >= 0 && r.targets[last].start >= start && r.offset() > start {
		r.items[start] = r.offset()
	}
}

// moveTargets says that the block of each of targets begins at start.
func moveTargets(targets []target, start int) {
	for i := range targets {
		targets[i].start, targets[i].end = start, 0
	}
}

// passTitle gives the title, which was written first, the anchors that lead to its place in the page.
func (r *renderer) passTitle() {
	r.EndParagraph()
	for i := len(r.targets) - 1; i >= 0 && r.targets[i].start == r.offset(); i-- {
		r.targets[i].start = 0
	}
}

// resolve sets c.Anchors and the entries of c's terms. An id that a section or a term answers for is not kept twice.
func (b *anchorBuilder) resolve(c *Content, blocks []markdown.Block) {
	var terms []*Term
	b.sectionEnds = make(map[int]int, len(c.Sections))
	known, seen := map[string]Span{}, make(map[string]bool, len(b.targets))
	for i, s := range c.Sections {
		b.sectionEnds[s.Start] = c.sectionEnd(i)
		known[s.ID] = span(s.Start, b.sectionEnds[s.Start])
		for j := range s.Terms {
			terms = append(terms, &s.Terms[j])
		}
	}
	var anchors []Anchor
	for i, t := range b.targets {
		entry := b.entryOf(i, c, blocks)
		if t.id == "" {
			terms[0].Entry = entry
			if _, taken := known[terms[0].ID]; !taken {
				known[terms[0].ID] = entry
			}
			terms = terms[1:]
		} else if !seen[t.id] {
			seen[t.id], anchors = true, append(anchors, Anchor{ID: t.id, Entry: entry})
		}
	}
	for _, a := range anchors {
		if known[a.ID] != a.Entry {
			c.Anchors = append(c.Anchors, a)
		}
	}
}

// entryOf returns the span that a target stands for.
func (b *anchorBuilder) entryOf(i int, c *Content, blocks []markdown.Block) Span {
	t := b.targets[i]
	blockAt := func(offset int) markdown.Block {
		return blocks[min(sort.Search(len(blocks), func(i int) bool { return blocks[i].End > offset }), len(blocks)-1)]
	}
	first := blockAt(t.start)
	if first.Kind == markdown.Rule { // It opens a part of the page, as a label does.
		first = blockAt(first.End)
		first.Kind = markdown.Label
	}
	end := max(first.End, t.end, b.items[t.start])
	// An element that holds a heading but not its section may begin or end with the heading.
	end = max(end, b.sectionEnds[first.Start], b.sectionEnds[blockAt(end-1).Start])
	if end == first.End && b.items[t.start] == 0 && b.sectionEnds[first.Start] == 0 && (first.Kind == markdown.Label || first.Kind == markdown.CodeBlock && t.end == 0) {
		end = b.labelledEnd(i, first, c)
	}
	return span(first.Start, end)
}

// labelledEnd returns the end of what a label or a declaration introduces: the next target or heading, or the end of
// the element around both.
func (b *anchorBuilder) labelledEnd(i int, label markdown.Block, c *Content) int {
	end := len(c.Markdown)
	if s := c.sectionAt(label.Start) + 1; s < len(c.Sections) {
		end = c.Sections[s].Start
	}
	later := b.targets[i:]
	if next := sort.Search(len(later), func(j int) bool { return later[j].start >= label.End }); next < len(later) {
		end = min(end, later[next].start)
	}
	after := b.containers[sort.Search(len(b.containers), func(j int) bool { return int(b.containers[j].End) > label.End }):]
	if len(after) > 0 { // It holds either the label or a later target.
		end = min(end, int(after[0].End))
	}
	return end
}
