package index

import (
	"bytes"
	"encoding/gob"
	"maps"
	"path"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// A builder collects pages for one segment.
type builder struct {
	catalog
	texts [][]byte // by passage
	words map[string]*occurrences
	// analysed has the terms of each token: a site repeats few tokens many times.
	analysed map[string][]analysedTerm
}

type analysedTerm struct {
	*occurrences
	weight int32
}

func newBuilder(language string) *builder {
	return &builder{catalog: catalog{Language: language}, words: map[string]*occurrences{}, analysed: map[string][]analysedTerm{}}
}

// address hashes a place in the site, however its route is spelt.
func address(path, fragment string) uint64 {
	return xxh3.HashStringSeed(fragment, xxh3.HashString(route.Key(path)))
}

func (b *builder) add(doc Document, content page.Content) {
	slot, first := int32(len(b.Pages)), int32(len(b.Passages))
	stored := storedPage{Revision: doc.revision(), First: first, Role: roleOf(doc.Summary, content)}
	if stored.Role == listing {
		content = asListing(content)
	}
	for _, p := range split(doc.Summary, content) {
		number := int32(len(b.Passages))
		names, words := p.names(), b.addText(number, p.text)
		if number == first {
			words += b.addText(number, doc.Description)
			names = append(append(names, headingNames(doc.Title)...), path.Base(route.Key(doc.Route)))
		}
		for _, name := range names {
			b.addName(inName, number, name)
		}
		entry := storedPassage{Page: slot, Last: first + int32(p.last), Words: int32(words)}
		if p.opens {
			entry.Anchor = address(doc.Route, p.anchor)
		}
		text := p.encode()
		b.Passages, b.texts = append(b.Passages, entry), append(b.texts, text)
		stored.Last, stored.Words, stored.Size = number, stored.Words+words, stored.Size+len(text)
	}
	b.addLinks(slot, doc.Route, content)
	b.Pages, b.Size = append(b.Pages, stored), b.Size+stored.Size
}

// addLinks records what a page calls the places on other pages. Saying the same twice counts once.
func (b *builder) addLinks(slot int32, from string, content page.Content) {
	own, seen := address(from, ""), map[uint64]bool{}
	for _, section := range content.Sections {
		for _, ref := range section.References {
			link := storedLink{address(ref.Route, ref.Fragment), address(ref.Route, ""), slot}
			if key := link.Anchor ^ xxh3.HashString(ref.Text); link.Top != own && !seen[key] {
				seen[key] = true
				b.addName(inLink, int32(len(b.Links)), withoutNumbering(clip(ref.Text, maxName)))
				b.Links = append(b.Links, link)
			}
		}
	}
}

// addText returns the length of text in words.
func (b *builder) addText(passage int32, text string) (words int) {
	for t := range tokens(text) {
		words++
		for _, term := range b.analyse(t.text) {
			term.add(inText, passage, term.weight)
		}
	}
	return words
}

// addName gives each term its share of name, unless it has a greater share of another.
func (b *builder) addName(zone int, number int32, name string) {
	all := make([][]analysedTerm, 0, 16)
	for t := range tokens(name) {
		all = append(all, b.analyse(t.text))
	}
	for _, terms := range all {
		for i, term := range terms {
			share := wholeName / len(all)
			if i > 0 {
				share /= max(2, len(terms)-1)
			}
			term.add(zone, number, int32(max(share, 1)))
		}
	}
}

func (b *builder) analyse(token string) []analysedTerm {
	terms, ok := b.analysed[token]
	if !ok {
		terms = b.analyseNew(token)
	}
	return terms
}

func (b *builder) analyseNew(token string) (terms []analysedTerm) {
	eachTerm(token, func(word string, part bool) {
		term := analysedTerm{b.words[word], wholeWord}
		if term.occurrences == nil {
			term.occurrences = new(occurrences)
			b.words[word] = term.occurrences
		}
		if part {
			term.weight = 1
		}
		terms = append(terms, term)
	})
	b.analysed[token] = terms
	return terms
}

// encode returns the segment as it is saved.
func (b *builder) encode() ([]byte, error) {
	b.analysed = nil
	stems, err := encodeStems(languages[b.Language], maps.Keys(b.words))
	if err != nil {
		return nil, err
	}
	b.StemsSize = len(stems)
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(b.catalog); err != nil {
		return nil, err
	}
	data.Write(stems)
	err = writeZap(&data, b.texts, b.words)
	return data.Bytes(), err
}
