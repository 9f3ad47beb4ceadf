package index

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// maxConcepts bounds the work of one search. Terms beyond it are ignored.
const maxConcepts = 64

// A concept is one term of the query, with all the words that count as it.
type concept struct {
	term   string
	weight float32
	// position is that of its token in the query, and whole is set if it is the token itself rather than a piece of it.
	position int
	whole    bool
	// minor marks a word such as "the" or "with", which means something only in a name.
	minor bool
	// unspaced marks one or two characters of a script without spaces.
	unspaced bool

	forms  map[*language][]form
	traces []trace // by segment
	// value is what a perfect match is worth: the weight, times the term's rarity. It is 0 if no page has the term.
	value float32
}

func (c *concept) isPair() bool { return c.unspaced && utf8.RuneCountInString(c.term) == 2 }

// A form is a word that counts as a concept, and how much.
type form struct {
	word   string
	weight float32
}

type query struct {
	text     string
	concepts []*concept
	tokens   int
	// describes is 0 for a word or two, which probably name something, and rises to 1 for a sentence.
	describes     float32
	aboutReleases bool
	value         float32 // of all concepts together
}

const quotes = "\"`“”"

func parseQuery(text string, languages []*language) *query {
	q := &query{text: strings.Trim(strings.TrimSpace(text), quotes+"'"), aboutReleases: releaseQuery.MatchString(text)}
	// A few characters are wanted as they are, whatever they mean.
	text, isSentence := q.text, utf8.RuneCountInString(q.text) > 4
	if isSentence {
		text = withoutQuestionWords.Replace(text)
	}
	var pieces []*concept
	for field := range strings.FieldsSeq(text) {
		field = strings.Trim(field, quotes)
		for t := range tokens(field) {
			if isContraction(field, t) {
				continue
			}
			all := conceptsOf(t.text, utf8.RuneCountInString(field) == 1)
			for _, c := range all {
				c.position, c.minor = q.tokens, isMinor(c.term, t.text, languages)
				if isSentence && c.unspaced && strings.ContainsAny(c.term, particles) {
					c.weight = particleWeight
				}
			}
			q.add(all[0])
			pieces = append(pieces, all[1:]...)
			q.tokens++
		}
	}
	onlyMinor := !slices.ContainsFunc(q.concepts, func(c *concept) bool { return c.whole && !c.minor })
	words := float32(0)
	for _, c := range q.concepts {
		c.minor = c.minor && !onlyMinor
		if c.isPair() {
			words += 0.5 // pairs overlap
		} else if c.whole {
			words++
		}
	}
	q.describes = min(1, max(0, words-namingWords)/(describingWords-namingWords))
	// Pieces come last, so that they are the first to go from a query that is too long.
	for _, c := range pieces {
		q.add(c)
	}
	return q
}

// conceptsOf returns a token's concepts, the token's own first.
func conceptsOf(token string, standsAlone bool) (all []*concept) {
	eachTerm(token, func(term string, part bool) {
		c := &concept{term: term, weight: 1, whole: len(all) == 0, unspaced: is(term, 0, ideograph)}
		switch {
		case part || c.unspaced && !c.isPair() && !standsAlone:
			c.weight, c.whole = partWeight, false
		case !c.whole:
			c.weight = wordWeight
		}
		all = append(all, c)
	})
	return all
}

func (q *query) add(c *concept) {
	if len(q.concepts) < maxConcepts && !slices.ContainsFunc(q.concepts, func(d *concept) bool { return d.term == c.term }) {
		q.concepts = append(q.concepts, c)
	}
}

// isContraction recognises the end of "user's" or "don't".
func isContraction(field string, t token) bool {
	before := field[:t.start]
	return len(t.text) <= 2 && len(before) > 1 && (strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’"))
}

// isMinor recognises stop words, unless capitals make them keywords as in ORDER BY.
func isMinor(term, token string, languages []*language) bool {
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
