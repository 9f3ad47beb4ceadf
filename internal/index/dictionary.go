package index

import (
	"bytes"
	"errors"
	"iter"

	"github.com/blevesearch/vellum"
)

// A dictionary maps sorted keys to numbers.
type dictionary struct{ *vellum.FST }

// encodeDictionary gives each of the sorted keys the value that value returns for it.
func encodeDictionary(keys []string, value func(key string) int) []byte {
	var data bytes.Buffer
	// Keys share few endings, so a registry of them is not worth its time.
	builder := must(vellum.New(&data, &vellum.BuilderOpts{Encoder: 1}))
	for _, key := range keys {
		must(0, builder.Insert([]byte(key), uint64(value(key))))
	}
	must(0, builder.Close())
	return data.Bytes()
}

// keys lists the keys that start with prefix and that the automaton, if there is one, accepts.
func (d dictionary) keys(prefix string, automaton vellum.Automaton) iter.Seq[string] {
	return func(yield func(string) bool) {
		entries, err := d.Search(automaton, []byte(prefix), []byte(prefix+"\xff"))
		for ; !errors.Is(err, vellum.ErrIteratorDone); err = entries.Next() {
			if key, _ := must(entries, err).Current(); !yield(string(key)) {
				return
			}
		}
	}
}

// must is for calls that fail only on a bug or a damaged segment. [Index.Find] recovers from the latter.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
