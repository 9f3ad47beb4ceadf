package extract

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// keepImage drops decoration, and gives an image that loads lazily its real source.
func keepImage(n *html.Node, f features) bool {
	setAttr(n, "src", realSource(n))
	if dom.Trim(dom.Attr(n, "alt")) != "" {
		return true
	}
	const icon = 32 // pixels
	width, err := strconv.Atoi(strings.TrimSuffix(dom.Attr(n, "width"), "px"))
	return f.aria != "presentation" && f.hints&iconHint == 0 && (err != nil || width > icon)
}

// realSource returns the URL that an image or a frame shows once it is scrolled to. Until then its src is a placeholder.
func realSource(n *html.Node) string {
	for _, key := range sourceAttributes {
		address := strings.TrimSpace(dom.Attr(n, key))
		if strings.HasSuffix(key, "srcset") {
			address, _, _ = strings.Cut(address, " ")
		}
		if address != "" && !strings.HasPrefix(address, "data:") && (key == "src" || strings.ContainsAny(address, "./")) {
			return strings.TrimSuffix(address, ",")
		}
	}
	if n.DataAtom == atom.Img && n.Parent.DataAtom == atom.Picture {
		if source := previousElement(n); source != nil && source.DataAtom == atom.Source {
			return realSource(source)
		}
	}
	return ""
}

var sourceAttributes = strings.Fields("data-src data-lazy-src data-lazy data-lazyload data-original data-original-src data-echo " +
	"data-srcset data-lazy-srcset src srcset")

// keepFallbackImage makes a <noscript> the image in it, unless the image before it is that one already.
func keepFallbackImage(n *html.Node) bool {
	const longest = 4000 // bytes
	if n.FirstChild == nil || len(n.FirstChild.Data) > longest || !strings.Contains(n.FirstChild.Data, "<img") {
		return false
	}
	doc, err := html.Parse(strings.NewReader(n.FirstChild.Data))
	if err != nil {
		return false
	}
	image := dom.Find(doc, dom.Is(atom.Img))
	if image == nil || dom.Trim(dom.Attr(image, "alt")) == "" { // a tracking pixel
		return false
	}
	for before, steps := n.PrevSibling, 0; before != nil && steps < 3; before, steps = before.PrevSibling, steps+1 {
		if shown := dom.FirstShown(before); shown != nil && shown.DataAtom == atom.Img && dom.Attr(shown, "alt") == dom.Attr(image, "alt") {
			setAttr(shown, "src", realSource(image))
			return false
		}
	}
	become(n, atom.Img, "img")
	n.Attr = image.Attr
	return true
}

// The names of icons, as words joined by hyphens. A lone "x" or "no" is an icon only after the name of an icon set.
var (
	tickName  = regexp.MustCompile(`(?:^|-)(?:check|checkmark|checked|tick|yes|done|supported|available|included|true)(?:-|$)`)
	crossName = regexp.MustCompile(`(?:^|-)(?:xmark|cross|times|close|cancel|ban|not|unsupported|unavailable|false)(?:-|$)|` +
		`(?:^|(?:icon|lucide|bi|fa|feather|ph|tabler|ti|mdi|outline|solid|circle|square)-)(?:x|no)(?:-(?:circle|square|mark|icon|fill|lg|svg|png|gif))*$`)
	dashName = regexp.MustCompile(`(?:^|-)(?:minus|dash)(?:-|$)`)
)

// rewriteIcon replaces an icon in a table cell with what it says, and reports whether n is one.
func (t *tidier) rewriteIcon(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Svg:
	case atom.Img, atom.Input, atom.I, atom.Span, atom.Td, 0:
		if n.FirstChild != n.LastChild || n.FirstChild != nil && (n.FirstChild.Type != html.TextNode || dom.Shows(n.FirstChild)) || dom.Attr(n, "alt") != "" {
			return false
		}
	default:
		return false
	}
	alone := n.DataAtom == atom.Td || isAloneInCell(n)
	var label string
	if alone {
		label = cmp.Or(dom.Attr(n, "aria-label"), dom.Attr(n, "title"), dom.Attr(n.Parent, "aria-label"))
		if title := dom.Find(n, func(c *html.Node) bool { return c.Type == html.ElementNode && c.Data == "title" }); title != nil {
			label = cmp.Or(label, dom.Text(title))
		}
	} else if next := following(n.NextSibling, 1); len(next) > 0 && t.classOf(next[0]).hints&unseenHint != 0 {
		return false // The words for screen readers say it better.
	}
	if label = cmp.Or(label, markOf(n)); label == "" && alone {
		label = cmp.Or(markOf(n.Parent), t.nameDrawing(n))
	}
	if label == "" {
		return false
	}
	if n.DataAtom != atom.Td {
		become(n, atom.Span, "span")
	}
	n.AppendChild(text(" " + label + " "))
	return true
}

// isAloneInCell reports whether the cell around n has no other text.
func isAloneInCell(n *html.Node) bool {
	for range 4 {
		if !isAlone(n) {
			return false
		}
		if n = n.Parent; n.DataAtom == atom.Td || n.DataAtom == atom.Th {
			break
		}
	}
	return true
}

// markOf returns the tick, cross or dash that an icon's names say it is, or "".
func markOf(icon *html.Node) string {
	if icon.DataAtom == atom.Input {
		if !strings.EqualFold(dom.Attr(icon, "type"), "checkbox") {
			return ""
		} else if dom.Has(icon, "checked") {
			return "✓"
		}
		return "✗"
	}
	names := []string{dom.Attr(icon, "class"), path.Base(dom.Attr(icon, "src"))}
	for _, key := range []string{"data-icon", "data-lucide", "data-testid", "icon", "name"} {
		names = append(names, dom.Attr(icon, key))
	}
	if icon.DataAtom == atom.Svg {
		if use := dom.Find(icon, func(c *html.Node) bool { return c.Data == "use" }); use != nil {
			names = append(names, dom.Attr(use, "href"))
		}
	}
	for name := range strings.FieldsSeq(strings.Join(names, " ")) {
		switch words := strings.Join(slices.Collect(dom.NameWords(name)), "-"); {
		case crossName.MatchString(words) && name != "not-prose":
			return "✗"
		case tickName.MatchString(words):
			return "✓"
		case dashName.MatchString(words):
			return "–"
		}
	}
	return ""
}

// nameDrawing numbers a drawing that has no name, so that cells with the same one can still be told from others.
func (t *tidier) nameDrawing(n *html.Node) string {
	if n.DataAtom != atom.Svg || above(n, 2, dom.Is(atom.A)) != nil {
		return ""
	}
	var shape strings.Builder
	shape.WriteString(dom.Attr(n, "class"))
	for c := range n.Descendants() {
		shape.WriteString(c.Data + dom.Attr(c, "d") + dom.Attr(c, "points") + dom.Attr(c, "href"))
	}
	if t.drawings[shape.String()] == 0 {
		t.drawings[shape.String()] = len(t.drawings) + 1
	}
	return "(icon " + strconv.Itoa(t.drawings[shape.String()]) + ")"
}
