package outline

import (
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
)

// A portal is a site that holds several manuals, its products, each in a folder. A part is a product or the pages
// outside all of them. Each part has its own name, menus and reading order.
type part struct {
	folder string
	// trees has the editions that the part is published in.
	trees []*editionTree
}

// Products returns a portal's products, each as an outline whose base is its folder. Other sites have none.
func (o *Outline) Products() []*Outline { return o.products }

// ProductOf returns the product whose folder holds path, or nil.
func (o *Outline) ProductOf(path string) *Outline {
	for _, product := range o.products {
		if strings.HasPrefix(path+"/", product.folder) {
			return product
		}
	}
	return nil
}

// WithoutProducts returns the outline of the pages that are in no product.
func (o *Outline) WithoutProducts() *Outline {
	if o.landing != nil {
		return o.landing
	}
	return o
}

// partOf returns the outline that has the menus of the page at path.
func (o *Outline) partOf(path string) *Outline {
	if product := o.ProductOf(path); product != nil {
		return product
	}
	return o.WithoutProducts()
}

// findProducts looks for products among the folders in parent, which holds members. If there are none, it looks inside
// language and version folders, and inside one that holds most pages, such as /docs/.
func (s *structure) findProducts(parent string, members []id, navigation func(string) nav.Navigation) {
	var folders []string
	inFolder, named := map[string][]id{}, map[string]int{}
	for _, i := range members {
		p := &s.pages[i]
		named[p.Digest.SiteTitle]++
		if name, _, ok := strings.Cut(strings.TrimPrefix(p.Route, parent), "/"); ok && name != "" {
			folder := parent + name + "/"
			if inFolder[folder] == nil {
				folders = append(folders, folder)
			}
			inFolder[folder] = append(inFolder[folder], i)
		}
	}
	isEdition := func(folder string) bool {
		name := folder[len(parent) : len(folder)-1]
		// The pages of a hash router, at /#/, belong to the folder of its document.
		return name == "#" || nav.IsVersion(name) || isLanguageName(name, s.pages[inFolder[folder][0]].Lang)
	}
	var products []string
	certain, pages := 0, 0
	for _, folder := range folders {
		if isEdition(folder) {
			continue
		}
		if isManual, isCertain := s.isManual(folder, inFolder[folder], named, navigation); isManual {
			products, pages = append(products, folder), pages+len(inFolder[folder])
			if isCertain {
				certain++
			}
		}
	}
	if certain >= 2 || certain == 1 && len(products) >= 2 && 2*pages > len(members) {
		for _, folder := range products {
			s.addProduct(folder, inFolder[folder])
		}
		return
	}
	for _, folder := range folders {
		if strings.Count(folder[len(s.base):], "/") < maxProductDepth && (isEdition(folder) || 2*len(inFolder[folder]) > len(members)) {
			s.findProducts(folder, inFolder[folder], navigation)
		}
	}
}

// maxProductDepth is how far below the base a product's folder may be, as in /docs/en/product/.
const maxProductDepth = 3

// isManual reports whether a folder's pages are a manual of their own: they give a site name that no page around them
// gives or, if they give none, their menus stay in the folder. It is not certain of one page, or of pages with neither.
// named counts the pages in and around the folder by the site name that they give.
func (s *structure) isManual(folder string, members []id, named map[string]int, navigation func(string) nav.Navigation) (isManual, isCertain bool) {
	if name := s.vote(members, siteTitle); name != "" {
		inside := 0
		for _, i := range members {
			if s.pages[i].Digest.SiteTitle == name {
				inside++
			}
		}
		return inside == named[name], inside > 1
	}
	if len(members) < 2 {
		return false, false
	}
	var leaves func(nav.Item) bool
	leaves = func(item nav.Item) bool {
		to := s.resolve(routeOf(item.Link))
		return to != none && to != s.home && !strings.HasPrefix(s.pages[to].Route, folder) || slices.ContainsFunc(item.Items, leaves)
	}
	// The last page found is an ordinary one. The first may be a cover with no menus.
	n := navigation(s.pages[members[len(members)-1]].Route)
	menus := slices.Concat(n.Menu, n.Sidebar)
	return !slices.ContainsFunc(menus, leaves), len(menus) > 0
}

func (s *structure) addProduct(folder string, members []id) {
	if s.parts == nil {
		s.parts = []*part{{folder: s.base}}
	}
	s.parts = append(s.parts, &part{folder: folder})
	versions := map[string]bool{}
	for _, i := range members {
		versions[s.pages[i].Version] = true
	}
	delete(versions, "")
	for _, i := range members {
		p := &s.pages[i]
		p.part = len(s.parts) - 1
		// Products number their versions independently, and one with a single version offers no choice.
		if p.versionRoot = folder; len(versions) < 2 {
			p.override("", p.Description)
		}
	}
}

// arrangeParts arranges each part's share of an edition, and puts them one after another.
func (s *structure) arrangeParts(whole *editionTree, navigation func(string) nav.Navigation) {
	members := make([][]id, len(s.parts))
	for _, i := range whole.members {
		members[s.pages[i].part] = append(members[s.pages[i].part], i)
	}
	for at, p := range s.parts {
		if members[at] == nil {
			continue
		}
		t := &editionTree{Edition: whole.Edition, members: members[at]}
		s.arrange(t, navigation)
		whole.order = append(whole.order, t.order...)
		if slices.ContainsFunc(t.members, func(i id) bool { return s.pages[i].editions[0] == t.Edition }) {
			p.trees = append(p.trees, t)
		}
	}
}
