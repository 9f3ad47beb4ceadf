// Package extract finds a document's content, strips it of chrome, and rewrites the idioms of documentation
// generators as plain HTML and the elements of package dom.
package extract

import (
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// Options is what is known of a document from outside its body.
type Options struct {
	// Content and Ignore override detection. Either may be nil.
	Content, Ignore goquery.Matcher
	Theme           theme.Match
	// Title is the text of <title>. SiteTitle may be empty.
	Title, SiteTitle string
	Route            string
	Links            *href.Resolver
}

// Content is the part of a document that is worth reading.
type Content struct {
	Root *html.Node
	// Title is a heading, under Root or not. It is empty if nothing names the page.
	Title *html.Node
	// Element and Reason explain the choice of Root.
	Element, Reason string
	Weight
	// Controls are those that were removed from the content.
	Controls Controls
}

// Controls tells which kinds of form field a page has.
type Controls struct{ Password, Search bool }

// Extract returns the content of doc, which it changes.
func Extract(doc *html.Node, options Options) Content {
	t := &tidier{Options: options, classes: map[string]*class{}, styled: map[string]hint{}, drawings: map[string]int{}}
	if options.Ignore != nil {
		goquery.NewDocumentFromNode(doc).FindMatcher(options.Ignore).Remove()
	}
	t.scan(doc)
	root, how := t.findRoot(doc)
	t.inContent = how.certain
	weight := t.children(root)
	t.linkFootnotes()

	content := Content{Root: root, Reason: how.reason, Weight: weight, Controls: t.controls}
	title, leads := t.findTitle(doc, root, weight)
	if content.Title = title; leads && !how.final {
		if inner := t.narrow(root, title); inner != root {
			content.Root, content.Reason = inner, "it holds the title and the text of "+describe(root)+": "+how.reason
		}
		isChrome := isBanner
		if how.certain {
			isChrome = isBreadcrumbs
		}
		if trimBefore(content.Root, title, isChrome) || content.Root != root {
			content.Weight = weigh(content.Root)
		}
	} else if start := dom.Find(root, isSubstance); !how.certain && start != nil && !weight.mostlyLinks() {
		trimBefore(root, start, isMenu)
		content.Weight = weigh(root)
	}
	content.Element = describe(content.Root)
	return content
}

// scan notes what must be known before the first element is tidied, wherever in doc it stands.
func (t *tidier) scan(doc *html.Node) {
	folds := foldFinder{controls: map[string]*html.Node{}}
	for n := doc; n != nil; n = dom.Next(n, doc) {
		switch {
		case n.DataAtom == atom.Style && n.FirstChild != nil:
			t.readStyleSheet(n.FirstChild.Data)
		case n.DataAtom == atom.Script:
			t.typesetsTeX = t.typesetsTeX || loadsTypesetter(n)
		default:
			folds.note(n)
		}
	}
	t.folds = t.findFolds(folds)
}

// describe writes an element as a selector.
func describe(n *html.Node) string {
	var selector strings.Builder
	selector.WriteString(n.Data)
	if id := dom.Attr(n, "id"); id != "" {
		selector.WriteString("#" + id)
	}
	for name := range strings.FieldsSeq(dom.Attr(n, "class")) {
		selector.WriteString("." + name)
	}
	return selector.String()
}

// outermost returns the elements under root that match and lie in no other that does.
func outermost(root *html.Node, matches func(*html.Node) bool) []*html.Node {
	var found []*html.Node
	for n := root.FirstChild; n != nil; {
		if n.Type == html.ElementNode && matches(n) {
			found, n = append(found, n), dom.Skip(n, root)
		} else {
			n = dom.Next(n, root)
		}
	}
	return found
}

func element(tag atom.Atom, children ...*html.Node) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: tag, Data: tag.String()}
	for _, c := range children {
		remove(c)
		n.AppendChild(c)
	}
	return n
}

func text(s string) *html.Node { return &html.Node{Type: html.TextNode, Data: s} }

func remove(n *html.Node) {
	if n.Parent != nil {
		n.Parent.RemoveChild(n)
	}
}

func empty(n *html.Node) {
	for n.FirstChild != nil {
		n.RemoveChild(n.FirstChild)
	}
}

// become makes n an element of package dom that has a value and no children.
func become(n *html.Node, tag atom.Atom, value string) {
	empty(n)
	n.DataAtom, n.Data = tag, value
}

// innerAnchors returns the attributes that keep the ids inside n once it is emptied.
func innerAnchors(n *html.Node) (anchors []html.Attribute) {
	for c := n.FirstChild; c != nil; c = dom.Next(c, n) {
		if id := dom.ID(c); id != "" {
			anchors = append(anchors, html.Attribute{Key: dom.InnerAnchor, Val: id})
		}
	}
	return anchors
}

// wrapChildren puts all that n contains in a new element.
func wrapChildren(n *html.Node, tag atom.Atom) {
	wrapper := element(tag)
	for n.FirstChild != nil {
		c := n.FirstChild
		n.RemoveChild(c)
		wrapper.AppendChild(c)
	}
	n.AppendChild(wrapper)
}

func setAttr(n *html.Node, key, value string) {
	for i := range n.Attr {
		if n.Attr[i].Key == key {
			n.Attr[i].Val = value
			return
		}
	}
	n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
}

// childHolding returns the child of parent that is or contains n.
func childHolding(parent, n *html.Node) *html.Node {
	for n != nil && n.Parent != parent {
		n = n.Parent
	}
	return n
}

// above returns the nearest of n's first few ancestors that matches, or nil.
func above(n *html.Node, levels int, matches func(*html.Node) bool) *html.Node {
	for n = n.Parent; n != nil && levels > 0; n, levels = n.Parent, levels-1 {
		if matches(n) {
			return n
		}
	}
	return nil
}

// shortText returns the text of n if it has few nodes and at most limit bytes. The time taken does not depend on n's size.
func shortText(n *html.Node, limit int) (string, bool) {
	size := 0
	for c, nodes := n, 0; c != nil; c, nodes = dom.Next(c, n), nodes+1 {
		if len(c.Data) > 100*limit {
			return "", false
		}
		if c.Type == html.TextNode {
			size += len(strings.TrimSpace(c.Data))
		}
		if size > limit || nodes > limit+32 || c.DataAtom == dom.Fence || c.DataAtom == atom.Pre {
			return "", false
		}
	}
	return dom.Text(n), true
}
