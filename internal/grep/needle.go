package grep

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// fold copies text into buffer with the bit set that tells ASCII's cases apart, eight bytes at a time. Some other
// bytes become equal too, so a match of folded text is only a candidate.
func fold(buffer, text []byte) []byte {
	const caseBits = 0x2020202020202020
	buffer = slices.Grow(buffer[:0], len(text))[:len(text)]
	rest := buffer
	for ; len(text) >= 8 && len(rest) >= 8; text, rest = text[8:], rest[8:] {
		binary.LittleEndian.PutUint64(rest, binary.LittleEndian.Uint64(text)|caseBits)
	}
	for i, c := range text {
		rest[i] = c | 0x20
	}
	return buffer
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
