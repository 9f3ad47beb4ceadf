package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// metadata is what a document says outside its content.
type metadata struct {
	title, lang string
	theme       theme.Match
	// tags holds the first content of each meta tag, by its lower-case name, property or http-equiv.
	tags map[string]string
	// robots holds the content of each meta tag that speaks to all crawlers or to ours.
	robots []string
	links  []string
	// scripts holds the inline scripts that are short enough to be all that a page does.
	scripts []string
}

// readMetadata reads the whole document, before extraction changes it.
func readMetadata(doc *html.Node, resolver *href.Resolver) (metadata, error) {
	meta := metadata{tags: map[string]string{}}
	seen, size := map[string]bool{}, 0
	follow := func(address string) {
		if address == "" || address[0] == '#' && !strings.HasPrefix(address, "#/") {
			return
		}
		if path := resolver.Resolve(address).Route; path != "" && !seen[path] {
			size += len(path)
			seen[path], meta.links = true, append(meta.links, path)
		}
	}
	for n := doc; n != nil; n = dom.Next(n, doc) {
		if size > MaxSize {
			return meta, ErrTooLarge
		}
		switch n.DataAtom {
		case atom.A, atom.Area:
			if mayFollow(n) {
				follow(dom.Attr(n, "href"))
			}
		case atom.Link:
			rel := dom.Attr(n, "rel")
			if dom.HasWord(rel, "next") || dom.HasWord(rel, "prev") || dom.HasWord(rel, "alternate") && dom.Has(n, "hreflang") {
				follow(dom.Attr(n, "href"))
			}
		case atom.Frame, atom.Iframe:
			follow(dom.Attr(n, "src"))
		case atom.Html, atom.Body:
			meta.lang = cmp.Or(meta.lang, dom.Attr(n, "lang"), dom.Attr(n, "xml:lang"))
		case atom.Title:
			if meta.title == "" && n.Namespace == "" {
				meta.title = dom.Text(n)
			}
		case atom.Meta:
			meta.addMeta(n)
		case atom.Script:
			if code := n.FirstChild; code != nil && len(code.Data) < 1000 {
				meta.scripts = append(meta.scripts, code.Data)
			}
		}
	}
	return meta, nil
}

func (m *metadata) addMeta(n *html.Node) {
	name := strings.ToLower(cmp.Or(dom.Attr(n, "name"), dom.Attr(n, "property"), dom.Attr(n, "http-equiv")))
	content := dom.Line(dom.Attr(n, "content"))
	m.tags[name] = cmp.Or(m.tags[name], content)
	if name == "robots" || name == header.Agent {
		m.robots = append(m.robots, content)
	}
}
