package index

import (
	"cmp"
	"context"
	"math"
)

// linkUnit makes integers of the evidence from links. It adds up over other pages, in no fixed order, so it has to be exact.
const linkUnit = 64

// termPostings say where one query term occurs in one segment.
type termPostings struct {
	variants []variantPostings
	inlinks  []inlink
}

type variantPostings struct {
	weight       float32
	texts, names postings
}

// An inlink is a link with the term in its text, and the passage that it leads to.
type inlink struct{ passage, count, share int32 }

// lookUp finds the postings of every query term, and values each by its inverse document frequency. It corrects at most
// so many typos.
func (s *searcher) lookUp(ctx context.Context, typos int) error {
	s.weighBigrams()
	for _, t := range s.query.terms {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.inflect(t, t.text, 1)
		if s.query.tokens > 1 && t.whole {
			for _, word := range synonyms()[english.stem(t.text)] {
				s.inflect(t, word, synonymWeight)
			}
		}
		frequency := s.findPostings(t)
		if t.absent = frequency == 0; t.absent && typos > 0 && mayBeTypo(t) {
			typos--
			t.variants = nil
			for _, v := range s.corrections(t.text) {
				s.inflect(t, v.word, v.weight)
				t.correction = cmp.Or(t.correction, v.word)
			}
			frequency = s.findPostings(t)
		}
		if frequency > 0 {
			// Variants are counted apart, so the frequency may exceed the number of passages.
			idf := float32(math.Log(1 + float64(s.passages)/(float64(frequency)+0.5)))
			if t.stop {
				idf = min(idf, 3) * stopWeight
			}
			t.value = t.weight * idf
			s.query.value += t.value
			if t.isBigram() && t.text == s.query.text {
				break // pages that have only one of its characters would be noise
			}
		}
	}
	return nil
}

// findPostings sets a term's postings, and returns about how many passages have it.
func (s *searcher) findPostings(t *queryTerm) (frequency int) {
	t.postings = make([]termPostings, len(s.segments))
	inTexts, inNames := 0, 0
	for _, r := range s.readers {
		for _, v := range t.variants[r.language] {
			lists := r.find(v.word)
			if t.stop {
				lists[textField], lists[linkField] = postings{}, postings{}
			}
			if texts, names := r.count(lists[textField]), r.count(lists[nameField]); texts+names > 0 {
				own := &t.postings[r.number]
				own.variants = append(own.variants, variantPostings{v.weight, lists[textField], lists[nameField]})
				inTexts, inNames = inTexts+texts, inNames+names
			}
			count := int32(v.weight * linkUnit)
			for link, share := range lists[linkField].all() {
				if to := r.targets[link]; s.has(to.page) && r.visible[r.Links[link].Page] {
					target := &t.postings[to.segment]
					target.inlinks = append(target.inlinks, inlink{to.passage, count, count * share / wholeName})
				}
			}
		}
	}
	return max(inTexts, inNames)
}
