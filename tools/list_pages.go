package tools

import (
	"context"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// PageList is the result of list_pages.
type PageList struct {
	Pages  []ListedPage `json:"pages"`
	Total  int          `json:"total"`
	Offset int          `json:"offset"`
	Limit  int          `json:"limit"`
	// Partial says that pages may be missing: the site is still being indexed, or some access checks failed.
	Partial bool   `json:"partial,omitempty"`
	Note    string `json:"note,omitempty"`
}

// ListedPage is an entry of a [PageList].
type ListedPage struct {
	Meta
	TOC []page.Heading `json:"toc"`
	// NeedsScripts marks a page that has no text until a browser runs its scripts.
	NeedsScripts bool `json:"needsScripts,omitempty"`
}

type listInput struct {
	filter
	Query         string
	Limit, Offset int
}

var listPages = define(Tool{
	Name: "list_pages", Title: "List pages", ReadOnly: true, Usage: "?path=/FOLDER/",
	Description: "List the site's pages in reading order, with their headings.",
	advice:      "lists pages in reading order, with their headings. It is long unless narrowed with `path`, `query` or `limit`.",
}, withFilterKeys(map[string]*jsonschema.Schema{
	"query":  query(text("Words that must all occur in the title, description, route or headings")),
	"limit":  limit(100, 50),
	"offset": offset("Pages to skip"),
}), nil, func(ctx context.Context, call *Call, input listInput) (any, error) {
	s, err := call.choose(ctx, input.filter)
	if err != nil {
		return nil, err
	}
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(input.Query))))
	matching := func(o *outline.Outline) []*page.Summary {
		return withWords(slices.DeleteFunc(slices.Clone(o.Pages(s.edition)), func(p *page.Summary) bool { return !s.isUnder(p) }), words)
	}
	listing, err := call.list(ctx, matching)
	if err != nil {
		return nil, err
	}
	matches := matching(listing.Outline)
	list := PageList{Total: len(matches), Offset: input.Offset, Limit: input.Limit, Partial: listing.Partial}
	matches = matches[min(input.Offset, len(matches)):]
	list.fill(matches[:min(input.Limit, len(matches))])
	list.Note = sentences(s.view.Notice(), list.Note, s.noteIfEmpty(list.Total))
	return list, nil
})

// fill gives the list a row for each page, and as much of each row as the budget allows.
func (list *PageList) fill(pages []*page.Summary) {
	keep := func(headings, description, title int) {
		list.Pages = []ListedPage{}
		for _, p := range pages {
			row := ListedPage{metaOf(p), shortTOC(p.TOC, headings), p.Kind == page.Shell}
			row.Description, row.Title = clip(row.Description, description), clip(row.Title, title)
			list.Pages = append(list.Pages, row)
		}
	}
	keep(budget, budget, budget)
	if shrink(list, budget, func(n int) { keep(n, budget, budget) }) {
		list.Note = "The tocs were shortened to fit. A lower limit gives more of them, and a page's own toc comes with its text."
	}
	if shrink(list, budget, func(n int) { keep(0, n, budget) }) {
		list.Note = "The tocs were left out and the descriptions shortened to fit. A lower limit gives more of them."
		shrink(list, budget, func(n int) { keep(0, 0, n) })
	}
}

func withWords(pages []*page.Summary, words []string) (matches []*page.Summary) {
	if len(words) == 0 {
		return pages
	}
	var about []byte
	for _, summary := range pages {
		about = append(about[:0], summary.Title+"\n"+summary.Description+"\n"+summary.Route...)
		for _, heading := range summary.TOC {
			about = append(append(about, '\n'), heading.Text...)
		}
		lower := strings.ToLower(string(about))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			matches = append(matches, summary)
		}
	}
	return matches
}
