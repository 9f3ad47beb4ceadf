package index

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// missing lists the words of the query that the corpus lacks.
func (q *query) missing() (missing []Missing) {
	for _, w := range q.words {
		absent := slices.DeleteFunc(slices.Clone(w.terms), func(t *queryTerm) bool { return !t.absent || t.stop })
		// Some bigrams of any sentence straddle two words, and occur nowhere.
		if len(absent) == 0 || absent[0].unspaced && 2*len(absent) <= len(w.terms) {
			continue
		}
		word := Missing{Word: w.text}
		if len(w.terms) == 1 {
			word.Correction = absent[0].correction
		}
		if !slices.Contains(missing, word) {
			missing = append(missing, word)
		}
	}
	return missing
}

// betterEditions lists the editions that have more of the query's words than the one searched, which lacks so many.
func (g *generation) betterEditions(ctx context.Context, q Query, lacks int) ([]string, error) {
	var better []string
	lacking := map[string]int{}
	for _, key := range slices.Sorted(maps.Keys(g.editions)) {
		if key == q.Edition {
			continue
		}
		s := newSearcher(g.editions[key]().filter(q.Keep), q.Text)
		if err := s.lookUp(ctx, 0); err != nil {
			return nil, err
		}
		if lacking[key] = len(s.query.missing()); lacking[key] < lacks && s.query.value > 0 {
			better = append(better, key)
		}
	}
	slices.SortStableFunc(better, func(a, b string) int { return cmp.Compare(lacking[a], lacking[b]) })
	return better, nil
}
