package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// items returns what may be shown of nodes. The children of an entry that may not be shown take its place.
func (o *Outline) items(nodes []*node, expands func(*node) bool) []nav.Item {
	items := []nav.Item{}
	for _, n := range nodes {
		var below []nav.Item
		text, ok := o.label(n)
		if len(n.children) > 0 && (!ok || n.page == none || expands(n)) {
			below = o.items(n.children, expands)
		}
		if len(below) == 0 {
			below = nil
		}
		switch {
		case !ok:
			items = append(items, below...)
		case n.page != none:
			_, fragment, _ := strings.Cut(n.link, "#")
			to := o.pages[n.page].Route
			items = append(items, nav.Item{Text: text, Link: route.Link(to, route.Anchor(to, route.Unescape(fragment))), Items: below})
		case n.link != "" || below != nil:
			items = append(items, nav.Item{Text: text, Link: n.link, Items: below})
		}
	}
	return items
}

// label returns the text of an entry, and false if it would reveal a page that is not listed.
func (o *Outline) label(n *node) (string, bool) {
	sourceShown := n.readFrom == none || !o.hidden[n.readFrom]
	if n.page == none {
		return n.text, sourceShown && (n.namedAfter == nil || !o.hidden[*n.namedAfter]) && (n.link == "" || isExternal(n.link))
	}
	if !sourceShown || n.text == "" {
		return o.pages[n.page].Title, !o.hidden[n.page]
	}
	return n.text, !o.hidden[n.page]
}

func always(*node) bool { return true }

func (o *Outline) treeOf(e Edition) *editionTree {
	if i := slices.IndexFunc(o.trees, func(t *editionTree) bool {
		return t.Edition == e || o.redact(t.Edition) == e && o.byEdition[t.Edition] != nil
	}); i >= 0 {
		return o.trees[i]
	}
	return &editionTree{root: newRoot(), menu: newRoot()}
}

// treeAt returns the tree of the part and edition that the page at openPath is in.
func (o *Outline) treeAt(openPath string) *editionTree {
	part := o.partOf(openPath)
	e, _ := part.Edition(openPath, "", "")
	return part.treeOf(e)
}

// Menu returns the navigation bar for the page at openPath. It is never nil.
func (o *Outline) Menu(openPath string) []nav.Item {
	return o.items(o.treeAt(openPath).menu.children, always)
}

// Sidebar returns the whole of the sidebar that the page at openPath shows a part of, or else its edition's first. A
// site without one gets its page tree. That, and a very long sidebar, is open only down to the page. It is never nil.
func (o *Outline) Sidebar(openPath string) []nav.Item {
	t, open := o.treeAt(openPath), o.find(openPath)
	sidebar := t.sidebarOf[open]
	if sidebar == nil && t.usesSidebars() {
		sidebar = t.sidebars[0]
	}
	if sidebar != nil {
		size := 0
		if sidebar.walk(func(*node) { size++ }); size <= maxSidebar {
			return o.items(sidebar.children, always)
		}
	}
	sidebar = cmp.Or(sidebar, t.root)
	trail := map[*node]bool{}
	var mark func(n *node) bool
	mark = func(n *node) bool {
		if open != none && n.page == open || slices.ContainsFunc(n.children, mark) {
			trail[n] = true
		}
		return trail[n]
	}
	mark(sidebar)
	return shorten(o.items(sidebar.children, func(n *node) bool { return trail[n] }), new(maxShortSidebar))
}

// usesSidebars reports whether sidebars are how t is organised, rather than something that a few of its pages have.
func (t *editionTree) usesSidebars() bool {
	return len(t.sidebars) > 0 && (4*len(t.sidebarOf) >= len(t.members) || t.sidebarOf[t.front] != nil)
}

// Sidebars are bounded, in entries, because agents read them whole. A flat site's would have all its pages.
const (
	maxSidebar      = 1500
	maxShortSidebar = 300
)

func shorten(items []nav.Item, room *int) []nav.Item {
	items = items[:min(len(items), max(*room, 1))]
	*room -= len(items)
	for i := range items {
		items[i].Items = shorten(items[i].Items, room)
	}
	return items
}

// Branch is a page, or a group with no page of its own, and all that lies under it.
type Branch struct {
	Text     string
	Page     *page.Summary
	Branches []Branch
}

// Tree returns each of an edition's pages once, in reading order, except those in products. No group in it is empty.
func (o *Outline) Tree(e Edition) []Branch {
	return o.branches(o.WithoutProducts().treeOf(e).root.children)
}

func (o *Outline) branches(nodes []*node) (branches []Branch) {
	for _, n := range nodes {
		below := o.branches(n.children)
		if text, ok := o.label(n); !ok {
			branches = append(branches, below...)
		} else if n.page != none || below != nil {
			branches = append(branches, Branch{text, o.summary(n.page), below})
		}
	}
	return branches
}
