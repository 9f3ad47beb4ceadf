package page

import (
	"cmp"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/extract"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/markdown"
)

// A renderer walks extracted content and writes it as Markdown, noting sections, terms and references on the way.
type renderer struct {
	*markdown.Writer
	sectionBuilder
	anchorBuilder
	links *href.Resolver
	route string
	title *html.Node
	// inHeading is set within a heading, which is one line and does not link to its own page.
	inHeading bool
	lead      lead
	err       error
}

var writers = sync.Pool{New: func() any { return new(markdown.Writer) }}

// render sets the page's Content, Title and TOC. It returns the paragraph that best describes the page.
func (p *Page) render(content extract.Content, links *href.Resolver) (string, error) {
	r := renderer{Writer: writers.Get().(*markdown.Writer), links: links, route: p.Route, title: content.Title}
	defer func() {
		r.Reset()
		writers.Put(r.Writer)
	}()
	r.shift, r.items = depthShift(content), map[int]int{}
	r.noteAnchors(content.Root)
	r.noteAnchors(content.Title)
	if r.heading(content.Title, 1); len(r.sections) == 0 {
		r.Text(nameOf(p.Route))
		r.endHeading(content.Title, 1)
	}
	r.Observe = r.considerLead
	r.children(content.Root)
	if r.EndParagraph(); r.stopped() {
		return "", r.err
	}
	p.Markdown, p.Sections = string(r.Markdown()), r.finish(string(r.Plain()))
	r.resolve(&p.Content, r.Blocks())
	p.Title = p.Sections[0].Heading.Text
	for _, s := range p.Sections[1:] {
		p.TOC = append(p.TOC, s.Heading)
	}
	return r.lead.text, nil
}

func (r *renderer) considerLead(p markdown.Paragraph) {
	if r.lead.consider(p, len(r.Plain())-len(p.Text)) {
		r.Observe = nil
	}
}

func (r *renderer) stopped() bool {
	if r.err == nil && r.Full() {
		r.err = ErrTooLarge
	}
	return r.err != nil
}

func (r *renderer) children(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		r.node(c)
	}
}

func (r *renderer) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		r.Text(n.Data)
	case n == r.title:
		r.passTitle()
	case r.stopped():
	case !dom.IsBlock(n):
		r.inline(n)
	case r.inHeading:
		r.noteAnchors(n)
		r.Space()
		if r.children(n); n.DataAtom == dom.Fence {
			r.Text(n.Data)
		}
		r.Space()
	default:
		r.anchored(n, r.block)
	}
}

func (r *renderer) inline(n *html.Node) {
	r.noteInline(n)
	switch n.DataAtom {
	case atom.A:
		r.link(n)
	case atom.Code, atom.Tt, atom.Samp:
		r.styled(n, markdown.Code)
	case atom.Em, atom.I, atom.Var, atom.Cite, atom.Dfn:
		r.styled(n, markdown.Italic)
	case atom.Strong, atom.B:
		r.styled(n, markdown.Bold)
	case atom.Del, atom.S, atom.Strike:
		r.styled(n, markdown.Struck)
	case atom.Kbd:
		r.key(n)
	case atom.Sup:
		r.styled(n, markdown.Superscript)
	case atom.Sub:
		r.styled(n, markdown.Subscript)
	case atom.Q:
		r.Text("“")
		r.children(n)
		r.Text("”")
	case atom.Br:
		if r.inHeading {
			r.Space()
		} else {
			r.Break()
		}
	case atom.Img:
		r.image(n)
	case atom.Input:
		r.Checkbox(dom.Has(n, "checked"))
	case dom.Formula:
		r.Formula(n.Data, "$")
	case dom.NoteRef:
		r.NoteRef(n.Data)
	default:
		r.children(n)
	}
}

// styled writes n's children with a mark. Nothing is marked within code, and a heading is bold already.
func (r *renderer) styled(n *html.Node, mark markdown.Mark) {
	outer := r.Style
	if outer.Marks&markdown.Code == 0 && (!r.inHeading || mark != markdown.Bold) {
		r.Style.Marks |= mark
	}
	r.children(n)
	r.Style = outer
}

// key writes a key, or the keys of a combination one by one.
func (r *renderer) key(n *html.Node) {
	for c := range dom.Elements(n) {
		if c.DataAtom == atom.Kbd {
			r.children(n)
			return
		}
	}
	r.styled(n, markdown.Key)
}

func (r *renderer) link(a *html.Node) {
	if a.FirstChild == nil || !dom.Has(a, "href") {
		r.children(a)
		return
	}
	address := dom.Attr(a, "href")
	target := r.links.Resolve(address)
	if address == "#" || r.inHeading && (target.Route == r.route || strings.HasPrefix(address, "#")) {
		r.children(a)
		return
	}
	outer, start, section := r.Style, len(r.Plain()), len(r.sections)
	r.Style.Link = urlOf(target)
	r.children(a)
	r.Style = outer
	end := len(r.Plain())
	if target.Route != "" && !r.inHeading && section == len(r.sections) && end > start {
		r.addReference(target, start, end)
	}
}

// urlOf writes a link's target for stored text. It is empty if the link leads nowhere.
func urlOf(target href.Target) string {
	if target.URL != "" || target.Route == "" {
		return target.URL
	}
	return Origin + target.Reference()
}

// srcURL returns the URL of an image or a frame. It is empty for inline data, which would cost an agent pages of text.
func (r *renderer) srcURL(n *html.Node) string {
	if address := dom.Attr(n, "src"); strings.TrimSpace(address) != "" {
		return urlOf(r.links.Resolve(address))
	}
	return ""
}

func (r *renderer) image(n *html.Node) {
	if src := r.srcURL(n); src != "" {
		r.Image(dom.Attr(n, "alt"), src)
	} else if alt := dom.Line(dom.Attr(n, "alt")); alt != "" {
		r.Text("![" + alt + "]")
	}
}

// embed writes a frame or a player as a link to what it shows.
func (r *renderer) embed(n *html.Node) {
	outer := r.Style
	if r.Style.Link = r.srcURL(n); r.Style.Link != "" {
		r.Text(cmp.Or(dom.Line(dom.Attr(n, "title")), dom.Attr(n, "name"), dom.Attr(n, "src")))
	}
	r.Style = outer
}
