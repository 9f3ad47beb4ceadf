package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/vellum"
	"github.com/blevesearch/vellum/levenshtein"
)

const (
	// maxCorrected is how many terms of a query may be taken for typos, and maxCorrections how many corrections each may have.
	maxCorrected   = 3
	maxCorrections = 3
)

// inflect makes word and its forms in each segment count as t.
func (s *searcher) inflect(t *queryTerm, word string, weight float32) {
	stems := map[*language]string{}
	for _, l := range s.languages {
		stems[l] = l.stem(word)
	}
	partFactor := s.query.blend(terseInPartWeight, verboseInPartWeight)
	if t.unspaced || !t.whole {
		partFactor = terseInPartWeight
	}
	for _, r := range s.readers {
		own := &t.segments[r.number]
		own.add(word, weight)
		own.add(partMark+word, weight*partFactor)
		if t.stop || !isPlainWord(word) {
			continue
		}
		for _, form := range r.inflections(stems[r.language]) {
			if strings.HasPrefix(form, partMark) {
				own.add(form, weight*inflectedWeight*partFactor)
			} else {
				own.add(form, weight*inflectedWeight)
			}
		}
		if r.language.byEnding {
			for form := range r.similarForms(word) {
				own.add(form, weight*similarFormWeight)
			}
		}
		for compound := range r.compoundsWith(word, stems[r.language]) {
			own.add(compound, weight*compoundWeight)
		}
	}
}

// splitCompounds adds the constituents of the query's compounds as terms of their own.
func (s *searcher) splitCompounds() {
	if !slices.ContainsFunc(s.languages, func(l *language) bool { return l.compounds }) {
		return
	}
	for _, t := range s.query.terms {
		if t.whole && !t.stop && isPlainWord(t.text) {
			for _, word := range s.constituents(t.text) {
				s.query.add(&queryTerm{text: word, weight: constituentWeight, position: t.position})
			}
		}
	}
}

// weighBigrams lowers the weight of bigrams that straddle two words: they are rare, yet mean nothing. Such a bigram
// occurs less often than the bigrams on either side of it.
func (s *searcher) weighBigrams() {
	var bigrams []*queryTerm
	var counts []int
	for _, t := range s.query.terms {
		if t.isBigram() {
			bigrams, counts = append(bigrams, t), append(counts, s.frequency(t.text))
		}
	}
	overlaps := func(i int) bool {
		return i >= 0 && i+1 < len(bigrams) && bigrams[i].position+1 == bigrams[i+1].position
	}
	for i, t := range bigrams {
		left, right := overlaps(i-1) && counts[i-1] > counts[i], overlaps(i) && counts[i+1] > counts[i]
		if left && right {
			t.weight *= straddleWeight
		} else if left || right {
			t.weight *= overhangWeight
		}
	}
}

var automata = [...]func() *levenshtein.LevenshteinAutomatonBuilder{1: automatonBuilder(1), 2: automatonBuilder(2)}

func automatonBuilder(edits uint8) func() *levenshtein.LevenshteinAutomatonBuilder {
	return sync.OnceValue(func() *levenshtein.LevenshteinAutomatonBuilder {
		return must(levenshtein.NewLevenshteinAutomatonBuilder(edits, true))
	})
}

// mayBeTypo leaves out short words, which are one edit from too many others, numbers, which mean what they say, and
// qualified names, whose words are corrected one by one.
func mayBeTypo(t *queryTerm) bool {
	length := utf8.RuneCountInString(t.text)
	return !t.stop && t.weight > partWeight && length >= 4 && length <= 40 &&
		skip(t.text, 0, letter) == len(t.text) && !t.isNumber()
}

// corrections lists what a term may have been meant as, likeliest first: the words of the corpus that are one edit away,
// or failing that, two edits away or longer.
func (s *searcher) corrections(term string) []variant {
	_, first := utf8.DecodeRuneInString(term)
	found := s.similar(term, 1, "")
	if len(found) == 0 && utf8.RuneCountInString(term) >= 6 {
		found = s.similar(term, 2, term[:first])
	}
	if len(found) == 0 {
		found = s.similar(term, 0, term)
	}
	words := slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(found[b]-found[a], cmp.Compare(a, b)) })
	var variants []variant
	for _, word := range words[:min(len(words), maxCorrections)] {
		variants = append(variants, variant{word: word, weight: 0.5 + 0.5*float32(found[word])/float32(found[words[0]])})
	}
	return variants
}

// similar counts the passages of each word that starts with prefix and, if edits is not 0, is that close to term.
func (s *searcher) similar(term string, edits uint8, prefix string) map[string]int {
	var accepts vellum.Automaton
	if edits > 0 {
		dfa, err := automata[edits]().BuildDfa(term, edits)
		if err != nil {
			return nil // too many states: the term is beyond correction
		}
		accepts = dfa
	}
	counts := map[string]int{}
	for _, r := range s.readers {
		for word := range r.words.keys(prefix, accepts) {
			if !strings.HasPrefix(word, partMark) {
				counts[word] += r.frequency(word)
			}
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}
