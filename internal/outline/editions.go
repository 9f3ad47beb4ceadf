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

// editionTree is an edition's pages and their arrangement.
type editionTree struct {
	Edition
	// members is in order of discovery, and order in reading order.
	members, order []id
	// front is the edition's home page. The pages under it are at the top level.
	front id
	// The tree at root holds each page once. Sidebars and the menu are as the site shows them.
	root      *node
	sidebars  []*node
	sidebarOf map[id]*node
	menu      *node
}

// splitEditions sorts the listed pages into editions, the default one first.
func (s *structure) splitEditions(offered switchers) []*editionTree {
	s.inferLocales(offered)
	versionsIn := map[string]map[string]bool{}
	all := map[string]bool{}
	for _, p := range s.listed {
		if p.Version != "" {
			if versionsIn[p.versionRoot] == nil {
				versionsIn[p.versionRoot] = map[string]bool{}
			}
			versionsIn[p.versionRoot][p.Version], all[p.Version] = true, true
		}
	}
	s.versions = slices.SortedFunc(maps.Keys(all), func(a, b string) int {
		position := func(v string) uint { return uint(slices.Index(offered.versions, v)) } // absent comes last
		return cmp.Or(cmp.Compare(position(a), position(b)), newestFirst(a, b))
	})
	main := s.mainEdition()
	trees := map[Edition]*editionTree{}
	for _, p := range s.listed {
		e := Edition{s.localeOf[normalTag(p.Lang)], cmp.Or(p.Version, main.Version)}
		if p.editions = []Edition{e}; trees[e] == nil {
			trees[e] = &editionTree{Edition: e}
		}
	}
	sorted := slices.SortedFunc(maps.Values(trees), func(a, b *editionTree) int {
		return cmp.Or(firstIs(main.Version, a.Version, b.Version), firstIs(main.Lang, a.Lang, b.Lang),
			cmp.Compare(slices.Index(s.versions, a.Version), slices.Index(s.versions, b.Version)), cmp.Compare(a.Lang, b.Lang))
	})
	slices.SortFunc(s.locales, func(a, b Locale) int { return cmp.Or(firstIs(main.Lang, a.Lang, b.Lang), cmp.Compare(a.Lang, b.Lang)) })

	// A page with no version is in every version. Where /cli/ and /db/ have versions of their own, /cli/'s newest is
	// also in each version that only /db/ has.
	newest := map[string]string{}
	for versionRoot, versions := range versionsIn {
		if newest[versionRoot] = main.Version; !versions[main.Version] {
			newest[versionRoot] = slices.MinFunc(slices.Collect(maps.Keys(versions)), newestFirst)
		}
	}
	type kind struct {
		Edition
		versionRoot   string
		isUnversioned bool
	}
	editionsOf := map[kind][]Edition{}
	for i, p := range s.listed {
		k := kind{p.editions[0], p.versionRoot, p.Version == ""}
		if editionsOf[k] == nil {
			editions := p.editions
			for _, t := range sorted {
				isFallback := p.versionRoot != "" && p.Version == newest[p.versionRoot] && !versionsIn[p.versionRoot][t.Version]
				if t.Lang == k.Lang && t.Edition != k.Edition && (k.isUnversioned || isFallback) {
					editions = append(editions, t.Edition)
				}
			}
			editionsOf[k] = slices.Clip(editions)
		}
		p.editions = editionsOf[k]
		for _, e := range p.editions {
			trees[e].members = append(trees[e].members, i)
		}
	}
	return sorted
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
func (s *structure) mainEdition() (main Edition) {
	if len(s.locales) == 0 {
		return main
	}
	main.Lang = s.locales[0].Lang
	if s.home != none {
		main = Edition{s.localeOf[normalTag(s.pages[s.home].Lang)], s.pages[s.home].Version}
	}
	if main.Version != "" || len(s.versions) == 0 {
		return main
	}
	// Generators serve the default version without a version folder.
	unprefixed := map[string]int{}
	for _, p := range s.listed {
		if p.Version != "" && !strings.Contains(p.Route, "/"+p.Version+"/") && !strings.HasSuffix(p.Route, "/"+p.Version) {
			if _, name, _ := s.splitAtVersion(p.Route); name == "" {
				unprefixed[p.Version]++
			}
		}
	}
	if main.Version, _ = commonest(unprefixed); main.Version == "" {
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
	editions := slices.Clone(o.pages[i].editions)
	for at, e := range editions {
		editions[at] = o.redact(e)
	}
	return editions
}

// Pages returns an edition's pages in reading order.
func (o *Outline) Pages(e Edition) []*page.Summary { return o.byEdition[e] }

// Locales returns the site's languages, the default one first. It is never nil.
func (o *Outline) Locales() []Locale {
	return slices.DeleteFunc(append([]Locale{}, o.locales...), func(l Locale) bool {
		return !slices.ContainsFunc(o.editions, func(e Edition) bool { return e.Lang == l.Lang })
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

// Edition returns the edition that a caller means. An empty lang or version is that of the page or product at openPath or,
// failing that, the default. The error for an unknown one lists the known ones.
func (o *Outline) Edition(openPath, lang, version string) (Edition, error) {
	e := o.defaultEdition()
	open := o.find(openPath)
	if product := o.ProductOf(openPath); open == none && product != nil {
		open = o.find(product.all[0].Route)
	}
	if open != none {
		e = o.redact(o.pages[open].editions[0])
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
	if o.byEdition[e] == nil {
		// An old version may exist in one language only, so change whichever of the two the caller did not give.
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
		func(l Locale) bool { return l.Lang == o.localeOf[normalTag(lang)] },
		func(l Locale) bool { return l.Lang == preferred && baseLanguage(l.Lang) == normalTag(lang) },
		func(l Locale) bool {
			return baseLanguage(l.Lang) == baseLanguage(lang) || strings.EqualFold(l.Label, lang)
		},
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
