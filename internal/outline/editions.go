package outline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// Edition is the site in one language and version. Version is empty on a site without versions.
type Edition struct{ Lang, Version string }

// Key returns a string that names e and no other edition.
func (e Edition) Key() string { return e.Lang + "/" + e.Version }

// book is an edition's pages and their arrangement.
type book struct {
	Edition
	// pages is in order of discovery, and order in reading order.
	pages, order []id
	// front is the edition's home page. The pages under it are at the top level.
	front id
	// tree holds each page once. Sidebars and the menu are as the site shows them.
	tree      *node
	sidebars  []*node
	sidebarOf map[id]*node
	menu      *node
}

// makeBooks sorts the listed pages into editions.
func (s *site) makeBooks(offered choices) {
	s.settleLocales(offered)
	families := map[string]map[string]bool{}
	all := map[string]bool{}
	for _, p := range s.listed {
		if p.Version != "" {
			if families[p.family] == nil {
				families[p.family] = map[string]bool{}
			}
			families[p.family][p.Version], all[p.Version] = true, true
		}
	}
	s.versions = slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		position := func(v string) uint { return uint(slices.Index(offered.versions, v)) } // absent comes last
		return cmp.Or(cmp.Compare(position(a), position(b)), newestFirst(a, b))
	})
	main := s.mainEdition()
	books := map[Edition]*book{}
	open := func(e Edition) {
		if books[e] == nil {
			books[e] = &book{Edition: e}
		}
	}
	for _, p := range s.listed {
		p.editions = []Edition{{s.folded[normal(p.Lang)], cmp.Or(p.Version, main.Version)}}
		open(p.editions[0])
	}
	s.books = slices.SortedFunc(maps.Values(books), func(a, b *book) int {
		return cmp.Or(firstIs(main.Version, a.Version, b.Version), firstIs(main.Lang, a.Lang, b.Lang),
			cmp.Compare(slices.Index(s.versions, a.Version), slices.Index(s.versions, b.Version)), cmp.Compare(a.Lang, b.Lang))
	})
	slices.SortFunc(s.locales, func(a, b Locale) int { return cmp.Or(firstIs(main.Lang, a.Lang, b.Lang), cmp.Compare(a.Lang, b.Lang)) })

	// A page with no version is in each version. So is the newest version of a part that is numbered on its own.
	newest := map[string]string{}
	for family, versions := range families {
		if newest[family] = main.Version; !versions[main.Version] {
			newest[family] = slices.MinFunc(slices.Collect(maps.Keys(versions)), newestFirst)
		}
	}
	type kind struct {
		Edition
		family        string
		isUnversioned bool
	}
	editionsOf := map[kind][]Edition{}
	for i, p := range s.listed {
		k := kind{p.editions[0], p.family, p.Version == ""}
		if editionsOf[k] == nil {
			editions := p.editions
			for _, b := range s.books {
				standsIn := p.family != "" && p.Version == newest[p.family] && !families[p.family][b.Version]
				if b.Lang == k.Lang && b.Edition != k.Edition && (k.isUnversioned || standsIn) {
					editions = append(editions, b.Edition)
				}
			}
			editionsOf[k] = slices.Clip(editions)
		}
		p.editions = editionsOf[k]
		for _, e := range p.editions {
			books[e].pages = append(books[e].pages, i)
		}
	}
}

// firstIs orders first before everything else.
func firstIs(first, a, b string) int {
	switch {
	case a == first && b != first:
		return -1
	case a != first && b == first:
		return 1
	}
	return 0
}

// mainEdition is the home page's, as far as that has one.
func (s *site) mainEdition() (main Edition) {
	if len(s.locales) == 0 {
		return main
	}
	main.Lang = s.locales[0].Lang
	if s.home != none {
		main = Edition{s.folded[normal(s.sources[s.home].Lang)], s.sources[s.home].Version}
	}
	if main.Version != "" || len(s.versions) == 0 {
		return main
	}
	// Generators serve the default version at the shortest path.
	depth := map[string]int{}
	for _, p := range s.listed {
		if p.Version != "" && !strings.Contains(p.Route, "/"+p.Version+"/") && !strings.HasSuffix(p.Route, "/"+p.Version) {
			if _, name, _ := s.splitAtVersion(p.Route); name == "" {
				depth[p.Version]++
			}
		}
	}
	if main.Version, _ = commonest(depth); main.Version == "" {
		main.Version = slices.MinFunc(s.versions, newestFirst)
	}
	return main
}

