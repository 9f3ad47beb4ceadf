package page

import (
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/markdown"
)

func (r *renderer) block(n *html.Node) {
	switch n.DataAtom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		r.heading(n, min(6, max(2, dom.Rank(n)+r.shift)))
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		r.list(n)
	case atom.Dl:
		var state definitions
		r.definitions(n, &state)
		r.closeDefinition(&state)
	case atom.Table:
		r.table(n)
	case atom.Blockquote:
		r.contained(n, r.OpenQuote, "")
	case dom.Callout:
		r.contained(n, r.OpenQuote, n.Data)
	case dom.Note:
		r.contained(n, r.OpenNote, n.Data)
	case dom.Fence:
		r.Fence(n.Data, dom.Attr(n, "lang"), dom.Attr(n, "title"))
	case dom.BlockFormula:
		r.Formula(n.Data, "$$")
	case atom.Iframe, atom.Frame:
		r.embed(n)
	case atom.Hr:
		r.Rule()
	default:
		r.children(n)
	}
}

func (r *renderer) contained(n *html.Node, open func(string), label string) {
	start := r.offset()
	open(label)
	r.children(n)
	r.Close()
	r.endItem(start)
}

func (r *renderer) heading(n *html.Node, depth int) {
	if r.InCell() {
		r.styled(n, markdown.Bold)
		return
	}
	outer := r.Style
	r.Style.Marks, r.inHeading = 0, true
	r.children(n)
	r.Style, r.inHeading = outer, false
	if depth > 1 || dom.Text(n) != "" {
		r.endHeading(n, depth)
	}
}

func (r *renderer) endHeading(n *html.Node, depth int) {
	if text, offset := r.EndHeading(depth); text != "" {
		r.addSection(Heading{ID: dom.Anchor(n), Text: text, Depth: depth}, offset, len(r.Plain()))
	}
}

func (r *renderer) list(n *html.Node) {
	number, err := strconv.Atoi(dom.Attr(n, "start"))
	if err != nil {
		number = 1
	}
	var list markdown.List
	for c := n.FirstChild; c != nil && !r.stopped(); c = c.NextSibling {
		if c.DataAtom != atom.Li {
			r.node(c)
			continue
		}
		marker := "- "
		if n.DataAtom == atom.Ol {
			if value, err := strconv.Atoi(dom.Attr(c, "value")); err == nil {
				number = value
			}
			marker = strconv.Itoa(min(max(number, 0), 999_999_999)) + ". "
			number++
		}
		if holdsSection(c) {
			r.node(c)
			continue
		}
		r.OpenItem(&list, marker)
		start := r.offset()
		r.noteItem(c)
		r.node(c)
		// Sloppy markup puts a sublist after its item rather than in it.
		for next := nextElement(c); next != nil && (next.DataAtom == atom.Ul || next.DataAtom == atom.Ol); next = nextElement(c) {
			c = next
			r.node(c)
		}
		r.CloseItem(&list)
		r.endItem(start)
	}
}

// nextElement returns the element after n, unless text comes between.
func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && !dom.Shows(n); n = n.NextSibling {
		if n.Type == html.ElementNode {
			return n
		}
	}
	return nil
}

// holdsSection reports whether an unordered list's item is only a wrapper for a section of the page.
func holdsSection(item *html.Node) bool {
	return item.Parent.DataAtom == atom.Ul && around(dom.FirstShown(item), item, func(n *html.Node) bool { return dom.Rank(n) > 0 }) != nil
}

// definitions is the state of a definition list, which is written as a list with an item for each group of terms.
type definitions struct {
	markdown.List
	open, defined bool
	// start is the offset of the open item in the Markdown.
	start int
}

func (r *renderer) definitions(n *html.Node, state *definitions) {
	for c := n.FirstChild; c != nil && !r.stopped(); c = c.NextSibling {
		switch c.DataAtom {
		case atom.Div:
			r.anchored(c, func(c *html.Node) { r.definitions(c, state) })
		case atom.Dt:
			if state.defined {
				r.closeDefinition(state)
			}
			isEntry := !hasDefinition(c)
			if state.open && !isEntry {
				r.Break()
			} else {
				r.closeDefinition(state)
				r.OpenItem(&state.List, "- ")
				state.open, state.start = true, r.offset()
			}
			first := len(r.targets)
			r.noteAnchors(c)
			r.term(c, isEntry)
			moveTargets(r.targets[first:], state.start)
			state.defined = isEntry
		case atom.Dd:
			state.defined = state.defined || dom.FirstShown(c) != nil
			r.node(c)
		default:
			r.node(c)
		}
	}
}

func (r *renderer) closeDefinition(state *definitions) {
	if state.open {
		r.CloseItem(&state.List)
		r.endItem(state.start)
	}
	state.open, state.defined = false, false
}

// hasDefinition tells a term from an entry in a table of contents, which has at most further entries under it.
func hasDefinition(dt *html.Node) bool {
	const synonyms = 12
	n := dt
	for i := 0; n != nil && n.DataAtom != atom.Dd && i < synonyms; i++ {
		n = nextElement(n)
	}
	if n == nil || n.DataAtom != atom.Dd {
		return dom.ID(dt) != ""
	}
	return dom.ID(dt) != "" || !isLink(dt, dt) || around(dom.FirstShown(n), n, dom.Is(atom.Dt)) == nil
}

func (r *renderer) term(dt *html.Node, isEntry bool) {
	if isEntry {
		r.children(dt)
		return
	}
	r.noteTerm(dt)
	if dom.Find(dt, dom.IsCode) != nil {
		r.children(dt)
	} else {
		r.styled(dt, markdown.Bold)
	}
}
