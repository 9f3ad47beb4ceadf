package spool

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"testing"
)

func TestFilesAreBuiltOnceAndBounded(t *testing.T) {
	dir := t.TempDir()
	s := New(dir)
	var builds atomic.Int32
	get := func(key string, meanwhile func()) error {
		return s.Read(t.Context(), key, func(w io.Writer) error {
			builds.Add(1)
			_, err := io.WriteString(w, key)
			return err
		}, func(r *io.SectionReader) {
			meanwhile()
			if text, err := io.ReadAll(r); string(text) != key {
				t.Errorf("%s holds %q, %v", key, text, err)
			}
		})
	}
	var readers sync.WaitGroup
	for range 20 {
		readers.Go(func() { _ = get("a", func() {}) })
	}
	if readers.Wait(); builds.Load() != 1 {
		t.Errorf("%d builds for one key", builds.Load())
	}

	// Files that are being read are neither evicted nor closed.
	var nest func(depth int)
	nest = func(depth int) {
		if err := get(fmt.Sprint(depth), func() { nest(depth + 1) }); err != nil {
			if s.Close(); depth != maxFiles {
				t.Errorf("file %d: %v", depth, err)
			}
		}
	}
	nest(0)
	if left, _ := os.ReadDir(dir); len(s.files)+len(left) > 0 {
		t.Errorf("%d files are open and %d on disk after Close", len(s.files), len(left))
	}
}

func TestAFailedBuildIsNotKept(t *testing.T) {
	s, read := New(t.TempDir()), 0
	defer s.Close()
	for _, failure := range []error{io.ErrShortWrite, nil} {
		err := s.Read(t.Context(), "a", func(io.Writer) error { return failure }, func(*io.SectionReader) { read++ })
		if !errors.Is(err, failure) {
			t.Errorf("got %v, want %v", err, failure)
		}
	}
	if read != 1 {
		t.Errorf("read %d times", read)
	}
}
