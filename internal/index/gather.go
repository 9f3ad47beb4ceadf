package index

import (
	"context"
	"math"
)

// linkUnit makes integers of the evidence from links. It adds up over other pages, in no fixed order, so it has to be exact.
const linkUnit = 64

// A trace is what the postings say about one concept in one segment.
type trace struct {
	runs      []run
	citations []citation
}

// A run is the postings of one form of a concept.
type run struct {
	weight       float32
	texts, names postings
}

// A citation is a link with the concept in its text, seen from its target.
type citation struct{ passage, count, share int32 }

// gather reads the postings of every concept, and values each by its rarity.
func (s *searcher) gather(ctx context.Context) error {
	s.weighPairs()
	corrected := 0
	for _, c := range s.query.concepts {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.inflect(c, c.term, 1)
		if s.query.tokens > 1 && c.whole {
			for _, word := range synonyms()[english.stem(c.term)] {
				s.inflect(c, word, synonymWeight)
			}
		}
		found := s.trace(c)
		if found == 0 && corrected < maxCorrected && mayBeTypo(c) {
			corrected++
			c.forms = nil
			for _, f := range s.corrections(c.term) {
				s.inflect(c, f.word, f.weight)
			}
			found = s.trace(c)
		}
		if found > 0 {
			// BM25's inverse frequency. Forms are counted apart, so found may exceed the number of passages.
			rarity := float32(math.Log(1 + float64(s.edition.passages)/(float64(found)+0.5)))
			if c.minor {
				rarity = min(rarity, 3) * minorWeight
			}
			c.value = c.weight * rarity
			s.query.value += c.value
			if c.isPair() && c.term == s.query.text {
				break // pages that have only one of its characters would be noise
			}
		}
	}
	return nil
}

// trace reads a concept's postings, and returns about how many passages have it.
func (s *searcher) trace(c *concept) (found int) {
	c.traces = make([]trace, len(s.segments))
	inTexts, inNames := 0, 0
	for _, src := range s.sources {
		for _, f := range c.forms[src.language] {
			lists := src.words.find(f.word, &s.lookup)
			if c.minor {
				lists[inText], lists[inLink] = nil, nil
			}
			r := run{f.weight, s.retain(src, lists[inText]), s.retain(src, lists[inName])}
			if len(r.texts)+len(r.names) > 0 {
				c.traces[src.number].runs = append(c.traces[src.number].runs, r)
				inTexts, inNames = inTexts+len(r.texts), inNames+len(r.names)
			}
			count := int32(f.weight * linkUnit)
			for link, amount := range lists[inLink].all() {
				if to := src.targets[link]; s.edition.has(to.page) && src.visible[src.Links[link].Page] {
					t := &c.traces[to.segment]
					t.citations = append(t.citations, citation{to.passage, count, count * amount / wholeName})
				}
			}
		}
	}
	return max(inTexts, inNames)
}

// retain copies the postings that belong to the edition.
func (s *searcher) retain(src *source, list postings) postings {
	if len(list) > cap(s.retained)-len(s.retained) {
		s.retained = make(postings, 0, max(len(list), 2*cap(s.retained)+1024))
	}
	start := len(s.retained)
	if src.whole {
		s.retained = append(s.retained, list...)
		return s.retained[start:]
	}
	previous := int32(0)
	for passage, amount := range list.all() {
		if src.visible[src.Passages[passage].Page] {
			s.retained, previous = append(s.retained, posting(passage-previous, amount)), passage
		}
	}
	return s.retained[start:]
}

// count returns in how many of the edition's texts and names in a segment word occurs.
func (s *searcher) count(src *source, word string) (count int) {
	found := src.words.find(word, &s.lookup)
	for _, list := range found[:inLink] {
		for passage := range list.all() {
			if src.visible[src.Passages[passage].Page] {
				count++
			}
		}
	}
	return count
}
