// Package markdown writes GitHub Flavored Markdown, and the same words as plain text. It knows nothing of HTML.
package markdown

import (
	"bytes"
	"strings"
)

// Writer collects inline content into a paragraph until a block ends it. The zero value is ready.
type Writer struct {
	// Style applies to the inline content that comes next.
	Style Style
	// Observe, if set, is told of each paragraph outside tables as it ends.
	Observe func(Paragraph)

	out, plain []byte
	blocks     []Block
	paragraph
	containers []container
	// opened counts the containers whose marker has been written.
	opened int
	// tight leaves out the blank line before the next block.
	tight bool
	// cell is where blocks go while a table cell is open.
	cell *cell
	// tables counts the bytes in cells that are not yet part of out.
	tables int
	// line is scratch space for rendering.
	line []byte
}

// A container marks the first line of the blocks in it, and indents the others.
type container struct {
	marker, indent string
	// loose is set once a blank line was written in it.
	loose bool
}

// Markdown returns the blocks written so far.
func (w *Writer) Markdown() []byte { return w.out }

// Plain returns the words written so far, a line to a block, without headings.
func (w *Writer) Plain() []byte { return w.plain }

// Block is a paragraph, a heading, a fence or a table row in the Markdown.
type Block struct {
	Start, End int
	Kind       Kind
}

// Kind tells blocks that are complete from those that may introduce others.
type Kind uint8

// The kinds of block.
const (
	Other Kind = iota
	Label      // a paragraph that is mostly code, bold or links, or that ends in a colon
	CodeBlock
	Rule
)

// Blocks returns where the blocks written so far lie.
func (w *Writer) Blocks() []Block { return w.blocks }

// Reset empties w and keeps its memory.
func (w *Writer) Reset() {
	*w = Writer{out: w.out[:0], plain: w.plain[:0], line: w.line[:0], blocks: w.blocks[:0]}
}

// EndParagraph writes the collected inline content, if there is any.
func (w *Writer) EndParagraph() {
	if len(w.runs) > 0 {
		p := w.describe()
		if w.Observe != nil && w.cell == nil {
			w.Observe(p)
		}
		w.line = w.render(w.line[:0])
		w.block(w.line, p.kind())
		w.plain = append(w.plain, '\n')
	}
	w.paragraph = paragraph{runs: w.runs[:0]}
}

// Paragraph describes a paragraph to [Writer.Observe].
type Paragraph struct {
	// Text is valid only during the call.
	Text []byte
	// Prose counts the bytes that are not linked, bold or code.
	Prose int
	// Nested is set in a list or a quote.
	Nested bool
}

func (p Paragraph) kind() Kind {
	if !bytes.HasSuffix(p.Text, []byte(".")) && (p.Prose*2 < len(p.Text) || bytes.HasSuffix(p.Text, []byte(":"))) {
		return Label
	}
	return Other
}

func (w *Writer) describe() Paragraph {
	p := Paragraph{Text: w.plain[w.runs[0].start:], Nested: len(w.containers) > 0}
	for i := range w.runs {
		if run := &w.runs[i]; run.marks()&(linked|Bold|Code) == 0 {
			p.Prose += run.end - run.start
		}
	}
	return p
}

// EndHeading writes the collected inline content as a heading. It returns the heading's words and the offset of its
// line. A heading without words is written as a paragraph.
func (w *Writer) EndHeading(depth int) (text string, offset int) {
	if len(w.runs) == 0 || len(bytes.TrimSpace(w.plain[w.runs[0].start:])) == 0 {
		w.EndParagraph()
		return "", 0
	}
	start := w.runs[0].start
	text = strings.Join(strings.Fields(string(w.plain[start:])), " ")
	w.line = w.render(append(w.line[:0], "###### "[6-depth:]...))
	if open := bytes.TrimRight(w.line, "#"); len(open) < len(w.line) && open[len(open)-1] == ' ' {
		w.line = append(w.line[:len(w.line)-1], `\#`...) // or it would close the heading
	}
	w.separate()
	offset = len(w.out)
	w.write(w.line, Other)
	w.plain, w.paragraph = w.plain[:start], paragraph{runs: w.runs[:0]}
	return text, offset
}

