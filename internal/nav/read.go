package nav

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// Read returns what doc, served at pageURL, shows of its site's structure. It leaves doc unchanged.
func Read(doc *html.Node, pageURL *url.URL, themes theme.Match) Navigation {
	r := &reader{
		classifier: classifier{themes, map[string]hints{}},
		links:      href.NewResolver(doc, pageURL),
		route:      cmp.Or(href.RouteOf(pageURL), "/"),
		metas:      map[string]string{},
	}
	r.key = route.Key(r.route)
	r.walk(doc, place{})
	n := Navigation{Previous: r.previous.route, Next: r.next.route, Up: r.up.route, Contents: r.contents()}
	n.Menu, n.Sidebar = r.trees()
	n.SiteTitle = cmp.Or(r.metas["og:site_name"], r.homeTitle, r.titlePrefix(), titleSuffix(r.title), r.metas["application-name"])
	n.Languages, n.Versions, n.Version = r.languages, r.versions, r.pageVersion()
	return n
}

// reader gathers a page's navigation in one walk, which notes regions and lists to be read afterwards.
type reader struct {
	classifier
	links      *href.Resolver
	route, key string

	metas              map[string]string
	title, homeTitle   string
	previous, next, up neighbour
	languages          []Language
	versions           []string
	version            string

	// menuBar is the first <nav> at the top of the page.
	menuBar *html.Node
	regions []region
	listed  []listing
	// heading is the last one passed; entryOpen holds from the start of a list entry to its first word.
	heading   *html.Node
	entryOpen bool
	pastTitle bool
}

// place is what the walk knows of an element's ancestors.
type place struct {
	within, parent    hints
	inMain, inArticle bool
	listDepth         int
}

// subtree is what the walk learns of an element's descendants.
type subtree struct {
	links      int
	hasContent bool
}

func (r *reader) walk(parent *html.Node, at place) (found subtree) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			r.entryOpen = r.entryOpen && !strings.ContainsFunc(n.Data, unicode.IsLetter)
		case html.ElementNode:
			below := r.element(n, at)
			found.links += below.links
			found.hasContent = found.hasContent || below.hasContent
		}
	}
	return found
}

func (r *reader) element(e *html.Node, at place) subtree {
	isContent := false
	switch e.DataAtom {
	case atom.Script, atom.Style, atom.Svg, atom.Math, atom.Pre, atom.Template:
		return subtree{}
	case atom.Html, atom.Head, atom.Body, atom.Code, atom.Em, atom.Strong:
		return r.walk(e, at)
	case atom.Span:
		if only := e.FirstChild; only == nil || only == e.LastChild && only.Type == html.TextNode {
			return r.walk(e, at) // Most elements are such, and their classes do not matter.
		}
	case atom.Title:
		r.title = cmp.Or(r.title, r.text(e))
	case atom.Meta:
		r.metas[strings.ToLower(cmp.Or(dom.Attr(e, "name"), dom.Attr(e, "property")))] = squeeze(dom.Attr(e, "content"))
	case atom.Link, atom.A:
		return r.link(e, at)
	case atom.Nav:
		if r.repeatsMenu(e) {
			return subtree{}
		}
		if r.menuBar == nil && at.within&(bar|side) == bar {
			r.menuBar = e
		}
	case atom.Ul, atom.Ol, atom.Dl:
		at.listDepth++
	case atom.Li, atom.Dt, atom.Tr:
		r.entryOpen = true
	case atom.H2, atom.H3:
		r.heading = e
	}
	t := r.hints(e)
	inContent := at.inArticle || at.inMain && r.pastTitle
	switch {
	case e.DataAtom == atom.Main || e.DataAtom == atom.Div && dom.Attr(e, "role") == "main":
		isContent, at.inMain, r.pastTitle = true, true, false
		at.within = 0
	case e.DataAtom == atom.Article:
		isContent, at.inArticle = true, true
		at.within = 0
	}
	regions, listed, headingBefore := len(r.regions), len(r.listed), r.heading
	inside := at
	inside.within, inside.parent = at.within|t, t
	if r.theme.Roles[e] == theme.Clutter { // such as a wiki's list of the pages last visited
		inside.within &^= breadcrumbs
	}
	found := r.walk(e, inside)
	if e.DataAtom == atom.H1 && (at.inMain || found.links == 0) && t&clutter == 0 { // Elsewhere, a linked h1 is the site's name.
		isContent, r.pastTitle = true, true
	}
	switch {
	case isContent || found.hasContent:
		found.hasContent = true
	case t&clutter != 0:
		r.regions, r.listed, r.heading = r.regions[:regions], r.listed[:listed], headingBefore
	case t&(side|bar|menu) != 0 && !inContent && tagHints(e) != heading && found.links > 0:
		r.addRegion(region{e, t | at.within&bar, found.links}, regions)
		r.listed, r.heading = r.listed[:listed], headingBefore
	}
	return found
}

