package crawl

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// maxDebt is by how many the pages that say nothing new may outnumber the others in a folder. MaxCredit is the
	// opposite bound, so that a large manual does not pay for a trap inside it.
	maxDebt, maxCredit = 100, 50
	// goodCredit is the balance from which a folder is taken for a manual until a page in it has new links.
	goodCredit = 10
	// minNewShingles is how many new runs of three words make a page's text new. The date on a calendar makes fewer.
	minNewShingles = 8
	// sampleSize is how many bytes of a page's text are compared.
	sampleSize = 8 << 10
	// maxShingles bounds the memory. Starting over does no harm, as a trap soon repeats itself again.
	maxShingles = 500_000
	// maxRepeats is how often a path may hold one segment. Relative links on a catch-all page make endless paths.
	maxRepeats = 4
)

// trust is how likely a link is to lead to a page with text of its own.
type trust int

const (
	// A doubtful link is made of names that other links have, or is on a page that adds to its folder's debt.
	doubtful trust = iota + 1
	// An untested link is always followed, but its page counts for or against its folder.
	untested
	// A trusted link is in a sitemap, or has a new name and is on a page with new text.
	trusted
)

// traps finds spider traps, such as calendars and filters in the path: folders whose pages stop yielding new text.
type traps struct {
	// balance is, by folder, the pages with new text less those with none.
	balance map[string]int
	// text holds the hashes of the words and shingles seen, names those of the path segments and query parameters.
	text, names map[uint64]bool
	// originals identifies the pages that had something new. Their copies in other versions do not count against a folder.
	originals map[uint64]bool
	reported  map[string]bool
}

func newTraps() *traps {
	return &traps{
		balance: map[string]int{}, reported: map[string]bool{},
		text: map[uint64]bool{}, names: map[uint64]bool{}, originals: map[uint64]bool{},
	}
}

// judge counts a page for or against its folders, and returns the trust of those of its links that have a new name.
func (t *traps) judge(path, text string) trust {
	newWords, newShingles, sum := t.read(text)
	key := route.Key(path)
	identity := xxh3.HashString(fmt.Sprint(strings.Count(key, "/"), key[strings.LastIndexByte(key, '/'):], sum))
	score := 0
	switch {
	case newShingles >= minNewShingles:
		score, t.originals[identity] = 1, true
	case newWords > 0:
		t.originals[identity] = true
	case !t.originals[identity]:
		score = -1
	}
	inDebt := false
	for folder := range foldersOf(path) {
		inDebt = inDebt || t.balance[folder] < 0
		t.balance[folder] = max(min(t.balance[folder]+score, maxCredit), -2*maxDebt)
	}
	switch {
	case score > 0:
		return trusted
	case inDebt:
		return doubtful
	}
	return untested
}

// isInManual reports whether a page's own folder has been yielding new text.
func (t *traps) isInManual(path string) bool {
	folders := slices.Collect(foldersOf(path))
	return len(folders) > 0 && t.balance[folders[0]] >= goodCredit
}

// read adds text to what has been seen, and hashes it. Words with digits are left out.
func (t *traps) read(text string) (newWords, newShingles int, sum uint64) {
	if len(t.text) > maxShingles {
		clear(t.text)
	}
	isSeparator := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) }
	for line := range strings.Lines(text) {
		var last, secondLast uint64
		for word := range strings.FieldsFuncSeq(line, isSeparator) {
			if strings.ContainsFunc(word, unicode.IsDigit) {
				continue
			}
			hash := xxh3.HashString(word)
			shingle := 3*hash + 5*last + 7*secondLast
			newWords, newShingles = newWords+insert(t.text, hash), newShingles+insert(t.text, shingle)
			last, secondLast, sum = hash, last, sum+shingle
		}
	}
	return newWords, newShingles, sum
}

// insert returns 1 if the set lacked the hash, and 0 otherwise.
func insert(set map[uint64]bool, hash uint64) int {
	before := len(set)
	set[hash] = true
	return len(set) - before
}

// hasNewName reports whether a link has a path segment or a parameter that no earlier one had.
func (t *traps) hasNewName(link string) bool {
	added := 0
	for name := range strings.FieldsFuncSeq(link, func(r rune) bool { return r == '/' || r == '?' || r == '&' }) {
		added += insert(t.names, xxh3.HashString(name))
	}
	return added > 0
}

// around returns the folder around a route that has been given up, unless a folder in between is doing well.
func (t *traps) around(path string) (folder string, trapped bool) {
	for folder := range foldersOf(path) {
		if balance, visited := t.balance[folder]; visited && (balance >= 0 || balance <= -maxDebt) {
			return folder, balance < 0
		}
	}
	return "", false
}

// foldersOf yields the folders that hold a page, innermost first.
func foldersOf(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		key := route.Key(route.Bare(path))
		for i := len(key) - 1; i >= 0; i-- {
			if key[i] == '/' && !yield(key[:i+1]) {
				return
			}
		}
	}
}

// sample returns the start of a page's headings and text.
func sample(content page.Content) string {
	var text strings.Builder
	for _, section := range content.Sections {
		for _, part := range []string{section.Heading.Text, "\n", section.Text, "\n"} {
			text.WriteString(part[:min(len(part), sampleSize-text.Len())])
		}
	}
	return text.String()
}

func repeats(path string) bool {
	if strings.Count(path, "/") <= maxRepeats {
		return false
	}
	counts := map[string]int{}
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if counts[segment]++; counts[segment] > maxRepeats {
			return true
		}
	}
	return false
}
