package index

import (
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/blevesearch/vellum"
)

// A stemTable has stem, NUL, word for each word of a segment that is not its own stem. It is kept outside the zap file,
// where each entry would cost a list of postings.
type stemTable struct{ *vellum.FST }

func encodeStems(l *language, words iter.Seq[string]) ([]byte, error) {
	var entries []string
	for word := range words {
		if stem := l.stem(word); stem != word {
			entries = append(entries, stem+"\x00"+word)
		}
	}
	slices.Sort(entries)
	var data bytes.Buffer
	// Entries share few endings, so a search for them is not worth its time.
	table, err := vellum.New(&data, &vellum.BuilderOpts{Encoder: 1, RegistryTableSize: 64, RegistryMRUSize: 1})
	for i := 0; err == nil && i < len(entries); i++ {
		err = table.Insert([]byte(entries[i]), 0)
	}
	if err == nil {
		err = table.Close()
	}
	return data.Bytes(), err
}

// forms appends the words that have the given stem.
func (t stemTable) forms(words []string, stem string) []string {
	entries, err := t.Iterator([]byte(stem+"\x00"), []byte(stem+"\x01"))
	for ; err == nil; err = entries.Next() {
		entry, _ := entries.Current()
		words = append(words, string(entry[len(stem)+1:]))
	}
	if !errors.Is(err, vellum.ErrIteratorDone) {
		panic(unreadable{err})
	}
	return words
}
