package index

import (
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/no"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ro"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
	"github.com/blevesearch/bleve/v2/analysis/lang/sv"
	"github.com/blevesearch/bleve/v2/analysis/lang/tr"
	"golang.org/x/text/unicode/norm"
)

// A language knows which words are forms of one another, and which say little.
type language struct {
	stemmer   analysis.TokenFilter
	stopWords func() analysis.TokenMap
}

func newLanguage(stemmer analysis.TokenFilter, stopWords []byte) *language {
	return &language{stemmer, sync.OnceValue(func() analysis.TokenMap {
		words := analysis.NewTokenMap()
		_ = words.LoadBytes(stopWords) // reading from memory cannot fail
		return words
	})}
}

var english = newLanguage(en.NewEnglishStemmerFilter(), en.EnglishStopWords)

var languages = map[string]*language{
	"ar": newLanguage(ar.NewArabicStemmerFilter(), ar.ArabicStopWords),
	"da": newLanguage(da.NewDanishStemmerFilter(), da.DanishStopWords),
	"de": newLanguage(de.NewGermanStemmerFilter(), de.GermanStopWords),
	"en": english,
	"es": newLanguage(es.NewSpanishStemmerFilter(), es.SpanishStopWords),
	"fi": newLanguage(fi.NewFinnishStemmerFilter(), fi.FinnishStopWords),
	"fr": newLanguage(fr.NewFrenchStemmerFilter(), fr.FrenchStopWords),
	"hi": newLanguage(hi.NewHindiStemmerFilter(), hi.HindiStopWords),
	"hu": newLanguage(hu.NewHungarianStemmerFilter(), hu.HungarianStopWords),
	"it": newLanguage(it.NewItalianStemmerFilter(), it.ItalianStopWords),
	"nl": newLanguage(nl.NewDutchStemmerFilter(), nl.DutchStopWords),
	"no": newLanguage(no.NewNorwegianStemmerFilter(), no.NorwegianStopWords),
	"pt": newLanguage(pt.NewPortugueseLightStemmerFilter(), pt.PortugueseStopWords),
	"ro": newLanguage(ro.NewRomanianStemmerFilter(), ro.RomanianStopWords),
	"ru": newLanguage(ru.NewRussianStemmerFilter(), ru.RussianStopWords),
	"sv": newLanguage(sv.NewSwedishStemmerFilter(), sv.SwedishStopWords),
	"tr": newLanguage(tr.NewTurkishStemmerFilter(), tr.TurkishStopWords),
}

// languageCode picks the language for a BCP 47 tag. The rest get English, which their technical words mostly are.
func languageCode(tag string) string {
	code, _, _ := strings.Cut(strings.ToLower(tag), "-")
	if code == "nb" || code == "nn" {
		return "no"
	}
	if languages[code] == nil {
		return "en"
	}
	return code
}

// stem returns what the forms of a folded word share, without accents. Identifiers have only one form.
func (l *language) stem(word string) string {
	if !isPlainWord(word) {
		return word
	}
	stem := l.stemmer.Filter(analysis.TokenStream{{Term: []byte(word)}})[0].Term
	return strings.Map(func(r rune) rune {
		if r >= 0x300 && r < 0x370 {
			return -1
		}
		return r
	}, norm.NFD.String(string(stem)))
}

func isPlainWord(word string) bool {
	return is(word, 0, letter) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}
