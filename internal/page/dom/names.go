package dom

import (
	"iter"
	"strings"
)

// NameWords yields the words of a class name or an id in lower case: "VPNavBar_item-2" has vp, nav, bar and item.
func NameWords(name string) iter.Seq[string] {
	isUpper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && ('a' <= name[i] && name[i] <= 'z' || name[i] >= 0x80) }
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(name); i++ {
			isLetter := isUpper(i) || isLower(i)
			if i > start && (!isLetter || isUpper(i) && (isLower(i-1) || isLower(i+1))) {
				if !yield(strings.ToLower(name[start:i])) {
					return
				}
				start = i
			}
			if !isLetter {
				start = i + 1
			}
		}
	}
}
