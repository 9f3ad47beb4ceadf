package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// A foldFinder collects the two ends of a page's accordions.
type foldFinder struct {
	// hidden holds the elements that may be hidden.
	hidden []*html.Node
	// controls holds each element that names another as what it opens, by the other's id.
	controls map[string]*html.Node
}

func (f *foldFinder) note(n *html.Node) {
	for _, a := range n.Attr {
		switch {
		case a.Key == "hidden", a.Key == "aria-hidden", a.Key == "style" && strings.Contains(a.Val, "none"):
			f.hidden = append(f.hidden, n)
		case a.Key == "aria-controls", a.Key == "data-target", a.Key == "data-bs-target", a.Key == "href" && strings.HasPrefix(a.Val, "#") && isToggle(n):
			for id := range strings.FieldsSeq(a.Val) {
				f.controls[strings.TrimPrefix(id, "#")] = n
			}
		}
	}
}

// findFolds returns the hidden elements that a reader can open, and the elements that open them.
func (t *tidier) findFolds(found foldFinder) map[*html.Node]bool {
	folds := map[*html.Node]bool{}
	for _, n := range slices.Compact(found.hidden) {
		opener := found.controls[dom.ID(n)]
		if opener == nil && dom.IsBlock(n) {
			opener = t.openerOf(n)
		}
		if opener == nil || dom.Has(opener, "aria-haspopup") || !t.featuresOf(n).hidden {
			continue
		}
		// What holds only links is a menu.
		if w := weigh(n); w.Text > 0 && (w.Linked < w.Text || isQuestion(opener)) {
			folds[n], folds[opener] = true, true
		}
	}
	return folds
}

// openerOf returns the element before a hidden block, or the button in that element, if it looks as if it opens the block.
func (t *tidier) openerOf(panel *html.Node) *html.Node {
	before := previousElement(panel)
	if before == nil {
		return nil
	}
	if other := previousElement(before); other != nil && other.DataAtom == atom.Button && before.DataAtom == atom.Button {
		return nil // a choice, such as Yes and No
	}
	label, _ := shortText(before, 8*phrase)
	if label == "" || isCopyLabel(label) {
		return nil
	}
	if button := dom.Find(before, isToggle); button != nil && dom.Text(button) == label {
		return button
	}
	if isToggle(before) || isQuestion(before) || dom.Rank(before) > 1 || panel.DataAtom == atom.Dd || dom.Has(panel, "aria-labelledby") ||
		(t.classOf(before).hints|t.classOf(panel.Parent).hints)&panelHint != 0 {
		return before
	}
	return nil
}

// previousElement returns the element before n, if it is near.
func previousElement(n *html.Node) *html.Node {
	for range 4 {
		if n = n.PrevSibling; n == nil || n.Type == html.ElementNode {
			return n
		}
	}
	return nil
}

func isToggle(n *html.Node) bool {
	return n.DataAtom == atom.Button || dom.Attr(n, "role") == "button" ||
		slices.ContainsFunc(n.Attr, func(a html.Attribute) bool {
			return a.Key == "aria-expanded" || a.Key == "onclick" || strings.HasSuffix(a.Key, "-toggle")
		})
}

func isQuestion(n *html.Node) bool {
	label, _ := shortText(n, 8*phrase)
	return strings.HasSuffix(label, "?") || strings.HasSuffix(label, "？")
}

func isCopyLabel(label string) bool {
	label = strings.ToLower(label)
	return strings.HasPrefix(label, "copy") || strings.HasPrefix(label, "copi")
}
