package openapi

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

func (w *writer) add(nodes ...*html.Node) { element.Append(w.body, nodes...) }

// count notes a line with some text, and reports whether there is room for it.
func (w *writer) count(text ...string) bool {
	w.lines++
	for _, part := range text {
		w.size += len(part)
	}
	switch {
	case w.lines > maxLines:
		w.err = ErrTooLong
	case w.size > page.MaxSize:
		w.err = page.ErrTooLarge
	}
	return w.err == nil
}

// markdown returns a description as a <div>, or nil if it is empty.
func (w *writer) markdown(text string) *html.Node {
	if strings.TrimSpace(text) == "" || !w.count(text) {
		return nil
	}
	if !strings.ContainsAny(text, "\n`*_~[<&\\#") { // most are one plain sentence
		return element.New(atom.Div, paragraph(element.Text(text)))
	}
	div, err := element.Markdown(text)
	w.err = cmp.Or(w.err, err)
	return div
}

const headings = "h1, h2, h3, h4, h5, h6"

// chapter returns a description whose highest headings have the given rank.
func (w *writer) chapter(text string, rank int) *html.Node {
	div := w.markdown(text)
	if div == nil {
		return nil
	}
	found, highest := element.Select(div, headings), 6
	for _, heading := range found {
		highest = min(highest, dom.Rank(heading))
	}
	for _, heading := range found {
		element.SetRank(heading, dom.Rank(heading)-highest+rank)
	}
	return div
}

// prose returns a description with its headings as bold lines, so that they begin no section.
func (w *writer) prose(text string) *html.Node {
	div := w.markdown(text)
	if div != nil && strings.ContainsAny(text, "#<\n") {
		for _, heading := range element.Select(div, headings) {
			element.Replace(heading, paragraph(element.MoveChildren(element.New(atom.Strong), heading)))
		}
	}
	return div
}

// item returns a list item of the form "name notes: description", with a list of details under it.
func (w *writer) item(name, notes, description string, details *html.Node) *html.Node {
	if !w.count(name, notes) {
		return nil
	}
	li, div := element.New(atom.Li), w.prose(description)
	if name != "" {
		element.Append(li, element.Code(name))
	}
	if div != nil {
		notes += ": "
	}
	element.Append(li, element.Text(strings.Replace(" "+notes, " :", ":", 1)))
	if div != nil && div.FirstChild != nil && div.FirstChild.DataAtom == atom.P {
		element.MoveChildren(li, div.FirstChild)
	}
	if div != nil && dom.FirstShown(div) != nil {
		element.Append(li, div)
	}
	return element.Append(li, details)
}

func paragraph(children ...*html.Node) *html.Node { return element.New(atom.P, children...) }

// label returns a line that begins in bold.
func label(name string, rest ...*html.Node) *html.Node {
	return element.Append(paragraph(element.New(atom.Strong, element.Text(name))), rest...)
}

// list returns a list of the items that are not nil, or nil if there are none.
func list(items ...*html.Node) *html.Node {
	if ul := element.New(atom.Ul, items...); ul.FirstChild != nil {
		return ul
	}
	return nil
}

// fact returns a list item that names its values, or nil if there are none.
func fact(name string, values ...*html.Node) *html.Node {
	if len(values) == 0 || values[0] == nil {
		return nil
	}
	li, separator := element.New(atom.Li), name+": "
	for _, value := range values {
		element.Append(li, element.Text(separator), value)
		separator = ", or "
	}
	return li
}

func codes(texts ...string) []*html.Node {
	var nodes []*html.Node
	for _, text := range texts {
		nodes = append(nodes, element.Code(text))
	}
	return nodes
}

func externalDocs(owner *tree.Node) *html.Node {
	docs := owner.Get("externalDocs")
	address := docs.Get("url").Text()
	if address == "" {
		return nil
	}
	return element.Link(address, cmp.Or(docs.Get("description").Text(), address))
}
