package page

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// maxName is the length in bytes past which the start of a row or an item is no name.
const maxName = 300

// fieldNames label the parts of a definition, and define nothing themselves.
var fieldNames = map[string]bool{
	"Parameters": true, "Returns": true, "Return type": true, "Return values": true, "Raises": true, "Yields": true,
	"See also": true, "Note": true, "Since": true, "Example": true, "Examples": true,
}

// define notes a term that begins here.
func (r *renderer) define(id, text string) {
	r.addTerm(id, text, len(r.Plain()))
	r.targets = append(r.targets, target{start: r.offset()})
}

// noteTerm notes the term of a definition list.
func (r *renderer) noteTerm(dt *html.Node) {
	if dom.Find(dt, dom.Is(atom.Dt)) != nil {
		return
	}
	text, id := dom.Text(dt), dom.InnerID(dt)
	if text != "" && (id != "" || !fieldNames[text] && !strings.HasSuffix(text, ":")) {
		r.define(id, shorten(text))
	}
}

// noteRow notes the name that a table's row begins with, if the row has an anchor or the name is code.
func (r *renderer) noteRow(row *html.Node) {
	if isHeader(row) {
		return
	}
	for cell := range dom.Elements(row) {
		name := cell
		if p := around(dom.FirstShown(cell), cell, dom.Is(atom.P)); p != nil {
			name = p
		}
		text, id := dom.Text(name), cmp.Or(dom.ID(row), dom.InnerID(cell))
		code := around(dom.FirstShown(name), name, dom.IsCode)
		if text != "" && len(text) <= maxName && (id != "" || code != nil && dom.Text(code) == text && !isLink(code, cell)) {
			r.define(id, text)
		}
		return
	}
}

// noteItem notes the code or bold name that a list item begins with, if it has an anchor or is code that the item explains.
func (r *renderer) noteItem(item *html.Node) {
	first := dom.FirstShown(item)
	name := around(first, item, func(n *html.Node) bool { return dom.IsCode(n) || n.DataAtom == atom.Strong || n.DataAtom == atom.B })
	if name == nil || around(first, item, dom.Is(atom.Li)) != nil {
		return
	}
	id := ""
	for n := item; id == "" && n != first; n = dom.Next(n, item) {
		id = dom.ID(n)
	}
	explained := false
	if next := name.NextSibling; next != nil && next.Type == html.TextNode && dom.IsCode(name) && !isLink(name, item) {
		mark, _ := utf8.DecodeRuneInString(strings.TrimSpace(next.Data))
		explained = strings.ContainsRune(":：-–—(", mark)
	}
	if id == "" && !explained {
		return
	}
	if text := dom.Text(name); text != "" && len(text) <= maxName {
		r.define(id, text)
	}
}

// isLink reports whether name leads elsewhere, as it does in an index: the definition is there.
func isLink(name, within *html.Node) bool {
	return around(dom.FirstShown(name), within, func(n *html.Node) bool { return dom.Has(n, "href") }) != nil
}

// around returns the outermost element that matches, contains n and lies inside limit; or nil.
func around(n, limit *html.Node, matches func(*html.Node) bool) (found *html.Node) {
	for ; n != nil && n != limit; n = n.Parent {
		if matches(n) {
			found = n
		}
	}
	return found
}
