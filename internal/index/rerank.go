package index

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"
)

// A reranker ranks the best passages again by what postings do not record: the order, proximity and case of words.
type reranker struct {
	*searcher
	terms     map[*language]map[string]termSet // by word
	qualified []string                         // what qualifiedName finds in the query
}

// A termSet has one bit for each term of the query.
type termSet uint64

func (set termSet) all(yield func(int) bool) {
	for set != 0 && yield(bits.TrailingZeros64(uint64(set))) {
		set &= set - 1
	}
}

// A match is a token of a page, and the terms that it has.
type match struct {
	token
	position int
	terms    termSet
	// explained is how much of the token the query accounts for, from 0 to 1.
	explained float32
}

// A result is a candidate with its text.
type result struct {
	candidate
	content passage
	// definition is the passage with the text of its entry: itself, unless it is an alias.
	definition int32
	matches    []match
	named      float32 // how much of the query its name accounts for
	// verbatim is set if its name is the query, or its text has a query of several words just as it is.
	verbatim bool
}

func newReranker(s *searcher) *reranker {
	r := &reranker{searcher: s, terms: map[*language]map[string]termSet{}, qualified: qualifiedName.FindStringSubmatch(s.query.text)}
	for _, reader := range s.readers {
		if r.terms[reader.language] == nil {
			r.terms[reader.language] = map[string]termSet{}
		}
		for i, t := range s.query.terms {
			if t.value == 0 {
				continue
			}
			for _, v := range t.segments[reader.number].variants {
				r.terms[reader.language][strings.TrimPrefix(v.word, partMark)] |= 1 << i
			}
		}
	}
	return r
}

// worth is the part of the query that a set of terms makes up.
func (r *reranker) worth(set termSet) (sum float32) {
	for i := range set.all {
		sum += r.query.terms[i].value
	}
	return r.query.share(sum)
}

// scan finds the query's terms in text, and counts its tokens.
func (r *reranker) scan(l *language, text string) (matches []match, count int) {
	byWord := r.terms[l]
	for t := range tokens(text) {
		m := match{token: t, position: count}
		count++
		terms, found, whole := 0, 0, false
		eachTerm(t.text, func(term string, _ bool) {
			if set := byWord[term]; set != 0 {
				m.terms |= set
				found, whole = found+1, whole || terms == 0
			}
			terms++
		})
		if found > 0 {
			if m.explained = 1; !whole {
				m.explained = float32(found) / float32(max(2, terms-1))
			}
			matches = append(matches, m)
		}
	}
	return matches, count
}

func byResult(a, b result) int { return byScore(a.candidate, b.candidate) }

// rank orders the best passages of some pages.
func (r *reranker) rank(pages []pageMatch) (results []result) {
	for _, candidates := range pages {
		for _, c := range candidates {
			if c.score > candidates[0].score*rerankThreshold {
				results = append(results, r.rescore(c))
			}
		}
	}
	slices.SortFunc(results, byResult)
	return results
}

// diversify gives each entry one place. Each further result from a page counts for less, so that others get their turn.
func (r *reranker) diversify(results []result) (distinct []result) {
	byPage := map[int32][]result{}
	for _, found := range results {
		if better := byPage[found.page]; len(better) < maxRepeats && !slices.ContainsFunc(better, found.isSameEntry) {
			for range better {
				found.score *= r.query.blend(terseRepeatDiscount, verboseRepeatDiscount)
			}
			byPage[found.page], distinct = append(better, found), append(distinct, found)
		}
	}
	slices.SortFunc(distinct, byResult)
	return distinct
}

// isSameEntry reports whether two results of a page lead to one place, or are signatures of one function.
func (a result) isSameEntry(b result) bool {
	function, _, isSignature := strings.Cut(a.content.header(), "(")
	return a.content.anchor == b.content.anchor || a.definition == b.definition ||
		isSignature && strings.HasPrefix(b.content.header(), function+"(")
}

