package extract

import (
	"cmp"
	"strconv"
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

// keepButton keeps a button that is part of a sentence or labels what it unfolds.
func (t *tidier) keepButton(n *html.Node, f features) bool {
	label, _ := shortText(n, 5*phrase)
	if label == "" || f.aria == "tab" || strings.HasPrefix(strings.ToLower(label), "cop") {
		return false
	}
	if dom.Rank(n.Parent) > 0 || n.Parent.DataAtom == atom.Dt {
		return isAlone(n) || len(label) > phrase
	}
	if dom.Has(n, "aria-expanded") && !dom.Has(n, "aria-haspopup") && t.inContent && (f.hints&panelHint != 0 || len(label) > phrase/2) {
		makeLabel(n)
		return true
	}
	return n.Parent.DataAtom == atom.P && !isAlone(n)
}

// keepImage drops decoration, and gives an image that loads lazily its real source.
func keepImage(n *html.Node, f features) bool {
	if source := dom.Attr(n, "data-src"); source != "" {
		setAttr(n, "src", source)
	} else if candidates := strings.Fields(dom.Attr(n, "srcset")); !dom.Has(n, "src") && len(candidates) > 0 {
		setAttr(n, "src", strings.TrimSuffix(candidates[0], ","))
	}
	if dom.Trim(dom.Attr(n, "alt")) != "" {
		return true
	}
	const icon = 32 // pixels
	width, err := strconv.Atoi(strings.TrimSuffix(dom.Attr(n, "width"), "px"))
	return f.aria != "presentation" && f.hints&iconHint == 0 && (err != nil || width > icon)
}

// keepIconLabel replaces a drawing with its label where that is all that a table cell says.
func (t *tidier) keepIconLabel(n *html.Node) bool {
	label := dom.Attr(n, "aria-label")
	if title := dom.Find(n, func(c *html.Node) bool { return c.Type == html.ElementNode && c.Data == "title" }); title != nil {
		label = cmp.Or(label, dom.Text(title))
	}
	if t.cells == 0 || label == "" || !isAlone(n) {
		return false
	}
	become(n, atom.Span, "span")
	n.AppendChild(text(label))
	return true
}

// keepEmbed reduces a player or a frame to an iframe with a source, which is written as a link.
func keepEmbed(n *html.Node) bool {
	source := cmp.Or(dom.Attr(n, "src"), dom.Attr(n, "data"))
	if inner := dom.Find(n, dom.Is(atom.Source)); source == "" && inner != nil {
		source = dom.Attr(inner, "src")
	}
	become(n, atom.Iframe, "iframe")
	setAttr(n, "src", source)
	return source != "" && !strings.HasPrefix(source, "about:")
}
