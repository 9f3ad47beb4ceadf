package index

import (
	"bytes"
	"encoding/gob"
	"iter"
)

// A segment is an immutable batch of pages in one language: a zap file, and a catalog of what its numbers stand for.
type segment struct {
	catalog
	zap  zapFile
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
	Role        role
	Size, Words int
	First, Last int32 // its passages
}

type storedPassage struct {
	Anchor uint64 // the hash of its address, or 0 if it has no anchor of its own
	Page   int32
	Last   int32 // the last passage that falls under its name
	Words  int32
}

type storedLink struct {
	Anchor, Top uint64 // the hashes of its target's address, with and without the fragment
	Page        int32
}

// The zones in which a word can occur, and what its amount there means.
const (
	inText = iota // of a passage: wholeWord for each occurrence, or 1 if it is only part of a word
	inName        // of a passage: its share of the name, out of wholeName
	inLink        // the same, for the text of a link
	zones
)

const (
	wholeWord = 2
	wholeName = 60
)

// postings are pairs of numbers: how far a passage or link is from the one before, and the word's amount there.
type postings []uint64

func (p postings) all() iter.Seq2[int32, float32] {
	return func(yield func(int32, float32) bool) {
		number := int32(0)
		for i := 0; i+1 < len(p); i += 2 {
			if number += int32(p[i]); !yield(number, float32(int32(p[i+1]))) {
				return
			}
		}
	}
}

// occurrences are the postings of a word while its segment is built.
type occurrences struct {
	lists [zones]postings
	last  [zones]int32
}

// amount returns the word's amount in a passage or link, which is the one asked about last or a later one.
func (o *occurrences) amount(zone int, number int32) *uint64 {
	list := &o.lists[zone]
	if len(*list) == 0 || o.last[zone] != number {
		*list, o.last[zone] = append(*list, uint64(number-o.last[zone]), 0), number
	}
	return &(*list)[len(*list)-1]
}

// openSegment takes over data, whose checksum is known to be right.
func openSegment(name string, data []byte, free func()) (*segment, error) {
	s := &segment{name: name, data: data, free: free}
	r := bytes.NewReader(data)
	err := gob.NewDecoder(r).Decode(&s.catalog)
	if err == nil {
		s.zap, err = openZap(data[len(data)-r.Len():])
	}
	if err != nil {
		free()
		return nil, err
	}
	return s, nil
}

func (s *segment) close() {
	_ = s.zap.Close()
	s.free()
}
