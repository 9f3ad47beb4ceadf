package extract

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// isUnseen reports whether n is never shown, or shown only to help with using the page.
func (t *tidier) isUnseen(n *html.Node, f features) bool {
	switch {
	case f.hints&unseenHint != 0:
		// In a cell it is what an icon means.
		return t.cells == 0 || !isAlone(n)
	case f.hidden && t.cells > 0 && dom.Has(n, "aria-hidden") && !dom.IsBlock(n) && isAloneInCell(n):
		return false
	case (f.hidden || f.hints&controlHint != 0) && f.aria != "tabpanel" && t.repeatsCode(n):
		return true
	case f.aria == "tooltip", f.hints&popupHint != 0 && n.DataAtom == atom.Span:
		return true
	case f.hints&controlHint != 0:
		label, short := shortText(n, 24)
		if short && (label == "" || strings.Contains(strings.ToLower(label), "cop")) && !dom.IsCode(n) {
			return true
		}
	}
	if !f.hidden || t.folds[n] || f.aria == "tabpanel" || f.hints&panelHint != 0 && dom.IsBlock(n) {
		return false
	}
	if n.DataAtom == atom.A { // a permalink, which may carry its heading's id
		empty(n)
		return false
	}
	// A script can reveal a block that it can name.
	return !dom.IsBlock(n) || n.DataAtom != atom.Pre && dom.Find(n, func(c *html.Node) bool {
		return c.DataAtom == atom.Pre || f.id != "" && (c.DataAtom == atom.P || c.DataAtom == atom.Table)
	}) == nil
}

// repeatsCode reports whether n is the plain copy of the last fence that a copy button reads.
func (t *tidier) repeatsCode(n *html.Node) bool {
	only := n.FirstChild
	return t.lastFence != nil && only != nil && only == n.LastChild && only.Type == html.TextNode &&
		2*len(only.Data) > len(t.lastFence.Data) && dom.Line(only.Data) == dom.Line(t.lastFence.Data)
}

// isAlone reports whether n has no text beside it in its parent.
func isAlone(n *html.Node) bool {
	own, _ := shortText(n, 2*phrase)
	all, short := shortText(n.Parent, 2*phrase)
	return short && own == all
}

// isChrome reports whether n, given what is left in it, belongs to the site rather than to the page.
func (t *tidier) isChrome(n *html.Node, f features, w Weight) bool {
	if w.Fences > 0 || !canBeChrome(n, f) {
		return false
	}
	hints := f.hints
	if f.id != "" && hints&sectionHint == 0 {
		hints |= idHints(f.id) & t.trustedIDHints(n, f, w)
	}
	isContents := hints&tocHint != 0 || f.aria == "doc-toc"
	switch {
	case isContents && w.Links > 1 && w.local*3 >= w.Text*2 && w.Prose == 0:
		return true // the twin's headings say the same
	case isLandmark(n, f):
		listsPages := isContents && t.inContent && w.local*2 < w.Linked
		return !listsPages && (w.mostlyLinks() || w.Titles == 0 && w.Prose < 10*phrase)
	case w.Titles > 0:
		// Beside the content, it is the site's name.
		next := following(n.NextSibling, 1)
		return hints&(menuHint|sidebarHint) != 0 && w.mostlyLinks() && !t.inContent && len(next) > 0 && t.isNamedContent(next[0])
	case hints&chromeHint != 0 && (n.DataAtom != atom.Table || w.Links > 0 && w.Prose == 0):
		return w.Prose < 5*phrase && (w.Headings == 0 || w.Links > 0 || !t.inContent)
	case w.pagers > 0 && w.Headings == 0 && w.Text < 10*phrase && w.Prose < 3*phrase:
		if w.mostlyLinks() || w.pagers > 1 && (n.Data == "table" || w.Prose == 0) {
			return true
		}
	}
	return t.isMargin(n, hints, w)
}

// isMargin reports whether n is a header, a footer, a sidebar or a small form.
func (t *tidier) isMargin(n *html.Node, hints hint, w Weight) bool {
	switch {
	case n.DataAtom == atom.Form:
		return w.Headings == 0 && w.Prose < 2*phrase && w.Text < 5*phrase
	case n.DataAtom == atom.Footer, hints&footerHint != 0:
		if hints&footnoteHint != 0 || n.Parent.DataAtom == atom.Blockquote || n.Parent.DataAtom == atom.Figure {
			return false
		}
		if t.inContent {
			return w.Prose == 0 && (n.DataAtom == atom.Footer || w.mostlyLinks() && w.Links > 1)
		}
		return w.Prose < 15*phrase
	case hints&menuHint != 0:
		return w.mostlyLinks()
	case n.DataAtom == atom.Aside, hints&sidebarHint != 0:
		if hints&sidebarHint != 0 && !t.inContent && w.Prose == 0 && w.Text < 5*phrase {
			return true
		}
		// Authors set asides in their text too, with a few links.
		return w.mostlyLinks() && hints&(calloutHint|footnoteHint) == 0 && (!t.inContent || w.Links > 20 || w.local*2 > w.Text)
	case n.DataAtom == atom.Header, hints&headerHint != 0:
		return w.Headings == 0 && w.Links > 2 && w.Prose == 0 && w.Linked*3 >= w.Text
	}
	return false
}

