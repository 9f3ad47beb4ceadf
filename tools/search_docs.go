package tools

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/schema"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

type searchInput struct {
	Query, Lang, Version string
	Limit                int
}

var searchDocs = define(Tool{
	Name: "search_docs", Title: "Search the docs", ReadOnly: true,
	Description: "Search the site's full text. Returns the best sections first, each with a link and a snippet.",
}, map[string]*jsonschema.Schema{
	"query":   query(&jsonschema.Schema{Type: "string", Description: "Keywords, a question, an identifier or an error message", Pattern: schema.NotBlank}),
	"limit":   limit(20, 10),
	"lang":    text(ofOpenPage),
	"version": text(ofOpenPage),
}, []string{"query"}, func(ctx context.Context, call *Call, input searchInput) (any, error) {
	view, edition, err := call.edition(ctx, input.Lang, input.Version)
	if err != nil {
		return nil, err
	}
	results, err := view.Search(ctx, input.Query, edition, "", input.Limit)
	if results.Incomplete {
		if len(results.Groups) == 0 {
			results.Groups = []search.Group{{Results: []search.Result{}}}
		}
		results.Groups[0].Partial = true
		results.Groups[0].Note = "The results are incomplete: the site did not say whether you may read some pages. Try again shortly."
	}
	return results.Groups, err
})

func query(s *jsonschema.Schema) *jsonschema.Schema {
	s.MaxLength = new(index.MaxQueryLength)
	return s
}
