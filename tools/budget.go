package tools

import (
	"encoding/json"
	"math"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

const (
	// maxResult is the most characters in the JSON of one result. Clients cut or refuse much longer ones.
	maxResult = 30_000
	// budget leaves room for a result's note.
	budget = maxResult - 500
	// maxLabel is the most characters of a title or a heading, and maxDescription of a description.
	maxLabel, maxDescription = 200, 500
)

// Marshal returns a result's JSON. It leaves <, > and & as they are: agents read this, and it is never served as HTML.
func Marshal(value any) ([]byte, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return []byte(text.String()), err
}

// size returns the length of a value's JSON as JavaScript counts it, which is never less than its characters.
func size(value any) (n int) {
	data, _ := Marshal(value) // the error is met again when the result is sent
	for _, r := range string(data) {
		n += utf16.RuneLen(r)
	}
	return n
}

// shrink makes what result points to fit in room, and reports whether it had to. It calls keep, which changes the
// result, with the largest amount that fits, or with 0 if none does.
func shrink(result any, room int, keep func(amount int)) bool {
	if size(result) <= room {
		return false
	}
	// Nothing takes less than a character, so no amount above room fits.
	keep(sort.Search(room, func(amount int) bool { keep(amount + 1); return size(result) > room }))
	return true
}

// deepestLevel returns the deepest level down to which a tree has at most n entries, given the depth of each. The
// top level counts even if it has more.
func deepestLevel(depths []int, n int) int {
	if len(depths) <= n {
		return math.MaxInt
	}
	sort.Ints(depths)
	return max(depths[0], depths[n]-1)
}

// shortTOC returns at most n headings: whole levels from the top, or else the first of the top level. It is never nil.
func shortTOC(toc []page.Heading, n int) []page.Heading {
	depths := make([]int, len(toc))
	for i, heading := range toc {
		depths[i] = heading.Depth
	}
	kept, deepest := []page.Heading{}, deepestLevel(depths, n)
	for _, heading := range toc {
		if heading.Depth <= deepest && len(kept) < n {
			kept = append(kept, heading)
		}
	}
	return kept
}

// shortMenu is [shortTOC] for a menu.
func shortMenu(menu []nav.Item, n int) []nav.Item {
	return menuDownTo(menu[:min(len(menu), n)], deepestLevel(depthsOf(menu, 0), n))
}

func depthsOf(menu []nav.Item, depth int) (depths []int) {
	for _, item := range menu {
		depths = append(append(depths, depth), depthsOf(item.Items, depth+1)...)
	}
	return depths
}

func menuDownTo(menu []nav.Item, depth int) []nav.Item {
	kept := []nav.Item{}
	for _, item := range menu {
		if depth >= 0 {
			item.Items = menuDownTo(item.Items, depth-1)
			kept = append(kept, item)
		}
	}
	return kept
}

// clip cuts text after n characters, and marks the cut unless nothing is left.
func clip(text string, n int) string {
	if end := advance(text, n); end < len(text) && n > 0 {
		return strings.TrimRight(text[:end], " ") + "…"
	}
	return text[:advance(text, n)]
}

// sentences joins those of its arguments that are not empty.
func sentences(parts ...string) string {
	return strings.Join(strings.Fields(strings.Join(parts, " ")), " ")
}

// when returns a sentence for [sentences] if it applies.
func when(applies bool, sentence string) string {
	if applies {
		return sentence
	}
	return ""
}
