package markdown

import (
	"bytes"
	"strings"
)

type cell struct {
	text []byte
	// depth is the number of containers around the table.
	depth int
}

// InCell reports whether a table cell is being written, where there can be no heading and no other table.
func (w *Writer) InCell() bool { return w.cell != nil }

// Cell returns what write writes as the text of a table cell, with <br> between its blocks.
func (w *Writer) Cell(write func()) string {
	w.EndParagraph()
	c, opened, tight := cell{depth: len(w.containers)}, w.opened, w.tight
	w.cell, w.opened = &c, c.depth
	write()
	w.EndParagraph()
	w.cell, w.opened, w.tight = nil, opened, tight
	return strings.ReplaceAll(string(c.text), "|", `\|`)
}

func (w *Writer) blockInCell(text []byte) {
	c, before := w.cell, len(w.cell.text)
	if len(c.text) > 0 {
		c.text = append(c.text, "<br>"...)
	}
	for _, outer := range w.containers[c.depth:w.opened] {
		c.text = append(c.text, outer.indent...)
	}
	c.text = append(w.appendMarkers(c.text), text...)
	w.tables += len(c.text) - before
}

// codeInCell writes a code span for each line, which is as near to a fence as a cell allows.
func (w *Writer) codeInCell(code string) {
	for line := range bytes.Lines([]byte(code)) {
		if line = bytes.TrimRight(line, " \t\n"); len(line) > 0 && !w.Full() {
			w.blockInCell(appendCode(w.line[:0], line))
		}
	}
	w.plain = append(append(w.plain, code...), '\n')
}

// Table writes rows of cells. The first row is the header, and is as wide as the table.
func (w *Writer) Table(rows [][]string) {
	w.tables, w.tight = 0, false
	w.separate()
	for i, row := range rows {
		w.line = append(w.line[:0], '|')
		for column := range rows[0] {
			if column < len(row) && row[column] != "" {
				w.line = append(append(w.line, ' '), row[column]...)
			}
			w.line = append(w.line, " |"...)
		}
		if i == 0 {
			w.line = append(w.line, "\n|"+strings.Repeat(" --- |", len(row))...)
		}
		if w.write(w.line, Other); w.Full() {
			return
		}
	}
}
