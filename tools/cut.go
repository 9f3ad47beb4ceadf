package tools

import (
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
)

// cut returns the part of markdown that begins offset characters in and whose JSON fits in room, and the offset of the
// rest, or 0 if there is none. It ends the part between two blocks or, inside one block that is too long by itself,
// between two lines.
func cut(markdown string, offset, room int) (part string, next int, err error) {
	start := advance(markdown, offset)
	if offset > 0 && start == len(markdown) {
		return "", 0, failure.New(http.StatusBadRequest, "offset %d is past the end of the text, which has %d characters. Use a nextOffset, or leave offset out.",
			offset, utf8.RuneCountInString(markdown))
	}
	keep := func(n int) { part = markdown[start : start+advance(markdown[start:], n)] }
	keep(room)
	shrink(&part, room, keep)
	limit := start + len(part)
	if limit == len(markdown) {
		return markdown[start:], 0, nil
	}
	var (
		position, blockEnd, lineEnd int
		fence                       string
	)
	// A fence may have opened before start, so the scan begins at the top.
	for line := range strings.Lines(markdown) {
		if position += len(line); position > limit {
			break
		}
		fence = trackFence(fence, line)
		if position > start {
			if lineEnd = position; fence == "" && strings.TrimSpace(line) == "" {
				blockEnd = position
			}
		}
	}
	part = markdown[start:cmp.Or(blockEnd, lineEnd, limit)]
	return part, offset + utf8.RuneCountInString(part), nil
}

// advance returns the position in bytes that lies n characters into s, or its end.
func advance(s string, n int) int {
	for position := range s {
		if n == 0 {
			return position
		}
		n--
	}
	return len(s)
}

// trackFence returns the marks of the code fence that is open after line, given those of the one open before it.
func trackFence(open, line string) string {
	line = strings.TrimSpace(line)
	if open != "" {
		if marks := strings.TrimLeft(line, "> "); strings.HasPrefix(marks, open) && strings.Trim(marks, open[:1]) == "" {
			return ""
		}
		return open
	}
	line = strings.TrimLeft(line, "> -*+.0123456789") // a fence may open a quote or a list item
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") { // inline code
		return ""
	}
	return line[:len(line)-len(info)]
}
