package index

import (
	"bytes"
	"encoding/gob"
	"path"

	bleveapi "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"
	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// A builder collects pages for one segment.
type builder struct {
	catalog
	passages, links []bleveapi.Document

	terms    []string             // by number
	numbers  map[string]int32     // of terms
	analysed map[string][]posting // by token: a site repeats few tokens many times, so each is analysed once

	counts  []int32 // by term number, for the field in hand
	counted []int32 // the term numbers with a count
	scratch fieldScratch
}

type posting struct{ term, frequency int32 }

func newBuilder(language string) *builder {
	return &builder{catalog: catalog{Language: language}, numbers: map[string]int32{}, analysed: map[string][]posting{}}
}

// address hashes a place in the site, however its route is spelt.
func address(path, fragment string) uint64 { return xxh3.HashString(route.Key(path) + "#" + fragment) }

func (b *builder) add(doc Document, content page.Content) {
	slot, first := int32(len(b.Pages)), int32(len(b.Passages))
	stored := storedPage{Revision: doc.revision(), First: first}
	for i, p := range split(doc.Summary, content) {
		names := p.names()
		words := b.countText(p.text)
		if i == 0 {
			words += b.countText(doc.Description)
			names = append(names, doc.Title, path.Base(route.Key(doc.Route)))
		}
		encoded := p.encode()
		text := b.field(fieldText, encoded)
		for _, name := range names {
			b.countName(name)
		}
		b.passages = append(b.passages, &zapDocument{fields: []zapField{text, b.field(fieldName, nil)}})

		entry := storedPassage{Page: slot, Last: first + int32(p.last), Words: int32(words)}
		if p.opens {
			entry.Anchor = address(doc.Route, p.anchor)
		}
		b.Passages = append(b.Passages, entry)
		stored.Words += words
		stored.Size += len(encoded)
	}
	stored.Last = int32(len(b.Passages)) - 1
	b.addLinks(slot, doc.Route, content)
	b.Pages = append(b.Pages, stored)
	b.Size += stored.Size
}

// addLinks records what a page calls other pages: one link for each target, however often it is repeated.
func (b *builder) addLinks(slot int32, from string, content page.Content) {
	var targets []storedLink
	texts := map[storedLink][]string{}
	own := address(from, "")
	for _, section := range content.Sections {
		for _, ref := range section.References {
			target := storedLink{address(ref.Route, ref.Fragment), address(ref.Route, ""), slot}
			if target.Top == own {
				continue
			}
			if texts[target] == nil {
				targets = append(targets, target)
			}
			texts[target] = append(texts[target], ref.Text)
		}
	}
	for _, target := range targets {
		for _, text := range texts[target] {
			b.countName(withoutNumbering(text))
		}
		b.links = append(b.links, &zapDocument{fields: []zapField{b.field(fieldLink, nil)}})
	}
	b.Links = append(b.Links, targets...)
}

// countText counts the terms of text and returns its length in words.
func (b *builder) countText(text string) (words int) {
	for t := range tokens(text) {
		words++
		for _, p := range b.analyse(t.text) {
			b.count(p.term, b.counts[p.term]+p.frequency)
		}
	}
	return words
}

// countName gives each term its share of name, unless it has a greater share of another.
func (b *builder) countName(name string) {
	var all []string
	for t := range tokens(name) {
		all = append(all, t.text)
	}
	for _, token := range all {
		postings := b.analyse(token)
		for i, p := range postings {
			share := wholeName / len(all)
			if i > 0 {
				share /= max(2, len(postings)-1)
			}
			b.count(p.term, max(b.counts[p.term], int32(share), 1))
		}
	}
}

func (b *builder) count(term, count int32) {
	if b.counts[term] == 0 {
		b.counted = append(b.counted, term)
	}
	b.counts[term] = count
}

func (b *builder) analyse(token string) []posting {
	postings, ok := b.analysed[token]
	if !ok {
		eachTerm(token, func(term string, part bool) {
			p := posting{b.number(term), wholeWord}
			if part {
				p.frequency = 1
			}
			postings = append(postings, p)
		})
		b.analysed[token] = postings
	}
	return postings
}

func (b *builder) number(term string) int32 {
	n, ok := b.numbers[term]
	if !ok {
		n = int32(len(b.terms))
		b.numbers[term], b.terms, b.counts = n, append(b.terms, term), append(b.counts, 0)
	}
	return n
}

// field takes the counts so far as one field.
func (b *builder) field(name string, stored []byte) zapField {
	postings := make([]posting, len(b.counted))
	for i, term := range b.counted {
		postings[i], b.counts[term] = posting{term, b.counts[term]}, 0
	}
	b.counted = b.counted[:0]
	return zapField{name: name, stored: stored, postings: postings, builder: b}
}

// encode returns the segment as it is saved.
func (b *builder) encode() ([]byte, error) {
	language := languageOf(b.Language)
	for _, word := range b.terms {
		if stem := language.stem(word); stem != word {
			b.count(b.number(formsOf(stem)+word), 1)
		}
	}
	docs := append(append(b.passages, b.links...), &zapDocument{fields: []zapField{b.field(fieldForms, nil)}})
	b.numbers, b.analysed = nil, nil

	built, size, err := new(zap.ZapPlugin).New(docs)
	if err != nil {
		return nil, err
	}
	defer built.Close()
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(b.catalog); err != nil {
		return nil, err
	}
	data.Grow(int(size) + zap.FooterSize)
	_, err = built.(*zap.SegmentBase).WriteTo(&data)
	return data.Bytes(), err
}

// formsOf is the prefix of a stem's entries in fieldForms.
func formsOf(stem string) string { return stem + "\x00" }
