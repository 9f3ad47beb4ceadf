package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// Weight measures what an element holds.
type Weight struct {
	// Text counts bytes. Linked are those in links, and Prose those in long stretches outside links.
	Text, Linked, Prose int32
	Links, Headings     int32
	// Titles counts the h1 headings that are not just a link to another page, as a logo is.
	Titles        int32
	Fences, Media int32
	// local counts the bytes of links within the page, and pagers the links to neighbours and translations.
	local, pagers int32
	// controls counts the buttons and fields that were removed, and headers the header cells of tables.
	controls, headers int32
}

func (w *Weight) add(other Weight) {
	w.Text += other.Text
	w.Linked += other.Linked
	w.Prose += other.Prose
	w.Links += other.Links
	w.Headings += other.Headings
	w.Titles += other.Titles
	w.Fences += other.Fences
	w.Media += other.Media
	w.local += other.local
	w.pagers += other.pagers
	w.controls += other.controls
	w.headers += other.headers
}

// phrase is the length in bytes from which a stretch of text is taken for prose rather than a label.
const phrase = 40

func (w *Weight) addText(s string) {
	size := int32(len(dom.Trim(s)))
	if w.Text += size; size >= phrase {
		w.Prose += size
	}
}

// count adds what n itself is to the weight of its children.
func (w *Weight) count(n *html.Node) {
	switch n.DataAtom {
	case atom.A:
		if w.Text+w.Media > 0 && dom.Has(n, "href") {
			w.Links, w.Linked, w.Prose = w.Links+1, w.Text, 0
			if strings.HasPrefix(dom.Attr(n, "href"), "#") {
				w.local = w.Text
			}
		}
	case atom.H1:
		if w.Headings++; w.Linked-w.local < w.Text {
			w.Titles++
		}
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.Headings++
	case atom.Th:
		w.headers++
	case dom.Fence:
		w.Fences++
		w.Text += int32(len(n.Data))
	case atom.Img, atom.Iframe, atom.Frame, dom.Formula, dom.BlockFormula:
		w.Media++
	}
}

// mostlyLinks reports whether links make up half of the text.
func (w *Weight) mostlyLinks() bool { return w.Links > 0 && w.Linked*2 >= w.Text }

// weigh measures n, which has been tidied.
func weigh(n *html.Node) (w Weight) {
	if n.Type == html.TextNode {
		w.addText(n.Data)
		return w
	}
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			w.addText(c.Data)
		} else {
			w.add(weigh(c))
		}
	}
	w.count(n)
	return w
}
