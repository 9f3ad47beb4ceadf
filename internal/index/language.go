package index

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/ar"
	"github.com/blevesearch/bleve/v2/analysis/lang/bg"
	"github.com/blevesearch/bleve/v2/analysis/lang/cs"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/el"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/fa"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/hi"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/id"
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
	stopWords func() map[string]bool
	// compounds is set if the language joins words without a space or hyphen.
	compounds bool
	// byEnding is set if words that differ only in their endings are taken as forms of one another, for want of a full stemmer.
	byEnding bool
	// prefixes are the short words that are written onto the front of the next.
	prefixes []string
}

// stopList reads one of Bleve's lists when it is first needed.
func stopList(list []byte) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		listed, folded := analysis.NewTokenMap(), map[string]bool{}
		_ = listed.LoadBytes(list) // reading from memory cannot fail
		for word := range listed {
			folded[fold(word)] = true
		}
		return folded
	})
}

// englishStemmer also serves languages that have no stemmer, since their technical words are mostly English.
var englishStemmer = en.NewEnglishStemmerFilter()

var english = &language{stemmer: englishStemmer, stopWords: stopList(en.EnglishStopWords)}

// otherLanguage is the code of any language that is not in the table.
const otherLanguage = "other"

var languages = map[string]*language{
	"ar": {stemmer: ar.NewArabicStemmerFilter(), stopWords: stopList(ar.ArabicStopWords)},
	"bg": {stemmer: englishStemmer, stopWords: stopList(bg.BulgarianStopWords), byEnding: true},
	"cs": {stemmer: englishStemmer, stopWords: stopList(cs.CzechStopWords), byEnding: true},
	"da": {stemmer: da.NewDanishStemmerFilter(), stopWords: stopList(da.DanishStopWords), compounds: true},
	"de": {stemmer: de.NewGermanStemmerFilter(), stopWords: stopList(de.GermanStopWords), compounds: true},
	"el": {stemmer: englishStemmer, stopWords: stopList(el.GreekStopWords), byEnding: true},
	"es": {stemmer: es.NewSpanishStemmerFilter(), stopWords: stopList(es.SpanishStopWords)},
	"fa": {stemmer: englishStemmer, stopWords: stopList(fa.PersianStopWords), byEnding: true},
	"fi": {stemmer: fi.NewFinnishStemmerFilter(), stopWords: stopList(fi.FinnishStopWords), compounds: true},
	"fr": {stemmer: fr.NewFrenchStemmerFilter(), stopWords: stopList(fr.FrenchStopWords)},
	"he": {stemmer: englishStemmer, stopWords: stopList(nil), byEnding: true, prefixes: strings.Fields("ה ו ב ל מ ש כ וה וב ול מה שה שב")},
	"hi": {stemmer: hi.NewHindiStemmerFilter(), stopWords: stopList(hi.HindiStopWords)},
	"hu": {stemmer: hu.NewHungarianStemmerFilter(), stopWords: stopList(hu.HungarianStopWords), compounds: true},
	"id": {stemmer: englishStemmer, stopWords: stopList(id.IndonesianStopWords), byEnding: true, prefixes: strings.Fields("di me mem men meng ber ter pe pem pen peng")},
	"it": {stemmer: it.NewItalianStemmerFilter(), stopWords: stopList(it.ItalianStopWords)},
	"nl": {stemmer: nl.NewDutchStemmerFilter(), stopWords: stopList(nl.DutchStopWords), compounds: true},
	"no": {stemmer: no.NewNorwegianStemmerFilter(), stopWords: stopList(no.NorwegianStopWords), compounds: true},
	"pt": {stemmer: pt.NewPortugueseLightStemmerFilter(), stopWords: stopList(pt.PortugueseStopWords)},
	"ro": {stemmer: ro.NewRomanianStemmerFilter(), stopWords: stopList(ro.RomanianStopWords)},
	"ru": {stemmer: ru.NewRussianStemmerFilter(), stopWords: stopList(ru.RussianStopWords)},
	"sv": {stemmer: sv.NewSwedishStemmerFilter(), stopWords: stopList(sv.SwedishStopWords), compounds: true},
	"tr": {stemmer: tr.NewTurkishStemmerFilter(), stopWords: stopList(tr.TurkishStopWords)},

	"en":          english,
	otherLanguage: {stemmer: englishStemmer, stopWords: stopList(nil), byEnding: true},
}

// languageCode picks the language for a BCP 47 tag.
func languageCode(tag string) string {
	code, _, _ := strings.Cut(strings.ToLower(tag), "-")
	switch {
	case code == "nb" || code == "nn":
		return "no"
	case slices.Contains([]string{"zh", "ja", "ko", "th", "vi"}, code): // nothing inflects here but their English words
		return "en"
	case languages[code] == nil:
		return otherLanguage
	}
	return code
}

// fold makes equal what differs only in case, width, Unicode composition, soft hyphens, or the vowel marks and letter
// forms of Arabic and Hebrew.
func fold(text string) string {
	text = strings.ReplaceAll(strings.ToLower(norm.NFKC.String(text)), string(softHyphen), "")
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= 0x590 && r < 0x700 }) { // the Hebrew and Arabic blocks
		return text
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Mn, r):
			return -1
		case strings.ContainsRune("ךםןףץ", r): // a letter's final form comes just before its usual one
			return r + 1
		}
		return r
	}, text)
	words := analysis.TokenStream{{Term: []byte(text)}}
	return string(fa.NewPersianNormalizeFilter().Filter(ar.NewArabicNormalizeFilter().Filter(words))[0].Term)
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
