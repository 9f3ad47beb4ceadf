// Package index is the local search engine: it keeps a site's pages in the segments of an inverted index, and ranks their sections.
//
// Segments are immutable and checksummed, and there is no manifest: [Index.Sync] is told which pages exist, finds them
// in the segments by their content hashes, and indexes the rest. Statistics are taken at query time from live pages only, so
// results depend on the content and never on how it got there.
package index

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// extension holds the format's version, which changes with the layout of a segment and with any rule that turns pages into terms.
const extension = ".v4.segment"

// MaxQueryLength is the length in characters of the longest query.
const MaxQueryLength = 1000

var (
	// ErrDamaged means that a file of the index was changed or could not be read. The next Sync rebuilds it.
	ErrDamaged = errors.New("the search index is damaged and will be rebuilt")
	// ErrQueryTooLong refuses a query longer than MaxQueryLength.
	ErrQueryTooLong = fmt.Errorf("the query is longer than %d characters: keep its key words", MaxQueryLength)
	// ErrSynced ends an Embed whose pages a Sync has replaced. The next Embed goes on from there.
	ErrSynced = errors.New("the pages have changed")
	// ErrClosed is the answer to any call after Close.
	ErrClosed = errors.New("the search index is closed")
)

// Document is a page that the index should hold. The index keeps it, so it must not be changed afterwards.
type Document struct {
	*page.Summary
	// ContentHash changes when the page's content does.
	ContentHash string
	// Size is about how many bytes of text the page has.
	Size int
	// Editions are the opaque keys, such as language and version, under which the page is found.
	Editions []string
}

// Query is one search.
type Query struct {
	// Text is plain text, never syntax.
	Text    string
	Edition string
	// Limit is the most hits to return.
	Limit int
	// Keep, if set, picks the pages to search: the results are those of an index that never held the others.
	// It is asked about every page, so it must be quick.
	Keep func(route string) bool
	// Embedder, if set, adds passages that are near in meaning, as far as Embed has come with it.
	Embedder Embedder
}

// Results are what a search found, and what it did not.
type Results struct {
	Hits []Hit // best first
	// Missing lists the words of the query that no page has in any form.
	Missing []Missing
	// BetterEditions lists the editions that lack fewer of the query's words, best first.
	BetterEditions []string
}

// Missing is a word as it was typed, and the word that was searched for in its place, if any.
type Missing struct{ Word, Correction string }

// Hit is a result and the route of its page.
type Hit struct {
	Route string
	search.Result
}

// Index is safe for concurrent use.
type Index struct {
	writing  sync.Mutex // held by Sync and Close
	folder   folder
	segments []*segment

	reading sync.Mutex
	current *generation // nil once closed; replaced only under both locks

	embedding sync.Mutex // held by Embed and Close
	vectors   vectorStore
}

// Open reads the index in dir, which the caller has locked. Whatever is missing, corrupt
// or of another format is left for Sync to rebuild. If dir is empty or cannot be written, the index lives in memory.
//
// Searches find nothing until the first Sync has said which of the stored pages still exist.
func Open(dir string) (*Index, error) {
	ix := &Index{folder: folder{dir, extension}, current: newGeneration(nil)}
	if dir != "" {
		ix.vectors.folder.path = filepath.Join(dir, "vectors")
	}
	for _, f := range ix.folder.load() {
		if s, err := openSegment(f); err == nil {
			ix.segments = append(ix.segments, s)
		}
	}
	return ix, nil
}

// Find ranks the passages of an edition's pages.
func (ix *Index) Find(ctx context.Context, q Query) (results Results, err error) {
	if utf8.RuneCountInString(q.Text) > MaxQueryLength {
		return results, ErrQueryTooLong
	}
	g := ix.acquire()
	if g == nil {
		return results, ErrClosed
	}
	defer g.searches.Done()
	err = guard(g.files, func() (err error) {
		results, err = g.search(ctx, q, &ix.vectors)
		return err
	})
	return results, err
}

// Close waits for calls in progress and releases the index.
func (ix *Index) Close() error {
	ix.embedding.Lock()
	defer ix.embedding.Unlock()
	ix.writing.Lock()
	defer ix.writing.Unlock()
	if ix.current != nil {
		ix.publish(nil)
		ix.release(func(*segment) bool { return true })
		ix.vectors.replace("", nil)
	}
	return nil
}

func (ix *Index) acquire() *generation {
	ix.reading.Lock()
	defer ix.reading.Unlock()
	if ix.current != nil {
		ix.current.searches.Add(1)
	}
	return ix.current
}

// publish returns once no search uses an older generation, so segments outside next can be released.
func (ix *Index) publish(next *generation) {
	ix.reading.Lock()
	previous := ix.current
	ix.current = next
	ix.reading.Unlock()
	previous.searches.Wait()
}
