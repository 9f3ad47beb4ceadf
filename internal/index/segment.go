package index

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"

	zapapi "github.com/blevesearch/scorch_segment_api/v2"
	zap "github.com/blevesearch/zapx/v17"
)

// The indexed fields. Words are kept as written, in lower case, so that a search can prefer the very form that was typed.
const (
	fieldText  = "text"  // a passage's words; the frequency counts a word as wholeWord and a part of one as 1
	fieldName  = "name"  // the words that name a passage; the frequency is the word's share of the name, out of wholeName
	fieldLink  = "link"  // a link's words; the frequency is as for a name
	fieldForms = "forms" // stem, NUL, word: for each word that is not its own stem
)

const (
	wholeWord = 2
	wholeName = 60
)

// A segment is a Bleve (zap) segment and the catalog that says what its documents are: first the passages, then the links.
type segment struct {
	catalog
	zap  *zap.SegmentBase
	name string
	data []byte // as saved: the catalog, then the zap file
	free func()
}

type catalog struct {
	Language string
	Size     int // bytes of text
	Pages    []storedPage
	Passages []storedPassage
	Links    []storedLink
}

type storedPage struct {
	Revision    uint64
	Size        int
	Words       int
	First, Last int32 // its passages
}

type storedPassage struct {
	Anchor uint64 // the hash of its address, or 0 if an earlier passage has that address
	Page   int32
	Last   int32 // the last passage that falls under its name
	Words  int32
}

type storedLink struct {
	Anchor, Top uint64 // the hashes of its target's address, with and without the fragment
	Page        int32
}

// zapFooter ends a zap file. Zap itself reads it only from a path, which a private copy does not have.
type zapFooter struct {
	WriterIDLength               uint32
	Docs, StoredAt, SectionsAt   uint64
	ChunkMode, Version, Checksum uint32
}

// openSegment takes over data, whose checksum is known to be right.
func openSegment(name string, data []byte, free func()) (_ *segment, err error) {
	defer func() {
		if err != nil {
			free()
		}
	}()
	s := &segment{name: name, data: data, free: free}
	r := bytes.NewReader(data)
	if err := gob.NewDecoder(r).Decode(&s.catalog); err != nil {
		return nil, err
	}
	start, end := len(data)-r.Len(), len(data)-zap.FooterSize
	var footer zapFooter
	if _, err := binary.Decode(data[max(start, end):], binary.BigEndian, &footer); err != nil || footer.Version != zap.Version {
		return nil, errors.New("not a zap segment of this version")
	}
	s.zap, err = zap.InitSegmentBase(data[start:end], footer.Checksum, footer.ChunkMode, footer.Docs,
		footer.StoredAt, footer.SectionsAt, nil, new(zapapi.Stats))
	return s, err
}

func (s *segment) close() {
	_ = s.zap.Close()
	s.free()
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

// passage reads back a passage's text and names.
func (s *segment) passage(number int32) (p passage) {
	must(0, s.zap.VisitStoredFields(uint64(number), func(field string, _ byte, value []byte, _ []uint64) bool {
		if field == fieldText {
			p = decodePassage(value)
		}
		return true
	}))
	return p
}

// A reader looks terms up in one segment for one search.
type reader struct {
	*segment
	dictionaries map[string]*zap.Dictionary
	list         zapapi.PostingsList
	iterator     zapapi.PostingsIterator
}

func (r *reader) dictionary(field string) *zap.Dictionary {
	d, ok := r.dictionaries[field]
	if !ok {
		d, _ = must(r.zap.Dictionary(field)).(*zap.Dictionary)
		r.dictionaries[field] = d
	}
	return d
}

// postings visits the documents that have term in field, in order.
func (r *reader) postings(field, term string, visit func(doc int32, frequency float32)) {
	r.list = must(r.dictionary(field).PostingsList([]byte(term), nil, r.list))
	if r.list.Count() == 0 {
		return
	}
	r.iterator = r.list.Iterator(true, false, false, r.iterator)
	for p := must(r.iterator.Next()); p != nil; p = must(r.iterator.Next()) {
		visit(int32(p.Number()), float32(p.Frequency()))
	}
}

// terms lists the terms of field that start with prefix and that the automaton, if any, accepts.
func (r *reader) terms(field, prefix string, automaton zapapi.Automaton) []string {
	var terms []string
	entries := r.dictionary(field).AutomatonIteratorOmitCount(automaton, []byte(prefix), []byte(prefix+"\xff"))
	for entry := must(entries.Next()); entry != nil; entry = must(entries.Next()) {
		terms = append(terms, entry.Term)
	}
	return terms
}
