package extract

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// A tidier walks the content once. On the way down it drops and rewrites what an element's own markup gives away;
// on the way up, what only its weight can tell.
type tidier struct {
	Options
	classes map[string]*class
	// styled holds what the page's own style sheets say of each class name.
	styled map[string]hint
	// typesetsTeX is set if the page loads MathJax or KaTeX.
	typesetsTeX bool
	// folds holds the hidden elements that a reader can open, and the buttons that open them.
	folds map[*html.Node]bool
	// drawings numbers the unnamed icons in table cells by their shape.
	drawings map[string]int
	// inContent is set within an element that the page marks as content, where less is taken for chrome.
	inContent bool
	// cells counts the table cells around the element at hand.
	cells     int
	controls  Controls
	lastFence *html.Node
	footnotes footnotes
	code      codeWriter
}

// features is what an element's attributes and the page's theme say of it.
type features struct {
	hints hint
	role  theme.Role
	// kind is that of a callout, should the element be one.
	kind     string
	id, aria string
	hidden   bool
}

func (t *tidier) featuresOf(n *html.Node) (f features) {
	f.role = t.Theme.Roles[n]
	for i := range n.Attr {
		switch value := n.Attr[i].Val; n.Attr[i].Key {
		case "class":
			c := t.class(value)
			f.hints, f.kind = f.hints|c.hints, cmp.Or(f.kind, c.kind)
		case "id":
			f.id = value
		case "role":
			f.aria = value
		case "hidden":
			f.hidden = f.hidden || value != "until-found"
		case "aria-hidden":
			// It also marks words that are shown, but which a screen reader gets from a label.
			f.hidden = f.hidden || value == "true" && n.DataAtom != atom.P && dom.Rank(n) == 0
		case "data-as":
			if value == "p" {
				f.role = max(f.role, theme.OwnLine)
			}
		case "style":
			f.hints |= styleHints(value)
			// An invisible heading is a mere anchor; an invisible block may be waiting to fade in.
			f.hidden = f.hidden || f.hints&hiddenHint != 0 || dom.Rank(n) > 0 && f.hints&invisibleHint != 0
			if colour, ok := strings.CutPrefix(value, "--callout-"); ok {
				f.hints, f.kind = f.hints|calloutHint, t.class(colourNames.Replace(colour)).kind
			}
		case "data-markdown-ignore":
			f.role = theme.Clutter
		case "data-pagefind-ignore":
			f.hints |= menuHint
		}
	}
	return f
}

// children tidies what n contains and returns the weight of what is left.
func (t *tidier) children(n *html.Node) (w Weight) {
	for c := n.FirstChild; c != nil; {
		keep := true
		switch c.Type {
		case html.TextNode:
			w.addText(c.Data)
			t.rewriteBareTeX(c)
		case html.ElementNode:
			keep = t.element(c, &w)
		default:
			keep = false
		}
		next := c.NextSibling
		if !keep {
			n.RemoveChild(c)
		}
		c = next
	}
	return w
}

// element tidies n. If n is to be kept, it adds n's weight to total.
func (t *tidier) element(n *html.Node, total *Weight) (keep bool) {
	f := t.featuresOf(n)
	if f.role == theme.Clutter || f.role == theme.Breadcrumbs {
		if before := n.PrevSibling; before != nil && before.Type == html.TextNode && dom.Trim(before.Data) == "·" {
			before.Data = " "
		}
		return false
	}
	if t.rewriteMath(n, f) {
		total.count(n)
		return true
	}
	if (t.cells > 0 || n.DataAtom == atom.Td) && t.rewriteIcon(n) {
		total.add(weigh(n))
		return true
	}
	if t.isUnseen(n, f) || !t.enter(n, f) {
		if n.DataAtom == atom.Button || n.DataAtom == atom.Input {
			total.controls++
		}
		return false
	}

	inContent, cells, controls := t.inContent, t.cells, t.controls
	t.inContent = inContent || n.DataAtom == atom.Article
	if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
		t.cells++
	}
	w := t.children(n)
	t.inContent, t.cells = inContent, cells

	chrome := t.isChrome(n, f, w)
	// A field in the site's header or menu says nothing of this page.
	if chrome && n.DataAtom != atom.Form && f.aria != "search" || n.DataAtom == atom.Header {
		t.controls = controls
	}
	if chrome {
		return false
	}
	if n.DataAtom == atom.A {
		t.tidyLink(n, f, &w)
	}
	t.leave(n, f, &w)
	w.count(n)
	total.add(w)
	return true
}

