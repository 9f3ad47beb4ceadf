package index

import (
	"bytes"
	"encoding/gob"
	"iter"

	"github.com/blevesearch/vellum"
)

// A segment is an immutable batch of pages in one language: a zap file, and a catalog of what its numbers stand for.
type segment struct {
	catalog
	stems stemTable
	zap   zapFile
	name  string
	data  []byte // as saved: the catalog, the stems, then the zap file
	free  func()
}

type catalog struct {
	Language  string
	Size      int // bytes of text
	StemsSize int
	Pages     []storedPage
	Passages  []storedPassage
	Links     []storedLink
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

// postings list passages or links in order: for each, how far it is from the one before, and the word's amount there.
type postings []uint64

// An amount takes the low bits of a posting. Scores have saturated long before the greatest.
const (
	amountBits = 6
	maxAmount  = 1<<amountBits - 1
)

func posting(gap, amount int32) uint64 { return uint64(gap)<<amountBits | uint64(amount) }

func (p postings) all() iter.Seq2[int32, int32] {
	return func(yield func(number, amount int32) bool) {
		number := int32(0)
		for _, posting := range p {
			if number += int32(posting >> amountBits); !yield(number, int32(posting&maxAmount)) {
				return
			}
		}
	}
}

// occurrences are the postings of a word while its segment is built.
type occurrences struct {
	last  [zones]int32
	lists [zones]postings
}

// add records an occurrence in the passage or link of the one before, or in a later one. Occurrences in a text add up;
// of several in names, the greatest counts.
func (o *occurrences) add(zone int, number, amount int32) {
	list := o.lists[zone]
	if len(list) == 0 || o.last[zone] != number {
		o.lists[zone], o.last[zone] = append(list, posting(number-o.last[zone], amount)), number
		return
	}
	last := &list[len(list)-1]
	before := int32(*last & maxAmount)
	if zone == inText {
		amount = min(before+amount, maxAmount)
	}
	*last += uint64(max(0, amount-before))
}

// openSegment takes over data, whose checksum is known to be right.
func openSegment(name string, data []byte, free func()) (*segment, error) {
	s := &segment{name: name, data: data, free: free}
	r := bytes.NewReader(data)
	err := gob.NewDecoder(r).Decode(&s.catalog)
	rest := data[len(data)-r.Len():]
	if err == nil {
		s.stems.FST, err = vellum.Load(rest[:s.StemsSize])
	}
	if err == nil {
		s.zap, err = openZap(rest[s.StemsSize:])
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
