package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// listing is where a table of contents has a page.
type listing struct {
	// lister is the page with the table, and above is the entry that this one is nested in, or none.
	lister, above id
	heading       string
	position      int
	weight        weight
}

// weight says how surely a list that has a page is where that page belongs.
type weight int

const (
	unlisted weight = iota
	inContentsPage
	inSameFolder
	inHomePage
	inFolderIndex
	inParentPage
)

// maxMenus bounds the distinct menus that are counted.
const maxMenus = 64

// survey reads each distinct navigation in b once. It fills in b's menu and sidebars, and returns each page's best listing.
func (s *site) survey(b *book, navigation func(string) nav.Navigation) map[id]listing {
	type menu struct {
		name    string
		items   []nav.Item
		witness id
		pages   int
	}
	type reading struct {
		sidebar *node
		menu    *menu
	}
	var menus []*menu
	set, read, listings := sidebarSet{holder: map[signature]*node{}}, map[uint64]reading{}, map[id]listing{}
	b.sidebarOf = map[id]*node{}
	for _, i := range b.pages {
		p := &s.sources[i]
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
				r.menu = &menu{name: name, items: n.Menu, witness: i}
				menus = append(menus, r.menu)
			}
			s.noteListings(listings, i, n.Contents)
			read[p.Digest.Trees] = r
		}
		if r.sidebar != nil {
			b.sidebarOf[i] = r.sidebar
		}
		if r.menu != nil {
			r.menu.pages++
		}
	}
	// What only a few odd pages show is not the site's sidebar.
	if b.sidebars, b.menu = set.sidebars, newRoot(); 20*len(b.sidebarOf) < len(b.pages) && len(b.sidebarOf) < 5 && b.sidebarOf[s.home] == nil {
		b.sidebars, b.sidebarOf = nil, nil
	}
	if len(menus) > 0 {
		// A menu that few pages share is a row of links of their own.
		if m := slices.MaxFunc(menus, func(a, b *menu) int { return cmp.Compare(a.pages, b.pages) }); 3*m.pages >= len(b.pages) {
			b.menu.merge(m.items, m.witness)
		} else if m = menus[0]; m.witness == s.home {
			b.menu.merge(m.items, m.witness)
		}
	}
	s.link(b.menu)
	for _, sidebar := range b.sidebars {
		s.link(sidebar)
	}
	return listings
}

// besideHome reports whether path is in the home page's folder, which tells nothing of its subject.
func (s *site) besideHome(path string) bool {
	return s.home == none || strings.HasPrefix(route.Key(s.sources[s.home].Route)+"/", parentFolder(path))
}

func menuName(items []nav.Item) string {
	var name strings.Builder
	for _, item := range items {
		name.WriteString(item.Text + "\n" + route.Key(item.Link) + "\n")
	}
	return name.String()
}

// noteListings records the entries of a page's contents, where they are better evidence than what is known.
func (s *site) noteListings(listings map[id]listing, lister id, contents []nav.Item) {
	p, position := &s.sources[lister], 0
	folder := strings.TrimSuffix(route.Key(p.Route), "/") + "/"
	var note func(items []nav.Item, above id, heading string)
	note = func(items []nav.Item, above id, heading string) {
		for _, item := range items {
			if item.Link == "" {
				note(item.Items, above, item.Text)
				continue
			}
			to := s.resolve(routeOf(item.Link))
			if to == none || to == lister {
				note(item.Items, above, heading)
				continue
			}
			position++
			weight := unlisted // An article's list of links is more likely "see also".
			switch target := &s.sources[to]; {
			case s.resolve(target.Digest.Up) == lister:
				weight = inParentPage
			case parentFolder(target.Route) == folder:
				weight = inFolderIndex
			case lister == s.home:
				weight = inHomePage
			case lister < to && !s.besideHome(p.Route) && parentFolder(target.Route) == parentFolder(p.Route):
				weight = inSameFolder
			case p.Kind == page.Contents:
				weight = inContentsPage
			}
			if weight > listings[to].weight {
				listings[to] = listing{lister, above, heading, position, weight}
			}
			note(item.Items, to, heading)
		}
	}
	note(contents, none, "")
}
