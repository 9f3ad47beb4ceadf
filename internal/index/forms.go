package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/blevesearch/vellum/levenshtein"
)

const (
	// maxCorrected is how many terms of a query may be taken for typos, and maxCorrections how many readings each may have.
	maxCorrected   = 3
	maxCorrections = 3
)

// inflect makes word and its other forms count as c.
func (s *searcher) inflect(c *concept, word string, weight float32) {
	if c.forms == nil {
		c.forms = map[*language][]form{}
	}
	for _, l := range s.languages {
		stem := l.stem(word)
		words := []string{word}
		if isPlainWord(word) && !c.minor {
			if l.stem(stem) == stem {
				words = append(words, stem)
			}
			for _, src := range s.sources {
				if src.language == l {
					words = src.stems.forms(words, stem)
				}
			}
		}
		slices.Sort(words)
		for _, w := range slices.Compact(words) {
			f := form{w, weight}
			if w != word {
				f.weight *= inflectedWeight
			}
			if i := slices.IndexFunc(c.forms[l], func(g form) bool { return g.word == w }); i >= 0 {
				c.forms[l][i].weight = max(c.forms[l][i].weight, f.weight)
			} else {
				c.forms[l] = append(c.forms[l], f)
			}
		}
	}
}

// weighPairs plays down the pairs of characters that straddle two words: they are rare, yet mean nothing. Such a pair
// occurs less often than the pairs on either side of it.
func (s *searcher) weighPairs() {
	var pairs []*concept
	var counts []int
	for _, c := range s.query.concepts {
		if c.isPair() {
			count := 0
			for _, src := range s.sources {
				count += s.count(src, c.term)
			}
			pairs, counts = append(pairs, c), append(counts, count)
		}
	}
	overlaps := func(i int) bool { return i >= 0 && i+1 < len(pairs) && pairs[i].position+1 == pairs[i+1].position }
	for i, c := range pairs {
		left, right := overlaps(i-1) && counts[i-1] > counts[i], overlaps(i) && counts[i+1] > counts[i]
		if left && right {
			c.weight *= straddleWeight
		} else if left || right {
			c.weight *= overhangWeight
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
// compounds, whose words are corrected one by one.
func mayBeTypo(c *concept) bool {
	length := utf8.RuneCountInString(c.term)
	return !c.minor && c.weight > partWeight && length >= 4 && length <= 40 &&
		skip(c.term, 0, letter) == len(c.term) && strings.Trim(c.term, "0123456789") != ""
}

// corrections lists what a term may have been meant as, likeliest first: the words of the edition that are one edit away,
// or failing that, two edits away or longer.
func (s *searcher) corrections(term string) []form {
	_, first := utf8.DecodeRuneInString(term)
	found := s.similar(term, 1, "")
	if len(found) == 0 && utf8.RuneCountInString(term) >= 6 {
		found = s.similar(term, 2, term[:first])
	}
	if len(found) == 0 {
		found = s.similar(term, 0, term)
	}
	words := slices.SortedFunc(maps.Keys(found), func(a, b string) int { return cmp.Or(found[b]-found[a], cmp.Compare(a, b)) })
	var forms []form
	for _, word := range words[:min(len(words), maxCorrections)] {
		forms = append(forms, form{word, 0.5 + 0.5*float32(found[word])/float32(found[words[0]])})
	}
	return forms
}

// similar counts the passages of each word that starts with prefix and, if edits is not 0, is that close to term.
func (s *searcher) similar(term string, edits uint8, prefix string) map[string]int {
	var accepts automaton
	if edits > 0 {
		dfa, err := automata[edits]().BuildDfa(term, edits)
		if err != nil {
			return nil // too many states: the term is beyond correction
		}
		accepts = dfa
	}
	counts := map[string]int{}
	for _, src := range s.sources {
		for _, word := range src.words.terms(prefix, accepts) {
			counts[word] += s.count(src, word)
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count == 0 })
	return counts
}
