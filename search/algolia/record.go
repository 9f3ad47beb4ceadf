package algolia

import (
	"cmp"
	"fmt"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

const (
	// Matches are marked so that the marks can be removed: an empty tag would select the index's own.
	highlightStart, highlightEnd = "<mark>", "</mark>"
	// maxStatement is the length in characters at which a statement is cut.
	maxStatement = 400
	// maxRepeats is how many results one page may have.
	maxRepeats = 3
)

// layoutAnchors are the ids of elements around a whole page. DocSearch gives one to text that has no nearer id.
var layoutAnchors = []string{
	"__docusaurus", "__docusaurus_skipToContent_fallback", "docusaurus_skipToContent_fallback",
	"VPContent", "___gatsby", "gatsby-focus-wrapper", "__next", "__nuxt",
}

// A record is a heading or a paragraph, as the DocSearch crawler stores it.
type record struct {
	URL string `json:"url"`
	// Type is "content" or a key of Hierarchy.
	Type    string `json:"type"`
	Content string `json:"content"`
	// Hierarchy runs from lvl0, the part of the site, through lvl1, the page's title, to lvl6.
	Hierarchy map[string]string `json:"hierarchy"`
	Snippets  struct {
		Content struct {
			Value string `json:"value"`
		} `json:"content"`
	} `json:"_snippetResult"`
}

// group turns records into at most limit results. Groups come in the order of their best results.
func group(records []record, limit int, redact func(string) string) []search.Group {
	var groups []search.Group
	links, pages := map[string]bool{}, map[string]int{}
	for _, r := range records {
		// The index names the production host; agents are on this one.
		u, err := url.Parse(redact(r.URL))
		if err != nil {
			continue
		}
		if slices.Contains(layoutAnchors, u.Fragment) {
			u.Fragment = ""
		}
		path, ok := route.Of(u)
		link := route.Link(path, u.Fragment)
		if !ok || links[link] || pages[path] == maxRepeats || len(links) == limit {
			continue
		}
		links[link] = true
		pages[path]++

		name, result := r.result(redact)
		result.Link = link
		i := slices.IndexFunc(groups, func(g search.Group) bool { return g.Group == name })
		if i < 0 {
			i, groups = len(groups), append(groups, search.Group{Group: name})
		}
		groups[i].Results = append(groups[i].Results, result)
	}
	return groups
}

// unmarked also drops the zero-width spaces that permalinks leave in headings.
var unmarked = strings.NewReplacer(highlightStart, "", highlightEnd, "", "\u200b", "")

func (r record) result(redact func(string) string) (group string, result search.Result) {
	// DocSearch shows these values as HTML, so they are escaped.
	plain := func(text string) string {
		return redact(strings.Join(strings.Fields(html.UnescapeString(unmarked.Replace(text))), " "))
	}
	level := func(n int) string { return plain(r.Hierarchy[fmt.Sprint("lvl", n)]) }

	result = search.Result{Type: "title", Title: cmp.Or(level(1), level(0))}
	result.Header = result.Title
	for n := 2; n <= 6; n++ {
		if heading := level(n); heading != "" {
			result.Type, result.Header = "header", heading
		}
	}
	text := plain(cmp.Or(r.Snippets.Content.Value, r.Content))
	if r.Type == "content" || r.Type == "" && text != "" {
		result.Type = "content"
	}
	if result.Statement = fmt.Sprintf("%.*s", maxStatement, text); len(result.Statement) < len(text) {
		result.Statement += "…"
	}
	result.Statement = cmp.Or(result.Statement, result.Header)
	return cmp.Or(level(0), "Documentation"), result
}
