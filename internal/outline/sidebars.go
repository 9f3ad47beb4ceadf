package outline

import (
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// node is an entry of a sidebar, a menu or an edition's tree.
type node struct {
	text string
	// link is as the page gave it, and page is the listed page that it leads to.
	link string
	page id
	// readFrom is the page that text was read from, or none.
	readFrom id
	// namedAfter is set for a group whose text is that of a link to this page. Hiding the page hides the text.
	namedAfter *id
	parent     *node
	children   []*node
	// known indexes children until the merging is done.
	known map[entryKey]*node
}

func newRoot() *node { return &node{page: none, readFrom: none} }

func isExternal(link string) bool { return link != "" && link[0] != '/' }

// routeOf undoes [route.Link].
func routeOf(link string) string {
	document, fragment, _ := strings.Cut(link, "#")
	page, _ := route.WithFragment(document, route.Unescape(fragment))
	return page
}

// entryKey tells an entry from its siblings, whichever URL variant it links to.
type entryKey struct{ text, key string }

func keyOf(text, link string) entryKey {
	if link == "" {
		return entryKey{text: text}
	}
	return entryKey{text, route.Key(link)}
}

// merge adds to n's children what items shows and they lack, keeping the order of both.
func (n *node) merge(items []nav.Item, readFrom id) {
	// Most pages show what is already there, in the same order.
	same := 0
	for same < min(len(items), len(n.children)) && n.children[same].text == items[same].Text &&
		(n.children[same].link == items[same].Link || keyOf("", n.children[same].link) == keyOf("", items[same].Link)) {
		n.children[same].merge(items[same].Items, readFrom)
		same++
	}
	if same == len(items) {
		return
	}
	if n.known == nil {
		n.known = map[entryKey]*node{}
	}
	// New entries go just before the next known one, or else at the end.
	var added []*node
	before := map[*node][]*node{}
	for _, item := range items[same:] {
		child := n.known[keyOf(item.Text, item.Link)]
		if child == nil {
			child = &node{text: item.Text, link: item.Link, page: none, readFrom: readFrom}
			n.known[keyOf(item.Text, item.Link)], added = child, append(added, child)
		} else if added != nil && child.readFrom != readFrom {
			before[child], added = append(before[child], added...), nil
		}
		child.merge(item.Items, readFrom)
	}
	if len(before) > 0 {
		var merged []*node
		for _, child := range n.children {
			merged = append(append(merged, before[child]...), child)
		}
		n.children = merged
	}
	n.children = append(n.children, added...)
}

// sidebarSet merges what pages show of each of an edition's sidebars.
type sidebarSet struct {
	sidebars []*node
	// owner is the last sidebar to have each entry at its top level.
	owner map[entryKey]*node
}

// add returns the sidebar that items is a view of: the one that has most of its top level, or a new one.
func (set *sidebarSet) add(items []nav.Item, readFrom id) *node {
	votes, sidebar := map[*node]int{}, (*node)(nil)
	// The first entries are enough to tell, and a flat sidebar may have thousands.
	top := items[:min(len(items), 16)]
	for _, item := range top {
		if owner := set.owner[topKey(item)]; owner != nil {
			if votes[owner]++; 2*votes[owner] > len(top) {
				sidebar = owner
			}
		}
	}
	if sidebar == nil {
		sidebar = newRoot()
		set.sidebars = append(set.sidebars, sidebar)
	}
	for _, item := range top {
		set.owner[topKey(item)] = sidebar
	}
	sidebar.merge(items, readFrom)
	return sidebar
}

// topKey qualifies an entry without a link by its first page's folder, since many sidebars may have an "Overview".
func topKey(item nav.Item) entryKey {
	first := item
	for first.Link == "" && len(first.Items) > 0 {
		first = first.Items[0]
	}
	if item.Link != "" || first.Link == "" {
		return keyOf(item.Text, item.Link)
	}
	return entryKey{item.Text, parentFolder(first.Link)}
}

// parentFolder returns the folder that holds the page at path; for an index page, the one that holds its folder.
func parentFolder(path string) string {
	key := route.Key(path)
	return key[:strings.LastIndexByte(key, '/')+1]
}

// link finds the pages that the entries below n lead to.
func (s *structure) link(n *node) {
	n.known = nil
	for _, child := range n.children {
		// Without scripts, a group that has no page of its own links to its first page.
		for first := child; len(first.children) > 0 && child.link != ""; {
			if first = first.children[0]; keyOf("", first.link) == keyOf("", child.link) {
				child.link = ""
			}
		}
		if child.link != "" && !isExternal(child.link) {
			child.page = s.resolve(routeOf(child.link))
		}
		s.link(child)
	}
}

// walk visits n and all below it, parents first.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}
