package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// maxDepth bounds an edition's tree, whatever its pages claim.
const maxDepth = 24

// arranger gives each page of an edition one place in its tree. The evidence, best first, is the sidebars, a menu, next and
// up links, tables of contents and folders.
type arranger struct {
	*structure
	*editionTree
	tocEntries map[id]tocEntry
	// nodes has an entry for each page of the edition, which is nil until the page is placed.
	nodes map[id]*node
	// rank orders the pages that no sidebar has, and follows says which entry such a page is to come straight after.
	rank    map[*node]int
	follows map[*node]*node
	groups  map[groupKey]*node
	// placing holds the pages whose parents are being placed.
	placing map[id]bool
}

type groupKey struct {
	parent   *node
	text     string
	isFolder bool
}

func (s *structure) arrange(t *editionTree, navigation func(string) nav.Navigation) {
	t.root, t.front = newRoot(), s.frontPage(t.members)
	a := &arranger{structure: s, editionTree: t, tocEntries: s.mergeNavigation(t, navigation), nodes: make(map[id]*node, len(t.members)),
		rank: map[*node]int{}, follows: map[*node]*node{}, groups: map[groupKey]*node{}, placing: map[id]bool{}}
	for _, i := range t.members {
		a.nodes[i] = nil
	}
	a.graftSidebars()
	if len(t.sidebars) > 0 && !t.usesSidebars() {
		for _, n := range t.root.children {
			if n.page != a.front {
				a.rank[n] = otherRank
			}
		}
	}
	if a.nodes[a.front] == nil {
		a.nodes[a.front] = &node{page: a.front, readFrom: none, parent: t.root}
		t.root.children = slices.Insert(t.root.children, 0, a.nodes[a.front])
	}
	a.placeChains()
	for _, i := range t.members {
		if a.nodes[i] == nil {
			a.place(i)
		}
	}
	t.root.walk(func(n *node) {
		a.sortChildren(n)
		if n.page != none {
			t.order = append(t.order, n.page)
		}
	})
	a.setNeighbours()
}

func (a *arranger) has(i id) bool {
	_, ok := a.nodes[i]
	return ok
}

// frontPage is the home page or else the edition's first page at the shortest path.
func (s *structure) frontPage(members []id) id {
	if slices.Contains(members, s.home) {
		return s.home
	}
	depth := func(i id) int { return strings.Count(strings.TrimSuffix(route.Key(s.pages[i].Route), "/"), "/") }
	return slices.MinFunc(members, func(x, y id) int { return cmp.Compare(depth(x), depth(y)) })
}

// graftSidebars copies the sidebars into the tree: first those that the menu leads to, under its labels.
func (a *arranger) graftSidebars() {
	grafted := map[*node]bool{}
	graftOnce := func(parent, sidebar *node) {
		if sidebar != nil && !grafted[sidebar] {
			grafted[sidebar] = true
			a.graft(parent, sidebar.children)
		}
	}
	graftOnce(a.root, a.sidebarOf[a.front])
	// On some sites the menu is the top level, and each of its pages has a sidebar of the pages below it.
	for _, sidebar := range a.sidebars {
		if top := a.menuPageAbove(sidebar); top != none && a.sidebarOf[a.front] == nil {
			if a.nodes[top] == nil {
				a.graft(a.root, a.menu.children)
			}
			graftOnce(a.nodes[top], sidebar)
		}
	}
	if len(a.sidebars) > 1 {
		a.menu.walk(func(entry *node) {
			if sidebar := a.sidebarOf[entry.page]; sidebar != nil && !grafted[sidebar] {
				part := &node{text: entry.text, page: none, readFrom: entry.readFrom, namedAfter: &entry.page, parent: a.root}
				if !sidebar.leadsTo(entry.page) && a.nodes[entry.page] == nil {
					part.page, a.nodes[entry.page] = entry.page, part
				}
				graftOnce(part, sidebar)
				a.root.children = append(a.root.children, part)
			}
		})
	}
	for _, sidebar := range a.sidebars {
		parent := a.root
		// A part's sidebar goes under the page that shows it first, if an earlier sidebar has that page.
		if opener := a.nodes[sidebar.children[0].readFrom]; opener != nil && opener.page != a.front && opener.depth() < maxDepth {
			parent = opener
		}
		graftOnce(parent, sidebar)
	}
	// A menu with submenus is the page tree of a site that has no other.
	if len(a.sidebars) == 0 && slices.ContainsFunc(a.menu.children, func(n *node) bool { return n.children != nil }) {
		a.graft(a.root, a.menu.children)
	}
}

// menuPageAbove returns the page that a sidebar's first page leads up to, if the menu has it and the sidebar does not.
func (a *arranger) menuPageAbove(sidebar *node) id {
	first := sidebar
	for first.page == none && len(first.children) > 0 {
		first = first.children[0]
	}
	if first.page == none {
		return none
	}
	up := a.resolve(a.pages[first.page].Digest.Up)
	if !a.has(up) || up == a.front || !a.menu.leadsTo(up) || sidebar.leadsTo(up) {
		return none
	}
	return up
}

func (n *node) leadsTo(i id) (found bool) {
	n.walk(func(below *node) { found = found || below.page == i })
	return found
}

