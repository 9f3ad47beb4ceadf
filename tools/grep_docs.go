package tools

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/grep"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Matches is the result of grep_docs.
type Matches struct {
	Matches []Match `json:"matches"`
	// Total counts matching lines.
	Total int `json:"total"`
	// Partial says that matches may be missing, and Note why.
	Partial bool   `json:"partial,omitempty"`
	Note    string `json:"note,omitempty"`
}

// Match is a matching line.
type Match struct {
	Link   string `json:"link"`
	Title  string `json:"title"`
	Header string `json:"header"`
	Text   string `json:"text"`
}

type grepInput struct {
	filter
	Pattern                string
	Regex                  bool
	CaseSensitive          bool `json:"case_sensitive"`
	Context, Limit, Offset int
}

var grepDocs = define(Tool{
	Name: "grep_docs", Title: "Grep the docs", ReadOnly: true, Usage: "?pattern=TEXT",
	Description: "Find every line of the site's Markdown that has an exact string or matches a regular expression.",
	advice: "finds every line with an exact string or a regex, and counts them. Use it for error messages, for each mention " +
		"of a name, and for all names with a prefix. Lines that begin with the match, as definitions do, come first. `path` narrows it to a folder or a page.",
}, withFilterKeys(map[string]*jsonschema.Schema{
	"pattern":        query(requiredText("")),
	"regex":          {Type: "boolean", Description: "pattern is RE2"},
	"case_sensitive": {Type: "boolean"},
	"context":        {Type: "integer", Description: "Lines before and after", Minimum: new(0.0), Maximum: new(10.0)},
	"limit":          limit(100, 15),
	"offset":         offset("Matches to skip"),
}), []string{"pattern"}, func(ctx context.Context, call *Call, input grepInput) (any, error) {
	call.Event.Query = input.Pattern
	pattern, err := grep.Compile(input.Pattern, input.Regex, input.CaseSensitive)
	if err != nil {
		return nil, failure.New(http.StatusBadRequest, "The pattern cannot be used: %.300v.", err)
	}
	s, err := call.choose(ctx, input.filter)
	if err != nil {
		return nil, err
	}
	found, err := s.view.Grep(ctx, access.GrepQuery{
		Pattern: pattern, Edition: s.edition, Prefix: s.prefix, Offset: input.Offset, Limit: input.Limit, ContextLines: input.Context,
	})
	if err != nil {
		return nil, err
	}
	call.Event.Results, call.Event.Unanswered = &found.Total, found.Total == 0
	result := Matches{Total: found.Total, Partial: found.TimedOut || found.Capped || found.Incomplete}
	fill := func(contextLines, width int) {
		result.Matches = []Match{}
		for _, m := range found.Matches {
			lines := slices.Concat(m.Before[max(0, len(m.Before)-contextLines):], []string{m.Line}, m.After[:min(len(m.After), contextLines)])
			for i, line := range lines {
				lines[i] = clip(page.Absolute(line, ""), width)
			}
			label := min(width, maxLabel)
			result.Matches = append(result.Matches, Match{
				route.Link(m.Page.Route, m.Heading.ID), clip(m.Page.Title, label), clip(m.Heading.Text, label), strings.Join(lines, "\n"),
			})
		}
	}
	fill(input.Context, budget)
	lessContext := shrink(&result, budget, func(n int) { fill(n, budget) })
	narrower := shrink(&result, budget, func(n int) { fill(0, n) })
	result.Note = sentences(
		s.view.Notice(), s.noteIfEmpty(found.Total),
		when(found.Total == 0 && !input.Regex && looksLikeRegex(input.Pattern), "The pattern was taken literally; set regex if it is one."),
		when(lessContext || narrower, "The texts were shortened to fit; a lower limit gives them whole."),
		when(found.TimedOut, "Time ran out before all pages were read; narrow with path."),
		when(found.Capped, fmt.Sprintf("A regex is counted in its first %d pages only; narrow with path.", access.MaxCounted)),
		when(found.Incomplete, "Some pages are not yet read or checked; ask again shortly."),
	)
	return result, nil
})

func looksLikeRegex(pattern string) bool {
	return strings.ContainsAny(pattern, `|\^$`) || strings.Contains(pattern, ".*")
}
