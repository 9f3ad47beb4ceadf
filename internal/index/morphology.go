package index

import (
	"bytes"
	"iter"
	"strings"
	"unicode/utf8"
)

// This file finds the related words that a stemmer misses. It needs no word list but the site's own.

const (
	// minRoot is the fewest letters that two forms of a word share, and maxEnding the most that either adds.
	minRoot, maxEnding = 3, 4
	// minConstituent is the length in letters of the shortest word that is looked for in compounds. Below
	// minInnerConstituent it must begin or end one, since so few letters often stand together by chance.
	minConstituent, minInnerConstituent = 4, 6
	// minCompound is the length in letters of the shortest compound.
	minCompound = 7
)

// similarForms yields the segment's words that differ from word only in their ending, or in one of the language's prefixes.
func (r *segmentReader) similarForms(word string) iter.Seq[string] {
	prefixes := append([]string{""}, r.language.prefixes...)
	return func(yield func(string) bool) {
		for _, own := range prefixes {
			bare, found := strings.CutPrefix(word, own)
			letters := []rune(bare)
			if !found || len(letters) < minRoot {
				continue
			}
			root := string(letters[:max(minRoot, len(letters)-maxEnding)])
			for _, prefix := range prefixes {
				for other := range r.words.keys(prefix+root, nil) {
					if differInEnding(letters, []rune(other[len(prefix):])) && isPlainWord(other) && !yield(other) {
						return
					}
				}
			}
		}
	}
}

func differInEnding(a, b []rune) bool {
	shared := sharedLength(a, b)
	return max(len(a), len(b))-shared <= min(maxEnding, shared-1)
}

func sharedLength(a, b []rune) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// compoundsWith yields the segment's compounds that hold word, whose stem is given, in any of its forms.
func (r *segmentReader) compoundsWith(word, stem string) iter.Seq[string] {
	letters := []rune(word)
	length := max(minConstituent, sharedLength(letters, []rune(stem)))
	return func(yield func(string) bool) {
		if len(letters) < length {
			return
		}
		root := []byte(string(letters[:length]))
		for list := r.longWords; ; {
			at := bytes.Index(list, root)
			if at < 0 {
				return
			}
			start, end := bytes.LastIndexByte(list[:at], '\n')+1, at+bytes.IndexByte(list[at:], '\n')
			compound := string(list[start:end])
			isFirst, isLast := strings.HasPrefix(compound, word), end-at <= len(word)+len("en")
			if utf8.RuneCountInString(compound) >= len(letters)+minRoot && (length >= minInnerConstituent || isFirst || isLast) && !yield(compound) {
				return
			}
			list = list[end+1:]
		}
	}
}

// constituents splits a compound in the two words that the corpus has most of, so that Datenbankverbindung finds
// "Verbindung zur Datenbank". The stemmer takes care of a linking s or n.
func (s *searcher) constituents(compound string) (words []string) {
	letters, best := []rune(compound), 0
	for at := minConstituent; at <= len(letters)-minConstituent; at++ {
		first, last := string(letters[:at]), string(letters[at:])
		if frequency := s.stemFrequency(last); frequency > best {
			if frequency = min(frequency, s.stemFrequency(first)); frequency > best {
				words, best = []string{first, last}, frequency
			}
		}
	}
	return words
}

// stemFrequency returns about how many passages in compounding languages have a form of word.
func (s *searcher) stemFrequency(word string) (count int) {
	for _, r := range s.readers {
		if r.language.compounds {
			for _, form := range r.inflections(r.language.stem(word)) {
				count += r.frequency(form)
			}
		}
	}
	return count
}
