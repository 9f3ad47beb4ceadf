package outline

import (
	"cmp"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// doc is a page of a test site. By default it is an English article with a text of its own, titled by its route.
type doc struct {
	route, title, description, lead, lang, version, text, target, canonical string
	kind                                                                    page.Kind
	headings                                                                []string
	nav.Navigation
}

func docs(routes ...string) (site []doc) {
	for _, r := range routes {
		site = append(site, doc{route: r})
	}
	return site
}

func crawled(site []doc) ([]Crawled, func(string) nav.Navigation) {
	var pages []Crawled
	navigations := map[string]nav.Navigation{}
	for i, d := range site {
		s := page.Summary{Route: d.route, Title: cmp.Or(d.title, d.route), Description: d.description, Lead: d.lead,
			Lang: cmp.Or(d.lang, "en"), Version: d.version, Kind: cmp.Or(d.kind, page.Article), Target: d.target,
			Canonical: d.canonical, Fingerprint: xxh3.HashString(cmp.Or(d.text, d.route))}
		for _, h := range d.headings {
			s.TOC = append(s.TOC, page.Heading{Text: h})
		}
		pages, navigations[d.route] = append(pages, Crawled{Summary: &s, Order: i, Digest: d.Digest()}), d.Navigation
	}
	return pages, func(route string) nav.Navigation { return navigations[route] }
}

// build takes the first page for the home page.
func build(site ...doc) *Outline {
	pages, navigation := crawled(site)
	return Build("/", site[0].route, pages, navigation)
}

// tree reads "Text=link{children} …". A bare link is its own text.
func tree(text string) []nav.Item {
	words := strings.Fields(strings.NewReplacer("{", " { ", "}", " } ").Replace(text))
	var read func() []nav.Item
	read = func() (items []nav.Item) {
		for len(words) > 0 {
			word := words[0]
			words = words[1:]
			switch label, link, _ := strings.Cut(word, "="); {
			case word == "}":
				return items
			case word == "{":
				items[len(items)-1].Items = read()
			case word[0] == '/':
				items = append(items, nav.Item{Text: word, Link: word})
			default:
				items = append(items, nav.Item{Text: label, Link: link})
			}
		}
		return items
	}
	return read()
}

func sidebar(text string) nav.Navigation { return nav.Navigation{Sidebar: tree(text)} }

// show undoes tree.
func show(items []nav.Item) string {
	var parts []string
	for _, item := range items {
		part := item.Text
		if item.Link != "" && item.Link != item.Text {
			part += "=" + item.Link
		}
		if item.Items != nil {
			part += "{" + show(item.Items) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func showBranches(branches []Branch) string {
	var parts []string
	for _, b := range branches {
		part := b.Text
		if b.Page != nil {
			part = b.Page.Route
		}
		if b.Branches != nil {
			part += "{" + showBranches(b.Branches) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

func routes(pages ...*page.Summary) string {
	var list []string
	for _, p := range pages {
		if p == nil {
			list = append(list, "-")
		} else {
			list = append(list, p.Route)
		}
	}
	return strings.Join(list, " ")
}

// showEditions writes each edition's key, folder and pages.
func showEditions(o *Outline) string {
	var parts []string
	for _, e := range o.Editions() {
		parts = append(parts, e.Key()+" in "+o.FolderOf(e)+": "+routes(o.Pages(e)...))
	}
	return strings.Join(parts, "; ")
}
