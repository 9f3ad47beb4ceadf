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

	// forms holds the words that count as the term, and how much, in each language.
	forms map[*language][]form
	// value is what a perfect match is worth: the weight, times the term's rarity. It is 0 if no page has the term.
	value  float32
	traces []trace // by segment
}

type form struct {
	word   string
	weight float32
}

type query struct {
	text     string
	concepts []*concept
	tokens   int
	// lookup is 1 for a word or two, which probably name something, and falls as the query turns into a description.
	lookup float32
	// value is that of all concepts together.
	value         float32
	aboutReleases bool
}

func parseQuery(text string, languages []*language) *query {
	q := &query{text: strings.Trim(strings.TrimSpace(text), "\"'`“”")}
	q.aboutReleases = releaseQuery.MatchString(text)
	isMinor := func(term string) bool {
		// Agents ask in English whatever the site's language.
		return languageOf("en").stopWords()[term] || fillers[term] ||
			slices.ContainsFunc(languages, func(l *language) bool { return l.stopWords()[term] })
	}
	var pieces []*concept
	for _, field := range strings.Fields(withoutQuestionWords.Replace(q.text)) {
		field = strings.Trim(field, "\"`“”")
		for t := range tokens(field) {
			if before := field[:t.start]; len(t.text) <= 2 && len(before) > 1 && (strings.HasSuffix(before, "'") || strings.HasSuffix(before, "’")) {
				continue // the end of "user's" or "don't"
			}
			var all []*concept
			eachTerm(t.text, func(term string, part bool) {
				c := &concept{term: term, position: q.tokens, whole: len(all) == 0, weight: 1, minor: isMinor(term)}
				if len(term) > 1 && t.text == strings.ToUpper(term) && t.text != term {
					c.minor = false // a keyword, as in ORDER BY
				}
				switch {
				case is(term, 0, ideograph) && utf8.RuneCountInString(term) == 1 && utf8.RuneCountInString(field) > 1:
					c.weight, c.whole = W.character, false
				case utf8.RuneCountInString(q.text) > 4 && strings.ContainsAny(term, "的了是把让给和在着吧与或从对"):
					c.weight = W.particle
				case part:
					c.weight = W.part
				case !c.whole:
					c.weight = W.word
				}
				all = append(all, c)
			})
			q.add(all[0])
			pieces = append(pieces, all[1:]...)
			q.tokens++
		}
	}
	for _, c := range pieces {
		q.add(c)
	}
	if !slices.ContainsFunc(q.concepts, func(c *concept) bool { return !c.minor }) {
		for _, c := range q.concepts {
			c.minor = false
		}
	}
	words := float32(0)
	for _, c := range q.concepts {
		if c.whole && is(c.term, 0, ideograph) {
			words += 0.5
		} else if c.whole {
			words++
		}
	}
	q.lookup = 1 - W.long*min(1, max(0, words-2)/W.longN)
	return q
}

func (q *query) add(c *concept) {
	if len(q.concepts) < maxConcepts && !slices.ContainsFunc(q.concepts, func(d *concept) bool { return d.term == c.term }) {
		q.concepts = append(q.concepts, c)
	}
}

// fillers are what questions are padded with, beyond Bleve's stop words.
var fillers = map[string]bool{
	"can": true, "will": true, "just": true, "way": true, "want": true, "need": true, "please": true, "don": true, "doesn": true,
	"isn": true, "didn": true, "的": true, "了": true, "是": true, "把": true, "让": true, "给": true, "和": true, "在": true,
}

// withoutQuestionWords does for unspaced scripts what stop words do for the others.
var withoutQuestionWords = func() *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq(`如何 怎么样 怎么办 怎么 怎样 怎麼 怎樣 为什么 為什麼 是什么 有什么 什么是 什么 什麼 哪个 哪些 哪里 请问 吗 嗎 呢
		どうやって どのように どうすれば ですか ますか とは には 어떻게 무엇인가요 하나요`) {
		pairs = append(pairs, word, " ")
	}
	return strings.NewReplacer(pairs...)
}()
