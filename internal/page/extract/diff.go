package extract

import (
	"bytes"
	"slices"
)

// A change is a line of code that only its colour marks as added or removed.
type change struct {
	// start is the line's offset in the code.
	start int
	sign  byte
}

// noteChange records the line that begins at start, if its hints say that it was added or removed.
func (w *codeWriter) noteChange(start int, hints hint) {
	switch {
	case hints&removedHint != 0:
		w.changes = append(w.changes, change{start, '-'})
	case hints&addedHint != 0:
		w.changes = append(w.changes, change{start, '+'})
	}
}

// signed returns the code with the signs that a style sheet would draw, since old and new lines together are no
// program. Code that was only added to is right as it stands, unless it calls itself a diff.
func (w *codeWriter) signed(lang string) []byte {
	isDiff := lang == "diff" || slices.ContainsFunc(w.changes, func(c change) bool { return c.sign == '-' })
	lacksSign := func(c change) bool { return c.start < len(w.text) && w.text[c.start] != c.sign }
	if !isDiff || !slices.ContainsFunc(w.changes, lacksSign) {
		return w.text
	}
	var code []byte
	changes, start := w.changes, 0
	for line := range bytes.Lines(w.text) {
		sign := byte(' ')
		for ; len(changes) > 0 && changes[0].start <= start; changes = changes[1:] {
			sign = changes[0].sign
		}
		if start += len(line); sign != ' ' || line[0] != '\n' {
			code = append(code, sign, ' ')
		}
		code = append(code, line...)
	}
	return code
}
