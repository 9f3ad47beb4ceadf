package markdown

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A renderer turns the runs of one paragraph into Markdown.
type renderer struct {
	escaper
	runs []run
	out  []byte
	// base is the offset of the paragraph in the plain text.
	base int
	// closed and codeEnd are where in out the last emphasis and the last code span end.
	closed, codeEnd int
	// emphasized counts the delimiters that are open.
	emphasized int
}

func (w *Writer) render(out []byte) []byte {
	r := renderer{runs: w.runs, out: out, base: w.runs[0].start, closed: -1}
	r.escaper = escaper{text: w.plain[r.base:], inCell: w.cell != nil}
	r.tildes, r.struck = bytes.Count(r.text, []byte("~")), slices.ContainsFunc(w.runs, func(r run) bool { return r.Marks&Struck != 0 || r.literal != "" })
	r.span(0, len(r.runs), 0)
	return r.out
}

// span writes runs[from:to], around which the marks in open have been written.
func (r *renderer) span(from, to int, open Mark) {
	for from < to {
		mark, end := r.widest(from, to, open)
		switch mark {
		case 0:
			r.leaf(&r.runs[from])
		case linked:
			r.link(from, end, open)
		case Bold:
			r.emphasis("**", from, end, open|mark)
		case Italic:
			r.emphasis("*", from, end, open|mark)
		case Struck:
			r.emphasis("~~", from, end, open|mark)
		case Superscript:
			r.element("sup>", from, end, open|mark)
		case Subscript:
			r.element("sub>", from, end, open|mark)
		case Key:
			r.element("kbd>", from, end, open|mark)
		case Code:
			r.code(r.text[r.runs[from].start-r.base : r.runs[end-1].end-r.base])
		}
		from = end
	}
}

// widest returns the mark of runs[from] that reaches furthest, and so goes outermost. Nothing can nest in code.
func (r *renderer) widest(from, to int, open Mark) (widest Mark, end int) {
	first := &r.runs[from]
	marks := first.marks() &^ open
	end = from + 1
	if marks == Code {
		for end < to && r.runs[end].marks()&^open == Code {
			end++
		}
		return Code, end
	}
	for mark := linked; mark < Code && mark <= marks; mark <<= 1 {
		reach := from
		for reach < to && r.runs[reach].marks()&marks&mark != 0 && (mark != linked || r.runs[reach].Link == first.Link) {
			reach++
		}
		if reach > end || reach == end && widest == 0 {
			widest, end = mark, reach
		}
	}
	return widest, end
}

func (r *renderer) leaf(run *run) {
	if run.literal != "" {
		r.out = append(r.out, run.literal...)
	} else {
		r.out = r.append(r.out, run.start-r.base, run.end-r.base)
	}
}

// code writes a code span. Two that touch, the emphasis between them having been left out, must become one.
func (r *renderer) code(code []byte) {
	switch n := len(r.out); {
	case n == 0 || n != r.codeEnd:
		r.out = appendCode(r.out, code)
	case r.out[n-2] != '`' && r.out[n-2] != ' ' && !bytes.ContainsRune(code, '`') && code[len(code)-1] != ' ':
		r.out = append(append(r.out[:n-1], code...), '`')
	default:
		r.out = appendCode(append(r.out, "<!---->"...), code)
	}
	r.codeEnd = len(r.out)
}

func (r *renderer) element(tag string, from, to int, open Mark) {
	r.out = append(append(r.out, '<'), tag...)
	r.span(from, to, open)
	r.out = append(append(r.out, "</"...), tag...)
}

func (r *renderer) link(from, to int, open Mark) {
	first := &r.runs[from]
	if url := first.Link; to == from+1 && first.marks()&^open == linked && strings.HasPrefix(url, "http") &&
		string(r.text[first.start-r.base:first.end-r.base]) == url && strings.Contains(url, "://") && !strings.ContainsAny(url, " <>|") {
		r.out = append(append(append(r.out, '<'), url...), '>')
		return
	}
	if n := len(r.out); n > 0 && r.out[n-1] == '!' {
		r.out = append(r.out[:n-1], `\!`...)
	}
	if len(r.out) == 0 && bytes.Contains(r.text[:r.runs[to-1].end-r.base], []byte("]:")) {
		open |= Code // a bracket in code cannot be escaped, and this one would make a link definition
	}
	r.out, r.inLink = append(r.out, '['), true
	r.span(from, to, open|linked)
	r.out, r.inLink = appendDestination(r.out, first.Link), false
}

// emphasis leaves out its delimiters where CommonMark would show them as text, as in "**a:**b".
func (r *renderer) emphasis(delimiter string, from, to int, open Mark) {
	before, _ := utf8.DecodeLastRune(r.out)
	outside, inside := classOf(before), r.edge(from, open, utf8.DecodeRune)
	if len(r.out) == 0 {
		outside = space
	}
	after := space
	if to < len(r.runs) {
		// Emphasis that follows may yet be left out, so it cannot be counted on as punctuation.
		after = r.edge(to, open|Bold|Italic|Struck, utf8.DecodeRune)
	}
	last := r.edge(to-1, open, utf8.DecodeLastRune)
	nested := r.emphasized > 0
	tilde := delimiter == "~~" && (before == '~' || bytes.HasSuffix(r.text[:r.runs[to-1].end-r.base], []byte("~")))
	if tilde || r.closed == len(r.out) || !flanks(outside, inside, nested) || !flanks(after, last, nested) {
		r.span(from, to, open)
		return
	}
	r.out = append(r.out, delimiter...)
	r.emphasized++
	r.span(from, to, open)
	r.emphasized--
	r.out = append(r.out, delimiter...)
	r.closed = len(r.out)
}

// flanks reports whether a delimiter between two kinds of character is read as one. Within other emphasis it must
// also be unable to face the other way.
func flanks(outside, inside class, nested bool) bool {
	if inside == space {
		return false
	}
	if nested {
		return outside == space || outside == punctuation && inside == letter
	}
	return inside == letter || outside != letter
}

// edge classifies the first or last character that a run is written with.
func (r *renderer) edge(i int, open Mark, decode func([]byte) (rune, int)) class {
	run := &r.runs[i]
	c, _ := decode(r.text[run.start-r.base : run.end-r.base])
	if c != ' ' && c != '\n' && (run.literal != "" || run.marks()&^open != 0) {
		return punctuation
	}
	return classOf(c)
}

type class uint8

const (
	space class = iota
	punctuation
	letter
)

func classOf(r rune) class {
	switch {
	case r == ' ' || r == '\n':
		return space
	case unicode.IsPunct(r) || unicode.IsSymbol(r):
		return punctuation
	}
	return letter
}

func appendCode(out, code []byte) []byte {
	ticks, pad := "`", ""
	if bytes.IndexByte(code, '`') >= 0 {
		ticks = strings.Repeat("`", longestRun(code, '`')+1)
	}
	if first, last := code[0], code[len(code)-1]; first == '`' || last == '`' || first == ' ' && last == ' ' && len(code) > 1 {
		pad = " "
	}
	out = append(append(out, ticks...), pad...)
	return append(append(append(out, code...), pad...), ticks...)
}
