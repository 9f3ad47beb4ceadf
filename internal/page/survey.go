package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// findings is what a document says outside its content.
type findings struct {
	title, lang string
	// meta holds the first content of each meta tag, by its lower-case name, property or http-equiv.
	meta    map[string]string
	noIndex bool
	links   []string
	// scripts holds the inline scripts that are short enough to be all that a page does.
	scripts []string
}

// survey reads the whole document, before extraction changes it.
func survey(doc *html.Node, resolver *href.Resolver) (findings, error) {
	found := findings{meta: map[string]string{}}
	seen, size := map[string]bool{}, 0
	follow := func(address string) {
		if address, _, _ = strings.Cut(address, "#"); address == "" {
			return
		}
		if path := resolver.Resolve(address).Route; path != "" && !seen[path] {
			size += len(path)
			seen[path], found.links = true, append(found.links, path)
		}
	}
	for n := doc; n != nil; n = dom.Next(n, doc) {
		if size > MaxSize {
			return found, ErrTooLarge
		}
		switch n.DataAtom {
		case atom.A, atom.Area:
			if !dom.HasWord(dom.Attr(n, "rel"), "nofollow") && !dom.Has(n, "download") {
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
			found.lang = cmp.Or(found.lang, dom.Attr(n, "lang"), dom.Attr(n, "xml:lang"))
		case atom.Title:
			if found.title == "" && n.Namespace == "" {
				found.title = dom.Text(n)
			}
		case atom.Meta:
			found.addMeta(n)
		case atom.Script:
			if code := n.FirstChild; code != nil && len(code.Data) < 1000 {
				found.scripts = append(found.scripts, code.Data)
			}
		}
	}
	return found, nil
}

func (f *findings) addMeta(n *html.Node) {
	name := strings.ToLower(cmp.Or(dom.Attr(n, "name"), dom.Attr(n, "property"), dom.Attr(n, "http-equiv")))
	content := dom.Line(dom.Attr(n, "content"))
	f.meta[name] = cmp.Or(f.meta[name], content)
	if rules := strings.ReplaceAll(content, ",", " "); name == "robots" {
		f.noIndex = f.noIndex || dom.HasWord(rules, "noindex") || dom.HasWord(rules, "none")
	}
}
