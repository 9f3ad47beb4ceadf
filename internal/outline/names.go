package outline

import (
	"cmp"
	"strings"
)

// Title returns the site's name.
func (o *Outline) Title() string { return o.TitleOf(o.defaultEdition()) }

// Description returns what the site says of itself.
func (o *Outline) Description() string { return o.DescriptionOf(o.defaultEdition()) }

// titleSamples is how many of an edition's first pages vote on its title and description.
const titleSamples = 50

// vote returns what at least a third of an edition's first pages say, if anything.
func (o *Outline) vote(e Edition, says func(*pageInfo) string) string {
	pages, counts := o.byEdition[e], map[string]int{}
	pages = pages[:min(len(pages), titleSamples)]
	for _, p := range pages {
		counts[says(&o.pages[o.byRoute[p.Route]])]++
	}
	delete(counts, "")
	if text, count := commonest(counts); 3*count >= len(pages) && (count > 1 || len(pages) == 1) {
		return text
	}
	return ""
}

// TitleOf returns the site's name in one edition.
func (o *Outline) TitleOf(e Edition) string {
	if len(o.byEdition[e]) == 0 {
		return ""
	}
	return cmp.Or(o.vote(e, func(p *pageInfo) string { return p.Digest.SiteTitle }), o.byEdition[e][0].Title)
}

// DescriptionOf returns what the site says of itself in one edition.
func (o *Outline) DescriptionOf(e Edition) string {
	if len(o.byEdition[e]) == 0 {
		return ""
	}
	return cmp.Or(o.vote(e, func(p *pageInfo) string { return p.sharedDescription }), o.byEdition[e][0].Description)
}

// FolderOf returns the folder that is named after an edition's language or version and holds most of its pages, or the base.
func (o *Outline) FolderOf(e Edition) string {
	counts := map[string]int{}
	for _, p := range o.byEdition[e] {
		if p.Version != e.Version {
			continue
		}
		named, parent := o.base, o.base
		for folder := range o.foldersOf(p.Route) {
			name := strings.TrimSuffix(folder[len(parent):], "/")
			if _, version, _ := o.splitAtVersion(folder); name != "" && (isLanguageName(name, e.Lang) || e.Version != "" && name == version) {
				named = folder
			}
			parent = folder
		}
		counts[named]++
	}
	folder, _ := commonest(counts)
	return cmp.Or(folder, o.base)
}
