package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Nearest returns up to n listed pages that a caller who asked for path may have meant, likeliest first.
func (o *Outline) Nearest(path string, n int) []*page.Summary {
	type candidate struct {
		page  *page.Summary
		score float64
	}
	split := func(path string) (whole, name string) {
		whole = strings.TrimPrefix(route.Key(path), strings.TrimSuffix(o.base, "/"))
		return whole, whole[strings.LastIndexByte(whole, '/')+1:]
	}
	whole, name := split(path[:min(len(path), route.MaxLength)])
	wantedWhole, wantedName := newBigrams(whole), newBigrams(name)
	var best []candidate
	for _, p := range o.all {
		whole, name := split(p.Route)
		// The name says more than the folders, which callers guess.
		score := wantedWhole.similarity(whole) + 2*max(wantedName.similarity(name), wantedName.similarity(p.Title))
		at, _ := slices.BinarySearchFunc(best, score, func(c candidate, score float64) int {
			return cmp.Or(cmp.Compare(score, c.score), -1) // An earlier page wins a tie.
		})
		if at < n {
			best = slices.Insert(best, at, candidate{p, score})
			best = best[:min(len(best), n)]
		}
	}
	pages := make([]*page.Summary, len(best))
	for i, c := range best {
		pages[i] = c.page
	}
	return pages
}

// bigrams counts the pairs of adjacent bytes in a text.
type bigrams struct {
	counts *[1 << 16]int16
	pairs  []uint16
	// other is a buffer for the pairs of the text that it is compared with.
	other []uint16
}

func newBigrams(text string) *bigrams {
	p := &bigrams{counts: new([1 << 16]int16), pairs: appendPairs(nil, text)}
	for _, pair := range p.pairs {
		p.counts[pair]++
	}
	return p
}

// similarity is the Dice coefficient of the two texts' pairs, from 0 to 1.
func (p *bigrams) similarity(text string) float64 {
	p.other = appendPairs(p.other[:0], text[:min(len(text), route.MaxLength)])
	shared := 0
	for _, pair := range p.other {
		if p.counts[pair]--; p.counts[pair] >= 0 {
			shared++
		}
	}
	for _, pair := range p.other {
		p.counts[pair]++
	}
	return 2 * float64(shared) / float64(len(p.pairs)+len(p.other))
}

// appendPairs ignores letter case and the kind of separator, and counts both ends as separators.
func appendPairs(pairs []uint16, text string) []uint16 {
	last := byte(' ')
	for _, c := range []byte(text) {
		switch {
		case 'A' <= c && c <= 'Z':
			c += 'a' - 'A'
		case c == '-' || c == '_' || c == '/' || c == '.':
			c = ' '
		}
		pairs, last = append(pairs, uint16(last)<<8|uint16(c)), c
	}
	return append(pairs, uint16(last)<<8|' ')
}
