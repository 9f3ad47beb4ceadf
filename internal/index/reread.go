package index

import (
	"math/bits"
	"slices"
	"strings"
)

// A closeReader ranks the best passages again by what postings do not record: the order, nearness and case of words.
type closeReader struct {
	*searcher
	concepts map[*language]map[string]conceptSet // by word
}

// A conceptSet has one bit for each concept of the query.
type conceptSet uint64

func (set conceptSet) all(yield func(int) bool) {
	for set != 0 && yield(bits.TrailingZeros64(uint64(set))) {
		set &= set - 1
	}
}

// A match is a token of a page, and the concepts that it has.
type match struct {
	token
	position int
	concepts conceptSet
	// explained is how much of the token the query accounts for, from 0 to 1.
	explained float32
}

// A reading is a candidate with its text.
type reading struct {
	candidate
	content passage
	matches []match
	named   float32 // how much of the query its name accounts for
}

func newCloseReader(s *searcher) *closeReader {
	r := &closeReader{searcher: s, concepts: map[*language]map[string]conceptSet{}}
	for _, l := range s.languages {
		r.concepts[l] = map[string]conceptSet{}
	}
	for i, c := range s.query.concepts {
		for l, forms := range c.forms {
			for _, f := range forms {
				r.concepts[l][f.word] |= 1 << i
			}
		}
	}
	return r
}

// worth is the part of the query that a set of concepts makes up.
func (r *closeReader) worth(set conceptSet) (sum float32) {
	for i := range set.all {
		sum += r.query.concepts[i].value
	}
	return sum / r.query.value
}

// scan finds the query's concepts in text, and counts its tokens.
func (r *closeReader) scan(l *language, text string) (matches []match, count int) {
	concepts := r.concepts[l]
	for t := range tokens(text) {
		m := match{token: t, position: count}
		count++
		terms, found, whole := 0, 0, false
		eachTerm(t.text, func(term string, _ bool) {
			if set := concepts[term]; set != 0 {
				m.concepts |= set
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

// rank orders the passages of some pages. Each further result from a page counts for less, so that others get their turn.
func (r *closeReader) rank(pages []pageMatch) []reading {
	var all []reading
	byReading := func(a, b reading) int { return byScore(a.candidate, b.candidate) }
	for _, candidates := range pages {
		var readings []reading
		for _, c := range candidates {
			if c.score > candidates[0].score*leastOfPagesBest {
				readings = append(readings, r.read(c))
			}
		}
		slices.SortFunc(readings, byReading)
		var anchors []string
		discount := float32(1)
		for _, reading := range readings {
			if len(anchors) < maxRepeats && !slices.Contains(anchors, reading.content.anchor) {
				anchors = append(anchors, reading.content.anchor)
				reading.score *= discount
				discount *= repeatDiscount
				all = append(all, reading)
			}
		}
	}
	slices.SortFunc(all, byReading)
	return all
}

func (r *closeReader) read(c candidate) reading {
	page := &r.pages[c.page]
	language := languages[page.segment.Language]
	p := page.segment.zap.passage(c.passage)
	result := reading{candidate: c, content: p}
	result.matches, _ = r.scan(language, p.text)

	names := p.names()
	if c.passage == page.stored().First {
		names = append(names, headingNames(page.Title)...)
	}
	var fit, exact, near float32
	for _, name := range names {
		matches, count := r.scan(language, name)
		var set conceptSet
		var explained float32
		for _, m := range matches {
			set, explained = set|m.concepts, explained+m.explained
		}
		if set != 0 {
			result.named = max(result.named, r.worth(set))
			fit = max(fit, r.worth(set)*explained/float32(count))
			exact = max(exact, r.exactness(name))
			near = max(near, r.nearness(matches))
		}
	}
	if c.passage == page.stored().First {
		exact = 2*exact + titleFitGain*fit
	}
	boost := 1 + exact + fitGain*fit + nearnessGain*max(near, r.nearness(result.matches)) + r.quotation(p.text)
	result.score *= boost
	return result
}

// exactness rewards a name that is the query, or that ends in it as json.dumps ends in dumps.
func (r *closeReader) exactness(name string) float32 {
	name, text := strings.TrimSpace(name), strings.TrimSuffix(r.query.text, "()")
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

// quotation rewards a text that has the query verbatim. The longer the query, the less likely that is chance.
func (r *closeReader) quotation(text string) float32 {
	if r.query.tokens < 2 || !strings.Contains(strings.ToLower(text), strings.ToLower(r.query.text)) {
		return 0
	}
	joints := float32(min(r.query.tokens-1, 3))
	return quotationGainLeast * joints * joints
}

// nearness is the part of the query whose words stand close to another of its words.
func (r *closeReader) nearness(matches []match) (sum float32) {
	const reach = 5
	var best [maxConcepts]float32
	for i, b := range matches {
		for _, a := range slices.Backward(matches[max(0, i-reach) : i+1]) {
			if b.position-a.position > reach {
				break
			}
			for x := range a.concepts.all {
				for y := range b.concepts.all {
					near := closeness(r.query.concepts[x], r.query.concepts[y], b.position-a.position)
					best[x], best[y] = max(best[x], near), max(best[y], near)
				}
			}
		}
	}
	for i, c := range r.query.concepts {
		sum += c.value * best[i]
	}
	return sum / r.query.value
}

// closeness rates second coming distance tokens after first: 1 if they are neighbours in the query's order.
func closeness(first, second *concept, distance int) float32 {
	apart, words := second.position-first.position, float32(max(1, distance))
	if apart == 0 || first.minor || second.minor {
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
