package index

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxQueryTerms bounds the work of one search. Terms beyond it are ignored.
const maxQueryTerms = 64

// A queryTerm is one term of the query, with all the words that count as it.
type queryTerm struct {
	text   string
	weight float32
	// position is that of its token in the query, and whole is set if it is the token itself rather than a piece of it.
	position int
	whole    bool
	// stop marks a word such as "the" or "with", which means something only in a name.
	stop bool
	// unspaced marks one or two characters of a script without spaces.
	unspaced bool

	segments []termPostings
	// value is what a perfect match is worth: the weight, times the term's idf. It is 0 if no page has the term.
	value float32
	// absent is set if no page has the term as it was typed. It may then have a correction.
	absent     bool
	correction string
}

func (t *queryTerm) isBigram() bool { return t.unspaced && utf8.RuneCountInString(t.text) == 2 }

func (t *queryTerm) isNumber() bool {
	return strings.Trim(t.text, "0123456789.") == "" && t.text != "."
}

// A queryWord is a word as it was typed, or a run of unspaced text, and the terms that a page needs to have it.
type queryWord struct {
	text  string
	terms []*queryTerm
}

type query struct {
	words  []queryWord
	text   string
	terms  []*queryTerm
	tokens int
	// verbosity is 0 for a word or two, which probably name something, and rises to 1 for a sentence.
	verbosity float32
	intent    intent
	value     float32 // of all terms together
}

// share returns what part of the query a value is.
func (q *query) share(value float32) float32 {
	if q.value == 0 {
		return 0
	}
	return value / q.value
}

// blend returns a weight between its value for a terse query and that for a verbose one.
func (q *query) blend(terse, verbose float32) float32 { return terse + (verbose-terse)*q.verbosity }

const quotes = "\"`“”"

func parseQuery(text string, languages []*language) *query {
	q := new(query)
	q.intent, q.text = intentOf(strings.Trim(strings.TrimSpace(text), quotes+"'"))
	// A few characters are wanted as they are, whatever they mean.
	text, isSentence := q.text, utf8.RuneCountInString(q.text) > 4
	if isSentence {
		text = withoutQuestionWords.Replace(text)
	}
	var pieces []*queryTerm
	for field := range strings.FieldsSeq(text) {
		field = strings.Trim(field, quotes)
		for token := range tokens(field) {
			if isContraction(field, token) {
				continue
			}
			all := termsOf(token.text, utf8.RuneCountInString(field) == 1)
			for _, t := range all {
				t.position, t.stop = q.tokens, isStopWord(t.text, token.text, languages)
				if isSentence && t.unspaced && strings.ContainsAny(t.text, particles) {
					t.weight = particleWeight
				}
			}
			all[0] = q.add(all[0])
			q.addWord(field, token, all)
			pieces = append(pieces, all[1:]...)
			q.tokens++
		}
	}
	onlyStopWords := !slices.ContainsFunc(q.terms, func(t *queryTerm) bool { return t.whole && !t.stop })
	words := float32(0)
	for _, t := range q.terms {
		t.stop = t.stop && !onlyStopWords
		if t.isBigram() {
			words += 0.5 // bigrams overlap
		} else if t.whole {
			words++
		}
	}
	q.verbosity = min(1, max(0, words-terseWords)/(verboseWords-terseWords))
	if q.intent == origin {
		q.verbosity = 1 // the release is wanted, not the place that has the subject for its name
	}
	// Pieces come last, so that they are the first to go from a query that is too long.
	for _, t := range pieces {
		q.add(t)
	}
	return q
}

// termsOf returns a token's terms, the token's own first.
func termsOf(token string, standsAlone bool) (all []*queryTerm) {
	eachTerm(token, func(term string, part bool) {
		t := &queryTerm{text: term, weight: 1, whole: len(all) == 0, unspaced: is(term, 0, ideograph)}
		switch {
		case part || t.unspaced && !t.isBigram() && !standsAlone:
			t.weight, t.whole = partWeight, false
		case !t.whole:
			t.weight = wordWeight
		}
		all = append(all, t)
	})
	return all
}

// add returns the query's term with t's text, which is t unless there was one before.
func (q *query) add(t *queryTerm) *queryTerm {
	if i := slices.IndexFunc(q.terms, func(other *queryTerm) bool { return other.text == t.text }); i >= 0 {
		return q.terms[i]
	}
	if len(q.terms) < maxQueryTerms {
		q.terms = append(q.terms, t)
	}
	return t
}

// addWord records a token of field, given its terms. A run of unspaced text is one word, with all its bigrams.
func (q *query) addWord(field string, token token, terms []*queryTerm) {
	own := terms[0]
	previous, _ := utf8.DecodeLastRuneInString(field[:token.start])
	switch {
	case own.unspaced && is(string(previous), 0, ideograph):
		if run := &q.words[len(q.words)-1]; own.isBigram() {
			run.terms = append(run.terms, own)
		}
	case own.unspaced:
		q.words = append(q.words, queryWord{field[token.start:skip(field, token.start, ideograph)], []*queryTerm{own}})
	default:
		// No page need spell out pathlib.Path.stem, if pages have its words.
		words := slices.DeleteFunc(slices.Clone(terms), func(t *queryTerm) bool { return t.weight != wordWeight })
		if len(words) == 0 {
			words = append(words, own)
		}
		q.words = append(q.words, queryWord{token.text, words})
	}
}

// isContraction recognises the end of "user's" or "don't".
func isContraction(field string, t token) bool {
	before := field[:t.start]
	return len(t.text) <= 2 && len(before) > 1 && (strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’"))
}

// isStopWord recognises stop words, unless capitals make them keywords as in ORDER BY.
func isStopWord(term, token string, languages []*language) bool {
	if len(term) > 1 && token != term && token == strings.ToUpper(term) {
		return false
	}
	stops := func(l *language) bool { return l.stopWords()[term] }
	// Agents ask in English whatever the site's language.
	return stops(english) || slices.Contains(fillers, term) || slices.ContainsFunc(languages, stops)
}

// fillers are what questions are padded with, beyond Bleve's stop words.
var fillers = strings.Fields("can will just way want need please don doesn isn didn 给 和 在 与 或 并 一个")

// particles are Chinese characters that are seldom part of a word that matters.
const particles = "的了是把让讓吧"

// withoutQuestionWords does for unspaced scripts what stop words do for the others.
var withoutQuestionWords = func() *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq(`如何 怎么样 怎么办 怎么 怎样 怎麼 怎樣 为什么 為什麼 是什么 有什么 什么是 什么 什麼 哪个 哪些 哪里 请问 吗 嗎 呢
		どうやって どのように どうすれば ですか ますか とは には 어떻게 무엇인가요 하나요`) {
		pairs = append(pairs, word, " ")
	}
	return strings.NewReplacer(pairs...)
}()
