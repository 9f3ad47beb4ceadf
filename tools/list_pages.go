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
	Partial bool `json:"partial,omitempty"`
}

// ListedPage is an entry of a [PageList].
type ListedPage struct {
	Meta
	TOC []page.Heading `json:"toc"`
	// NeedsScripts marks a page that has no text until a browser runs its scripts.
	NeedsScripts bool `json:"needsScripts,omitempty"`
}

type listInput struct {
	Query, Lang, Version string
	Limit, Offset        int
}

var listPages = define(Tool{
	Name: "list_pages", Title: "List pages", ReadOnly: true,
	Description: "List the site's pages in reading order, with their headings.",
}, map[string]*jsonschema.Schema{
	"query":   query(text("Words that must all occur in the title, description, route or headings")),
	"lang":    text(ofOpenPage),
	"version": text(ofOpenPage),
	"limit":   limit(100, 50),
	"offset":  offset("Pages to skip"),
}, nil, func(ctx context.Context, call *Call, input listInput) (any, error) {
	_, edition, err := call.edition(ctx, input.Lang, input.Version)
	if err != nil {
		return nil, err
	}
	words := slices.Compact(slices.Sorted(strings.FieldsSeq(strings.ToLower(input.Query))))
	matching := func(o *outline.Outline) []*page.Summary { return withWords(o.Pages(edition), words) }
	listing, err := call.list(ctx, matching)
	if err != nil {
		return nil, err
	}
	matches := matching(listing.Outline)
	list := PageList{Pages: []ListedPage{}, Total: len(matches), Offset: input.Offset, Limit: input.Limit, Partial: listing.Partial}
	matches = matches[min(input.Offset, len(matches)):]
	for _, summary := range matches[:min(input.Limit, len(matches))] {
		list.Pages = append(list.Pages, ListedPage{metaOf(summary), orEmpty(summary.TOC), summary.Kind == page.Shell})
	}
	return list, nil
})

const ofOpenPage = "Default: that of the open page"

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
