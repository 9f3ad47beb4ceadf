package nav

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// region is an element outside the content that may hold a menu or a sidebar.
type region struct {
	element *html.Node
	hints   hints
	links   int
}

// addRegion settles which of outer and the regions inside it, which begin at index first, are worth reading.
func (r *reader) addRegion(outer region, first int) {
	inner := r.regions[first:]
	r.regions = r.regions[:first]
	switch {
	case outer.hints&side != 0:
		// A sidebar's <nav> holds the tree without the logos and switches around it.
		i := slices.IndexFunc(inner, func(in region) bool { return in.hints&landmark != 0 && 2*in.links > outer.links })
		if i >= 0 && outer.hints&landmark == 0 {
			outer.element, outer.hints = inner[i].element, side|landmark
		}
	case outer.hints&bar != 0:
		r.regions = append(r.regions, slices.DeleteFunc(inner, func(in region) bool { return in.hints&side == 0 })...)
	case outer.hints&landmark == 0 && slices.ContainsFunc(inner, func(in region) bool { return in.hints&side != 0 }):
		r.regions = append(r.regions, inner...)
		return
	case slices.ContainsFunc(inner, func(in region) bool { return in.hints&side != 0 && 2*in.links > outer.links }):
		outer.hints |= side
	}
	r.regions = append(r.regions, outer)
}

// repeatsMenu reports whether e is the copy of the menu that a theme keeps in its sidebar for narrow screens.
func (r *reader) repeatsMenu(e *html.Node) bool {
	return r.menuBar != nil && e != r.menuBar && arePeers(e, r.menuBar) && r.text(e) == r.text(r.menuBar)
}

// longMenu is the most entries that a flat, unnamed list of links may have and still be taken for a menu bar.
const longMenu = 8

// trees reads the regions and picks the menu and the sidebar.
func (r *reader) trees() (menuItems, sidebar []Item) {
	var unnamed [][]Item
	most := 0
	consider := func(items []Item) {
		// A few links without the page itself are a box of related pages.
		if pages, hasSelf := r.count(items); pages > most && (pages >= 2 && hasSelf || pages >= 4 && !r.endsInNeighbours(items)) {
			sidebar, most = items, pages
		}
	}
	for _, region := range r.regions {
		isBar := region.hints&(side|bar) == bar
		switch items := r.tree(region.element, isBar); {
		case region.hints&side != 0:
			consider(items)
		case isBar:
			menuItems = append(menuItems, items...)
		default:
			unnamed = append(unnamed, items)
		}
	}
	hasSidebar := sidebar != nil
	for _, items := range unnamed {
		pages, _ := r.count(items)
		isTree := slices.ContainsFunc(items, func(item Item) bool { return item.Items != nil })
		switch {
		case !hasSidebar && (isTree || pages > longMenu || menuItems != nil):
			consider(items)
		case menuItems == nil && pages >= 2 && len(items) <= longMenu && !isTree:
			menuItems = items
		}
	}
	return distinct(menuItems), sidebar
}

// count returns how many links of a tree lead to this site, and whether one leads to the page itself.
func (r *reader) count(items []Item) (pages int, hasSelf bool) {
	for _, item := range items {
		if strings.HasPrefix(item.Link, "/") {
			pages++
			hasSelf = hasSelf || item.Link == route.Link(r.route, "") || r.isSelf(item.Link)
		}
		below, selfBelow := r.count(item.Items)
		pages, hasSelf = pages+below, hasSelf || selfBelow
	}
	return pages, hasSelf
}

// endsInNeighbours reports whether a tree is only the way down to the previous and the next page.
func (r *reader) endsInNeighbours(items []Item) bool {
	return !slices.ContainsFunc(items, func(item Item) bool {
		if item.Items != nil {
			return !r.endsInNeighbours(item.Items)
		}
		return item.Link != route.Link(r.previous.route, "") && item.Link != route.Link(r.next.route, "")
	})
}

// distinct drops the second copy of a menu, which themes keep for narrow screens.
func distinct(items []Item) []Item {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(items, func(item Item) bool {
		key := [2]string{item.Text, item.Link}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// listing is a link that opens an entry of a list or a table in the content.
type listing struct {
	link, heading *html.Node
	depth         int
}

// contents nests the listed pages as their lists are nested, under the headings that they follow.
func (r *reader) contents() []Item {
	var (
		top     []Item
		heading *html.Node
		run     []listed
		seen    = map[string]bool{}
	)
	flush := func() {
		items := nest(run)
		if heading != nil && items != nil {
			switch text := r.text(heading); {
			case strings.EqualFold(text, "see also"):
				items = nil
			case len(run) > 1 && text != "" && !isCaption(text):
				items = []Item{{Text: text, Items: items}}
			}
		}
		run = run[:0]
		top = append(top, items...)
	}
	for _, l := range r.listed {
		to := r.links.Resolve(dom.Attr(l.link, "href")).Route
		if to == "" || seen[to] || r.isSelf(to) {
			continue
		}
		if l.heading != heading {
			flush()
			heading = l.heading
		}
		if text := r.text(l.link); text != "" {
			seen[to] = true
			run = append(run, listed{Item{Text: text, Link: route.Link(to, "")}, l.depth})
		}
	}
	if flush(); len(seen) < 2 {
		return nil
	}
	return top
}

type listed struct {
	Item
	depth int
}

func nest(run []listed) (items []Item) {
	for len(run) > 0 {
		end := 1
		for end < len(run) && run[end].depth > max(run[0].depth, 1) {
			end++
		}
		items = append(items, Item{run[0].Text, run[0].Link, nest(run[1:end])})
		run = run[end:]
	}
	return items
}
