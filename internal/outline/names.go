package outline

import (
	"cmp"
	"regexp"
	"strings"
)

// About is how a site introduces itself to agents.
type About struct{ Title, Description, Instructions string }

// The most characters that an operator may put in each field of [About].
const (
	MaxTitle        = 150
	MaxDescription  = 1000
	MaxInstructions = 4000
)

// About returns configured, with an edition's own title and description where it has none.
func (o *Outline) About(e Edition, configured About) About {
	configured.Title = cmp.Or(configured.Title, o.TitleOf(e), "Documentation")
	configured.Description = cmp.Or(configured.Description, o.DescriptionOf(e))
	return configured
}

// Title returns the site's name.
func (o *Outline) Title() string { return o.TitleOf(o.defaultEdition()) }

// Description returns what the site says of itself.
func (o *Outline) Description() string { return o.DescriptionOf(o.defaultEdition()) }

// manPage matches a title such as "git(1) Manual Page", and captures the program's name.
var manPage = regexp.MustCompile(`^([\w.+-]+) ?\([1-9][a-z]*\)(?:\s.*)?$`)

// TitleOf returns the site's name in one edition: the one that its pages give, or else its first page's title.
// A portal is named by the pages outside its products.
func (o *Outline) TitleOf(e Edition) string {
	pages := o.namingPages(e)
	if len(pages) == 0 {
		return ""
	}
	return cmp.Or(o.vote(pages, siteTitle), manPage.ReplaceAllString(o.pages[pages[0]].Title, "$1"))
}

// DescriptionOf returns what the site says of itself in one edition.
func (o *Outline) DescriptionOf(e Edition) string {
	pages := o.namingPages(e)
	if len(pages) == 0 {
		return ""
	}
	return cmp.Or(o.vote(pages, func(p *pageInfo) string { return p.sharedDescription }), o.pages[pages[0]].Description)
}

// maxVoters is how many pages vote on a title or a description.
const maxVoters = 50

// namingPages returns the first pages of an edition that are in no product.
func (o *Outline) namingPages(e Edition) (pages []id) {
	landing := o.WithoutProducts()
	summaries := landing.byEdition[e]
	if summaries == nil && landing != o {
		summaries = landing.byEdition[landing.defaultEdition()]
	}
	for _, p := range summaries[:min(len(summaries), maxVoters)] {
		pages = append(pages, o.byRoute[p.Route])
	}
	return pages
}

func siteTitle(p *pageInfo) string { return p.Digest.SiteTitle }

// vote returns the value that at least a third of the first pages have, if any. Only the first page's language counts.
func (s *structure) vote(pages []id, value func(*pageInfo) string) string {
	counts, voters := map[string]int{}, 0
	for _, i := range pages {
		if p := &s.pages[i]; baseLanguage(p.Lang) == baseLanguage(s.pages[pages[0]].Lang) {
			counts[value(p)]++
			if voters++; voters == maxVoters {
				break
			}
		}
	}
	delete(counts, "")
	if text, count := commonest(counts); 3*count >= voters && (count > 1 || len(pages) == 1) {
		return text
	}
	return ""
}

// FolderOf returns the folder that is named after an edition's language or version and holds most of its pages, or the base.
func (o *Outline) FolderOf(e Edition) string {
	counts := map[string]int{}
	for _, p := range o.byEdition[e] {
		if p.Version != e.Version {
			continue
		}
		named, parent := o.folder, o.base
		for folder := range o.foldersOf(p.Route) {
			name := strings.TrimSuffix(folder[len(parent):], "/")
			if _, version, _ := o.splitAtVersion(folder); len(folder) > len(named) && (isLanguageName(name, e.Lang) || e.Version != "" && name == version) {
				named = folder
			}
			parent = folder
		}
		counts[named]++
	}
	folder, _ := commonest(counts)
	return cmp.Or(folder, o.folder)
}
