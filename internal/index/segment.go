package index

import (
	"bytes"
	"encoding/gob"
	"sync/atomic"

	"github.com/blevesearch/vellum"
)

// A segment is an immutable batch of pages in one language. Its file has the metadata, then the parts below.
type segment struct {
	metadata
	*file
	words     dictionary // the offset of each word's postings
	stems     dictionary // stem, NUL, word: for each word that is not its own stem
	longWords []byte     // those that may be compounds, a line each
	postings  []byte
	vectors   atomic.Pointer[passageVectors]
	texts     []byte // the encoded passages
}

// metadata is the part of a segment that is kept on the heap. Pages, passages and links are known by their positions in it.
type metadata struct {
	Language                                          string
	WordsSize, StemsSize, LongWordsSize, PostingsSize int
	Pages                                             []storedPage
	Passages                                          []storedPassage
	Links                                             []storedLink
}

type storedPage struct {
	Revision             uint64
	Type                 pageType
	Sketch               sketch
	Size, Words          int
	First, Last          int32 // its passages
	LinksStart, LinksEnd int32
}

type storedPassage struct {
	Anchor uint64 // the hash of its address, or 0 if it has no anchor of its own
	// TextHash is the key of its vector, or 0 if it needs none.
	TextHash uint64
	Page     int32
	Last     int32 // the last passage that falls under its name
	Words    int32
	End      uint32 // its offset in texts
}

type storedLink struct {
	Anchor, Top uint64 // the hashes of its target's address, with and without the fragment
	Page        int32
}

// openSegment takes over a file whose checksum is known to be right.
func openSegment(f *file) (*segment, error) {
	s, data := &segment{file: f}, bytes.NewBuffer(f.data)
	err := gob.NewDecoder(data).Decode(&s.metadata)
	if err == nil {
		s.words.FST, err = vellum.Load(data.Next(s.WordsSize))
	}
	if err == nil {
		s.stems.FST, err = vellum.Load(data.Next(s.StemsSize))
	}
	if err != nil {
		f.close()
		return nil, err
	}
	s.longWords = data.Next(s.LongWordsSize)
	s.postings = data.Next(s.PostingsSize)
	s.texts = data.Bytes()
	return s, nil
}

// find returns where word occurs, by field.
func (s *segment) find(word string) (lists [fields]postings) {
	if offset, found, err := s.words.Get([]byte(word)); must(found, err) {
		lists = decodePostings(s.postings[offset:])
	}
	return lists
}

// inflections lists the words that may have the given stem.
func (s *segment) inflections(stem string) []string {
	words := []string{stem}
	for key := range s.stems.keys(stem+"\x00", nil) {
		words = append(words, key[len(stem)+1:])
	}
	return words
}

func (s *segment) passage(id int32) passage {
	start := uint32(0)
	if id > 0 {
		start = s.Passages[id-1].End
	}
	return decodePassage(s.texts[start:s.Passages[id].End])
}
