package index

import (
	"regexp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// A pageType says how likely a page is to be the place that defines what it mentions.
type pageType uint8

const (
	article pageType = iota
	releaseNotes
	listing // contents, indexes and copies for printing
	sourceCode
)

const releaseWords = `change[ _-]?logs?|rel(?:ease)?[ _-]?notes?|what.?s[ _-]?new|new[ _-]features|release[ _-]history`

var (
	releaseRoute = regexp.MustCompile(`(?i)/(?:` + releaseWords + `|(?:releases?|changes|news)(?:[/.]|$|[_-]v?\d))`)
	releaseTitle = regexp.MustCompile(`(?i)^(?:` + releaseWords + `|release v?\d|更新日志|更新日誌|变更日志|发行说明|リリースノート|変更履歴|릴리스 노트)`)
	// sourceRoute matches where Sphinx, Haddock, rustdoc, Doxygen and Javadoc put their listings.
	sourceRoute = regexp.MustCompile(`/(?:_modules|src|src-html)/|[_-]source\.html$`)
	// indexRoute matches where they put their indexes.
	indexRoute = regexp.MustCompile(`/(?:genindex|doc-index|index-all|index-files|class-use|globals_\w+\.html)\b`)
	// backMatter matches the headings of parts that name many things and explain none.
	backMatter = regexp.MustCompile(`(?i)\backnowledge?ments?\b|^(?:credits|contributors|authors?|thanks|bibliography|colophon|copyright)$`)
)

func typeOf(summary *page.Summary, content page.Content) pageType {
	switch {
	case sourceRoute.MatchString(summary.Route) && isMostlyCode(content.Markdown):
		return sourceCode
	case summary.Kind == page.Contents || summary.Kind == page.Print || summary.Kind == page.Search,
		indexRoute.MatchString(summary.Route) || isIndex(content):
		return listing
	case releaseRoute.MatchString(summary.Route) || releaseTitle.MatchString(withoutNumbering(summary.Title)):
		return releaseNotes
	}
	return article
}

// prior is how much a match counts on a page of that type.
func (q *query) prior(t pageType) float32 {
	switch {
	case t == sourceCode:
		return sourceCodePrior
	case t == listing:
		return listingPrior
	case t == releaseNotes && q.intent == origin:
		return originPrior
	case t == releaseNotes && q.intent != changes:
		return releaseNotesPrior
	}
	return 1
}

func isMostlyCode(markdown string) bool {
	code, fenced := 0, false
	for line := range strings.Lines(markdown) {
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
		} else if fenced {
			code += len(line)
		}
	}
	return code*4 >= len(markdown)*3
}

// isIndex recognises an index of terms, where the terms are not links themselves but lines are short and nearly all end in one.
func isIndex(content page.Content) bool {
	size, lines, linked := 0, 0, 0
	for _, section := range content.Sections {
		size += len(section.Text)
		lines += strings.Count(strings.TrimSpace(section.Text), "\n") + 1
		eachLink(section, func(_ int, _ string, endsLine bool) {
			if endsLine {
				linked++
			}
		})
	}
	return linked >= 20 && linked*10 >= lines*7 && size < 100*linked
}

// asListing reinterprets the content of a listing. Its terms are defined where they lead, so in "term, link, link" the term
// becomes the text of each link.
func asListing(content page.Content) page.Content {
	content.Sections = slices.Clone(content.Sections)
	for i := range content.Sections {
		section := &content.Sections[i]
		refs := slices.Clone(section.References)
		eachLink(*section, func(n int, term string, _ bool) {
			if term != "" {
				refs[n].Text = term
			}
		})
		section.Terms, section.References = nil, refs
	}
	return content
}

// eachLink finds a section's references in its text. term is what precedes the first link on the same line.
func eachLink(section page.Section, visit func(n int, term string, endsLine bool)) {
	rest, term := section.Text, ""
	for n, ref := range section.References {
		before, after, found := strings.Cut(rest, ref.Text)
		if !found {
			return
		}
		if i := strings.LastIndexByte(before, '\n'); i >= 0 || n == 0 {
			term = clip(strings.Trim(before[i+1:], ",: "), maxName)
		}
		visit(n, term, after == "" || after[0] == '\n')
		rest = after
	}
}