// Editions returns the editions that have pages, the default one first.
func (o *Outline) Editions() []Edition { return o.editions }

// EditionsOf returns the editions that list p, its own first. It is empty only for a page that is not listed.
func (o *Outline) EditionsOf(p *page.Summary) []Edition {
	i := o.find(p.Route)
	if i == none {
		return nil
	}
	editions := slices.Clone(o.sources[i].editions)
	for at, e := range editions {
		editions[at] = o.masked(e)
	}
	return editions
}

// Pages returns an edition's pages in reading order.
func (o *Outline) Pages(e Edition) []*page.Summary { return o.reading[e] }

// Locales returns the site's languages, the default one first. It is never nil.
func (o *Outline) Locales() []Locale {
	editions := o.Editions()
	return slices.DeleteFunc(append([]Locale{}, o.locales...), func(l Locale) bool {
		return !slices.ContainsFunc(editions, func(e Edition) bool { return e.Lang == l.Lang })
	})
}

// Versions returns the site's versions in the order of its switcher, or else the newest first. It is never nil.
func (o *Outline) Versions() []string {
	return slices.DeleteFunc(append([]string{}, o.versions...), func(v string) bool { return !o.shownVersions[v] })
}

// DefaultVersion is empty on a site without versions.
func (o *Outline) DefaultVersion() string { return o.defaultEdition().Version }

func (o *Outline) defaultEdition() Edition {
	if len(o.editions) == 0 {
		return Edition{}
	}
	return o.editions[0]
}

// Edition returns the edition that a caller means. An empty lang or version is that of the page at openPath or, failing
// that, the default. The error for an unknown one lists the choices.
func (o *Outline) Edition(openPath, lang, version string) (Edition, error) {
	e := o.defaultEdition()
	if i := o.find(openPath); i != none {
		e = o.masked(o.sources[i].editions[0])
	}
	if o.Len() == 0 {
		return Edition{lang, version}, nil
	}
	var err error
	if lang != "" {
		if e.Lang, err = o.matchLanguage(lang, e.Lang); err != nil {
			return Edition{}, err
		}
	}
	if version != "" {
		if e.Version, err = o.matchVersion(version); err != nil {
			return Edition{}, err
		}
	}
	if o.reading[e] == nil {
		// What the caller left open gives way: an old version may exist in one language only.
		for _, other := range o.Editions() {
			if (lang == "" || other.Lang == e.Lang) && (version == "" || other.Version == e.Version) {
				return other, nil
			}
		}
	}
	return e, nil
}

func (o *Outline) matchLanguage(lang, preferred string) (string, error) {
	locales, lang := o.Locales(), strings.TrimSpace(lang)
	for _, matches := range []func(Locale) bool{
		func(l Locale) bool { return l.Lang == o.folded[normal(lang)] },
		func(l Locale) bool { return l.Lang == preferred && primary(l.Lang) == normal(lang) },
		func(l Locale) bool { return primary(l.Lang) == primary(lang) || strings.EqualFold(l.Label, lang) },
	} {
		if i := slices.IndexFunc(locales, matches); i >= 0 {
			return locales[i].Lang, nil
		}
	}
	tags := make([]string, len(locales))
	for i, l := range locales {
		tags[i] = l.Lang
	}
	return "", fmt.Errorf("this site has no language %q; leave lang out or use one of: %s", lang, strings.Join(tags, ", "))
}

func (o *Outline) matchVersion(version string) (string, error) {
	versions := o.Versions()
	bare := func(v string) string { return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(v)), "v") }
	if slices.Contains(versions, version) {
		return version, nil
	}
	if i := slices.IndexFunc(versions, func(v string) bool { return bare(v) == bare(version) }); i >= 0 {
		return versions[i], nil
	}
	if len(versions) == 0 {
		return "", fmt.Errorf("this site has no versions, so none called %q; leave version out", version)
	}
	return "", fmt.Errorf("this site has no version %q; leave version out or use one of: %s", version, strings.Join(versions, ", "))
}
