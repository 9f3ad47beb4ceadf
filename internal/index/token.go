package index

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxToken is the length in bytes of the longest token. Longer runs, such as encoded data, are cut there.
const maxToken = 128

// A token is a word, an identifier with its punctuation (json.dumps, --save-exact, C++), an operator that stands alone, or
// a Chinese, Japanese or Korean character with the next one. Bleve's tokenizers drop the punctuation that code is made of.
type token struct {
	text  string
	start int
}

const softHyphen = '\u00AD'

type class uint8

const (
	space class = iota
	punctuation
	letter // also digits, marks and the underscore
	ideograph
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range rune(utf8.RuneSelf) {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_':
			classes[r] = letter
		case unicode.IsPunct(r) || unicode.IsSymbol(r):
			classes[r] = punctuation
		}
	}
	return classes
}()

// unspaced are the scripts in which spaces do not delimit the words that people search for.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer}

// classAt classifies the character at text[i:]. Beyond the end there is space.
func classAt(text string, i int) (c class, size int) {
	if i >= len(text) {
		return space, 1
	}
	if text[i] < utf8.RuneSelf {
		return asciiClasses[text[i]], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch {
	case r >= 0x4E00 && r <= 0x9FFF, r >= 0xE00 && (unicode.In(r, unspaced...) || r == 'ー'):
		return ideograph, size
	case unicode.In(r, unicode.L, unicode.N, unicode.M) || r == softHyphen:
		return letter, size
	}
	return space, size
}

// skip returns the end of the run of letters or punctuation that starts at i.
func skip(text string, i int, c class) int {
	for i < len(text) {
		if asciiClass(text[i]) == c {
			i++
			continue
		}
		next, size := classAt(text, i)
		if next != c {
			break
		}
		i += size
	}
	return i
}

func is(text string, i int, c class) bool {
	found, _ := classAt(text, i)
	return found == c
}

func tokens(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for i, previousEnd := 0, 0; i < len(text); {
			if text[i] == ' ' {
				i++
				continue
			}
			c, size := classAt(text, i)
			start, end := i, i+size
			switch c {
			case space:
				i = end
				continue
			case punctuation:
				i = skip(text, i, punctuation)
				if end = i; end-start > 4 || start > 0 && text[start-1] > ' ' || !is(text, end, space) {
					continue
				}
			case letter:
				start, end = identifier(text, previousEnd, i)
				i = end
			case ideograph:
				// Tokens overlap. A line break in the source may fall within a word.
				i = end
				next := end
				if next < len(text) && (text[next] == '\n' || text[next] == ' ') {
					next++
				}
				if c, size := classAt(text, next); c == ideograph {
					end = next + size
				}
			}
			previousEnd = i
			if !yield(token{clip(text[start:end], maxToken), start}) {
				return
			}
		}
	}
}

// identifier extends the word at i over the punctuation that belongs to it, but not back beyond floor.
func identifier(text string, floor, i int) (start, end int) {
	start = i
	if strings.HasSuffix(text[floor:i], "--") {
		start -= 2
	} else if i > floor && strings.IndexByte(`-@$\.#%`, text[i-1]) >= 0 {
		start--
	}
	if start < i && start > 0 && (asciiClass(text[start-1]) == letter || strings.IndexByte(").", text[start-1]) >= 0) {
		start = i
	}
	for end = skip(text, i, letter); end < len(text); {
		switch rest := text[end:]; {
		case (rest[0] == '.' || rest[0] == '-') && is(rest, 1, letter):
			end = skip(text, end+1, letter)
		case strings.HasPrefix(rest, "::") && is(rest, 2, letter):
			end = skip(text, end+2, letter)
		case strings.HasPrefix(rest, "++"):
			return start, end + 2
		case rest[0] == '#' && end-i == 1 && !is(rest, 1, letter):
			return start, end + 1
		default:
			return start, end
		}
	}
	return start, end
}

func asciiClass(b byte) class {
	if b < utf8.RuneSelf {
		return asciiClasses[b]
	}
	return space
}

// partMark sets the parts of words apart in the dictionary, so that "tell" in a sentence need not match lo_tell.
const partMark = "\x01"

// eachTerm visits the terms under which a token is found: first the whole, then its words, each followed by its parts.
// Msg_StopParse.run has the words msg_stopparse and run, and the parts msg, stop and parse.
func eachTerm(token string, visit func(term string, part bool)) {
	if isLowerCase(token) {
		visit(token, false)
		return
	}
	c, size := classAt(token, 0)
	if c == ideograph {
		if size < len(token) {
			visit(norm.NFKC.String(unbroken(token, size)), false)
		}
		visit(norm.NFKC.String(token[:size]), size < len(token))
		return
	}
	visit(fold(token), false)
	for i := 0; i < len(token); {
		end := skip(token, i, letter)
		if end == i {
			i++
			continue
		}
		word := token[i:end]
		if len(word) < len(token) {
			visit(fold(word), false)
		}
		eachPart(word, func(part string) { visit(fold(part), true) })
		i = end
	}
}

// isLowerCase recognises the commonest kind of token, which needs no analysis.
func isLowerCase(token string) bool {
	for i := range len(token) {
		if token[i] < 'a' || token[i] > 'z' {
			return false
		}
	}
	return true
}

// unbroken removes the space, if any, after a pair's first character.
func unbroken(pair string, size int) string {
	if pair[size] > ' ' {
		return pair
	}
	return pair[:size] + pair[size+1:]
}

// eachPart visits the parts of a word in snake case or camel case, if it has any.
func eachPart(word string, visit func(string)) {
	start := 0
	emit := func(end int) {
		if end-start > 1 && end-start < len(word) {
			visit(word[start:end])
		}
		start = end
	}
	previous := rune(0)
	for i, r := range word {
		switch {
		case r == '_':
			emit(i)
			start++
		case unicode.IsUpper(r) && i > start:
			// The last capital of XMLParser starts a part; that of URLs does not.
			rest := word[i+utf8.RuneLen(r):]
			next, _ := utf8.DecodeRuneInString(rest)
			if unicode.IsLower(previous) || unicode.IsLower(next) && len(rest) > 1 {
				emit(i)
			}
		case unicode.IsDigit(r) && unicode.IsLetter(previous) && i-start > 2:
			emit(i)
		}
		previous = r
	}
	emit(len(word))
}
