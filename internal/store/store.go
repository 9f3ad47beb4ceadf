// Package store keeps converted pages on disk, one checksummed file each. Everything in it can be fetched again, so
// whatever is damaged or of another format is simply forgotten.
package store

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// Why a page is not on disk.
var (
	ErrFull     = errors.New("the cache has reached cache_size")
	ErrNoFolder = errors.New("the site has no cache folder")
	errMissing  = errors.New("the page is not in the cache")
)

// Entry describes a stored page, or a text file of the upstream's own, whose bytes then stand in the page's Markdown.
// It never changes once made.
type Entry struct {
	page.Summary
	// FileType is the Content-Type of a file, and empty for a page.
	FileType string
	Validators
	// Files are those, besides the document at its route, that the page was built from.
	Files []File
	// BodyHash hashes the response's body and everything else that conversion depends on.
	BodyHash [16]byte
	// ConfigHash hashes the settings that the page was converted with.
	ConfigHash uint64
	// ContentHash hashes the result of conversion.
	ContentHash string
	// Digest stands for the page's navigation.
	Digest nav.Digest
	// Length is the size of the Markdown in bytes.
	Length int
}

// Validators make a request conditional. They are empty if a 304 would not prove that the visitor is sent the same bytes.
type Validators struct {
	ETag, LastModified string
	// Identity is that of the request that got them. For any other, a 304 proves nothing.
	Identity header.Identity
}

// File is a file that a page's script would fetch, such as an API description, as one visitor was sent it.
type File struct {
	Route string
	// Readable is false for a file that was missing or refused, and so gave the page no text.
	Readable bool
	// Hash stands for the file's content, or for why it could not be read.
	Hash [16]byte
	Validators
}

// Store is the cache of one site. The zero value has no folder and stays empty.
type Store struct {
	dir string

	mu    sync.RWMutex
	files map[string]stored // by route
	size  int64
}

type stored struct {
	entry *Entry
	size  int64
}

// Open reads the entries in dir, which the caller must have to itself, and deletes the files that it cannot use.
func Open(dir string) *Store {
	s := &Store{dir: dir, files: map[string]stored{}}
	names, _ := os.ReadDir(dir) // an unreadable folder is an empty one
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, name := range names {
		group.Go(func() error {
			path, entry := filepath.Join(dir, name.Name()), new(Entry)
			var frame []byte
			size, _, err := readPart(path, entryPart, &frame)
			if err != nil || decode(frame, entry) != nil || s.path(entry.Route) != path {
				return os.RemoveAll(path)
			}
			s.mu.Lock()
			defer s.mu.Unlock()
			s.set(entry, size)
			return nil
		})
	}
	_ = group.Wait() // what could not be deleted is ignored again next time
	return s
}

// Get returns the entry for route, or nil.
func (s *Store) Get(route string) *Entry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.files[route].entry
}

// Entries returns every entry, in no order.
func (s *Store) Entries() []*Entry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	entries := make([]*Entry, 0, len(s.files))
	for _, file := range s.files {
		entries = append(entries, file.entry)
	}
	return entries
}

// Size returns the bytes that the pages take on disk.
func (s *Store) Size() int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.size
}

// Put stores p unless the store would grow past limit bytes. After an error it holds nothing for the route.
func (s *Store) Put(entry *Entry, p *page.Page, limit int64) error {
	if s.dir == "" {
		return ErrNoFolder
	}
	// Callers read the entries meanwhile, so the slow part is done outside the lock.
	var temporary string
	data, err := encode(entry, p)
	if err == nil {
		temporary, err = s.writeTemporary(data)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil && s.size-s.files[entry.Route].size+int64(len(data)) > limit {
		err = ErrFull
	}
	if err == nil {
		err = os.Rename(temporary, s.path(entry.Route))
	}
	if err != nil {
		_ = os.Remove(temporary) // Open deletes what stays
		s.remove(entry.Route)
		return err
	}
	s.set(entry, int64(len(data)))
	return nil
}

// Update gives a stored page a new entry, as when only its validators have changed.
func (s *Store) Update(entry *Entry, limit int64) error {
	content, err := s.Content(entry)
	p := page.Page{Content: content}
	if err != nil || s.readValue(entry, linksPart, &p.Links) != nil || s.readValue(entry, navigationPart, &p.Navigation) != nil {
		return nil // the page is forgotten, and the next visit stores it
	}
	return s.Put(entry, &p, limit)
}

// writeTemporary does not sync: a file that a crash leaves incomplete fails its checksum.
func (s *Store) writeTemporary(data []byte) (path string, err error) {
	path = filepath.Join(s.dir, "new-"+rand.Text())
	err = os.WriteFile(path, data, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(s.dir, 0o700) == nil {
		err = os.WriteFile(path, data, 0o600)
	}
	return path, err
}

// Remove deletes the page at a route, if there is one.
func (s *Store) Remove(route string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(route)
}

// Retain deletes every page whose route keep rejects.
func (s *Store) Retain(keep func(route string) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for route := range s.files {
		if !keep(route) {
			s.remove(route)
		}
	}
}

// Links reads the links of a stored page.
func (s *Store) Links(entry *Entry) (links []string, err error) {
	err = s.readValue(entry, linksPart, &links)
	return links, err
}

// Navigation reads the navigation of a stored page.
func (s *Store) Navigation(entry *Entry) (navigation nav.Navigation, err error) {
	err = s.readValue(entry, navigationPart, &navigation)
	return navigation, err
}

// Content reads the content of a stored page.
func (s *Store) Content(entry *Entry) (content page.Content, err error) {
	if err = s.readValue(entry, contentPart, &content); err == nil {
		err = s.Markdown(entry, func(markdown []byte) { content.Markdown = string(markdown) })
	}
	return content, err
}

// Markdown lends the Markdown of a stored page to use, which must not keep it.
func (s *Store) Markdown(entry *Entry, use func([]byte)) error {
	return s.read(entry, markdownPart, func(markdown []byte) error { use(markdown); return nil })
}

func (s *Store) readValue(entry *Entry, which part, into any) error {
	return s.read(entry, which, func(frame []byte) error { return decode(frame, into) })
}

// read forgets a page whose file is damaged, so that the next visit fetches it in full.
func (s *Store) read(entry *Entry, which part, use func([]byte) error) error {
	current := s.Get(entry.Route)
	if current == nil || current.BodyHash != entry.BodyHash {
		return errMissing
	}
	buffer := partBuffers.Get().(*[]byte)
	defer partBuffers.Put(buffer)
	_, bodyHash, err := readPart(s.path(entry.Route), which, buffer)
	if err == nil && bodyHash != entry.BodyHash {
		err = errMissing
	} else if err == nil {
		err = use(*buffer)
	}
	if err != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.files[entry.Route].entry == current {
			s.remove(entry.Route)
		}
	}
	return err
}

func (s *Store) set(entry *Entry, size int64) {
	s.size += size - s.files[entry.Route].size
	s.files[entry.Route] = stored{entry, size}
}

func (s *Store) remove(route string) {
	if file, ok := s.files[route]; ok {
		s.size -= file.size
		delete(s.files, route)
		_ = os.Remove(s.path(route)) // a file that stays is confirmed like any other before it is used
	}
}

// path hashes the route, so no route can name a file outside the folder or one that the file system refuses.
func (s *Store) path(route string) string {
	sum := sha256.Sum256([]byte(route))
	return filepath.Join(s.dir, hex.EncodeToString(sum[:16]))
}
