package index

import (
	"cmp"
	"context"
)

const (
	// window is how many pages are reranked, and perPage how many passages of each.
	window  = 20
	perPage = 4
	// spare is how many times as many pages are scored, to make up for duplicates.
	spare = 5
	// maxRepeats is how many results one page may have.
	maxRepeats = 3
)

// A searcher runs one query against one corpus.
type searcher struct {
	*corpus
	query *query
}

// A candidate is a passage that matches. It is numbered within its segment.
type candidate struct {
	page, passage int32
	score         float32
}

// byScore puts the best first, and breaks ties by route and then by position in the page.
func byScore(a, b candidate) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.page, b.page), cmp.Compare(a.passage, b.passage))
}

func newSearcher(c *corpus, text string) *searcher {
	return &searcher{c, parseQuery(text, c.languages)}
}

// search ranks in two steps: all passages by the postings, then the best of them by their text.
func (g *generation) search(ctx context.Context, q Query, vectors *vectorStore) (results Results, err error) {
	edition := g.editions[q.Edition]
	if edition == nil {
		return results, nil
	}
	s := newSearcher(edition().filter(q.Keep), q.Text)
	if err := s.lookUp(ctx, maxCorrected); err != nil {
		return results, err
	}
	reranker := newReranker(s)
	pages := withoutDuplicates(g, s.score(spare*max(window, q.Limit)), func(m pageMatch) int32 { return m[0].page })
	ranked := reranker.rank(pages[:min(len(pages), max(window, q.Limit))])
	// A name or an error message that is found as it was typed could only lose by a model, which also cannot tell the
	// release that added something from those that mention it.
	keywordsSuffice := len(ranked) > 0 && (ranked[0].verbatim || s.query.intent == origin)
	if q.Embedder != nil && s.query.tokens > 0 && !keywordsSuffice {
		if semantic := s.searchVectors(ctx, vectors, q); len(semantic.pages) > 0 {
			ranked = withoutDuplicates(g, reranker.fuse(ranked, semantic), func(r result) int32 { return r.page })
		}
	}
	ranked = reranker.diversify(ranked)
	for rank, r := range ranked[:min(len(ranked), q.Limit)] {
		results.Hits = append(results.Hits, Hit{g.pages[r.page].Route, reranker.present(r, rank)})
	}
	if results.Missing = s.query.missing(); len(results.Missing) > 0 {
		results.BetterEditions, err = g.betterEditions(ctx, q, len(results.Missing))
	}
	return results, err
}
