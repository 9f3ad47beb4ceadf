package extract

import (
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// A role is what the table below says of an element, where no general rule could tell.
type role uint8

const (
	noRole    role = iota
	noise          // not content
	pageTitle      // the page's title, though not a heading
	caption        // a heading that only labels a box
	signature      // a declaration, laid out in cells or spans
	grid           // a table made of sibling divs
	ownLine        // inline, but set on a line of its own
	qualifier      // set apart from the term before it by a colon
	badge          // set apart from the words around it by a margin
	layout         // a list that only stacks blocks
)

// generators is all that is particular to a generator. Each selector ends in a class or an id, by which it is looked up.
var generators = map[string]map[role]string{
	"Apache httpd": {
		noise:   ".toplang, .bottomlang, #page-content .outofdate, #page-content > #quickview",
		caption: "#page-content div.example",
		ownLine: "#page-content .example span.indent",
	},
	"Docsy": {noise: "h2.feedback--title"},
	"Doxygen": {
		noise:     "div.ttc, #nav-path, #MSearchSelectWindow, #MSearchResultsWindow, .header > .summary, .dynheader > .levels",
		pageTitle: ".headertitle > .title",
		signature: "div.memproto",
		badge:     "span.mlabel",
	},
	"Fumadocs": {noise: "#nd-page > div.text-fd-muted-foreground, #nd-page > div.gap-4.grid"},
	"GitBook":  {noise: "#book-search-results > .search-results"},
	"Javadoc":  {grid: "div.summary-table, div.details-table", layout: "ul.blockList, ul.details-list, ul.member-list, ul.summary-list"},
	"Material": {noise: ".md-content__button, .md-source-file"},
	"mdBook":   {noise: "code .boring"},
	"Quarto":   {noise: ".code-with-filename-file"},
	"RDoc":     {noise: ".method-click-advice"},
	"rustdoc":  {noise: "a.test-arrow, summary.hideme, .rustdoc .srclink, .rustdoc .src, #toggle-all-docs, .notable-traits"},
	"Sphinx":   {noise: "span.viewcode-link", qualifier: "dt > .classifier"},
	"TypeDoc":  {badge: "code.tsd-tag", layout: "ul.tsd-signatures"},
}

type rule struct {
	cascadia.Sel
	role role
}

var rulesByClass, rulesByID = indexRules()

func indexRules() (byClass, byID map[string][]rule) {
	byClass, byID = map[string][]rule{}, map[string][]rule{}
	for _, roles := range generators {
		for role, selectors := range roles {
			for selector := range strings.SplitSeq(selectors, ", ") {
				parsed, err := cascadia.Parse(selector)
				if err != nil {
					panic(err)
				}
				mark, rules := strings.LastIndexAny(selector, ".#"), byClass
				if selector[mark] == '#' {
					rules = byID
				}
				rules[selector[mark+1:]] = append(rules[selector[mark+1:]], rule{parsed, role})
			}
		}
	}
	return byClass, byID
}

func roleOf(n *html.Node, rules []rule) role {
	for _, r := range rules {
		if r.Match(n) {
			return r.role
		}
	}
	return noRole
}
