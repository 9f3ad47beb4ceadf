package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// tocEntry is a link to a page in another page's table of contents.
type tocEntry struct {
	// tocPage has the table of contents. above is the entry that this one is nested in, or none.
	tocPage, above id
	heading        string
	position       int
	confidence     confidence
}

// confidence ranks the tables of contents that link to a page by how likely each is to be its parent.
type confidence int

const (
	notInTOC confidence = iota
	inContentsPage
	inSameFolder
	inHomePage
	inFolderIndex
	inParentPage
)

// maxMenus bounds the distinct menus that are counted.
const maxMenus = 64

// mergeNavigation sets t's menu and sidebars from what its pages show, and returns each page's best tocEntry.
func (s *structure) mergeNavigation(t *editionTree, navigation func(string) nav.Navigation) map[id]tocEntry {
	type menu struct {
		name     string
		items    []nav.Item
		readFrom id
		pages    int
	}
	type merged struct {
		sidebar *node
		menu    *menu
	}
	var menus []*menu
	set, read, tocEntries := sidebarSet{owner: map[entryKey]*node{}}, map[uint64]merged{}, map[id]tocEntry{}
	t.sidebarOf = map[id]*node{}
	for _, i := range t.members {
		p := &s.pages[i]
		r, isKnown := read[p.Digest.Trees]
		if !isKnown {
			n := navigation(p.Route)
			if len(n.Sidebar) > 0 {
				r.sidebar = set.add(n.Sidebar, i)
			}
			name := menuName(n.Menu)
			if known := slices.IndexFunc(menus, func(m *menu) bool { return m.name == name }); known >= 0 {
				r.menu = menus[known]
			} else if len(n.Menu) > 0 && len(menus) < maxMenus {
				r.menu = &menu{name: name, items: n.Menu, readFrom: i}
				menus = append(menus, r.menu)
			}
			s.addTOCEntries(tocEntries, t.front, i, n.Contents)
			read[p.Digest.Trees] = r
		}
		if r.sidebar != nil {
			t.sidebarOf[i] = r.sidebar
		}
		if r.menu != nil {
			r.menu.pages++
		}
	}
	// A sidebar that only a few pages have is not the site's.
	if t.sidebars, t.menu = set.sidebars, newRoot(); 20*len(t.sidebarOf) < len(t.members) && len(t.sidebarOf) < 5 && t.sidebarOf[t.front] == nil {
		t.sidebars, t.sidebarOf = nil, nil
	}
	if len(menus) > 0 {
		// The site's menu is the one on a third of its pages, or else the home page's.
		if m := slices.MaxFunc(menus, func(a, b *menu) int { return cmp.Compare(a.pages, b.pages) }); 3*m.pages >= len(t.members) {
			t.menu.merge(m.items, m.readFrom)
		} else if m = menus[0]; m.readFrom == t.front {
			t.menu.merge(m.items, m.readFrom)
		}
	}
	s.link(t.menu)
	for _, sidebar := range t.sidebars {
		s.link(sidebar)
	}
	return tocEntries
}

func menuName(items []nav.Item) string {
	var name strings.Builder
	for _, item := range items {
		name.WriteString(item.Text + "\n" + route.Key(item.Link) + "\n")
	}
	return name.String()
}

// addTOCEntries records the links in a page's table of contents, keeping the most confident entry for each target.
func (s *structure) addTOCEntries(tocEntries map[id]tocEntry, front, tocPage id, contents []nav.Item) {
	p, position := &s.pages[tocPage], 0
	folder := strings.TrimSuffix(route.Key(p.Route), "/") + "/"
	// Sharing the front page's folder says nothing of a page's subject.
	besideFront := strings.HasPrefix(route.Key(s.pages[front].Route)+"/", parentFolder(p.Route))
	var note func(items []nav.Item, above id, heading string)
	note = func(items []nav.Item, above id, heading string) {
		for _, item := range items {
			if item.Link == "" {
				note(item.Items, above, item.Text)
				continue
			}
			to := s.resolve(routeOf(item.Link))
			if to == none || to == tocPage {
				note(item.Items, above, heading)
				continue
			}
			position++
			confidence := notInTOC // An article's list of links is more likely "see also".
			switch target := &s.pages[to]; {
			case s.resolve(target.Digest.Up) == tocPage:
				confidence = inParentPage
			case parentFolder(target.Route) == folder:
				confidence = inFolderIndex
			case tocPage == front:
				confidence = inHomePage
			case tocPage < to && !besideFront && parentFolder(target.Route) == parentFolder(p.Route):
				confidence = inSameFolder
			case p.Kind == page.Contents:
				confidence = inContentsPage
			}
			if confidence > tocEntries[to].confidence {
				tocEntries[to] = tocEntry{tocPage, above, heading, position, confidence}
			}
			note(item.Items, to, heading)
		}
	}
	note(contents, none, "")
}
