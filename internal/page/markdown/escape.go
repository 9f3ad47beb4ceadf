package markdown

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

// An escaper writes the text of one paragraph so that it reads back as text. Agents read the result, so a
// backslash goes only where the character might otherwise be markup.
type escaper struct {
	text           []byte
	inLink, inCell bool
	// struck is set if some of the text is struck out, and tildes counts those in the text.
	struck bool
	tildes int
	// lastCloser is the offset of the last underscore that could end emphasis; 0 until it is looked for.
	lastCloser int
}

var special = [256]bool{'\\': true, '`': true, '*': true, '_': true, '~': true, '[': true, ']': true, '(': true, '<': true, '&': true}

// append appends text[from:to]. What lies beyond those bounds is markup of unknown kind.
func (e *escaper) append(out []byte, from, to int) []byte {
	marker := -1
	if n := len(out); !e.inCell && (n == 0 || out[n-1] == '\n') {
		marker = e.blockMarker(from)
	}
	copied := from
	for i := from; i < to; i++ {
		if !special[e.text[i]] && i != marker {
			continue
		}
		out = append(out, e.text[copied:i]...)
		if copied = i; i == marker || e.isMarkup(out, i, to) {
			out = append(out, '\\')
		}
	}
	return append(out, e.text[copied:to]...)
}

// isMarkup reports whether text[i], written after out, could be taken for inline markup.
func (e *escaper) isMarkup(out []byte, i, to int) bool {
	previous, next := byte(' '), byte('*')
	if len(out) > 0 {
		previous = out[len(out)-1]
	}
	if i+1 < to {
		next = e.text[i+1]
	}
	switch e.text[i] {
	case '\\':
		return next != ' ' && next < utf8.RuneSelf && !isAlphanumeric(next)
	case '~':
		// It takes two to strike text out, of which the second must be able to close: not those of "~/a" and "/~b".
		canClose := previous != ' ' && (isAlphanumeric(previous) || previous >= utf8.RuneSelf || !isAlphanumeric(next))
		if next != '~' && previous != '~' && !e.struck && !e.inCell {
			return canClose && e.tildes > 1
		}
		fallthrough
	case '*':
		return previous != ' ' || next != ' '
	case '_':
		return next != ' ' && !isAlphanumeric(previous) && !e.withinWord(out, i) && e.canClose(i)
	case '[':
		return e.inLink || next == '^'
	case ']':
		return e.inLink
	case '(':
		return previous == ']'
	case '<':
		return next != ' ' && (next != '=' || i+2 >= to || e.text[i+2] != ' ')
	case '&':
		return isEntity(e.text[i+1:])
	}
	return true
}

// withinWord reports whether the underscore at i goes on from a word, as the second one in "a__b" does.
func (e *escaper) withinWord(out []byte, i int) bool {
	if n := len(out); n > 1 && out[n-1] == '_' {
		return isAlphanumeric(out[n-2]) && i > 1 && e.text[i-2] == out[n-2]
	}
	r, _ := utf8.DecodeLastRune(out)
	return classOf(r) == letter
}

// canClose reports whether an underscore after i might end emphasis. One in a link or in code cannot, but is counted.
func (e *escaper) canClose(i int) bool {
	if e.lastCloser == 0 {
		if e.lastCloser = bytes.LastIndexByte(e.text, '_'); e.lastCloser == 0 {
			e.lastCloser = -1
		}
	}
	return i < e.lastCloser || e.inLink
}

// blockMarker returns the offset of the character that would make the line at i a heading, list, quote, rule, table
// or link definition; or -1.
func (e *escaper) blockMarker(i int) int {
	line, _, _ := bytes.Cut(e.text[i:], []byte{'\n'})
	if len(line) == 0 {
		return -1
	}
	endsMarker := func(rest []byte) bool { return len(rest) == 0 || rest[0] == ' ' }
	var is bool
	switch line[0] {
	case '>':
		is = true
	case '#':
		is = endsMarker(bytes.TrimLeft(line, "#"))
	case '+', '*':
		is = endsMarker(line[1:])
	case '-', '=', '_', '|', ':':
		is = line[0] == '-' && endsMarker(line[1:]) || len(bytes.Trim(line, "-=_|: ")) == 0
	case '[':
		is = bytes.Contains(e.text[i:min(len(e.text), i+maxLabel)], []byte("]:"))
	default:
		rest := bytes.TrimLeft(line, "0123456789")
		if len(rest) > 0 && len(rest) < len(line) && (rest[0] == '.' || rest[0] == ')') && endsMarker(rest[1:]) {
			return i + len(line) - len(rest)
		}
	}
	if is {
		return i
	}
	return -1
}

// maxLabel is CommonMark's limit on the label of a link definition, with its brackets.
const maxLabel = 1002

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// isEntity reports whether s, which follows an ampersand, begins like "amp;" or "#38;".
func isEntity[T string | []byte](s T) bool {
	for i := range min(len(s), 34) {
		if !isAlphanumeric(s[i]) && (i > 0 || s[i] != '#') {
			return i > 0 && s[i] == ';'
		}
	}
	return false
}

// appendDestination ends a link or an image. A NUL in url is left for the caller to replace.
func appendDestination(out []byte, url string) []byte {
	out = append(out, "]("...)
	balanced := isBalanced(url)
	for i := range len(url) {
		switch c := url[i]; {
		case c != 0 && c <= ' ' || c == '<' || c == '>' || c == '\\' || c == '`' || c == 0x7f:
			out = fmt.Appendf(out, "%%%02X", c)
		case (c == '(' || c == ')') && !balanced || c == '&' && isEntity(url[i+1:]):
			out = append(out, '\\', c)
		default:
			out = append(out, c)
		}
	}
	return append(out, ')')
}

func isBalanced(url string) bool {
	const deepest = 3 // what CommonMark asks every parser to support
	depth := 0
	for i := 0; i < len(url) && 0 <= depth && depth <= deepest; i++ {
		switch url[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return depth == 0
}