// Fence writes a code block.
func (w *Writer) Fence(code, lang, title string) {
	w.EndParagraph()
	if w.cell != nil {
		w.codeInCell(code)
		return
	}
	fence := strings.Repeat("`", max(3, longestRun(code, '`')+1))
	w.line = append(append(w.line[:0], fence...), lang...)
	if title != "" {
		if lang == "" {
			w.line = append(w.line, "text"...)
		}
		w.line = append(w.line, ` title="`+infoText.Replace(title)+`"`...)
	}
	w.line = append(append(append(append(w.line, '\n'), code...), '\n'), fence...)
	w.block(w.line, CodeBlock)
	w.plain = append(append(w.plain, code...), '\n')
}

var infoText = strings.NewReplacer("`", "'", `"`, "'")

// Rule writes a thematic break.
func (w *Writer) Rule() {
	w.EndParagraph()
	if w.cell == nil && w.opened == len(w.containers) {
		w.tight = false
		w.block([]byte("---"), Rule)
	}
}

// OpenQuote begins a block quote, which is an alert such as "note" if kind is set.
func (w *Writer) OpenQuote(kind string) {
	if w.cell != nil {
		w.open("", "")
		return
	}
	w.open("> ", "> ")
	if kind != "" {
		w.block([]byte("[!"+strings.ToUpper(kind)+"]"), Other)
		w.tight = true
	}
}

// OpenNote begins the text of a footnote.
func (w *Writer) OpenNote(number string) { w.open("[^"+number+"]: ", "    ") }

// A List is the state that the items of one list share.
type List struct {
	started, loose bool
}

// OpenItem begins a list item. Its marker, such as "- " or "1. ", appears once the item has content.
func (w *Writer) OpenItem(list *List, marker string) {
	// Only these markers may follow a paragraph with no blank line between.
	nested := len(w.containers) > 0 && w.containers[len(w.containers)-1].indent != "> " && (marker == "- " || marker == "1. ")
	w.open(marker, strings.Repeat(" ", len(marker)))
	if w.opened == len(w.containers)-1 {
		w.tight = list.started && !list.loose || !list.started && nested && !w.containers[w.opened-1].loose
	}
}

// CloseItem ends a list item.
func (w *Writer) CloseItem(list *List) {
	w.EndParagraph()
	if w.opened == len(w.containers) {
		list.started, list.loose = true, w.containers[w.opened-1].loose
	}
	w.Close()
}

func (w *Writer) open(marker, indent string) {
	w.EndParagraph()
	w.containers = append(w.containers, container{marker: marker, indent: indent})
}

// Close ends a quote or a footnote.
func (w *Writer) Close() {
	w.EndParagraph()
	last := len(w.containers) - 1
	if last > 0 && w.containers[last].loose {
		w.containers[last-1].loose = true
	}
	if w.opened >= last {
		w.tight = false
	}
	w.containers, w.opened = w.containers[:last], min(w.opened, last)
}

func (w *Writer) block(text []byte, kind Kind) {
	if w.cell != nil {
		w.blockInCell(text)
		return
	}
	w.separate()
	w.write(text, kind)
}

func (w *Writer) write(text []byte, kind Kind) {
	start := len(w.out)
	w.lines(text)
	w.blocks = append(w.blocks, Block{start, len(w.out), kind})
}

// separate writes the blank line before a block.
func (w *Writer) separate() {
	if len(w.out) > 0 && !w.tight {
		w.lines(nil)
		if w.opened > 0 {
			w.containers[w.opened-1].loose = true
		}
	}
	w.tight = false
}

// lines writes text with the containers' prefixes. It stops at MaxSize, since deep nesting multiplies a long block.
func (w *Writer) lines(text []byte) {
	for line := range bytes.SplitSeq(text, []byte{'\n'}) {
		if len(w.out) > MaxSize {
			return
		}
		for _, c := range w.containers[:w.opened] {
			w.out = append(w.out, c.indent...)
		}
		if len(line) == 0 {
			w.out = bytes.TrimRight(w.out, " ")
		} else {
			w.out = append(w.appendMarkers(w.out), line...)
		}
		w.out = append(w.out, '\n')
	}
}

func (w *Writer) appendMarkers(out []byte) []byte {
	for ; w.opened < len(w.containers); w.opened++ {
		out = append(out, w.containers[w.opened].marker...)
	}
	return out
}

// MaxSize is the number of bytes past which a Writer drops what it is given.
const MaxSize = 32 << 20

// Full reports whether w has grown past MaxSize.
func (w *Writer) Full() bool { return len(w.out)+w.tables+w.linked > MaxSize }

func longestRun[T string | []byte](s T, c byte) int {
	longest, length := 0, 0
	for i := range len(s) {
		if s[i] != c {
			length = 0
		} else if length++; length > longest {
			longest = length
		}
	}
	return longest
}
