package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// labelTabs reports whether bar is a row of tabs, and if so moves each tab's label to the start of its panel.
func labelTabs(bar *html.Node, f features) bool {
	declared := f.aria == "tablist" || bar.DataAtom == atom.Div && beginsWithTab(bar)
	if !declared && f.hints&tabsHint == 0 {
		return false
	}
	labels := tabLabels(bar, declared)
	panels := findPanels(bar, len(labels))
	for i, panel := range panels {
		first := dom.FirstShown(panel)
		if first == nil { // a script fills it
			continue
		}
		if panel.DataAtom == atom.Pre {
			inner := panel
			panel = element(atom.Div)
			inner.Parent.InsertBefore(panel, inner)
			remove(inner)
			panel.AppendChild(inner)
		}
		setAttr(panel, "role", "tabpanel")
		if first.Type == html.TextNode && first.Data == labels[i] && strings.Contains(dom.Attr(first.Parent, "class"), "title") {
			remove(first) // the panel repeats its label for print
		}
		panel.InsertBefore(element(atom.P, element(atom.Strong, text(labels[i]))), panel.FirstChild)
	}
	return len(panels) > 0
}

func beginsWithTab(n *html.Node) bool {
	for first := range dom.Elements(n) {
		return dom.Attr(first, "role") == "tab"
	}
	return false
}

// tabLabels returns the text of bar's children if they all look like tabs.
func tabLabels(bar *html.Node, declared bool) []string {
	var labels []string
	for c := range dom.Elements(bar) {
		label, short := shortText(c, 2*phrase)
		isPanel := dom.Attr(c, "role") == "tabpanel" || c.DataAtom == atom.P || !declared && dom.Find(c, dom.IsBlock) != nil
		if !short || isPanel {
			return nil
		}
		// A link to another page is a menu's entry.
		if link := dom.Find(c, dom.Is(atom.A)); link != nil && !declared {
			if address := dom.Attr(link, "href"); address != "" && address[0] != '#' {
				return nil
			}
		}
		if label != "" {
			labels = append(labels, label)
		}
	}
	return labels
}

// findPanels looks after bar, then after its wrappers, for as many elements as there are tabs.
func findPanels(bar *html.Node, tabs int) []*html.Node {
	if tabs == 0 {
		return nil
	}
	for range 4 {
		siblings := following(bar.NextSibling, tabs+1)
		if len(siblings) == 0 {
			if bar = bar.Parent; bar == nil || !isContainer(bar) && bar.DataAtom != 0 {
				return nil
			}
			continue
		}
		if declared := declaredPanels(siblings); len(declared) == tabs {
			return declared
		}
		// The panels are the siblings themselves or, through any wrappers, the children of the first.
		for candidates, depth := siblings, 0; depth < 4 && len(candidates) > 0; depth++ {
			if len(candidates) == tabs && (tabs == 1 || allBlocks(candidates)) {
				return candidates
			}
			if depth > 0 && len(candidates) > 1 {
				break
			}
			candidates = following(candidates[0].FirstChild, tabs+1)
		}
		return nil
	}
	return nil
}

func declaredPanels(siblings []*html.Node) []*html.Node {
	for i, n := range siblings {
		if dom.Attr(n, "role") != "tabpanel" {
			return siblings[:i]
		}
	}
	return siblings
}

func allBlocks(nodes []*html.Node) bool {
	for _, n := range nodes {
		if n.DataAtom != 0 && n.DataAtom != atom.Pre && !isContainer(n) {
			return false
		}
	}
	return true
}

// following returns up to limit elements from n on, without those that hold nothing to read.
func following(n *html.Node, limit int) []*html.Node {
	var found []*html.Node
	for steps := 8 * (limit + 4); n != nil && len(found) < limit && steps > 0; n, steps = n.NextSibling, steps-1 {
		switch n.DataAtom {
		case atom.Input, atom.Script, atom.Style, atom.Button, atom.Link, atom.Template:
		default:
			if n.Type == html.ElementNode && (n.FirstChild != nil || dom.Attr(n, "role") == "tabpanel") {
				found = append(found, n)
			}
		}
	}
	return found
}

// labelRadioTab makes a label a bold line if it lies between a radio button and a panel, as tabs made of CSS do.
func labelRadioTab(label *html.Node) {
	if next := following(label.NextSibling, 1); len(next) == 1 && isContainer(next[0]) && dom.Has(label, "for") {
		makeLabel(label)
		setAttr(next[0], "role", "tabpanel")
	}
}
