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
}

// Open reads the index in dir, which the caller has locked. Whatever is missing, corrupt
// or of another format is left for Sync to rebuild. If dir is empty or cannot be written, the index lives in memory.
//
// Searches find nothing until the first Sync has said which of the stored pages still exist.
func Open(dir string) (*Index, error) {
	ix := &Index{folder: folder{dir, extension}, current: newGeneration(nil)}
	for _, f := range ix.folder.load() {
		if s, err := openSegment(f); err == nil {
			ix.segments = append(ix.segments, s)
		}
	}
	return ix, nil
}

// Search returns up to limit matches for text among the pages of an edition, best first. It asks keep about each page
// that it is about to return, once, and passes over those refused. A nil keep refuses none.
func (ix *Index) Search(ctx context.Context, text, edition string, limit int, keep func(route string) bool) (hits []Hit, err error) {
	if utf8.RuneCountInString(text) > MaxQueryLength {
		return nil, ErrQueryTooLong
	}
	g := ix.acquire()
	if g == nil {
		return nil, ErrClosed
	}
	defer g.readers.Done()
	err = guard(g.files, func() (err error) {
		hits, err = g.search(ctx, text, edition, limit, keep)
		return err
	})
	return hits, err
}

// Close waits for calls in progress and releases the index.
func (ix *Index) Close() error {
	ix.writing.Lock()
	defer ix.writing.Unlock()
	if ix.current != nil {
		ix.publish(nil)
		ix.release(func(*segment) bool { return true })
	}
	return nil
}

func (ix *Index) acquire() *generation {
	ix.reading.Lock()
	defer ix.reading.Unlock()
	if ix.current != nil {
		ix.current.readers.Add(1)
	}
	return ix.current
}

// publish returns once no search uses an older generation, so segments outside next can be released.
func (ix *Index) publish(next *generation) {
	ix.reading.Lock()
	previous := ix.current
	ix.current = next
	ix.reading.Unlock()
	previous.readers.Wait()
}
