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

	variants map[*language][]variant
	postings []termPostings // by segment
	// value is what a perfect match is worth: the weight, times the term's idf. It is 0 if no page has the term.
	value float32
}

func (t *queryTerm) isBigram() bool { return t.unspaced && utf8.RuneCountInString(t.text) == 2 }

// A variant is a word that counts as a query term, and how much.
type variant struct {
	word   string
	weight float32
}

type query struct {
	text   string
	terms  []*queryTerm
	tokens int
	// verbosity is 0 for a word or two, which probably name something, and rises to 1 for a sentence.
	verbosity     float32
	aboutReleases bool
	value         float32 // of all terms together
}

const quotes = "\"`“”"

func parseQuery(text string, languages []*language) *query {
	q := &query{text: strings.Trim(strings.TrimSpace(text), quotes+"'"), aboutReleases: releaseQuery.MatchString(text)}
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
			q.add(all[0])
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

func (q *query) add(t *queryTerm) {
	if len(q.terms) < maxQueryTerms && !slices.ContainsFunc(q.terms, func(d *queryTerm) bool { return d.text == t.text }) {
		q.terms = append(q.terms, t)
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
