// Package spool keeps a few large responses in temporary files, so that each is built once and is sent to any number
// of clients, however slow, in constant memory.
package spool

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// maxFiles is how many files a Spool has, counting those being built or read.
const maxFiles = 8

var errFull = errors.New("every spool file is in use")

// A Spool holds files by key, and drops the least recently used. It is safe for concurrent use.
type Spool struct {
	dir    string
	mu     sync.Mutex
	closed bool
	files  []*file // the last was used last
}

type file struct {
	key     string
	readers int
	built   chan struct{} // closed once the rest is set
	content *os.File
	size    int64
	err     error
}

// New returns a Spool that makes its files in dir. It must be closed.
func New(dir string) *Spool { return &Spool{dir: dir} }

// Read calls read with the file under key, which must name all that its bytes depend on. If there is none, build
// writes it first, while other callers wait. An error means that read was not called.
func (s *Spool) Read(ctx context.Context, key string, build func(io.Writer) error, read func(*io.SectionReader)) error {
	f, isNew := s.acquire(key)
	if f == nil {
		return errFull
	}
	defer s.release(f)
	if isNew {
		f.build(s.dir, build)
	}
	select {
	case <-f.built:
	case <-ctx.Done():
		return ctx.Err()
	}
	if f.err == nil {
		read(io.NewSectionReader(f.content, 0, f.size))
	}
	return f.err
}

func (f *file) build(dir string, write func(io.Writer) error) {
	defer close(f.built)
	defer task.Recover(&f.err)
	if f.content, f.err = os.CreateTemp(dir, "spool-"); f.err != nil {
		return
	}
	_ = os.Remove(f.content.Name()) // So that a crash leaves nothing behind. Windows refuses until it is closed.
	if f.err = write(f.content); f.err == nil {
		f.size, f.err = f.content.Seek(0, io.SeekCurrent)
	}
}

func (s *Spool) acquire(key string) (f *file, isNew bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.files, func(f *file) bool { return f.key == key }); i >= 0 {
		f = s.files[i]
		s.files = slices.Delete(s.files, i, i+1)
	} else {
		if len(s.files) == maxFiles {
			idle := slices.IndexFunc(s.files, func(f *file) bool { return f.readers == 0 })
			if idle < 0 {
				return nil, false
			}
			s.remove(s.files[idle])
		}
		f, isNew = &file{key: key, built: make(chan struct{})}, true
	}
	f.readers++
	s.files = append(s.files, f)
	return f, isNew
}

func (s *Spool) release(f *file) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.readers--; f.readers == 0 && (f.err != nil || s.closed) {
		s.remove(f)
	}
}

func (s *Spool) remove(f *file) {
	s.files = slices.DeleteFunc(s.files, func(other *file) bool { return other == f })
	if f.content != nil {
		_ = f.content.Close() // Nothing in it is needed any more.
		_ = os.Remove(f.content.Name())
	}
}

// Close removes the files, each once its last reader is done.
func (s *Spool) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	for _, f := range slices.Clone(s.files) {
		if f.readers == 0 {
			s.remove(f)
		}
	}
}
