package extract

import (
	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// A choice says why the root was chosen.
type choice struct {
	reason string
	// certain is set if the page or the config says that this is the content, and final if it may not be narrowed.
	certain, final bool
}

func (t *tidier) findRoot(doc *html.Node) (*html.Node, choice) {
	unmatched := ""
	if t.Content != nil {
		found := goquery.NewDocumentFromNode(doc).FindMatcher(t.Content).FilterFunction(func(_ int, s *goquery.Selection) bool {
			return s.Parent().ClosestMatcher(t.Content).Length() == 0
		})
		if found.Length() > 0 {
			return gather(found.Nodes), choice{"it matches the content selector", true, true}
		}
		unmatched = " (nothing matches the content selector)"
	}
	body := dom.Find(doc, func(n *html.Node) bool { return n.DataAtom == atom.Body || n.DataAtom == atom.Frameset })
	if body == nil { // it was ignored
		return element(atom.Body), choice{reason: "the ignore selectors leave nothing"}
	}
	marked := outermost(body, func(n *html.Node) bool { return isMain(n) || dom.Has(n, "data-pagefind-body") })
	var shown []*html.Node
	for _, n := range marked {
		if !dom.Has(n, "hidden") && dom.FirstShown(n) != nil {
			shown = append(shown, n)
		}
	}
	switch {
	case len(shown) == 0:
		return body, choice{reason: "the page marks no main content" + unmatched}
	case !isMain(shown[0]):
		return gather(shown), choice{"it is marked data-pagefind-body" + unmatched, true, false}
	}
	return gather(shown), choice{"it is the main landmark" + unmatched, true, false}
}

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || dom.Attr(n, "role") == "main" }

// gather returns one element that holds the parts. A part that needs rewriting itself, such as a table, gets a parent.
func gather(parts []*html.Node) *html.Node {
	if len(parts) == 1 && isContainer(parts[0]) {
		return parts[0]
	}
	root := element(atom.Div)
	parts[0].Parent.InsertBefore(root, parts[0])
	for _, part := range parts {
		root.AppendChild(element(atom.Div, part))
	}
	return root
}

func isContainer(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Main, atom.Article, atom.Section, atom.Div, atom.Body, atom.Td:
		return true
	}
	return false
}

// narrow returns the innermost element around the title that is named as content and leaves nothing of substance outside.
func (t *tidier) narrow(root, title *html.Node) *html.Node {
	var path []*html.Node
	for n := title; n != root; n = n.Parent {
		path = append(path, n)
	}
	best := root
	for i := len(path) - 1; i > 0; i-- {
		n := path[i]
		var before, after Weight
		for s := n.PrevSibling; s != nil; s = s.PrevSibling {
			before.add(weigh(s))
		}
		for s := n.NextSibling; s != nil; s = s.NextSibling {
			if t.isArticlePart(s) {
				return best
			}
			after.add(weigh(s))
		}
		if before.Fences > 0 || before.Prose > 5*phrase || after.Prose+after.Fences+after.Headings > 0 || after.Text > 3*phrase {
			return best
		}
		if t.isNamedContent(n) && (after.Text+after.Media == 0 || weigh(n).Text > 10*after.Text+4*phrase) {
			best = n
		}
	}
	return best
}

func (t *tidier) isNamedContent(n *html.Node) bool {
	return n.DataAtom == atom.Article || n.DataAtom == atom.Main ||
		isContainer(n) && (t.classOf(n).hints|idHints(dom.ID(n)))&contentHint != 0
}

// isArticlePart reports whether n shows something and is content by its tag or name, however short.
func (t *tidier) isArticlePart(n *html.Node) bool {
	switch n.DataAtom {
	case atom.P, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Section, atom.Figure, atom.Blockquote, dom.Callout, dom.Note:
		return dom.FirstShown(n) != nil
	}
	return t.isNamedContent(n) && dom.FirstShown(n) != nil
}

// isBreadcrumbs recognises the only thing that is dropped from before the title within a landmark.
func isBreadcrumbs(w Weight) bool { return isMenu(w) && w.Media == 0 }

// isBanner recognises whatever does not read like content.
func isBanner(w Weight) bool {
	return w.Fences == 0 && (w.Prose < 2*phrase && w.headers == 0 || w.mostlyLinks())
}

func isMenu(w Weight) bool { return w.Links > 1 && w.Prose+w.Fences == 0 && w.Linked*3 >= w.Text }

// isSubstance recognises where the content of a page without a title has begun.
func isSubstance(n *html.Node) bool {
	return dom.Rank(n) > 0 || n.DataAtom == dom.Fence || n.Type == html.TextNode && len(dom.Trim(n.Data)) >= phrase
}

// trimBefore removes the chrome that precedes the start of the content, and reports whether there was any.
func trimBefore(root, start *html.Node, isChrome func(Weight) bool) (trimmed bool) {
	for n := start; n != root; n = n.Parent {
		var lead Weight
		for s := n.PrevSibling; s != nil; s = s.PrevSibling {
			lead.add(weigh(s))
		}
		// Loose text is judged with its neighbours, a block by itself.
		all := isChrome(lead)
		for s := n.PrevSibling; s != nil; {
			previous := s.PrevSibling
			if dom.FirstShown(s) != nil && (all || dom.IsBlock(s) && (isChrome(weigh(s)) || leadsTo(s, start))) {
				remove(s)
				trimmed = true
			}
			s = previous
		}
	}
	return trimmed
}

// leadsTo reports whether n is breadcrumbs by its words: one link, and then the title.
func leadsTo(n, title *html.Node) bool {
	trail, short := shortText(n, 3*phrase)
	if w := weigh(n); short && w.Links == 1 && w.Media == 0 {
		parent := dom.Find(n, dom.Is(atom.A))
		return parent != nil && key(trail) == key(dom.Text(parent)+dom.Text(title))
	}
	return false
}
