package page

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/extract"
)

// A sectionBuilder collects sections while the plain text that they point into is still growing.
type sectionBuilder struct {
	sections []draft
	// shift is added to a heading's rank to give its depth.
	shift int
}

type draft struct {
	Section
	// text is the section's offset in the plain text, and labels are the bounds there of its references.
	text   int
	labels [][2]int
}

// depthShift returns what brings the highest headings to depth 2 on a page that has no single h1 as its title.
func depthShift(content extract.Content) int {
	if dom.Rank(content.Title) == 1 && content.Title.Parent != nil && content.Titles == 1 {
		return 0
	}
	highest := 6
	for n := content.Root; n != nil; n = dom.Next(n, content.Root) {
		if rank := dom.Rank(n); rank > 0 && n != content.Title {
			highest = min(highest, rank)
		}
	}
	return 2 - highest
}

func (b *sectionBuilder) addSection(heading Heading, start, text int) {
	b.sections = append(b.sections, draft{Section: Section{Heading: heading, Start: start}, text: text})
}

func (b *sectionBuilder) addReference(target href.Target, start, end int) {
	s := &b.sections[len(b.sections)-1]
	s.References = append(s.References, Reference{Route: target.Route, Fragment: target.Fragment})
	s.labels = append(s.labels, [2]int{start, end})
}

// addTerm notes a term that begins at an offset in the plain text.
func (b *sectionBuilder) addTerm(id, text string, start int) {
	s := &b.sections[len(b.sections)-1]
	s.Terms = append(s.Terms, Term{ID: id, Text: text, Start: start - s.text})
}

// finish returns the sections, each with its text and an id of its own.
func (b *sectionBuilder) finish(plain string) []Section {
	sections := make([]Section, len(b.sections))
	for i, d := range b.sections {
		end := len(plain)
		if i+1 < len(sections) {
			end = b.sections[i+1].text
		}
		d.Text = strings.TrimSuffix(plain[d.text:end], "\n")
		for j, label := range d.labels {
			d.References[j].Text = strings.ReplaceAll(strings.TrimSpace(plain[label[0]:label[1]]), "\n", " ")
		}
		for j := range d.Terms {
			term := &d.Terms[j]
			if term.Start = min(term.Start, len(d.Text)); strings.HasPrefix(d.Text[term.Start:], "\n") {
				term.Start++
			}
		}
		sections[i] = d.Section
	}
	nameSections(sections)
	return sections
}

// nameSections makes up an id for each section that has no anchor to itself.
func nameSections(sections []Section) {
	uses := make(map[string]int, len(sections))
	for i := range sections {
		s := &sections[i]
		if s.Unanchored = s.ID == "" || uses[s.ID] > 0; !s.Unanchored {
			s.ID, uses[s.ID] = strings.Clone(s.ID), 1
		}
	}
	for i := range sections {
		s := &sections[i]
		if !s.Unanchored {
			continue
		}
		base := slug(s.Heading.Text)
		for s.ID = base; uses[s.ID] > 0; uses[base]++ {
			s.ID = base + "-" + strconv.Itoa(uses[base])
		}
		uses[s.ID] = 1
	}
}

// slug spells a heading as GitHub would.
func slug(heading string) string {
	id := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-', r == '_', unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
	if id == "" {
		return "section"
	}
	return id
}
