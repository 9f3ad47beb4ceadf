package tools

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/schema"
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
	return view.Search(ctx, input.Query, edition, input.Limit)
})

func query(s *jsonschema.Schema) *jsonschema.Schema {
	s.MaxLength = new(index.MaxQueryLength)
	return s
}
