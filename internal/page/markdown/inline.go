package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// Style is how inline content is set.
type Style struct {
	Marks Mark
	// Link is a URL, or empty.
	Link string
}

// Mark is a set of inline styles.
type Mark uint8

// The inline styles, outermost first.
const (
	linked Mark = 1 << iota
	Bold
	Italic
	Struck
	Superscript
	Subscript
	Key
	Code
)

// shared returns what two styles have in common.
func (s Style) shared(other Style) Style {
	if s.Marks &= other.Marks; s.Link != other.Link {
		s.Link = ""
	}
	return s
}

// A paragraph is styled runs of the Writer's plain text. Markup is added only when it ends, since whether a
// character needs escaping, or a delimiter works, depends on what follows it.
type paragraph struct {
	runs []run
	// White space and breaks wait for the next word, so that none leads or trails.
	space, broken bool
	spaceStyle    Style
	// linked counts the bytes of URLs in runs.
	linked int
}

type run struct {
	Style
	start, end int
	// literal is Markdown that stands in for the text.
	literal string
}

func (r *run) marks() Mark {
	if r.Link != "" {
		return r.Marks | linked
	}
	return r.Marks
}

// Text adds words. White space collapses as in HTML.
func (w *Writer) Text(s string) {
	for s != "" {
		if n := wordsLength(s); n > 0 {
			w.settle()
			w.extend(w.Style, s[:n])
			s = s[n:]
			continue
		}
		r, size := utf8.DecodeRuneInString(s)
		if unicode.IsSpace(r) {
			w.Space()
		}
		s = s[size:]
	}
}

// wordsLength measures the start of s that can be copied as it is: words with single spaces between them.
func wordsLength(s string) int {
	end := 0
	for i := 0; i < len(s); {
		switch c := s[i]; {
		case ' ' < c && c < 0x7f:
			i++
			end = i
		case c == ' ' && i == end && i > 0:
			i++
		case c < utf8.RuneSelf:
			return end
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			if unicode.IsSpace(r) || dom.IsInvisible(r) {
				return end
			}
			i += size
			end = i
		}
	}
	return end
}

// Space sets the next word apart from the last.
func (w *Writer) Space() {
	if w.space {
		w.spaceStyle = w.spaceStyle.shared(w.Style)
	} else {
		w.space, w.spaceStyle = true, w.Style
	}
}

// Break starts a new line. Two in a row start a new paragraph.
func (w *Writer) Break() {
	if w.broken {
		w.EndParagraph()
	} else {
		w.broken = true
	}
}

// Image adds an image.
func (w *Writer) Image(alt, url string) {
	image := escaper{text: []byte(dom.Line(alt)), inLink: true}
	w.literal(string(appendDestination(image.append([]byte("!["), 0, len(image.text)), url)), "")
}

// NoteRef adds a reference to a footnote.
func (w *Writer) NoteRef(number string) { w.literal("[^"+number+"]", "") }

// Checkbox adds the box of a task list's item.
func (w *Writer) Checkbox(checked bool) {
	if checked {
		w.literal("[x]", "")
	} else {
		w.literal("[ ]", "")
	}
	w.Space()
}

// inertTeX keeps a formula from being read as a tag, a link or code. TeX ignores the spaces.
var inertTeX = strings.NewReplacer("< ", "< ", "<", "< ", "](", "] (", "`", "'")

// Formula adds TeX between a delimiter, "$" or "$$".
func (w *Writer) Formula(tex, delimiter string) {
	tex = dom.Line(tex)
	w.literal(delimiter+inertTeX.Replace(tex)+delimiter, tex)
}

func (w *Writer) literal(markdown, text string) {
	w.settle()
	style := Style{w.Style.Marks &^ Code, w.Style.Link}
	w.runs = append(w.runs, run{style, len(w.plain), len(w.plain) + len(text), markdown})
	w.plain = append(w.plain, text...)
	w.linked += len(markdown) + len(style.Link)
}

// settle writes the white space that waited for a word.
func (w *Writer) settle() {
	switch {
	case len(w.runs) == 0:
	case w.broken:
		style, markup := Style{Link: w.runs[len(w.runs)-1].shared(w.Style).Link}, "  \n"
		if w.cell != nil {
			markup = "<br>"
		}
		w.runs = append(w.runs, run{style, len(w.plain), len(w.plain) + 1, markup})
		w.plain = append(w.plain, '\n')
	case w.space:
		w.extend(w.runs[len(w.runs)-1].shared(w.spaceStyle).shared(w.Style), " ")
	}
	w.space, w.broken = false, false
}

func (w *Writer) extend(style Style, text string) {
	if last := len(w.runs) - 1; last < 0 || w.runs[last].Style != style || w.runs[last].literal != "" {
		w.runs = append(w.runs, run{Style: style, start: len(w.plain)})
		w.linked += len(style.Link)
	}
	w.plain = append(w.plain, text...)
	w.runs[len(w.runs)-1].end = len(w.plain)
}
