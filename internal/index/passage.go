package index

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

const (
	// maxPassage is the length in bytes of the longest passage.
	maxPassage = 1500
	// maxName is the length in bytes at which a heading or a term is cut.
	maxName = 300
	// longSection is the length in bytes past which a section's anchor is too far from its terms to serve as theirs.
	longSection = 12_000
)

// A passage is what gets ranked: the start of a section, the definition of a term, or a further stretch of either.
type passage struct {
	anchor, heading, term, text string
	// named is set on the passage that a heading or term begins, and opens if the anchor is its own.
	named, opens bool
	// alias is set on a term that shares the definition of the next, as one of several signatures does.
	alias bool
	// last is the last passage of the page that falls under this one's name. It is not stored with the text.
	last int
}

// split cuts a page into passages. There is at least one, and the first stands for the page.
func split(summary *page.Summary, content page.Content) []passage {
	sections := content.Sections
	if len(sections) == 0 {
		sections = []page.Section{{Heading: page.Heading{Text: summary.Title}}}
	}
	var passages []passage
	type scope struct{ first, depth int }
	var open []scope
	closeTo := func(depth int) {
		for ; len(open) > 0 && open[len(open)-1].depth >= depth; open = open[:len(open)-1] {
			passages[open[len(open)-1].first].last = len(passages) - 1
		}
	}
	add := func(p passage, depth int, text string) {
		closeTo(depth)
		open = append(open, scope{len(passages), depth})
		p.named = true
		for text = strings.TrimSpace(text); p.named || text != ""; p.named, p.opens = false, false {
			p.text, text = cutPassage(text)
			p.last = len(passages)
			passages = append(passages, p)
		}
	}

	const pageDepth, termDepth = -1, 100
	anchor, uses := "", sync.OnceValue(func() map[string]int { return countNames(content) })
	for i, section := range sections {
		depth := section.Depth
		if i == 0 {
			depth, section.ID = pageDepth, "" // the top of a page needs no anchor
		}
		// A heading without an anchor is best reached through the one before it.
		if section.ID != "" {
			anchor = section.ID
		}
		heading := clip(section.Heading.Text, maxName)
		next, from := passage{anchor: anchor, heading: heading, opens: section.ID != ""}, 0
		for n, term := range section.Terms {
			to := min(max(term.Start, from), len(section.Text))
			add(next, depth, section.Text[from:to])
			next, from, depth = passage{anchor: anchor, heading: heading, term: clip(term.Text, maxName)}, to, termDepth
			if term.ID != "" {
				next.anchor, next.opens = term.ID, true
			} else if name := firstName(term.Text); len(section.Text) > longSection && uses()[name] == 1 {
				next.anchor = name // get_page finds a term by its name
			}
			next.alias = n+1 < len(section.Terms) && section.Terms[n+1].Entry == term.Entry
		}
		add(next, depth, section.Text[from:])
	}
	closeTo(pageDepth)
	return passages
}

// countNames counts the terms, headings and anchors of a page that go by each name.
func countNames(content page.Content) map[string]int {
	uses := map[string]int{}
	for _, anchor := range content.Anchors {
		uses[anchor.ID]++
	}
	for _, section := range content.Sections {
		uses[section.ID]++
		uses[section.Heading.Text]++
		for _, term := range section.Terms {
			for synonym := range strings.SplitSeq(term.Text, ", ") {
				uses[firstName(synonym)]++
			}
		}
	}
	delete(uses, "")
	return uses
}

// firstName returns the name that a term begins with, without its arguments or type.
func firstName(term string) string {
	if end := strings.IndexAny(term, " ,(=["); end >= 0 {
		return term[:end]
	}
	return term
}

// cutPassage splits text at the end of a line, else of a sentence or word, so that the head fits a passage.
func cutPassage(text string) (head, rest string) {
	if len(text) <= maxPassage {
		return text, ""
	}
	// Two halves rank more fairly than a full passage and a stub.
	head = clip(text, min(maxPassage, len(text)*2/3))
	for _, boundary := range []string{"\n", ". ", "。", "，", "、", " "} {
		if i := strings.LastIndex(head, boundary); i > len(head)/2 {
			return head[:i+len(boundary)], text[i+len(boundary):]
		}
	}
	// Repeat a character, so that no pair of them is lost in the cut.
	_, size := utf8.DecodeLastRuneInString(head)
	return head, text[len(head)-size:]
}

// clip cuts text to at most size bytes, between characters.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(text[size]); back++ {
		size--
	}
	return text[:size]
}

// header names the entry that the passage belongs to.
func (p passage) header() string { return cmp.Or(p.term, p.heading) }

// names lists what a passage is called, each as one might ask for it.
func (p passage) names() []string {
	if !p.named {
		return nil
	}
	var names []string
	if p.term == "" {
		names = headingNames(p.heading)
	} else {
		// Synonyms are listed with commas (-q, --quiet), and a signature's parameters are no part of its name.
		name := p.term
		if i := strings.IndexAny(name, "(=[<"); i > 0 {
			name = name[:i]
		}
		names = strings.Split(name, ", ")
	}
	if p.opens {
		names = append(names, clip(p.anchor, maxName))
	}
	return names
}

// headingNames returns a heading, and also its subject if it has the form "subject: gloss" or "subject (gloss)".
func headingNames(heading string) []string {
	heading = withoutNumbering(heading)
	end := len(heading)
	for _, separator := range []string{"(", ": ", " - ", " – ", " — ", " -- ", "：", "（"} {
		if i := strings.Index(heading[:end], separator); i > 0 {
			end = i
		}
	}
	if end == len(heading) {
		return []string{heading}
	}
	return []string{heading, heading[:end]}
}

var numbering = regexp.MustCompile(`^(?:(?:\p{L}+[\s\pZ])?(?:\d+|[A-Z])(?:\.\d+)*\.|\d+(?:\.\d+)+|第[\s\pZ]*\d+[\s\pZ]*[章节節])[\s\pZ]+`)

// withoutNumbering drops the "4.2." or "Chapter 4." before a heading.
func withoutNumbering(heading string) string { return heading[len(numbering.FindString(heading)):] }

func (p passage) appendTo(data []byte) []byte {
	flags := byte(0)
	if p.named {
		flags |= 1
	}
	if p.opens {
		flags |= 2
	}
	if p.alias {
		flags |= 4
	}
	data = append(data, flags)
	for _, name := range []string{p.anchor, p.heading, p.term} {
		data = append(append(data, strings.ReplaceAll(name, "\x00", "")...), 0)
	}
	return append(data, p.text...)
}

func decodePassage(data []byte) passage {
	fields := strings.SplitN(string(data[1:]), "\x00", 4)
	return passage{
		anchor: fields[0], heading: fields[1], term: fields[2], text: fields[3],
		named: data[0]&1 != 0, opens: data[0]&2 != 0, alias: data[0]&4 != 0,
	}
}
