package index

import (
	"bytes"
	"encoding/gob"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// A builder collects pages for one segment.
type builder struct {
	metadata
	texts []byte
	words map[string]*[fields]postingsWriter
	// analysed has the terms of each token: a site repeats few tokens many times.
	analysed map[string]analysedToken
}

type analysedToken struct {
	terms []*[fields]postingsWriter
	hash  uint32
}

func newBuilder(language string) *builder {
	return &builder{metadata: metadata{Language: language}, words: map[string]*[fields]postingsWriter{}, analysed: map[string]analysedToken{}}
}

// address hashes a place in the site, however its route is spelt.
func address(path, fragment string) uint64 {
	return xxh3.HashStringSeed(fragment, xxh3.HashString(route.Key(path)))
}

func (b *builder) add(doc Document, content page.Content) {
	slot, first, start := int32(len(b.Pages)), int32(len(b.Passages)), len(b.texts)
	stored := storedPage{Revision: doc.revision(), First: first, Type: typeOf(doc.Summary, content)}
	if stored.Type == listing {
		content = asListing(content)
	}
	for _, p := range split(doc.Summary, content) {
		id := int32(len(b.Passages))
		names, words := p.names(), b.addText(id, p.text, &stored.Sketch)
		if id == first {
			words += b.addText(id, doc.Description, &stored.Sketch)
			names = append(append(names, headingNames(doc.Title)...), path.Base(route.Key(doc.Route)))
		}
		for _, name := range names {
			b.addName(nameField, id, name)
		}
		b.texts = p.appendTo(b.texts)
		entry := storedPassage{Page: slot, Last: first + int32(p.last), Words: int32(words), End: uint32(len(b.texts))}
		if p.text != "" && !p.alias && (stored.Type == article || stored.Type == releaseNotes) {
			entry.TextHash = xxh3.HashString(p.embeddingInput(doc.Title))
		}
		if p.opens {
			entry.Anchor = address(doc.Route, p.anchor)
		}
		b.Passages = append(b.Passages, entry)
		stored.Last, stored.Words, stored.Size = id, stored.Words+words, len(b.texts)-start
	}
	if stored.Type != sourceCode {
		stored.LinksStart = int32(len(b.Links))
		b.addLinks(slot, doc.Route, content)
		stored.LinksEnd = int32(len(b.Links))
	}
	b.Pages = append(b.Pages, stored)
}

// addLinks records the text of links to other pages. The same link with the same text counts once.
func (b *builder) addLinks(slot int32, from string, content page.Content) {
	own, seen := address(from, ""), map[uint64]bool{}
	for _, section := range content.Sections {
		for _, ref := range section.References {
			link := storedLink{address(ref.Route, ref.Fragment), address(ref.Route, ""), slot}
			if key := link.Anchor ^ xxh3.HashString(ref.Text); link.Top != own && !seen[key] {
				seen[key] = true
				b.addName(linkField, int32(len(b.Links)), withoutNumbering(clip(ref.Text, maxName)))
				b.Links = append(b.Links, link)
			}
		}
	}
}

// addText adds text to a passage and to the sketch of its page, and returns its length in words.
func (b *builder) addText(passage int32, text string, sketch *sketch) (words int) {
	previous := uint32(0)
	for t := range tokens(text) {
		token := b.analyse(t.text)
		for _, lists := range token.terms {
			lists[textField].add(textField, passage, 1)
		}
		sketch.add(previous, token.hash)
		words, previous = words+1, token.hash
	}
	return words
}

// addName gives each term its share of name, unless it has a greater share of another.
func (b *builder) addName(field int, id int32, name string) {
	all := make([]analysedToken, 0, 16)
	for t := range tokens(name) {
		all = append(all, b.analyse(t.text))
	}
	for _, token := range all {
		for i, lists := range token.terms {
			share := wholeName / len(all)
			if i > 0 {
				share /= max(2, len(token.terms)-1)
			}
			lists[field].add(field, id, int32(max(share, 1)))
		}
	}
}

func (b *builder) analyse(text string) analysedToken {
	token, ok := b.analysed[text]
	if !ok {
		token = b.analyseNew(text)
	}
	return token
}

func (b *builder) analyseNew(text string) analysedToken {
	token := analysedToken{hash: uint32(xxh3.HashString(text))}
	eachTerm(text, func(word string, part bool) {
		if part {
			word = partMark + word
		}
		lists := b.words[word]
		if lists == nil {
			lists = new([fields]postingsWriter)
			b.words[strings.Clone(word)] = lists
		}
		token.terms = append(token.terms, lists)
	})
	b.analysed[strings.Clone(text)] = token // the page's text need not stay in memory
	return token
}

// encode returns the segment as it is saved.
func (b *builder) encode() []byte {
	b.analysed = nil // encoding needs the memory
	sorted := slices.Sorted(maps.Keys(b.words))
	var lists []byte
	words := encodeDictionary(sorted, func(word string) int {
		offset := len(lists)
		lists = appendPostings(lists, b.words[word], b.Passages)
		return offset
	})
	var inflected []string
	var longWords []byte
	language := languages[b.Language]
	for _, word := range sorted {
		if stem := language.stem(strings.TrimPrefix(word, partMark)); stem != word {
			inflected = append(inflected, stem+"\x00"+word)
		}
		if language.compounds && utf8.RuneCountInString(word) >= minCompound && isPlainWord(word) {
			longWords = append(append(longWords, word...), '\n')
		}
	}
	slices.Sort(inflected)
	stems := encodeDictionary(inflected, func(string) int { return 0 })

	b.WordsSize, b.StemsSize, b.LongWordsSize, b.PostingsSize = len(words), len(stems), len(longWords), len(lists)
	var head bytes.Buffer
	must(0, gob.NewEncoder(&head).Encode(b.metadata))
	return slices.Concat(head.Bytes(), words, stems, longWords, lists, b.texts)
}
