package index

import (
	"bytes"
	"encoding/binary"
	"errors"

	bleveapi "github.com/blevesearch/bleve_index_api"
	zapapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// This file is all that knows zap, Bleve's segment format.
//
// Each passage is a stored document. One more document has the terms of them all, and the array positions of a term's
// locations say which passages it is in. Indexing each passage as a document of its own takes three times as long to write,
// because zap hashes every term of every document several times.

const (
	fieldPassage = "passage"
	// fieldWords has words as written, in lower case, so that a search can prefer the very form that was typed.
	fieldWords = "words"
)

// Zap sizes its buffer by the bytes per document of the segment before, which after a tiny one can mean hundreds of megabytes.
func init() { zap.NewSegmentBufferNumResultsFactor = 0 }

// A zapDocument hands zap what is already analysed. The embedded interfaces stand for the methods that zap does not call.
type zapDocument struct {
	bleveapi.Document
	fields []zapField
}

// noID satisfies zap, which wants an ID stored with each document. Ours are known by their numbers.
var noID = zapField{name: "_id", stored: []byte{}}

func (d *zapDocument) VisitComposite(bleveapi.CompositeFieldVisitor) {}

func (d *zapDocument) VisitFields(visit bleveapi.FieldVisitor) {
	visit(&noID)
	for i := range d.fields {
		visit(&d.fields[i])
	}
}

type zapField struct {
	bleveapi.Field
	name   string
	stored []byte
	terms  bleveapi.TokenFrequencies
}

func (f *zapField) Name() string                                        { return f.name }
func (f *zapField) Value() []byte                                       { return f.stored }
func (f *zapField) ArrayPositions() []uint64                            { return nil }
func (f *zapField) EncodedFieldType() byte                              { return 't' }
func (f *zapField) AnalyzedLength() int                                 { return len(f.terms) }
func (f *zapField) AnalyzedTokenFrequencies() bleveapi.TokenFrequencies { return f.terms }

func (f *zapField) Options() bleveapi.FieldIndexingOptions {
	if f.stored != nil {
		return bleveapi.StoreField
	}
	return bleveapi.IndexField | bleveapi.IncludeTermVectors
}

// writeZap appends a zap file to out.
func writeZap(out *bytes.Buffer, passages [][]byte, words map[string]*occurrences) error {
	docs := make([]bleveapi.Document, 0, len(passages)+1)
	for _, passage := range passages {
		docs = append(docs, &zapDocument{fields: []zapField{{name: fieldPassage, stored: passage}}})
	}
	wordTerms := make(bleveapi.TokenFrequencies, len(words))
	terms := make([]bleveapi.TokenFreq, len(words))
	for word, found := range words {
		term := &terms[len(wordTerms)]
		for zone, list := range found.lists {
			if len(list) > 0 {
				term.Locations = append(term.Locations, &bleveapi.TokenLocation{Position: zone, ArrayPositions: list})
			}
		}
		term.SetFrequency(len(term.Locations))
		wordTerms[word] = term
	}
	docs = append(docs, &zapDocument{fields: []zapField{{name: fieldWords, terms: wordTerms}}})

	built, size, err := new(zap.ZapPlugin).New(docs)
	if err != nil {
		return err
	}
	defer built.Close()
	out.Grow(int(size) + zap.FooterSize)
	_, err = built.(*zap.SegmentBase).WriteTo(out)
	return err
}

type zapFile struct{ *zap.SegmentBase }

// openZap reads the footer itself: zap does so only from a path, which a private copy does not have.
func openZap(data []byte) (zapFile, error) {
	var footer struct {
		WriterIDLength               uint32
		Docs, StoredAt, SectionsAt   uint64
		ChunkMode, Version, Checksum uint32
	}
	end := max(0, len(data)-zap.FooterSize)
	if _, err := binary.Decode(data[end:], binary.BigEndian, &footer); err != nil || footer.Version != zap.Version {
		return zapFile{}, errors.New("not a zap file of this version")
	}
	base, err := zap.InitSegmentBase(data[:end], footer.Checksum, footer.ChunkMode, footer.Docs,
		footer.StoredAt, footer.SectionsAt, nil, new(zapapi.Stats))
	return zapFile{base}, err
}

// unreadable is the panic of a read that fails. Since segments are checksummed, that is as rare as a memory fault, and
// [Index.Search] recovers from both alike.
type unreadable struct{ error }

func must[T any](value T, err error) T {
	if err != nil {
		panic(unreadable{err})
	}
	return value
}

func (z zapFile) passage(number int32) (p passage) {
	must(0, z.VisitStoredFields(uint64(number), func(field string, _ byte, value []byte, _ []uint64) bool {
		if field == fieldPassage {
			p = decodePassage(value)
		}
		return true
	}))
	return p
}

// A dictionary looks words up. It is not safe for concurrent use.
type dictionary struct{ *zap.Dictionary }

func (z zapFile) dictionary() dictionary {
	return dictionary{must(z.Dictionary(fieldWords)).(*zap.Dictionary)}
}

// A lookup is the memory that one search reuses for the postings of each word.
type lookup struct {
	list     zapapi.PostingsList
	iterator zapapi.PostingsIterator
}

// find returns where word occurs. The result is valid until l is used again.
func (d dictionary) find(word string, l *lookup) (zones [zones]postings) {
	if l.list = must(d.PostingsList([]byte(word), nil, l.list)); l.list.Count() > 0 {
		l.iterator = l.list.Iterator(true, true, true, l.iterator)
		for _, location := range must(l.iterator.Next()).Locations() {
			zones[location.Pos()] = location.ArrayPositions()
		}
	}
	return zones
}

// An automaton accepts some terms.
type automaton = zapapi.Automaton

// terms lists the terms that start with prefix and that accepts, if it is not nil, accepts.
func (d dictionary) terms(prefix string, accepts automaton) []string {
	var terms []string
	entries := d.AutomatonIteratorOmitCount(accepts, []byte(prefix), []byte(prefix+"\xff"))
	for entry := must(entries.Next()); entry != nil; entry = must(entries.Next()) {
		terms = append(terms, entry.Term)
	}
	return terms
}
