package store

import (
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func put(t *testing.T, s *Store, route string) (*Entry, *page.Page) {
	t.Helper()
	p := &page.Page{Summary: page.Summary{Route: route, Title: "Wicks"}, Content: page.Content{Markdown: "# Wicks\n"}, Links: []string{"/a", "/b"}}
	entry := &Entry{Summary: p.Summary, Validators: Validators{ETag: `"1"`}, BodyHash: [16]byte{1}}
	if err := s.Put(entry, p, 1<<20); err != nil {
		t.Fatal(err)
	}
	return entry, p
}

// Whichever byte is wrong or missing, a read gives the right value or an error.
func TestDamageIsNeverRead(t *testing.T) {
	dir := t.TempDir()
	s := Open(dir)
	entry, p := put(t, s, "/../a b/术语表")
	whole, err := os.ReadFile(s.path(entry.Route))
	if err != nil {
		t.Fatal(err)
	}
	check := func(data []byte) (usable bool) {
		if err := os.WriteFile(s.path(entry.Route), data, 0o600); err != nil {
			t.Fatal(err)
		}
		reopened := Open(dir)
		got := reopened.Get(entry.Route)
		if got == nil {
			return false
		}
		content, contentErr := reopened.Content(got)
		links, linksErr := reopened.Links(got)
		if !cmp.Equal(got, entry) || contentErr == nil && !cmp.Equal(content, p.Content) || linksErr == nil && !cmp.Equal(links, p.Links) {
			t.Fatalf("read %+v, %+v, %q", got, content, links)
		}
		return contentErr == nil && linksErr == nil
	}
	if !check(whole) {
		t.Fatal("the whole file cannot be read")
	}
	for i := range whole {
		if check(whole[:i]) {
			t.Errorf("a file cut at %d is used", i)
		}
		garbled := slices.Clone(whole)
		garbled[i] ^= 0x10
		check(garbled)
	}
}

func TestSizeIsBoundedAndGivenBack(t *testing.T) {
	dir := t.TempDir()
	s := Open(dir)
	put(t, s, "/a")
	entry, p := put(t, s, "/b")
	if err := s.Put(entry, p, s.Size()-1); !errors.Is(err, ErrFull) || s.Get("/b") != nil {
		t.Errorf("past the limit: %v", err)
	}
	if size := Open(dir).Size(); size != s.Size() || size == 0 {
		t.Errorf("%d bytes on disk, %d counted", size, s.Size())
	}
	s.Retain(func(string) bool { return false })
	if files, _ := os.ReadDir(dir); len(files) > 0 || s.Size() != 0 {
		t.Errorf("%d files and %d bytes are left", len(files), s.Size())
	}
}
