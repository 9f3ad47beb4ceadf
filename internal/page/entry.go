package page

import (
	"cmp"
	"net/url"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes in a page's Markdown.
type Span struct {
	_          struct{} `cbor:",toarray"`
	Start, End int32
}

func span(start, end int) Span { return Span{Start: int32(start), End: int32(end)} }

// Anchor is an id or an <a name> in the content, with the entry that it leads to.
type Anchor struct {
	_     struct{} `cbor:",toarray"`
	ID    string
	Entry Span
}

// Entry is the part of a page that one name stands for: a section, a term with its definition, a list item, a table
// row or a block.
type Entry struct {
	// Heading holds the heading or term that opens the entry. ID or Text is empty if the entry has none.
	Heading
	// Trail holds the headings above the entry, from the title down, and TOC those inside it.
	Trail, TOC []Heading
	// Markdown is not indented, even if the entry lies in a list. A table row comes with its table's header.
	Markdown string
}

// Entry returns the entry that name stands for. The name is an id, which may be written as a URL's fragment, or else
// a heading or a defined term.
func (c *Content) Entry(name string) (Entry, bool) {
	fragment := strings.TrimPrefix(name, "#")
	decoded, _ := url.PathUnescape(fragment)
	for _, matches := range []func(Heading) bool{
		func(h Heading) bool { return h.ID == fragment },
		func(h Heading) bool { return h.ID != "" && h.ID == decoded },
		func(h Heading) bool { return h.Text == name || h.Text != "" && h.Text == decoded },
		func(h Heading) bool {
			return h.Depth == 0 && (defines(h.Text, name) || decoded != "" && defines(h.Text, decoded))
		},
		func(h Heading) bool { return strings.EqualFold(h.ID, fragment) || strings.EqualFold(h.Text, name) },
	} {
		for heading, at := range c.entries {
			if fragment != "" && matches(heading) {
				return c.entryAt(heading.ID, at), true
			}
		}
	}
	return Entry{}, false
}

// NamesLike returns names for up to n entries whose id or text has part in it, in any case.
func (c *Content) NamesLike(part string, n int) (names []string) {
	part = strings.ToLower(strings.TrimPrefix(part, "#"))
	for heading := range c.entries {
		name := cmp.Or(heading.ID, heading.Text)
		if len(names) < n && strings.Contains(strings.ToLower(heading.ID+"\n"+heading.Text), part) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// entries yields all that has a name. An anchor comes before the section with its id, since its span is more exact.
func (c *Content) entries(yield func(Heading, Span) bool) {
	for _, a := range c.Anchors {
		if !yield(Heading{ID: a.ID}, a.Entry) {
			return
		}
	}
	for i, s := range c.Sections {
		if !yield(s.Heading, span(s.Start, c.sectionEnd(i))) {
			return
		}
	}
	for _, s := range c.Sections {
		for _, term := range s.Terms {
			if !yield(Heading{ID: term.ID, Text: term.Text}, term.Entry) {
				return
			}
		}
	}
}

// defines reports whether a term, or one of the synonyms in it, is name followed by its arguments or type:
// "-n <number>, --max-count=<number>" defines -n and --max-count.
func defines(term, name string) bool {
	for synonym := range strings.SplitSeq(term, ", ") {
		if rest, ok := strings.CutPrefix(synonym, name); ok {
			next, _ := utf8.DecodeRuneInString(rest)
			if !unicode.IsLetter(next) && !unicode.IsDigit(next) && !strings.ContainsRune("-_.'", next) {
				return true
			}
		}
		if strings.Contains(synonym, "(") { // further commas part its parameters
			break
		}
	}
	return false
}

// sectionEnd returns the offset at which a section ends, with its subsections.
func (c *Content) sectionEnd(i int) int {
	const mostOverloads = 12
	for last := min(i+mostOverloads, len(c.Sections)-1); i < last && isOverload(&c.Sections[i], &c.Sections[i+1]); {
		i++
	}
	for _, next := range c.Sections[i+1:] {
		if next.Depth <= c.Sections[i].Depth {
			return next.Start
		}
	}
	return len(c.Markdown)
}

// isOverload reports whether s is only a heading, for another form of the function that the next section describes.
func isOverload(s, next *Section) bool {
	name, _, isCall := strings.Cut(s.Heading.Text, "(")
	return isCall && s.Text == "" && s.Depth == next.Depth && strings.HasPrefix(next.Heading.Text, name+"(")
}

// sectionAt returns the index of the section that holds a byte of Markdown.
func (c *Content) sectionAt(offset int) int {
	return max(0, sort.Search(len(c.Sections), func(i int) bool { return c.Sections[i].Start > offset })-1)
}

func (c *Content) entryAt(id string, at Span) Entry {
	entry := Entry{Heading: Heading{ID: id}, Markdown: c.excerpt(at)}
	if len(c.Sections) == 0 {
		return entry
	}
	first := c.sectionAt(int(at.Start))
	holder, depth := c.Sections[first], 7
	if holder.Start == int(at.Start) {
		entry.Text, entry.Depth, depth = holder.Heading.Text, holder.Depth, holder.Depth
	}
	for _, term := range holder.Terms {
		if term.Entry == at && (entry.Text == "" || id != "" && term.ID == id) {
			entry.Text = term.Text
		}
	}
	for _, s := range slices.Backward(c.Sections[:first+1]) {
		if s.Depth < depth {
			entry.Trail, depth = slices.Insert(entry.Trail, 0, s.Heading), s.Depth
		}
	}
	for _, s := range c.Sections[first+1 : c.sectionAt(int(at.End)-1)+1] {
		entry.TOC = append(entry.TOC, s.Heading)
	}
	return entry
}

// excerpt returns a span as Markdown that stands on its own.
func (c *Content) excerpt(at Span) string {
	text := c.tableHeader(int(at.Start)) + c.Markdown[at.Start:at.End]
	indent := text[:len(text)-len(strings.TrimLeft(text, " "))]
	return strings.ReplaceAll(text[len(indent):], "\n"+indent, "\n")
}

// tableHeader returns the first two lines of the table whose row begins at offset, or "".
func (c *Content) tableHeader(offset int) string {
	isRow := func(start int) bool { return strings.HasPrefix(strings.TrimLeft(c.Markdown[start:], " >"), "| ") }
	lineBefore := func(start int) int { return strings.LastIndexByte(c.Markdown[:start-1], '\n') + 1 }
	first, second, third := offset, offset, offset
	for isRow(first) && first > 0 && isRow(lineBefore(first)) {
		first, second, third = lineBefore(first), first, second
	}
	return c.Markdown[first:third]
}

// HeadingAt returns the innermost term or heading whose entry holds a byte of Markdown. A term without an id has
// its section's. Outside terms, the id is that of the innermost anchor in the section.
func (c *Content) HeadingAt(offset int) Heading {
	if len(c.Sections) == 0 {
		return Heading{}
	}
	s := &c.Sections[c.sectionAt(offset)]
	heading, start := s.Heading, -1
	holds := func(entry Span) bool { return int(entry.Start) <= offset && offset < int(entry.End) }
	for _, term := range s.Terms {
		if holds(term.Entry) && int(term.Entry.Start) > start {
			heading, start = Heading{ID: cmp.Or(term.ID, s.ID), Text: term.Text}, int(term.Entry.Start)
		}
	}
	if start < 0 {
		for _, a := range c.Anchors {
			if holds(a.Entry) && int(a.Entry.Start) > max(start, s.Start) {
				heading.ID, start = a.ID, int(a.Entry.Start)
			}
		}
	}
	return heading
}
