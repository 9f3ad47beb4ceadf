package index

import (
	"context"
	"slices"
)

// neighbourCount is how many passages are picked by the signs of their vectors, to be compared exactly.
const neighbourCount = 600

// A semanticMatch is the pages nearest to a query by their vectors, best first.
type semanticMatch struct {
	pages []pageMatch
	// coverage is the part of the corpus that has vectors.
	coverage float32
}

// searchVectors returns no pages if there are no vectors to be had, whatever the reason: keywords still work.
func (s *searcher) searchVectors(ctx context.Context, store *vectorStore, q Query) (match semanticMatch) {
	store.mu.RLock()
	model, dimensions := store.model, store.dimensions()
	store.mu.RUnlock()
	if model != q.Embedder.Model() || dimensions == 0 {
		return match
	}
	vector := q.Embedder.EmbedQuery(ctx, q.Text, dimensions)

	store.mu.RLock()
	defer store.mu.RUnlock()
	if vector == nil || store.model != model || store.dimensions() != len(vector) {
		return match
	}
	var target vectorRows
	target.add(0, vector)
	_ = guard(store.mapped(), func() error { // the next Embed replaces what is damaged
		neighbours, coverage := s.nearestBySigns(store, target.head(0))
		for i, c := range neighbours {
			neighbours[i].score = s.similarity(store, target.body(0), c)
		}
		match = semanticMatch{s.byPage(neighbours), coverage}
		return nil
	})
	return match
}

func (s *searcher) nearestBySigns(store *vectorStore, head []byte) (nearest []candidate, coverage float32) {
	nearest = make([]candidate, 0, neighbourCount)
	embedded, wanted := 0, 0
	for _, r := range s.readers {
		for passage, id := range store.of(r.segment) {
			stored := &r.Passages[passage]
			if stored.TextHash == 0 || !r.visible[stored.Page] {
				continue
			}
			if wanted++; !id.exists() {
				continue
			}
			embedded++
			score := -float32(hamming(head, store.files[id.file-1].heads[int(id.row)*len(head):]))
			if len(nearest) < neighbourCount || score >= nearest[neighbourCount-1].score {
				nearest = insertBest(nearest, candidate{r.pages[stored.Page], int32(passage), score}, byScore)
			}
		}
	}
	return nearest, float32(embedded) / float32(max(wanted, 1))
}

// similarity is the cosine of a query and a passage, corrected for what a passage alone does not show.
func (s *searcher) similarity(store *vectorStore, query []byte, c candidate) float32 {
	p := &s.pages[c.page]
	ids := store.of(p.segment)
	near := func(id vectorID) float32 { return cosine(query, store.files[id.file-1].body(int(id.row))) }
	// The opening of a page says what all of it is for.
	opening := ids[p.stored().First:]
	score := (1-openingShare)*near(ids[c.passage]) + openingShare*near(opening[slices.IndexFunc(opening, vectorID.exists)])
	// A few words can be near a query by chance.
	return score * (1 - lengthShare + lengthShare*saturate(float32(p.segment.Passages[c.passage].Words), lengthK))
}

// byPage groups neighbours by page. Models differ in what cosine means "unrelated", so the scale runs from the farthest
// neighbour to the nearest.
func (s *searcher) byPage(neighbours []candidate) (pages []pageMatch) {
	if len(neighbours) == 0 {
		return nil
	}
	slices.SortFunc(neighbours, byScore)
	best, floor := neighbours[0].score, max(0, neighbours[len(neighbours)-1].score)
	if floor == best {
		floor = 0
	}
	for _, c := range neighbours {
		if c.score <= floor {
			break
		}
		scaled := (c.score - floor) / (best - floor)
		c.score = scaled * scaled * s.prior(s.pages[c.page].stored().Type, s.inlinks()[c.page])
		i := slices.IndexFunc(pages, func(m pageMatch) bool { return m[0].page == c.page })
		if i < 0 {
			i, pages = len(pages), append(pages, pageMatch{})
		}
		pages[i].admit(c)
	}
	slices.SortFunc(pages, byBestScore)
	return pages
}

// fuse adds up the keyword and semantic scores of each passage, each relative to its best. The two often pick different
// passages of the right page, so a passage also shares in its page's best scores.
func (r *reranker) fuse(results []result, semantic semanticMatch) []result {
	weight := r.query.blend(terseSemanticWeight, verboseSemanticWeight) * semantic.coverage
	if len(results) > 0 {
		scale := (1 - weight) / results[0].score
		for i := range results {
			results[i].score *= scale
		}
	}
	byKeywords, byMeaning := map[int32]float32{}, map[int32]float32{}
	for _, found := range results {
		byKeywords[found.page] = max(byKeywords[found.page], found.score)
	}
	for rank, match := range semantic.pages {
		for n, c := range match {
			if c.score == 0 || rank >= window && byKeywords[c.page] == 0 {
				break
			}
			i := slices.IndexFunc(results, func(found result) bool { return found.page == c.page && found.passage == c.passage })
			if i < 0 {
				i, results = len(results), append(results, r.rescore(candidate{page: c.page, passage: c.passage}))
			}
			score := weight * c.score / semantic.pages[0][0].score
			results[i].score += score
			if n > 0 {
				score *= furtherPassageWeight
			}
			byMeaning[c.page] += score
		}
	}
	for i, found := range results {
		results[i].score = (1-fusedPageShare)*found.score + fusedPageShare*(byKeywords[found.page]+byMeaning[found.page])
	}
	slices.SortFunc(results, byResult)
	return results
}
