package index

import (
	"encoding/binary"
	"iter"
)

// The fields in which a word can occur, and what the value of a posting means there.
const (
	textField = iota // of a passage: wholeWord for each occurrence, or 1 if it is only part of a word
	nameField        // of a passage: the word's share of the name, out of wholeName
	linkField        // the same, for the text of a link
	fields
)

const (
	wholeWord = 2
	wholeName = 60
)

// A value takes the low bits of a posting. Scores have saturated long before the greatest.
const (
	valueBits = 6
	maxValue  = 1<<valueBits - 1
)

// postings list the passages or links that have a word. Each is a varint: the gap from the one before, then the value.
type postings struct {
	count int
	data  []byte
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
	postings
	lastID, lastOffset int32
}

// add records an occurrence in the same passage or link as the one before, or in a later one. Occurrences in a text add
// up; of several in names, the greatest counts.
func (w *postingsWriter) add(field int, id, value int32) {
	if w.count == 0 || w.lastID != id {
		w.lastOffset = int32(len(w.data))
		w.data = binary.AppendUvarint(w.data, uint64(id-w.lastID)<<valueBits|uint64(value))
		w.count, w.lastID = w.count+1, id
		return
	}
	before := int32(w.data[w.lastOffset] & maxValue) // a varint begins with its low bits
	if field == textField {
		value = min(before+value, maxValue)
	}
	w.data[w.lastOffset] += byte(max(0, value-before))
}

// appendPostings encodes a word's postings in all fields, each with its count and size in front.
func appendPostings(data []byte, lists *[fields]postingsWriter) []byte {
	for _, list := range lists {
		data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(list.count)), uint64(len(list.data)))
		data = append(data, list.data...)
	}
	return data
}

func decodePostings(data []byte) (lists [fields]postings) {
	for field := range lists {
		count, n := binary.Uvarint(data)
		size, m := binary.Uvarint(data[n:])
		data = data[n+m:]
		lists[field], data = postings{int(count), data[:size]}, data[size:]
	}
	return lists
}