func (n *node) depth() (depth int) {
	for ; n.parent != nil; n = n.parent {
		depth++
	}
	return depth
}

// graft copies the entries that lead to pages of this edition that have no place yet.
func (a *arranger) graft(parent *node, entries []*node) {
	for _, entry := range entries {
		placed, isOurs := a.nodes[entry.page]
		switch {
		case entry.link == "":
			group := &node{text: entry.text, page: none, readFrom: entry.readFrom, parent: parent}
			if a.graft(group, entry.children); group.children != nil {
				parent.children = append(parent.children, group)
			}
		case !isOurs:
			a.graft(parent, entry.children)
		case placed != nil && placed.page != a.front && placed.depth() < maxDepth:
			a.graft(placed, entry.children)
		case placed != nil:
			a.graft(parent, entry.children)
		default:
			n := &node{text: entry.text, page: entry.page, readFrom: entry.readFrom, parent: parent}
			a.nodes[entry.page], parent.children = n, append(parent.children, n)
			a.graft(n, entry.children)
		}
	}
}

// under returns the node for the children of the page parent, placing that first if need be.
func (a *arranger) under(parent, child id) *node {
	if !a.has(parent) || parent == a.front || a.placing[parent] || parent == child || len(a.placing) >= maxDepth {
		return a.root
	}
	if a.nodes[parent] == nil {
		a.placing[child] = true
		a.place(parent)
		delete(a.placing, child)
	}
	if a.nodes[parent].depth() >= maxDepth {
		return a.nodes[parent].parent
	}
	return a.nodes[parent]
}

func (a *arranger) add(parent *node, i id, rank int) {
	n := &node{page: i, readFrom: none, parent: parent}
	a.nodes[i], a.rank[n], parent.children = n, rank+1, append(parent.children, n)
}

// Among siblings, pages joined by next links come first, then those in a table of contents, then the others.
const (
	tocRank   = 1 << 28
	otherRank = 1 << 29
)

// place finds a parent for a page that no sidebar or next link has placed.
func (a *arranger) place(i id) {
	p, l := &a.pages[i], a.tocEntries[i]
	up := a.resolve(p.Digest.Up)
	if l.confidence > notInTOC && a.has(l.tocPage) && (!a.has(up) || up == a.front || up == l.tocPage || up == l.above) {
		var parent *node
		if a.has(l.above) {
			parent = a.under(l.above, i)
		} else if parent = a.under(l.tocPage, i); l.heading != "" && !a.hasSidebarAt(parent) {
			parent = a.group(groupKey{parent: parent, text: l.heading}, l.tocPage, tocRank+l.position)
		}
		a.add(parent, i, tocRank+l.position)
		return
	}
	rank := otherRank + int(i)
	if a.has(up) && up != a.front {
		a.add(a.under(up, i), i, rank)
		return
	}
	// "index-A" belongs to "index", and "Widget-members" to "Widget".
	if key := route.Key(p.Route); strings.LastIndexByte(key, '-') > strings.LastIndexByte(key, '/')+1 {
		if stem := a.resolve(key[:strings.LastIndexByte(key, '-')]); a.has(stem) && stem != a.front {
			a.add(a.under(stem, i), i, rank)
			return
		}
	}
	// The nearest index page above it, or else its first folder that the front page is not in.
	var outermost string
	folders := slices.Collect(a.foldersOf(parentFolder(p.Route)))
	for _, folder := range slices.Backward(folders) {
		if strings.HasPrefix(route.Key(a.pages[a.front].Route)+"/", folder) {
			break
		}
		if index := a.resolve(folder); a.has(index) && index != i && index != a.front {
			a.add(a.under(index, i), i, rank)
			return
		}
		outermost = folder
	}
	parent := a.root
	for _, folder := range folders {
		if outermost != "" && len(folder) >= len(outermost) && parent.depth() < maxDepth {
			parent = a.group(groupKey{parent, folder[len(parentFolder(folder)) : len(folder)-1], true}, none, rank)
		}
	}
	a.add(parent, i, rank)
}

// hasSidebarAt reports whether n's children come from a sidebar. Headings of a table of contents are not mixed into those.
func (a *arranger) hasSidebarAt(n *node) bool { return n == a.root && len(a.sidebars) > 0 }

func (a *arranger) group(key groupKey, readFrom id, rank int) *node {
	n := a.groups[key]
	if n == nil {
		n = &node{text: key.text, page: none, readFrom: readFrom, parent: key.parent}
		a.groups[key], a.rank[n], key.parent.children = n, rank+1, append(key.parent.children, n)
	}
	a.rank[n] = min(a.rank[n], rank+1)
	return n
}

func (a *arranger) sortChildren(n *node) {
	if len(n.children) < 2 {
		return
	}
	slices.SortStableFunc(n.children, func(x, y *node) int { return cmp.Compare(a.rank[x], a.rank[y]) })
	after := map[*node][]*node{}
	rest := slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool {
		anchor := a.follows[child]
		if anchor != nil {
			after[anchor] = append(after[anchor], child)
		}
		return anchor != nil
	})
	n.children = n.children[:0]
	for _, child := range rest {
		n.children = append(append(n.children, child), after[child]...)
	}
}
