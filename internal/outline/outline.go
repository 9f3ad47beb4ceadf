// Package outline works out a site's structure from its pages: duplicates, languages, versions and reading order.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Crawled is an HTML page that the crawler saw and may use.
type Crawled struct {
	*page.Summary
	// Order is the page's position in breadth-first order of discovery.
	Order int
	// Digest summarises the page's navigation, so that Build loads each distinct one once.
	Digest nav.Digest
}

// Outline is the structure of a site. It is immutable, and so are the slices and summaries that it returns.
type Outline struct {
	*structure
	// part is what this outline covers: the whole site, or one part of a portal.
	part
	// products and landing are the parts of a portal. landing has the pages outside the products.
	products []*Outline
	landing  *Outline
	// hidden is set, by id, for the pages that [Outline.Filter] took out.
	hidden []bool
	all    []*page.Summary
	// byEdition holds the pages that are not hidden, in reading order.
	byEdition map[Edition][]*page.Summary
	// editions are those with pages to show, and shownVersions the versions with pages of their own.
	editions      []Edition
	shownVersions map[string]bool
}

// structure is what an outline shares with its filtered views.
type structure struct {
	base string
	// pages is in order of discovery. An id is an index in it.
	pages   []pageInfo
	home    id
	byRoute map[string]id
	// byTwin and byKey find a page by its other URL variants, such as /a for /a.html.
	byTwin, byKey map[string]id
	// routers holds the keys of the paths at which a query or a hash names the page.
	routers map[string]bool
	// parts is nil unless the site is a portal. The first has the pages outside the products.
	parts    []*part
	locales  []Locale
	versions []string
	// localeOf maps each lower-case language tag to the locale that it counts as.
	localeOf map[string]string
}

type id = int32

const none id = -1

// pageInfo is a crawled page and what has been inferred about it.
type pageInfo struct {
	Crawled
	// original is the listed page that this one duplicates or redirects to, itself if it is listed, or none.
	original id
	// versionRoot is the folder whose versions this page's is one of: its product's, or the parent of its version folder.
	versionRoot string
	// part is an index in the structure's parts.
	part int
	// editions are those that list the page, its own first.
	editions []Edition
	// sharedDescription is the one that the page gave, if it was replaced because many pages give it.
	sharedDescription string
	previous, next    id
}

// override gives p another version and description. Its summary is shared with the caller, so it is copied first.
func (p *pageInfo) override(version, description string) {
	if p.Version != version || p.Description != description {
		p.Summary = new(*p.Summary)
		p.Version, p.Description = version, description
	}
}

// Build returns the outline of the site under base, whose home page is at the route home. The same pages, in whatever
// order, give the same outline. It calls navigation only while it runs.
func Build(base, home string, pages []Crawled, navigation func(route string) nav.Navigation) *Outline {
	s := newStructure(base, pages)
	s.home = s.follow(s.lookUp(home))
	s.inferVersions()
	s.chooseOriginals()
	s.replaceSharedDescriptions()
	var listed []id
	for i := range s.listed {
		listed = append(listed, i)
	}
	s.findProducts(s.base, listed, navigation)
	whole := part{s.base, s.splitEditions(s.readSwitchers(navigation))}
	for _, t := range whole.trees {
		if s.parts == nil {
			s.arrange(t, navigation)
		} else {
			s.arrangeParts(t, navigation)
		}
	}
	return s.viewWithParts(whole, make([]bool, len(s.pages)))
}

func newStructure(base string, pages []Crawled) *structure {
	s := &structure{base: strings.TrimSuffix(base, "/") + "/", pages: make([]pageInfo, len(pages))}
	for i, p := range pages {
		s.pages[i] = pageInfo{Crawled: p, previous: none, next: none}
	}
	slices.SortFunc(s.pages, func(a, b pageInfo) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Route, b.Route))
	})
	s.indexRoutes()
	return s
}

// Filter returns the outline without the pages whose routes keep refuses, and without all that was read from them.
func (o *Outline) Filter(keep func(route string) bool) *Outline {
	hidden := slices.Clone(o.hidden)
	for i := range hidden {
		hidden[i] = hidden[i] || !keep(o.pages[i].Route)
	}
	if slices.Equal(hidden, o.hidden) {
		return o
	}
	return o.viewWithParts(o.part, hidden)
}

func (s *structure) viewWithParts(whole part, hidden []bool) *Outline {
	o := s.view(whole, hidden)
	for i, p := range s.parts {
		if v := s.view(*p, hidden); i == 0 {
			o.landing = v
		} else if v.Len() > 0 {
			o.products = append(o.products, v)
		}
	}
	return o
}

