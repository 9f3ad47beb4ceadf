package outline

import (
	"slices"
	"strings"
	"unicode"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

func isReadable(kind page.Kind) bool {
	return kind == page.Article || kind == page.Contents || kind == page.Shell
}

// maxRedirects is how many a browser follows.
const maxRedirects = 20

// follow returns the readable page that i is or redirects to, or none.
func (s *structure) follow(i id) id {
	for range maxRedirects {
		if i == none || isReadable(s.pages[i].Kind) {
			return i
		}
		stub := &s.pages[i]
		target, err := route.URL(stub.Route).Parse(strings.TrimSpace(stub.Target))
		// We do not know the site's host names, so the path of an absolute target counts unless it is a bare host.
		if stub.Kind != page.Redirect || err != nil || target.Host != "" && len(target.Path) <= 1 {
			return none
		}
		to := s.lookUp(route.New(target.Path, target.RawQuery))
		if to == i { // from /a to /a/, which the crawler saw as another URL variant
			to = s.byKey[route.Key(stub.Route)]
		}
		i = to
	}
	return none
}

// chooseOriginals decides which pages are listed, and which listed page each of the others stands for.
func (s *structure) chooseOriginals() {
	type content struct {
		fingerprint uint64
		version     string
	}
	// URL variants of a page are duplicates even if their text differs, as by a timestamp.
	firstVariant := func(p *pageInfo) id { return s.byTwin[route.Twin(p.Route)] }
	best := map[content]id{}
	for i := range s.pages {
		p := &s.pages[i]
		if !isReadable(p.Kind) || firstVariant(p) != id(i) || p.Fingerprint == 0 {
			continue
		}
		key := content{p.Fingerprint, p.Version}
		if held, ok := best[key]; !ok || s.preference(id(i)) > s.preference(held) {
			best[key] = id(i)
		}
	}
	for i := range s.pages {
		original := s.follow(id(i))
		if original != none {
			original = firstVariant(&s.pages[original])
			if kept, ok := best[content{s.pages[original].Fingerprint, s.pages[original].Version}]; ok {
				original = kept
			}
		}
		s.pages[i].original = original
	}
	if s.home != none {
		s.home = s.pages[s.home].original
	}
	s.unlistSinglePageManuals()
}

// preference ranks duplicates. The highest is listed.
func (s *structure) preference(i id) (score int) {
	p := &s.pages[i]
	// The home page comes first because servers fall back to it for any path. Text that is the same under several
	// language tags is untranslated.
	for _, holds := range []bool{
		s.home != none && route.Twin(p.Route) == route.Twin(s.pages[s.home].Route),
		s.home != none && baseLanguage(p.Lang) == baseLanguage(s.pages[s.home].Lang),
		s.namesLanguage(p.Route, p.Lang),
		p.Canonical == "" || route.Key(p.Canonical) == route.Key(p.Route),
		p.Canonical == p.Route,
		strings.HasSuffix(p.Route, "/"),
	} {
		if score *= 2; holds {
			score++
		}
	}
	return score
}

// minChapters is the fewest pages that another must repeat to be taken for the whole manual on one page.
const minChapters = 5

// unlistSinglePageManuals unlists a page whose headings are mostly the titles and headings of other pages.
func (s *structure) unlistSinglePageManuals() {
	type opening struct{ lang, version, title, firstHeading string }
	chapters, pages := map[opening]id{}, map[Edition]int{}
	for i, p := range s.listed {
		key := opening{lang: p.Lang, version: p.Version, title: unnumbered(p.Title)}
		if len(p.TOC) > 0 {
			key.firstHeading = unnumbered(p.TOC[0].Text)
		}
		chapters[key] = i
		pages[Edition{p.Lang, p.Version}]++
	}
	manuals := map[id]bool{}
	for i, p := range s.listed {
		if len(p.TOC) < minChapters || i == s.home || p.Digest.Previous != "" || p.Digest.Next != "" {
			continue
		}
		var whole, bare, headings int
		for h, heading := range p.TOC {
			key := opening{lang: p.Lang, version: p.Version, title: unnumbered(heading.Text)}
			_, isBare := chapters[key]
			if h+1 < len(p.TOC) {
				key.firstHeading = unnumbered(p.TOC[h+1].Text)
			}
			if c, ok := chapters[key]; ok && c != i && key.firstHeading != "" {
				whole, headings = whole+1, headings+1+len(s.pages[c].TOC)
			} else if isBare {
				bare, headings = bare+1, headings+1
			}
		}
		// An overview has a heading for each of its pages too, so bare titles count only if nearly the whole site is there.
		isWholeSite := bare >= 4*minChapters && 5*(whole+bare) >= 4*pages[Edition{p.Lang, p.Version}]
		if (whole >= minChapters || isWholeSite) && 5*headings >= 4*len(p.TOC) {
			manuals[i] = true
		}
	}
	for i := range s.pages {
		if manuals[s.pages[i].original] {
			s.pages[i].original = none
		}
	}
}

func unnumbered(title string) string {
	return strings.TrimLeftFunc(title, func(r rune) bool { return unicode.IsDigit(r) || unicode.IsSpace(r) || r == '.' })
}

// minSharers is the fewest pages, with different titles, that make a description the site's rather than theirs.
const minSharers = 3

// replaceSharedDescriptions gives pages that repeat the site's description one of their own.
func (s *structure) replaceSharedDescriptions() {
	titles := map[string][]string{}
	for _, p := range s.listed {
		if seen := titles[p.Description]; len(seen) < minSharers && !slices.Contains(seen, p.Title) {
			titles[p.Description] = append(seen, p.Title)
		}
	}
	for i, p := range s.listed {
		if len(titles[p.Description]) < minSharers {
			continue
		}
		if p.Description != "None" { // a template's missing value
			p.sharedDescription = p.Description
		}
		if i != s.home || p.sharedDescription == "" {
			p.override(p.Version, ownDescription(p.Summary))
		}
	}
}

// maxTopics bounds a description made from headings, in bytes.
const maxTopics = 160

func ownDescription(p *page.Summary) string {
	if p.Lead != "" && p.Lead != p.Description {
		return p.Lead
	}
	var topics []string
	length := 0
	for _, h := range p.TOC {
		if length += len(h.Text) + 2; length > maxTopics {
			break
		}
		topics = append(topics, h.Text)
	}
	return strings.Join(topics, "; ")
}
