// Package element builds the HTML that a page's script would. It makes nodes, not markup, so text stays text.
package element

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// New returns an element. Children that are nil are left out.
func New(tag atom.Atom, children ...*html.Node) *html.Node {
	return Append(&html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}, children...)
}

// Append adds the children that are not nil to parent, and returns it.
func Append(parent *html.Node, children ...*html.Node) *html.Node {
	for _, child := range children {
		if child != nil {
			parent.AppendChild(child)
		}
	}
	return parent
}

// Set gives n an attribute, and returns n.
func Set(n *html.Node, key, value string) *html.Node {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			n.Attr[i].Val = withoutNUL(value)
			return n
		}
	}
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: withoutNUL(value)})
	return n
}

// Text returns a text node.
func Text(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: withoutNUL(text)} }

// withoutNUL drops what parsed HTML never holds, and what stands for the site's origin in stored text.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "") }

// Code returns inline code.
func Code(text string) *html.Node { return New(atom.Code, Text(text)) }

// CodeBlock returns a block of code in a language, which may be empty.
func CodeBlock(text, language string) *html.Node {
	return New(atom.Pre, Set(Code(text), "class", "language-"+language))
}

// Link returns a link.
func Link(address, text string) *html.Node { return Set(New(atom.A, Text(text)), "href", address) }

// Heading returns a heading of a rank from 1 to 6.
func Heading(rank int, text string) *html.Node { return SetRank(New(atom.H1, Text(text)), rank) }

// SetRank makes n a heading of the given rank, or of rank 6 if that is deeper, and returns n.
func SetRank(n *html.Node, rank int) *html.Node {
	n.DataAtom = [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}[min(rank, 6)-1]
	n.Data = n.DataAtom.String()
	return n
}

// Replace puts replacement where old is.
func Replace(old, replacement *html.Node) {
	old.Parent.InsertBefore(replacement, old)
	old.Parent.RemoveChild(old)
}

// MoveChildren appends all that from contains to to, and returns to.
func MoveChildren(to, from *html.Node) *html.Node {
	for child := from.FirstChild; child != nil; child = from.FirstChild {
		from.RemoveChild(child)
		to.AppendChild(child)
	}
	return to
}
