package grep

import (
	"bytes"
	"regexp/syntax"
	"strings"
	"unicode"
)

const (
	// maxNeedle is the length in bytes past which a needle is no rarer, only slower to compare.
	maxNeedle = 32
	// commonBytes begins with the bytes that are commonest in documentation.
	commonBytes = " etaoinsrlcdphum./f`gb-_y()w,v"
)

// A needle is text that every match contains, in any case. It may be empty.
type needle struct {
	text []byte
	// rare is the index of the byte that is searched for, which lets IndexByte skip the most.
	rare int
}

func newNeedle(text string) needle {
	n := needle{text: []byte(text[:min(len(text), maxNeedle)])}
	rarity := func(c byte) uint { return uint(strings.IndexByte(commonBytes, lower(c))) } // -1 becomes the highest
	for i, c := range n.text {
		if rarity(c) >= rarity(n.text[n.rare]) {
			n.rare = i
		}
	}
	return n
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// in returns a function that gives the needle's first offset in text at or after from, or -1. From must never decrease.
func (n needle) in(text []byte) func(from int) int {
	if len(n.text) == 0 {
		return func(from int) int { return from }
	}
	// Each case of the rare byte has its own next position.
	cases, next := []byte{lower(n.text[n.rare])}, []int{-1, -1}
	if c := cases[0]; 'a' <= c && c <= 'z' {
		cases = append(cases, c-'a'+'A')
	}
	return func(from int) int {
		for ; from+len(n.text) <= len(text); from++ {
			at := len(text)
			for i, c := range cases {
				if start := from + n.rare; next[i] < start {
					if next[i] = start + bytes.IndexByte(text[start:], c); next[i] < start {
						next[i] = len(text)
					}
				}
				at = min(at, next[i])
			}
			if from = at - n.rare; from+len(n.text) <= len(text) && bytes.EqualFold(text[from:from+len(n.text)], n.text) {
				return from
			}
		}
		return -1
	}
}

// requiredText returns the longest text that every match of an expression contains, up to ASCII case.
func requiredText(tree *syntax.Regexp) (longest string) {
	var candidates []string
	switch tree.Op {
	case syntax.OpLiteral:
		candidates = strings.FieldsFunc(string(tree.Rune), func(r rune) bool {
			return tree.Flags&syntax.FoldCase != 0 && r > unicode.MaxASCII && unicode.SimpleFold(r) != r
		})
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, part := range tree.Sub {
			candidates = append(candidates, requiredText(part))
		}
	default:
	}
	for _, text := range candidates {
		if len(text) > len(longest) {
			longest = text
		}
	}
	return longest
}
