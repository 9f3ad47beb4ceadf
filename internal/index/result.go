package index

import (
	"strings"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

const (
	// snippetSize is the most bytes of a passage that a snippet shows, and snippetLead how many may precede the match.
	snippetSize = 280
	snippetLead = 80
)

func (r *reranker) present(found result) search.Result {
	page := &r.pages[found.page]
	hit := search.Result{
		Type:      "content",
		Title:     page.Title,
		Header:    found.content.heading,
		Link:      route.Link(page.Route, found.content.anchor),
		Statement: r.snippet(found),
	}
	if found.named >= 0.5 {
		hit.Type = "header"
		if found.passage == page.stored().First {
			hit.Type = "title"
		}
	}
	if hit.Statement == "" && found.passage == page.stored().First {
		hit.Statement = page.Description
	}
	if hit.Statement == "" {
		hit.Statement = hit.Header
	}
	return hit
}

// snippet returns the earliest stretch of a passage that shows the most of the query.
func (r *reranker) snippet(found result) string {
	text := found.content.text
	at, best := 0, float32(0)
	for i, first := range found.matches {
		var set termSet
		for _, m := range found.matches[i:] {
			if m.start+len(m.text) > first.start+snippetSize-snippetLead {
				break
			}
			set |= m.terms
		}
		if worth := r.worth(set); worth > best {
			at, best = first.start, worth
		}
	}

	start := 0
	if at > snippetLead {
		start = at - snippetLead
		for start < at && !utf8.RuneStart(text[start]) {
			start++
		}
		start += afterBoundary(text[start:at])
	}
	shown := clip(text[start:], snippetSize)
	before, after := "", ""
	if start > 0 {
		before = "…"
	}
	if start+len(shown) < len(text) {
		after = "…"
		if i := strings.LastIndexAny(shown, " \n"); i > snippetSize-30 {
			shown = shown[:i]
		}
	}
	return before + strings.Join(strings.Fields(shown), " ") + after
}

// afterBoundary finds where in lead to begin: at its last sentence, else at its first whole word.
func afterBoundary(lead string) int {
	at := 0
	for _, end := range []string{"\n", ". ", "。"} {
		if i := strings.LastIndex(lead, end); i >= 0 {
			at = max(at, i+len(end))
		}
	}
	if at == 0 {
		return strings.IndexByte(lead, ' ') + 1
	}
	return at
}