// enter rewrites n before its children are tidied, and reports whether it is to be kept.
func (t *tidier) enter(n *html.Node, f features) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Svg, atom.Template, atom.Select, atom.Dialog, atom.Link, atom.Meta, atom.Title,
		atom.Head, atom.Rp, atom.Rt, atom.Datalist, atom.Noframes, atom.Noembed:
		return false
	case atom.Noscript:
		return keepFallbackImage(n)
	case atom.Img:
		return keepImage(n, f)
	case atom.Iframe, atom.Video, atom.Audio, atom.Embed, atom.Object:
		return keepEmbed(n)
	case atom.Input:
		return t.keepInput(n)
	case atom.Button:
		return t.keepButton(n, f)
	case atom.Label:
		labelRadioTab(n)
	case atom.Pre, atom.Xmp, atom.Listing, atom.Textarea:
		return t.rewritePre(n)
	case atom.Table:
		t.rewriteTable(n, f)
	case atom.Div, atom.Code:
		if t.isCodeBlock(n, f) {
			return t.rewriteCode(n, n.DataAtom == atom.Code && isBrokenIntoLines(n))
		}
	}
	switch {
	case n.DataAtom == dom.Fence:
	case f.role == theme.Term:
		t.rewriteTerm(n)
	case f.aria == "table", f.aria == "grid", f.aria == "treegrid":
		rewriteARIATable(n)
	case isPreformatted(n, f):
		if dom.IsCode(n) {
			return t.rewriteCode(n, false)
		}
		wrapChildren(n, atom.Pre)
	case keepsLineBreaks(n, f):
		breakLines(n)
	}
	return !labelTabs(n, f)
}

// leave rewrites n once its children are tidy.
func (t *tidier) leave(n *html.Node, f features, w *Weight) {
	spaceChildren(n, f)
	switch f.role {
	case theme.Member, theme.Submember:
		t.rewriteMember(n, f)
		w.Headings++
		return
	case theme.Title:
		n.DataAtom = atom.H1
	case theme.Captioned:
		for c := range dom.Elements(n) {
			if dom.Rank(c) > 0 {
				makeLabel(c)
			}
		}
	case theme.Grid:
		t.rewriteGrid(n)
	case theme.OwnLine:
		n.DataAtom = atom.Div
	case theme.Qualifier:
		n.InsertBefore(text(" : "), n.FirstChild)
	case theme.Layout:
		n.DataAtom = atom.Div
		for item := range dom.Elements(n) {
			if item.DataAtom == atom.Li {
				item.DataAtom = atom.Div
			}
		}
	case theme.Badge:
		n.Parent.InsertBefore(text(" "), n)
		n.Parent.InsertBefore(text(" "), n.NextSibling)
	}
	if !dom.IsBlock(n) {
		if f.hints&apartHint != 0 && n.DataAtom == atom.Span {
			n.InsertBefore(text(" "), n.FirstChild)
			n.AppendChild(text(" "))
		}
		return
	}
	if f.id != "" && w.Headings == 1 && w.Prose < 10*phrase {
		raiseHeading(n)
	}
	if w.Fences == 1 && t.isCodeFrame(n, f) {
		t.absorbCodeFrame(n)
	}
	switch {
	case t.noteFootnote(n, f):
	case f.role == theme.Signature, isSignature(n, f, *w):
		rewriteSignature(n)
	case isCallout(n, f, *w):
		t.rewriteCallout(n, f)
	case dom.Rank(n) > 0 && f.id == "" && above(n, 2, dom.Is(atom.Dd)) != nil && strings.HasSuffix(dom.Text(n), ":"): // "Returns:"
		makeLabel(n)
	case n.DataAtom == atom.Summary, n.DataAtom == atom.Legend, n.DataAtom == atom.Caption,
		f.hints&titleHint != 0 && (n.DataAtom == atom.P || n.DataAtom == atom.Div):
		if w.Headings+w.Fences == 0 && w.Text < 4*phrase {
			wrapChildren(n, atom.Strong)
		}
	}
}

// makeLabel turns a heading into a bold line.
func makeLabel(n *html.Node) {
	n.DataAtom = atom.P
	wrapChildren(n, atom.Strong)
}
