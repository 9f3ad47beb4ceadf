package index

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// linkUnit makes integers of the evidence from links. It adds up over other pages, in no fixed order, so it has to be exact.
const linkUnit = 64

// termPostings say where one query term occurs in one segment.
type termPostings struct {
	variants []variant // sorted by word, so that scores add up in the same order in any segment
	inlinks  []inlink
}

// A variant is a word that counts as a query term, how much, and where it occurs.
type variant struct {
	word         string
	weight       float32
	texts, names postings
}

func (p *termPostings) add(word string, weight float32) {
	i, found := slices.BinarySearchFunc(p.variants, word, func(v variant, word string) int { return cmp.Compare(v.word, word) })
	if !found {
		p.variants = slices.Insert(p.variants, i, variant{word: word})
	}
	p.variants[i].weight = max(p.variants[i].weight, weight)
}

// An inlink is a link with the term in its text, and the passage that it leads to.
type inlink struct{ passage, count, share int32 }

// lookUp finds the postings of every query term, and values each. It corrects at most so many typos.
func (s *searcher) lookUp(ctx context.Context, typos int) error {
	s.weighBigrams()
	s.splitCompounds()
	for _, t := range s.query.terms {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.segments = make([]termPostings, len(s.segments))
		s.inflect(t, t.text, 1)
		if s.query.tokens > 1 && t.whole {
			for _, word := range synonyms()[english.stem(t.text)] {
				s.inflect(t, word, synonymWeight)
			}
		}
		inTexts, inNames := s.findPostings(t)
		if t.absent = inTexts.passages+inNames.passages == 0; t.absent && typos > 0 && mayBeTypo(t) {
			typos--
			clear(t.segments)
			for _, v := range s.corrections(t.text) {
				s.inflect(t, v.word, v.weight)
				t.correction = cmp.Or(t.correction, v.word)
			}
			inTexts, inNames = s.findPostings(t)
		}
		if inTexts.passages+inNames.passages > 0 {
			t.value = t.weight * s.importance(t, inTexts, inNames)
			s.query.value += t.value
			if t.isBigram() && t.text == s.query.text {
				break // pages that have only one of its characters would be noise
			}
		}
	}
	return nil
}

// importance is a term's inverse document frequency, and in a sentence also how likely it is to be the topic.
func (s *searcher) importance(t *queryTerm, inTexts, inNames frequencies) float32 {
	// Variants are counted apart, so the frequency may exceed the number of passages.
	idf := float32(math.Log(1 + float64(s.passages)/(float64(max(inTexts.passages, inNames.passages))+0.5)))
	switch {
	case t.stop:
		return min(idf, 3) * stopWeight
	case t.isNumber() && s.query.intent != changes:
		return idf * s.query.blend(1, verboseNumberWeight)
	}
	// A page repeats the words of its topic. Those of an asker's own story are rare too, but turn up once here and there.
	burstiness := float64(inTexts.sum+1) / float64(inTexts.pages+1)
	power := s.query.blend(0, burstinessPower) * saturate(float32(len(s.members)), burstinessPages)
	return idf * float32(math.Pow(burstiness, float64(power)))
}

// findPostings sets a term's postings, and returns its frequencies.
func (s *searcher) findPostings(t *queryTerm) (inTexts, inNames frequencies) {
	for _, r := range s.readers {
		variants := t.segments[r.number].variants
		for i := range variants {
			v := &variants[i]
			lists := r.find(v.word)
			if t.stop {
				lists[textField], lists[linkField] = postings{}, postings{}
			}
			v.texts, v.names = lists[textField], lists[nameField]
			inTexts.add(r.measure(v.texts))
			inNames.add(r.measure(v.names))
			count := int32(v.weight * linkUnit)
			for link, share := range lists[linkField].all() {
				if to := r.targets[link]; s.has(to.page) && r.visible[r.Links[link].Page] {
					target := &t.segments[to.segment]
					target.inlinks = append(target.inlinks, inlink{to.passage, count, count * share / wholeName})
				}
			}
		}
	}
	return inTexts, inNames
}
