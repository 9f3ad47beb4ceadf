package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/schema"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

type searchInput struct {
	filter
	Query string
	Limit int
}

// maxNoted is how many words or editions a note names.
const maxNoted = 5

var searchDocs = define(Tool{
	Name: "search_docs", Title: "Search the docs", ReadOnly: true, Usage: "?query=WORDS",
	Description: "Search the site's full text. Returns the best sections first, each with a link and a snippet.",
	advice: "start here, with a name or a few words in the site's own terms. Heed a `note`: it says when the site lacks a word, " +
		"or when another language or version has it.",
}, withFilterKeys(map[string]*jsonschema.Schema{
	"query": query(&jsonschema.Schema{Type: "string", Description: "Keywords, a question, an identifier or an error message", Pattern: schema.NotBlank}),
	"limit": limit(20, 10),
}), []string{"query"}, func(ctx context.Context, call *Call, input searchInput) (any, error) {
	call.Event.Query = input.Query
	s, err := call.choose(ctx, input.filter)
	if err != nil {
		return nil, err
	}
	results, err := s.view.Search(ctx, search.Query{Text: input.Query, Limit: input.Limit, Origin: call.Origin.String()}, s.edition, s.prefix)
	if err != nil {
		return nil, err
	}
	groups, hits := results.Groups, 0
	if results.IsLocal {
		groups[0].Group = cmp.Or(call.About.Title, groups[0].Group)
	}
	for i := range groups {
		groups[i].Group = clip(groups[i].Group, maxLabel)
		hits += len(groups[i].Results)
		for j := range groups[i].Results {
			hit := &groups[i].Results[j]
			hit.Product = clip(hit.Product, maxLabel)
			hit.Title, hit.Header, hit.Statement = clip(hit.Title, maxLabel), clip(hit.Header, maxLabel), clip(hit.Statement, maxDescription)
		}
	}
	lacksWord := slices.ContainsFunc(results.Missing, func(m index.Missing) bool { return m.Correction == "" })
	call.Event.Results, call.Event.Unanswered = &hits, hits == 0 || lacksWord
	note := sentences(
		cmp.Or(s.view.Notice(), noteMissing(results, s.prefix)), noteEditions(results.BetterEditions, s.edition), s.noteIfEmpty(hits),
		when(results.Incomplete, "The results are incomplete: the site is still being read, or did not say whether you may read some pages. Try again shortly."),
	)
	if note != "" {
		if len(groups) == 0 {
			groups = []search.Group{{Results: []search.Result{}}}
		}
		groups[0].Note, groups[0].Partial = sentences(groups[0].Note, note), groups[0].Partial || results.Incomplete
	}
	return groups, nil
})

func noteMissing(results access.Results, prefix string) string {
	var absent, corrected []string
	for _, m := range results.Missing[:min(len(results.Missing), maxNoted)] {
		if word := `"` + clip(m.Word, 40) + `"`; m.Correction == "" {
			absent = append(absent, word)
		} else {
			corrected = append(corrected, fmt.Sprintf(`No page has %s, so "%s" was searched for.`, word, m.Correction))
		}
	}
	return sentences(
		when(absent != nil, fmt.Sprintf("No page%s has %s%s.", when(prefix != "", " under that path"), strings.Join(absent, " or "),
			when(results.BetterEditions == nil, ", so the topic may not be covered"))),
		sentences(corrected...),
	)
}

func noteEditions(better []outline.Edition, searched outline.Edition) string {
	var choices []string
	for _, e := range better[:min(len(better), maxNoted)] {
		choices = append(choices, sentences(
			when(e.Lang != searched.Lang, `lang "`+e.Lang+`"`), when(e.Version != searched.Version, `version "`+e.Version+`"`)))
	}
	return when(choices != nil, "More of the words are found with "+strings.Join(choices, ", or ")+".")
}

func query(s *jsonschema.Schema) *jsonschema.Schema {
	s.MaxLength = new(index.MaxQueryLength)
	return s
}
