// Package onload makes the changes that a browser makes to a document as it loads, where the markup alone says what
// they are: streamed React, declarative shadow DOM, and the addresses that Cloudflare encodes.
package onload

import (
	"cmp"
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// maxDepth is the parser's own limit, which moving subtrees into one another could otherwise evade.
const maxDepth = 512

// Apply changes doc. It reports false if the result nests too deep.
func Apply(doc *html.Node) bool {
	// Most pages have nothing to change, and this is the quicker walk.
	return dom.Find(doc, mayChange) == nil || apply(doc, takeSegments(doc), 0)
}

func mayChange(n *html.Node) bool {
	return n.DataAtom == atom.Template || (n.DataAtom == atom.A || n.DataAtom == atom.Span) && dom.Has(n, "data-cfemail") ||
		n.DataAtom == atom.A && strings.Contains(dom.Attr(n, "href"), maskedLink)
}

func apply(parent *html.Node, segments map[string]*html.Node, depth int) bool {
	if depth > maxDepth {
		return false
	}
	attachShadowRoot(parent)
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		if n.Type != html.ElementNode {
			continue
		}
		if n.DataAtom == atom.Template {
			insertSegment(n, segments)
		}
		decodeEmail(n)
		if !apply(n, segments, depth+1) {
			return false
		}
	}
	return true
}

var (
	// segmentID matches the id of a streamed segment, whose number is mostly that of its Suspense boundary (B) or placeholder (P).
	segmentID = regexp.MustCompile(`^(.*)S(:[0-9a-f]+)$`)
	// completion matches the call that names a boundary and its segment. Their numbers differ in React 18.2.
	completion = regexp.MustCompile(`\$R[CR]\("([^"]+)", ?"([^"]+)"`)
)

// takeSegments removes the hidden elements in which React streams the parts of a page, and returns them by the id of
// the template that each replaces.
func takeSegments(doc *html.Node) map[string]*html.Node {
	byID, boundaries := map[string]*html.Node{}, map[string]string{}
	for n := doc; n != nil; n = dom.Next(n, doc) {
		if n.DataAtom == atom.Script && n.FirstChild != nil {
			for _, call := range completion.FindAllStringSubmatch(n.FirstChild.Data, -1) {
				boundaries[call[2]] = call[1]
			}
		}
		// Rows come in a hidden table, whose tbody or tr has the id.
		for inner, depth := n, 0; dom.Has(n, "hidden") && inner != nil && depth < 3; inner, depth = inner.FirstChild, depth+1 {
			if id := dom.Attr(inner, "id"); segmentID.MatchString(id) {
				byID[id] = inner
			}
		}
	}
	segments := map[string]*html.Node{}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		segment := byID[id]
		segment.Parent.RemoveChild(segment)
		segments[segmentID.ReplaceAllString(id, "${1}P$2")] = segment
		if boundary := segmentID.ReplaceAllString(id, "${1}B$2"); boundaries[id] != "" || segments[boundary] == nil {
			segments[cmp.Or(boundaries[id], boundary)] = segment
		}
	}
	return segments
}

// insertSegment puts a streamed segment after its template, in place of the fallback that shows while it loads.
func insertSegment(template *html.Node, segments map[string]*html.Node) {
	id := dom.Attr(template, "id")
	if segments[id] == nil {
		return
	}
	// The fallback ends at the comment "/$", and may hold boundaries of its own.
	for open := 1; strings.Contains(id, "B:") && open > 0 && template.NextSibling != nil; {
		n := template.NextSibling
		if n.Type == html.CommentNode && n.Data == "/$" {
			open--
		} else if n.Type == html.CommentNode && strings.HasPrefix(n.Data, "$") {
			open++
		}
		n.Parent.RemoveChild(n)
	}
	next := template.NextSibling
	for _, n := range takeChildren(segments[id]) {
		template.Parent.InsertBefore(n, next)
	}
	delete(segments, id)
}

// attachShadowRoot replaces a host's children with its shadow tree, in whose slots they then lie.
func attachShadowRoot(host *html.Node) {
	var root *html.Node
	for n := range dom.Elements(host) {
		if n.DataAtom == atom.Template && (dom.Has(n, "shadowrootmode") || dom.Has(n, "shadowroot")) {
			root = n
			break
		}
	}
	if root == nil {
		return
	}
	host.RemoveChild(root)
	assigned := map[string][]*html.Node{}
	for _, n := range takeChildren(host) {
		assigned[dom.Attr(n, "slot")] = append(assigned[dom.Attr(n, "slot")], n)
	}
	for n := root.FirstChild; n != nil; {
		name := dom.Attr(n, "name")
		switch {
		case n.DataAtom == atom.Slot && assigned[name] != nil:
			replaceChildren(n, assigned[name]...)
			delete(assigned, name)
			n = dom.Skip(n, root)
		case n.DataAtom == atom.Template: // Its slots are another host's.
			n = dom.Skip(n, root)
		default:
			n = dom.Next(n, root)
		}
	}
	replaceChildren(host, takeChildren(root)...)
}

const maskedLink = "/cdn-cgi/l/email-protection#"

// decodeEmail restores what Cloudflare took for an email address, such as "name@1.2.3" in a command.
func decodeEmail(n *html.Node) {
	for i, a := range n.Attr {
		switch a.Key {
		case "data-cfemail":
			if address := unmask(a.Val); address != "" {
				n.DataAtom, n.Data, n.Attr = atom.Span, "span", nil
				replaceChildren(n, &html.Node{Type: html.TextNode, Data: address})
				return
			}
		case "href":
			if _, masked, ok := strings.Cut(a.Val, maskedLink); ok {
				n.Attr[i].Val = "mailto:" + unmask(masked)
			}
		}
	}
}

// unmask decodes hexadecimal bytes, of which the first is XORed with each of the others.
func unmask(masked string) string {
	data, err := hex.DecodeString(masked)
	if err != nil || len(data) == 0 {
		return ""
	}
	for i := 1; i < len(data); i++ {
		data[i] ^= data[0]
	}
	return dom.Line(strings.ToValidUTF8(string(data[1:]), ""))
}

func takeChildren(n *html.Node) []*html.Node {
	children := slices.Collect(n.ChildNodes())
	for _, c := range children {
		n.RemoveChild(c)
	}
	return children
}

func replaceChildren(n *html.Node, children ...*html.Node) {
	takeChildren(n)
	for _, c := range children {
		n.AppendChild(c)
	}
}