// link notes what an <a> or a <link> says.
func (r *reader) link(e *html.Node, at place) subtree {
	address := strings.TrimSpace(dom.Attr(e, "href"))
	if address == "" && e.DataAtom == atom.A {
		return r.walk(e, at) // an anchor, which sloppy markup may leave open
	}
	opensEntry := r.entryOpen
	r.entryOpen = false
	if strings.HasPrefix(address, "#") {
		return subtree{}
	}
	switch direction, strength := r.direction(e, at); direction {
	case 0:
		if (opensEntry || standsAlone(e)) && !strings.Contains(address, "#") && dom.Attr(e, "accesskey") == "" {
			r.listed = append(r.listed, listing{e, r.heading, at.listDepth})
		}
	case previous:
		r.offer(&r.previous, address, strength)
	case next:
		r.offer(&r.next, address, strength)
	case up:
		r.offer(&r.up, address, strength)
	}
	if hasRel(e, "home") || strings.EqualFold(dom.Attr(e, "accesskey"), "h") {
		if title := squeeze(dom.Attr(e, "title")); !homeTooltip.MatchString(title) {
			r.homeTitle = cmp.Or(r.homeTitle, title)
		}
	}
	if lang := dom.Attr(e, "hreflang"); lang != "" && (hasRel(e, "alternate") || at.within&(side|bar|menu) != 0) {
		r.addLanguage(Language{Lang: lang, Label: languageLabel(e, r.text(e), lang)})
	}
	return subtree{links: 1}
}

// standsAlone reports whether a link has the first line of a block to itself, as in a grid of cards.
func standsAlone(link *html.Node) bool {
	isBlank := func(n *html.Node) bool {
		return n == nil || n.Type == html.TextNode && strings.TrimSpace(n.Data) == ""
	}
	switch link.Parent.DataAtom {
	case atom.P, atom.Div, atom.Article:
		before, after := link.PrevSibling, link.NextSibling
		return isBlank(before) && (before == nil || before.PrevSibling == nil) &&
			(after == nil || after.DataAtom == atom.Br || isBlank(after) && after.NextSibling == nil)
	}
	return false
}

func (r *reader) isSelf(path string) bool { return route.Key(path) == r.key }

// maxText bounds a label, in bytes.
const maxText = 300

// text returns the words that e shows.
func (r *reader) text(e *html.Node) string {
	if only := e.FirstChild; only != nil && only == e.LastChild && only.Type == html.TextNode {
		return squeeze(only.Data)
	}
	var text []byte
	var add func(*html.Node)
	add = func(parent *html.Node) {
		for n := parent.FirstChild; n != nil && len(text) < 16*maxText; n = n.NextSibling {
			switch {
			case n.Type == html.TextNode:
				text = append(text, n.Data...)
			case n.Type != html.ElementNode || isSilent(n) || r.classOf(n)&clutter != 0:
			case n.DataAtom == atom.A && strings.HasPrefix(dom.Attr(n, "href"), "#") && !hasWord(r.text(n)): // a permalink
			case n.DataAtom == atom.Div || n.DataAtom == atom.P || n.DataAtom == atom.Br:
				text = append(text, ' ')
				add(n)
			default:
				add(n)
			}
		}
	}
	add(e)
	return squeeze(strings.TrimLeft(squeeze(string(text)), "►▼▸▾▶"))
}

func isSilent(e *html.Node) bool {
	switch e.DataAtom {
	case atom.Script, atom.Style, atom.Svg, atom.Template, atom.Noscript, atom.Input:
		return true
	}
	return false
}

func hasWord(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// squeeze puts text on one line of bounded length.
func squeeze(text string) string {
	text = dom.Line(text)
	if len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "…"
	}
	return text
}

func hasRel(e *html.Node, relation string) bool { return dom.HasWord(dom.Attr(e, "rel"), relation) }
