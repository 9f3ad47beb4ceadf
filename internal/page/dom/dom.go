// Package dom holds what the stages of conversion share: helpers for HTML trees, and a few elements that HTML lacks.
package dom

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The elements that extraction adds. No parser yields these atoms, so a page cannot forge them.
// Each keeps its value in the node's Data.
const (
	Fence        atom.Atom = 1<<31 + iota // code, with the attributes lang and title
	Callout                               // an admonition's kind, which may be empty; its children are the body
	Formula                               // TeX within a line
	BlockFormula                          // TeX on a line of its own
	Note                                  // a footnote's number; its children are the body
	NoteRef                               // the number of the footnote referred to
)

// InnerAnchor is an attribute, which may be repeated, that keeps an id from inside an element that was rewritten.
// No parser yields a name with a space.
const InnerAnchor = "inner anchor"

// Attr returns the value of an attribute, or "".
func Attr(n *html.Node, key string) string {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return n.Attr[i].Val
		}
	}
	return ""
}

// Has reports whether n has an attribute, even an empty one.
func Has(n *html.Node, key string) bool {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			return true
		}
	}
	return false
}

// HasWord reports whether a list such as class or rel holds word, in any case.
func HasWord(list, word string) bool {
	for w := range strings.FieldsSeq(list) {
		if strings.EqualFold(w, word) {
			return true
		}
	}
	return false
}

// Rank returns 1 to 6 for a heading, else 0.
func Rank(n *html.Node) int {
	switch n.DataAtom {
	case atom.H1:
		return 1
	case atom.H2:
		return 2
	case atom.H3:
		return 3
	case atom.H4:
		return 4
	case atom.H5:
		return 5
	case atom.H6:
		return 6
	}
	return 0
}

// IsBlock reports whether n stands apart from the text around it.
func IsBlock(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Caption, atom.Center, atom.Dd,
		atom.Details, atom.Dir, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption, atom.Figure, atom.Footer,
		atom.Form, atom.Frame, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Header, atom.Hgroup, atom.Hr,
		atom.Iframe, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol, atom.P, atom.Pre, atom.Section,
		atom.Summary, atom.Table, atom.Tbody, atom.Td, atom.Tfoot, atom.Th, atom.Thead, atom.Tr, atom.Ul,
		Fence, Callout, BlockFormula, Note:
		return true
	}
	return false
}

// IsCode reports whether n marks its text as code.
func IsCode(n *html.Node) bool {
	return n.DataAtom == atom.Code || n.DataAtom == atom.Tt || n.DataAtom == atom.Samp
}

// IsInvisible reports whether r takes no room and means nothing. Joiners are not among these: they shape scripts and emoji.
func IsInvisible(r rune) bool {
	return r == '\u200b' || r == '\ufeff' || r == '\u00ad' || r == '\u2060' || unicode.IsControl(r) && !unicode.IsSpace(r)
}

// Trim removes white space and invisible characters from both ends of s.
func Trim(s string) string {
	if s = strings.TrimSpace(s); s == "" || s[0] < 0x80 && s[len(s)-1] < 0x80 {
		return s
	}
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || IsInvisible(r) })
}

// Line returns s as one line with single spaces.
func Line(s string) string {
	if s = strings.TrimSpace(s); !strings.Contains(s, "  ") && !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) {
		return s
	}
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if IsInvisible(r) {
			return -1
		}
		return r
	}, s)), " ")
}

// Text returns the text under n as one line.
func Text(n *html.Node) string { return Line(string(appendText(nil, n))) }

func appendText(text []byte, n *html.Node) []byte {
	if n.Type == html.TextNode || n.DataAtom == Fence || n.DataAtom == Formula {
		return append(text, n.Data...)
	}
	apart := IsBlock(n) || n.DataAtom == atom.Br
	if apart {
		text = append(text, ' ')
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		text = appendText(text, c)
	}
	if apart {
		text = append(text, ' ')
	}
	return text
}

// Next returns the node after n in document order, or nil at the end of root.
func Next(n, root *html.Node) *html.Node {
	if n.FirstChild != nil {
		return n.FirstChild
	}
	return Skip(n, root)
}

// Skip is like [Next], but passes over what n contains.
func Skip(n, root *html.Node) *html.Node {
	for ; n != nil && n != root; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

// Find returns the first node under root that matches, or nil.
func Find(root *html.Node, matches func(*html.Node) bool) *html.Node {
	for n := root.FirstChild; n != nil; n = Next(n, root) {
		if matches(n) {
			return n
		}
	}
	return nil
}

// Is returns a test for one tag.
func Is(tag atom.Atom) func(*html.Node) bool {
	return func(n *html.Node) bool { return n.DataAtom == tag }
}

// Shows reports whether n itself, apart from its children, puts anything on the page.
func Shows(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Img, atom.Iframe, atom.Frame, Fence, Formula, BlockFormula, NoteRef:
		return true
	}
	return n.Type == html.TextNode && Trim(n.Data) != ""
}

// FirstShown returns the first node that [Shows] among n and its descendants, or nil.
func FirstShown(n *html.Node) *html.Node {
	if Shows(n) {
		return n
	}
	return Find(n, Shows)
}

// Elements yields the child elements of n. The one yielded may be removed.
func Elements(n *html.Node) iter.Seq[*html.Node] {
	return func(yield func(*html.Node) bool) {
		for c := n.FirstChild; c != nil; {
			next := c.NextSibling
			if c.Type == html.ElementNode && !yield(c) {
				return
			}
			c = next
		}
	}
}

// Rows returns the rows of a table, without those of tables nested in it.
func Rows(table *html.Node) []*html.Node {
	var rows, footer []*html.Node
	for group := range Elements(table) {
		for row := range Elements(group) {
			switch {
			case row.DataAtom != atom.Tr:
			case group.DataAtom == atom.Tfoot:
				footer = append(footer, row)
			default:
				rows = append(rows, row)
			}
		}
	}
	return append(rows, footer...)
}

// ID returns the fragment that leads to n itself, or "".
func ID(n *html.Node) string {
	if id := Attr(n, "id"); id != "" || n.DataAtom != atom.A {
		return id
	}
	return Attr(n, "name")
}

// InnerID returns the first fragment that leads to n or into it, or "".
func InnerID(n *html.Node) string {
	for c := n; c != nil; c = Next(c, n) {
		if id := ID(c); id != "" {
			return id
		}
	}
	return ""
}

// Anchor returns the fragment that leads to a heading or term: its own, one inside it, that of an element which
// it opens, or an empty anchor just before it.
func Anchor(n *html.Node) string {
	if id := InnerID(n); id != "" {
		return id
	}
	const reach = 24 // steps; an anchor further away belongs to something else
	var before string
	for range reach {
		previous := n.PrevSibling
		switch {
		case previous == nil:
			if n = n.Parent; n == nil || n.DataAtom == atom.Body {
				return before
			}
			if id := ID(n); id != "" && (before == "" || n.DataAtom == atom.Section || Attr(n, "class") != "") {
				return id
			}
		case FirstShown(previous) != nil:
			return before
		default:
			if n = previous; before == "" {
				before = InnerID(n)
			}
		}
	}
	return before
}