func (s *structure) view(of part, hidden []bool) *Outline {
	o := &Outline{structure: s, part: of, hidden: hidden, byEdition: map[Edition][]*page.Summary{}, shownVersions: map[string]bool{}}
	for _, t := range o.trees {
		var pages []*page.Summary
		for _, i := range t.order {
			if p := o.summary(i); p != nil {
				pages, o.shownVersions[p.Version] = append(pages, p), true
				if s.pages[i].editions[0] == t.Edition {
					o.all = append(o.all, p)
				}
			}
		}
		if pages != nil {
			o.byEdition[t.Edition] = slices.Clip(pages)
		}
	}
	for _, t := range o.trees {
		if e := o.redact(t.Edition); o.byEdition[t.Edition] != nil && !slices.Contains(o.editions, e) {
			o.editions, o.byEdition[e] = append(o.editions, e), o.byEdition[t.Edition]
		}
	}
	o.all, o.editions = slices.Clip(o.all), slices.Clip(o.editions)
	return o
}

// redact clears e's version if only hidden pages have it, since its name would reveal them.
func (o *Outline) redact(e Edition) Edition {
	if !o.shownVersions[e.Version] {
		e.Version = ""
	}
	return e
}

// summary returns nil for none and for a hidden page.
func (o *Outline) summary(i id) *page.Summary {
	if i == none || o.hidden[i] {
		return nil
	}
	return o.pages[i].Summary
}

// Base returns the path that the site or product lies under, with a slash at its end.
func (o *Outline) Base() string { return o.folder }

// Len returns the number of listed pages.
func (o *Outline) Len() int { return len(o.all) }

// All returns each listed page once: edition by edition, in reading order.
func (o *Outline) All() []*page.Summary { return o.all }

// Find returns the listed page at path, in any URL variant. For a redirect or a copy, it is the original.
func (o *Outline) Find(path string) (*page.Summary, bool) {
	p := o.summary(o.find(path))
	return p, p != nil
}

func (o *Outline) find(path string) id {
	if i := o.lookUp(path); o.summary(i) != nil && o.summary(o.pages[i].original) != nil {
		return o.pages[i].original
	}
	return none
}

// Neighbours returns the pages before and after the one at path: those that it links to as such or, on a site without
// such links, those in reading order. Either may be nil.
func (o *Outline) Neighbours(path string) (previous, next *page.Summary) {
	i := o.find(path)
	if i == none {
		return nil, nil
	}
	return o.summary(o.pages[i].previous), o.summary(o.pages[i].next)
}

func (s *structure) indexRoutes() {
	n := len(s.pages)
	s.byRoute, s.byTwin, s.byKey = make(map[string]id, n), make(map[string]id, n), make(map[string]id, n)
	s.routers = map[string]bool{}
	for i := range s.pages {
		p := &s.pages[i]
		if path := route.Bare(p.Route); path != p.Route && isReadable(p.Kind) {
			s.routers[route.Key(path)] = true
		}
		// The page /a/ wins over the redirect /a that shares its key.
		claim := func(index map[string]id, variant string) {
			if held, ok := index[variant]; !ok || isReadable(p.Kind) && !isReadable(s.pages[held].Kind) {
				index[variant] = id(i)
			}
		}
		claim(s.byRoute, p.Route)
		claim(s.byTwin, route.Twin(p.Route))
		claim(s.byKey, route.Key(p.Route))
	}
}

// lookUp returns the crawled page at path, or none.
func (s *structure) lookUp(path string) id {
	if i, ok := s.byRoute[path]; ok {
		return i
	}
	if path == "" {
		return none
	}
	if i, ok := s.byTwin[route.Twin(strings.TrimSuffix(path, ".md"))]; ok {
		return i
	}
	if i, ok := s.byKey[route.Key(path)]; ok {
		return i
	}
	if bare := route.Bare(path); bare != path && !s.routers[route.Key(bare)] {
		return s.lookUp(bare)
	}
	return none
}

// resolve returns the listed page that path stands for, or none.
func (s *structure) resolve(path string) id {
	if i := s.lookUp(path); i != none {
		return s.pages[i].original
	}
	return none
}

// listed yields the listed pages in order of discovery.
func (s *structure) listed(yield func(id, *pageInfo) bool) {
	for i := range s.pages {
		if p := &s.pages[i]; p.original == id(i) && !yield(id(i), p) {
			return
		}
	}
}

// commonest returns the key with the highest count, the least such key in a tie.
func commonest(counts map[string]int) (key string, count int) {
	for k, n := range counts {
		if n > count || n == count && k < key {
			key, count = k, n
		}
	}
	return key, count
}
