package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// findFolds returns the hidden elements under root that a reader can open, as in an accordion, and the buttons that do so.
func (t *tidier) findFolds(root *html.Node) map[*html.Node]bool {
	var hidden []*html.Node
	// controls holds each element that names another as what it opens, by the other's id.
	controls := map[string]*html.Node{}
	for n := root; n != nil; n = dom.Next(n, root) {
		for _, a := range n.Attr {
			switch a.Key {
			case "hidden", "aria-hidden", "style":
				if a.Key != "style" || strings.Contains(a.Val, "none") {
					hidden = append(hidden, n)
				}
			case "aria-controls", "data-target", "data-bs-target", "href":
				if a.Key != "href" || strings.HasPrefix(a.Val, "#") && isToggle(n) {
					for id := range strings.FieldsSeq(a.Val) {
						controls[strings.TrimPrefix(id, "#")] = n
					}
				}
			}
		}
	}
	folds := map[*html.Node]bool{}
	for _, n := range slices.Compact(hidden) {
		opener := controls[dom.ID(n)]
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
	before := panel.PrevSibling
	for steps := 0; before != nil && before.Type != html.ElementNode && steps < 4; steps++ {
		before = before.PrevSibling
	}
	if before == nil || before.Type != html.ElementNode {
		return nil
	}
	label, _ := shortText(before, 8*phrase)
	if label == "" || isCopyLabel(label) {
		return nil
	}
	if button := dom.Find(before, isToggle); button != nil && dom.Text(button) == label {
		return button
	}
	if isToggle(before) || isQuestion(before) || panel.DataAtom == atom.Dd || dom.Has(panel, "aria-labelledby") ||
		(t.classOf(before).hints|t.classOf(panel.Parent).hints)&panelHint != 0 {
		return before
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
