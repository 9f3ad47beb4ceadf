// Package outline puts the pages of a site together: each real page once, by language and version, in reading order.
package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Source is an HTML page that the crawler saw and may use.
type Source struct {
	*page.Summary
	// Order is the page's position in breadth-first order of discovery.
	Order int
	// Digest is that of the page's navigation. With it, Build reads each distinct navigation once; without, every page's.
	Digest nav.Digest
}

// Outline is the structure of a site. It is immutable, and so are the slices and summaries that it returns.
type Outline struct {
	*site
	// hidden is set, by index in sources, for the pages that [Outline.Filter] took out.
	hidden []bool
	all    []*page.Summary
	// reading holds each book's pages that are not hidden.
	reading map[Edition][]*page.Summary
	// editions are those with pages to show, and shownVersions the versions with pages of their own.
	editions      []Edition
	shownVersions map[string]bool
}

// site is what an outline shares with its filtered views.
type site struct {
	base string
	// sources is in order of discovery. An id is an index in it.
	sources []source
	home    id
	byRoute map[string]id
	// byTwin and byKey hold the other spellings.
	byTwin, byKey map[string]id
	// books begins with the default edition.
	books    []*book
	locales  []Locale
	versions []string
	// folded maps a language tag that is not a locale of its own to the one that it counts as.
	folded map[string]string
}

type id = int32

const none id = -1

type source struct {
	Source
	// original is the listed page that this one is, copies or leads to; or none.
	original id
	// family is the folder that holds this page's version and its siblings, if only the path tells the version.
	family string
	// editions are those that list the page, its own first.
	editions []Edition
	// sharedDescription is the one that the page gave, if it was replaced because many pages give it.
	sharedDescription string
	previous, next    id
}

// revise gives p another version and description. Its summary is shared with the caller, so it is copied first.
func (p *source) revise(version, description string) {
	if p.Version != version || p.Description != description {
		p.Summary = new(*p.Summary)
		p.Version, p.Description = version, description
	}
}

// Build returns the outline of the site under base, whose home page is at the route home. The same pages, in whatever
// order, give the same outline. It calls navigation only while it runs, and keeps nothing of what repeats.
func Build(base, home string, pages []Source, navigation func(route string) nav.Navigation) *Outline {
	s := &site{base: strings.TrimSuffix(base, "/") + "/", sources: make([]source, len(pages))}
	for i, p := range pages {
		if p.Digest.Trees == 0 && isReadable(p.Kind) {
			p.Digest = navigation(p.Route).Digest()
		}
		s.sources[i] = source{Source: p, previous: none, next: none}
	}
	slices.SortFunc(s.sources, func(a, b source) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Route, b.Route))
	})
	s.indexRoutes()
	s.home = s.follow(s.lookUp(home))
	s.settleVersions()
	s.chooseOriginals()
	s.replaceSharedDescriptions()
	offered := s.readChoices(navigation)
	s.makeBooks(offered)
	for _, b := range s.books {
		s.arrange(b, navigation)
	}
	return s.view(make([]bool, len(s.sources)))
}

// Filter returns the outline without the pages whose routes keep refuses, and without all that was read from them.
func (o *Outline) Filter(keep func(route string) bool) *Outline {
	hidden := slices.Clone(o.hidden)
	for i := range hidden {
		hidden[i] = hidden[i] || !keep(o.sources[i].Route)
	}
	if slices.Equal(hidden, o.hidden) {
		return o
	}
	return o.view(hidden)
}

func (s *site) view(hidden []bool) *Outline {
	o := &Outline{site: s, hidden: hidden, reading: map[Edition][]*page.Summary{}, shownVersions: map[string]bool{}}
	for _, b := range s.books {
		var pages []*page.Summary
		for _, i := range b.order {
			if p := o.summary(i); p != nil {
				pages, o.shownVersions[p.Version] = append(pages, p), true
				if s.sources[i].editions[0] == b.Edition {
					o.all = append(o.all, p)
				}
			}
		}
		if pages != nil {
			o.reading[b.Edition] = slices.Clip(pages)
		}
	}
	for _, b := range s.books {
		if e := o.masked(b.Edition); o.reading[b.Edition] != nil && !slices.Contains(o.editions, e) {
			o.editions, o.reading[e] = append(o.editions, e), o.reading[b.Edition]
		}
	}
	o.all, o.editions = slices.Clip(o.all), slices.Clip(o.editions)
	return o
}

// masked returns e without its version if only hidden pages have that, so that not even its name gets out.
func (o *Outline) masked(e Edition) Edition {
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
	return o.sources[i].Summary
}

// Base returns the path that the site lies under, with a slash at its end.
func (o *Outline) Base() string { return o.base }

// Len returns the number of listed pages.
func (o *Outline) Len() int { return len(o.all) }

// All returns each listed page once: edition by edition, in reading order.
func (o *Outline) All() []*page.Summary { return o.all }

// Find returns the listed page at path, however that is spelt. For a redirect or a copy, it is the original.
func (o *Outline) Find(path string) (*page.Summary, bool) {
	p := o.summary(o.find(path))
	return p, p != nil
}

func (o *Outline) find(path string) id {
	if i := o.lookUp(path); o.summary(i) != nil && o.summary(o.sources[i].original) != nil {
		return o.sources[i].original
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
	return o.summary(o.sources[i].previous), o.summary(o.sources[i].next)
}

func (s *site) indexRoutes() {
	n := len(s.sources)
	s.byRoute, s.byTwin, s.byKey = make(map[string]id, n), make(map[string]id, n), make(map[string]id, n)
	for i := range s.sources {
		p := &s.sources[i]
		// A page has a better claim to a spelling than the redirect from /a to /a/.
		claim := func(index map[string]id, spelling string) {
			if held, ok := index[spelling]; !ok || isReadable(p.Kind) && !isReadable(s.sources[held].Kind) {
				index[spelling] = id(i)
			}
		}
		claim(s.byRoute, p.Route)
		claim(s.byTwin, route.Twin(p.Route))
		claim(s.byKey, route.Key(p.Route))
	}
}

// lookUp returns the source at path, or none.
func (s *site) lookUp(path string) id {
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
	return none
}

// resolve returns the listed page that path stands for, or none.
func (s *site) resolve(path string) id {
	if i := s.lookUp(path); i != none {
		return s.sources[i].original
	}
	return none
}

// listed yields the listed pages in order of discovery.
func (s *site) listed(yield func(id, *source) bool) {
	for i := range s.sources {
		if p := &s.sources[i]; p.original == id(i) && !yield(id(i), p) {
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
