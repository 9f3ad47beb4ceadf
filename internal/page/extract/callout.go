package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// colourNames makes class names of a variable that colours a callout, such as "color:var(--color-error)".
var colourNames = strings.NewReplacer(":", " ", "(", " ", ")", " ", ",", " ", "error", "danger", "idea", "tip")

// isCallout reports whether n is an admonition, rather than a part of one that shares its name.
func isCallout(n *html.Node, f features, w Weight) bool {
	switch n.DataAtom {
	case atom.Div, atom.Aside, atom.Section, atom.Blockquote, atom.P, atom.Dl, atom.Center:
	case atom.Details: // themes also borrow an alert's look for every one
		return f.kind != "" && dom.HasWord(dom.Attr(n, "class"), f.kind)
	default:
		return false
	}
	const part = titleHint | headerHint | iconHint
	if f.hints&tintHint != 0 && w.Text > 0 && w.Headings == 0 && !w.mostlyLinks() {
		return true
	}
	if f.hints&calloutHint == 0 && f.aria != "note" || w.Text == 0 || w.Titles > 0 {
		return false
	}
	return f.kind != "" && f.hints&titleHint == 0 || f.hints&(part|contentHint) == 0 && !isPartName(dom.Attr(n, "class"))
}

// isPartName reports whether a class names an element of a block, as "alert__text" and "callout-inner" do.
func isPartName(names string) bool {
	for _, part := range []string{"__", "inner", "text", "list", "wrapper", "description"} {
		if strings.Contains(names, "alert-"+part) || strings.Contains(names, "callout-"+part) || part == "__" && strings.Contains(names, part) {
			return true
		}
	}
	return false
}

// rewriteCallout makes n a callout. A title that only repeats the kind is dropped; any other becomes a bold line.
func (t *tidier) rewriteCallout(n *html.Node, f features) {
	kind := f.kind
	if title := t.calloutTitle(n); title != nil {
		label := strings.ToLower(strings.Trim(dom.Text(title), ":!. "))
		if label = strings.TrimSuffix(label, "s"); calloutKinds[label] == label && label != "" {
			kind = label
			remove(title)
		} else {
			makeLabel(title)
		}
	}
	n.DataAtom, n.Data = dom.Callout, kind
	// Wrappers repeat the name: keep one quote.
	if inner := following(n.FirstChild, 2); len(inner) == 1 && inner[0].DataAtom == dom.Callout && (kind == "" || inner[0].Data == "" || inner[0].Data == kind) {
		if inner[0].DataAtom = atom.Div; kind == "" {
			n.Data = inner[0].Data
		}
	}
}

// calloutTitle returns the element that holds a callout's first words, if it is marked as a title.
func (t *tidier) calloutTitle(callout *html.Node) *html.Node {
	var title *html.Node
	for n := dom.FirstShown(callout); n != nil && n != callout; n = n.Parent {
		if _, short := shortText(n, 4*phrase); !short {
			break
		}
		if dom.Rank(n) > 0 || n.DataAtom == atom.Dt || n.DataAtom == atom.Summary || n.Data == "th" && n.Type == html.ElementNode || t.classOf(n).hints&titleHint != 0 {
			title = n
		}
	}
	return title
}
