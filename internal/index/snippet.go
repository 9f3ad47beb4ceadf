package index

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// snippetSizes are the most bytes that the snippets show, by rank: an agent mostly chooses among the first few.
var snippetSizes = []int{480, 320, 320, 200, 160, 120, 120, 100}

func (r *reranker) present(found result, rank int) search.Result {
	page := &r.pages[found.page]
	isTop := found.passage == page.stored().First
	hit := search.Result{Type: "content", Title: page.Title, Header: found.content.header(), Link: route.Link(page.Route, found.content.anchor)}
	if found.named >= 0.5 {
		if hit.Type = "header"; isTop {
			hit.Type = "title"
		}
	}

	text := page.segment.passage(found.definition).body()
	if text == "" && isTop {
		text = page.Description
	}
	// A heading may be followed at once by another, or by a term.
	for id := found.definition + 1; text == "" && id <= page.segment.Passages[found.definition].Last; id++ {
		text = page.segment.passage(id).text
	}
	matches, _ := r.scan(languages[page.segment.Language], text)
	if hit.Type != "content" && found.content.named {
		matches = nil // the header shows the match, and the first words say what it is
	}
	hit.Statement = r.snippet(cmp.Or(text, hit.Header), matches, snippetSizes[min(rank, len(snippetSizes)-1)])
	return hit
}

// body is a passage's text without the term that it begins with.
func (p passage) body() string {
	if !p.named {
		return p.text
	}
	return strings.TrimLeft(strings.TrimPrefix(p.text, p.term), " \t\n:")
}

// snippet returns the earliest stretch of text, of about size bytes, that shows the most of the query.
func (r *reranker) snippet(text string, matches []match, size int) string {
	lead := size / 3 // what may precede the first match
	at, best := 0, float32(0)
	for i, first := range matches {
		var set termSet
		for _, m := range matches[i:] {
			if m.start+len(m.text) > first.start+size-lead {
				break
			}
			set |= m.terms
		}
		if worth := r.worth(set); worth > best {
			at, best = first.start, worth
		}
	}

	start := 0
	if at > lead {
		start = at - lead
		for start < at && !utf8.RuneStart(text[start]) {
			start++
		}
		start += afterBoundary(text[start:at])
	}
	shown := clip(text[start:], size)
	before, after := "", ""
	if start > 0 {
		before = "…"
	}
	if start+len(shown) < len(text) {
		after = "…"
		if i := strings.LastIndexAny(shown, " \n"); i > size-30 {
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
