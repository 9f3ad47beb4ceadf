package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// keepInput keeps only the box of a task list, and notes the fields that tell what kind of page this is.
func (t *tidier) keepInput(n *html.Node) bool {
	kind := strings.ToLower(dom.Attr(n, "type"))
	name := dom.Attr(n, "name") + " " + dom.Attr(n, "id")
	t.controls.Password = t.controls.Password || kind == "password"
	t.controls.Search = t.controls.Search || kind == "search" || dom.HasWord(name, "q") || strings.Contains(name, "search")
	return kind == "checkbox" && above(n, 3, dom.Is(atom.Li)) != nil && (dom.Has(n, "disabled") || !dom.Has(n, "id"))
}

// keepButton keeps a button that is part of a sentence, labels what it unfolds, or holds more than a command.
func (t *tidier) keepButton(n *html.Node, f features) bool {
	label, _ := shortText(n, 8*phrase)
	if label == "" || f.aria == "tab" || isCopyLabel(label) && len(label) < phrase/2 {
		return false
	}
	switch parent := n.Parent.DataAtom; {
	case dom.Rank(n.Parent) > 0 || parent == atom.Dt:
		return isAlone(n) || len(label) > phrase
	case parent == atom.P && !isAlone(n):
		return true
	case dom.Has(n, "aria-haspopup"):
		return false
	case parent == atom.Td && comesFirst(n):
		return true
	case t.folds[n], isQuestion(n), t.inContent && f.hints&panelHint != 0, t.inContent && dom.Has(n, "aria-expanded") && len(label) > phrase/2:
		spaceChildren(n, f)
		makeLabel(n)
		return true
	}
	return dom.Find(n, func(c *html.Node) bool {
		return dom.IsCode(c) || c.DataAtom == atom.P || dom.Rank(c) > 0 || c.Type == html.TextNode && len(c.Data) > 1 && c.Data[0] == '/'
	}) != nil
}

// comesFirst reports whether nothing shows before n in its parent, as far as a few steps can tell.
func comesFirst(n *html.Node) bool {
	for range 4 {
		if n = n.PrevSibling; n == nil || dom.FirstShown(n) != nil {
			break
		}
	}
	return n == nil
}

// keepEmbed reduces a player or a frame to an iframe with a source, which is written as a link.
func keepEmbed(n *html.Node) bool {
	source := cmp.Or(realSource(n), dom.Attr(n, "data"))
	if inner := dom.Find(n, dom.Is(atom.Source)); source == "" && inner != nil {
		source = dom.Attr(inner, "src")
	}
	become(n, atom.Iframe, "iframe")
	setAttr(n, "src", source)
	return source != "" && !strings.HasPrefix(source, "about:")
}