// trustedIDHints returns the hints that n's id may give. An author's id names a topic, which may well be "pagination"
// or "feedback", so more than the id must say that n is the thing itself.
func (t *tidier) trustedIDHints(n *html.Node, f features, w Weight) hint {
	switch {
	case n.DataAtom == atom.Section, t.inContent && w.Headings > 0 && f.id != "toc":
		return 0
	case w.mostlyLinks() || w.controls > 0:
	case t.inContent:
		return 0
	case n.DataAtom == atom.P || n.DataAtom == atom.Table || n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Details:
		return ^chromeHint
	}
	return ^hint(0)
}

func canBeChrome(n *html.Node, f features) bool {
	switch n.DataAtom {
	case atom.Div, atom.Nav, atom.Aside, atom.Header, atom.Footer, atom.Form, atom.Section, atom.Ul, atom.Ol, atom.Table,
		atom.P, atom.Address, atom.Details, atom.Center, atom.Menu, atom.Search, 0:
		return true
	case atom.Td, atom.Span:
		return f.hints&(chromeHint|sidebarHint) != 0
	}
	return false
}

func isLandmark(n *html.Node, f features) bool {
	switch f.aria {
	case "navigation", "search", "banner", "contentinfo", "dialog", "menu", "menubar", "toolbar":
		return true
	}
	return n.DataAtom == atom.Nav || n.DataAtom == atom.Search
}

// tidyLink reduces a permalink to its anchor, and notes what kind of link any other is.
func (t *tidier) tidyLink(a *html.Node, f features, w *Weight) {
	address := strings.TrimSpace(dom.Attr(a, "href"))
	if address == "" {
		return
	}
	label := ""
	if w.Text <= 24 {
		label, _ = shortText(a, 24)
	}
	fragment, local := t.localFragment(address)
	if !local {
		if f.hints&chromeHint != 0 && w.Text < phrase {
			empty(a)
			*w = Weight{}
		} else if isPager(a, label) {
			w.pagers++
		}
		return
	}
	heading := above(a, 3, func(n *html.Node) bool { return dom.Rank(n) > 0 || n.DataAtom == atom.Dt })
	isMark := w.Text == 0 && (w.Media == 0 || heading != nil || f.hints&permalinkHint != 0) ||
		isGlyph(label) && dom.Find(a, dom.IsCode) == nil && !dom.IsCode(a.Parent) ||
		f.hints&permalinkHint != 0 && heading != nil && !isAlone(a) && w.Text < 2*phrase && strings.Contains(strings.ToLower(label), "link")
	if heading != nil && fragment != "" && dom.ID(heading) == "" && (isMark || dom.Rank(heading) > 0 && f.hints&permalinkHint != 0) {
		setAttr(heading, "id", fragment)
	}
	if isMark || f.hints&chromeHint != 0 || f.aria == "doc-backlink" && heading == nil || isBackToTop(fragment, *w) {
		empty(a)
		*w = Weight{}
		return
	}
	if w.local = w.Text; isPager(a, label) {
		w.pagers++
	}
	t.footnotes.noteLink(a, fragment, label)
}

func isBackToTop(fragment string, w Weight) bool {
	return w.Text == 0 && (fragment == "" || strings.HasSuffix(fragment, "top") || strings.HasSuffix(fragment, "header"))
}

// localFragment returns the fragment of a link that stays on this page.
func (t *tidier) localFragment(address string) (string, bool) {
	if !strings.Contains(address, "#") {
		return "", false
	}
	target := t.Links.Resolve(address)
	return target.Fragment, address[0] == '#' || target.Route == t.Route
}

// isGlyph reports whether label is one of the signs that stand for "link here" or "go back".
func isGlyph(label string) bool {
	return label != "" && !strings.ContainsFunc(label, func(r rune) bool {
		return !strings.ContainsRune("#¶§🔗⚓◆∞↩↵↑⤴\ufe0e\ufe0f", r) && !unicode.Is(unicode.Co, r)
	})
}

// isPager reports whether a link is one of those that surround a page: to a neighbour, a translation or its source.
func isPager(a *html.Node, label string) bool {
	return dom.Has(a, "accesskey") || dom.HasWord(dom.Attr(a, "rel"), "alternate") && dom.Has(a, "hreflang") ||
		a.Parent.DataAtom != atom.Code && (nav.IsPager(a, label) || label == "Edit this page" || label == "Back to top")
}
