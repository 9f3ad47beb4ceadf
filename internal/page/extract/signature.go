package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

func isSignature(n *html.Node, f features, w Weight) bool {
	return f.hints&signatureHint != 0 && (n.DataAtom == atom.Dt || n.DataAtom == atom.Div) &&
		w.Headings+w.Fences == 0 && w.Text > 0 && w.Text < 2000 && dom.Find(n, dom.IsBlock) == nil
}

// rewriteSignature makes a declaration one piece of code, without the links and emphasis that would break it up.
func rewriteSignature(n *html.Node) {
	declaration := dom.Text(n)
	n.Attr = append(innerAnchors(n), html.Attribute{Key: "id", Val: dom.InnerID(n)})
	if n.DataAtom != atom.Dt {
		become(n, dom.Fence, declaration)
		return
	}
	empty(n)
	n.AppendChild(element(atom.Code, text(declaration)))
}

// rewriteTerm makes a definition list of a declaration and the siblings after it, up to the next declaration.
func (t *tidier) rewriteTerm(n *html.Node) {
	wrapChildren(n, atom.Dt)
	t.Theme.Roles[n.FirstChild] = theme.Signature
	definition := element(atom.Dd)
	for next := n.NextSibling; next != nil && t.Theme.Roles[next] != theme.Term; next = n.NextSibling {
		remove(next)
		definition.AppendChild(next)
	}
	n.DataAtom = atom.Dl
	n.AppendChild(definition)
}

// rewriteMember makes a declaration a fence, under a heading that names it by its id.
func (t *tidier) rewriteMember(n *html.Node, f features) {
	heading := element(atom.H2, text(dom.Anchor(n)))
	if f.role == theme.Submember {
		heading.DataAtom = atom.H3
	}
	n.Parent.InsertBefore(heading, n)
	t.rewriteCode(n, true)
}

// raiseHeading moves a member's heading ahead of the remark that floats beside it, such as its version, which would
// otherwise end the section before.
func raiseHeading(n *html.Node) {
	children := following(n.FirstChild, 4)
	if last := len(children) - 1; last > 0 && last < 3 && dom.Rank(children[last]) > 2 {
		if _, short := shortText(children[0], phrase); short {
			remove(children[last])
			n.InsertBefore(children[last], n.FirstChild)
		}
	}
}
