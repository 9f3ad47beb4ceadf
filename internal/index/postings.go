package index

import (
	"encoding/binary"
	"iter"
)

// The fields in which a word can occur, and what the value of a posting means there.
const (
	textField = iota // of a passage: how often the word occurs
	nameField        // of a passage: the word's share of the name, out of wholeName
	linkField        // the same, for the text of a link
	fields
)

const wholeName = 60

// A value takes the low bits of a posting. Scores have saturated long before the greatest.
const (
	valueBits = 6
	maxValue  = 1<<valueBits - 1
)

// postings list the passages or links that have a word. Each is a varint: the gap from the one before, then the value.
type postings struct {
	frequencies
	data []byte
}

// frequencies say how many passages and pages have a word, and the sum of its values there.
type frequencies struct{ passages, pages, sum int }

func (f *frequencies) add(other frequencies) {
	f.passages, f.pages, f.sum = f.passages+other.passages, f.pages+other.pages, f.sum+other.sum
}

// measure counts the postings of the pages that visible, unless it is nil, has. Links cannot be counted so.
func (p postings) measure(passages []storedPassage, visible []bool) (f frequencies) {
	last := int32(nowhere)
	for id, value := range p.all() {
		if page := passages[id].Page; visible == nil || visible[page] {
			f.passages, f.sum = f.passages+1, f.sum+int(value)
			if page != last {
				f.pages, last = f.pages+1, page
			}
		}
	}
	return f
}

func (p postings) all() iter.Seq2[int32, int32] {
	return func(yield func(id, value int32) bool) {
		id, posting, shift := int32(0), uint32(0), 0
		for _, b := range p.data {
			posting |= uint32(b&0x7F) << (shift & 31)
			if b >= 0x80 {
				shift += 7
				continue
			}
			if id += int32(posting >> valueBits); !yield(id, int32(posting&maxValue)) {
				return
			}
			posting, shift = 0, 0
		}
	}
}

// A postingsWriter collects the postings of one word in one field.
type postingsWriter struct {
	data               []byte
	lastID, lastOffset int32
}

// add records an occurrence in the same passage or link as the one before, or in a later one. Occurrences in a text add
// up; of several in names, the greatest counts.
func (w *postingsWriter) add(field int, id, value int32) {
	if len(w.data) == 0 || w.lastID != id {
		w.lastOffset = int32(len(w.data))
		w.data = binary.AppendUvarint(w.data, uint64(id-w.lastID)<<valueBits|uint64(value))
		w.lastID = id
		return
	}
	before := int32(w.data[w.lastOffset] & maxValue) // a varint begins with its low bits
	if field == textField {
		value = min(before+value, maxValue)
	}
	w.data[w.lastOffset] += byte(max(0, value-before))
}

// appendPostings encodes a word's postings in all fields. Each list has its size and, unless it is empty, its frequencies.
func appendPostings(data []byte, lists *[fields]postingsWriter, passages []storedPassage) []byte {
	for field, list := range lists {
		if data = binary.AppendUvarint(data, uint64(len(list.data))); len(list.data) == 0 {
			continue
		}
		var f frequencies
		if field != linkField {
			f = postings{data: list.data}.measure(passages, nil)
		}
		for _, n := range []int{f.passages, f.pages, f.sum} {
			data = binary.AppendUvarint(data, uint64(n))
		}
		data = append(data, list.data...)
	}
	return data
}

func decodePostings(data []byte) (lists [fields]postings) {
	next := func() int {
		n, size := binary.Uvarint(data)
		data = data[size:]
		return int(n)
	}
	for field := range lists {
		if size := next(); size > 0 {
			lists[field].frequencies = frequencies{next(), next(), next()}
			lists[field].data, data = data[:size], data[size:]
		}
	}
	return lists
}
