package grep

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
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

// Excerpt returns the line of a match, with as many lines of context on each side, not counting blank ones.
// Links to this site are reduced to their text, and long lines are cut.
func (p *Pattern) Excerpt(ctx context.Context, text []byte, m Match, contextLines int) string {
	start, end := lineAround(text, m.Start)
	raw := text[max(start, m.Start-lookAround):min(end, m.Start+lookAround)]
	line, focus := raw, min(m.Start-start, lookAround)
	plain := ownLink.ReplaceAll(raw, []byte("$1"))
	if found := p.find(ctx, plain); found != nil { // unless the match is in an address
		line, focus = plain, found[0]
	}
	lines := []string{clip(line, focus)}
	for before := contextLines; before > 0 && start > 0; {
		var lineEnd int
		if start, lineEnd = lineAround(text, start-1); !isBlank(text[start:lineEnd]) {
			lines, before = slices.Insert(lines, 0, opening(text[start:lineEnd])), before-1
		}
	}
	for after := contextLines; after > 0 && end < len(text); {
		if start, end = lineAround(text, end+1); !isBlank(text[start:end]) {
			lines, after = append(lines, opening(text[start:end])), after-1
		}
	}
	return strings.Join(lines, "\n")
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