func (r *reranker) rescore(c candidate) result {
	page := &r.pages[c.page]
	language := languages[page.segment.Language]
	p := page.segment.passage(c.passage)
	found := result{candidate: c, content: p, definition: c.passage}
	for next := p; next.alias; next = page.segment.passage(found.definition) {
		found.definition++
	}
	found.matches, _ = r.scan(language, p.text)

	names := p.names()
	if c.passage == page.stored().First {
		names = append(names, headingNames(page.Title)...)
	}
	var fit, exact, near float32
	for _, name := range names {
		matches, count := r.scan(language, name)
		var set termSet
		var explained float32
		for _, m := range matches {
			set, explained = set|m.terms, explained+m.explained
		}
		if set != 0 {
			found.named = max(found.named, r.worth(set))
			fit = max(fit, r.worth(set)*explained/float32(count))
			exact = max(exact, r.exactness(name, page.Title))
			near = max(near, r.proximity(matches))
		}
	}
	phrase := r.phraseMatch(p.text)
	found.verbatim = exact > 0 || phrase > phraseGain
	if c.passage == page.stored().First {
		exact = 2*exact + titleFitGain*fit
	}
	boost := 1 + exact + fitGain*fit + proximityGain*max(near, r.proximity(found.matches)) + phrase
	found.score *= boost * r.query.suitability(found)
	if found.named < 0.5 && backMatter.MatchString(withoutNumbering(p.heading)) {
		found.score *= listingPrior
	}
	return found
}

// exactness rewards a name that is the query, or that ends in it as json.dumps ends in dumps. The page's title
// may stand for a qualifier: on the page of List, add is List.add.
func (r *reranker) exactness(name, title string) float32 {
	name, text := strings.TrimSpace(name), strings.TrimSuffix(r.query.text, "()")
	if parts := r.qualified; parts != nil && strings.EqualFold(name, parts[2]) && hasWord(title, parts[1]) {
		return memberGain
	}
	start := len(name) - len(text)
	if start < 0 || !strings.EqualFold(name[start:], text) || start > 0 && strings.IndexByte(".: ", name[start-1]) < 0 {
		return 0
	}
	reward := float32(exactGain)
	if name[start:] == text {
		reward += exactCaseGain
	}
	if start > 0 {
		reward /= 2
	}
	return reward
}

// qualifiedName matches a member and what it belongs to.
var qualifiedName = regexp.MustCompile(`^\S*?(\w+)(?:\.|::|#)(\w+)(?:\(\))?$`)

func hasWord(text, word string) (found bool) {
	for t := range tokens(text) {
		eachTerm(t.text, func(term string, part bool) { found = found || !part && strings.EqualFold(term, word) })
	}
	return found
}

// phraseMatch rewards a text that has the query verbatim. The longer the query, the less likely that is chance.
func (r *reranker) phraseMatch(text string) float32 {
	if r.query.tokens < 2 || !strings.Contains(strings.ToLower(text), strings.ToLower(r.query.text)) {
		return 0
	}
	gaps := float32(min(r.query.tokens-1, 3))
	return phraseGain * gaps * gaps
}

// proximity is the part of the query whose words stand close to another of its words.
func (r *reranker) proximity(matches []match) (sum float32) {
	const span = 5
	var best [maxQueryTerms]float32
	for i, b := range matches {
		for _, a := range slices.Backward(matches[max(0, i-span) : i+1]) {
			if b.position-a.position > span {
				break
			}
			for x := range a.terms.all {
				for y := range b.terms.all {
					near := closeness(r.query.terms[x], r.query.terms[y], b.position-a.position)
					best[x], best[y] = max(best[x], near), max(best[y], near)
				}
			}
		}
	}
	for i, c := range r.query.terms {
		sum += c.value * best[i]
	}
	return r.query.share(sum)
}

// closeness rates second coming distance tokens after first: 1 if they are neighbours in the query's order.
func closeness(first, second *queryTerm, distance int) float32 {
	apart, words := second.position-first.position, float32(max(1, distance))
	if apart == 0 || first.stop || second.stop {
		return 0
	}
	if first.unspaced && second.unspaced {
		if distance < 2 || apart == 1 || apart == -1 {
			return 0 // they overlap
		}
		words /= 2
	}
	if apart < 0 {
		words++
	}
	return 1 / words
}
