package grep

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

const (
	// lineWidth is the most characters shown of a line. A paragraph is one line.
	lineWidth = 200
	// lookAround is how many bytes on each side of a match are prepared for showing.
	lookAround = 2000
)

// ownLink is a link to this site. Its address is often longer than the rest of the line.
var ownLink = regexp.MustCompile(`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(` + page.Origin + `(?:[^()]|\([^()]*\))*\)`)

// Excerpt is a matching line with its context. Links to this site are reduced to their text, and long lines are cut.
type Excerpt struct {
	Before []string
	Line   string
	After  []string
}

// Excerpt returns the line of a match, with up to contextLines lines on each side that are not blank.
func (p *Pattern) Excerpt(ctx context.Context, text []byte, m Match, contextLines int) Excerpt {
	start, end := lineAround(text, m.Start)
	raw := text[max(start, m.Start-lookAround):min(end, m.Start+lookAround)]
	line, focus := raw, min(m.Start-start, lookAround)
	plain := ownLink.ReplaceAll(raw, []byte("$1"))
	if found := p.find(ctx, plain); found != nil { // unless the match is in an address
		line, focus = plain, found[0]
	}
	e := Excerpt{Line: clip(line, focus)}
	for len(e.Before) < contextLines && start > 0 {
		var lineEnd int
		if start, lineEnd = lineAround(text, start-1); !isBlank(text[start:lineEnd]) {
			e.Before = slices.Insert(e.Before, 0, opening(text[start:lineEnd]))
		}
	}
	for len(e.After) < contextLines && end < len(text) {
		if start, end = lineAround(text, end+1); !isBlank(text[start:end]) {
			e.After = append(e.After, opening(text[start:end]))
		}
	}
	return e
}

func isBlank(line []byte) bool { return len(bytes.Trim(line, " \t\r>")) == 0 }

func opening(line []byte) string {
	return clip(ownLink.ReplaceAll(line[:min(len(line), lookAround)], []byte("$1")), 0)
}

// clip cuts a line to lineWidth characters, with the byte at focus in their first third or the line's end in sight.
func clip(line []byte, focus int) string {
	runes := []rune(string(line))
	from := max(0, min(utf8.RuneCount(line[:focus])-lineWidth/3, len(runes)-lineWidth))
	to := min(len(runes), from+lineWidth)
	text := string(runes[from:to])
	if from > 0 {
		text = "…" + text
	}
	if to < len(runes) {
		text += "…"
	}
	return text
}
