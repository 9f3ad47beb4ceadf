package publish

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// Index is the search index in a site's folder, opened at first use. The configs on both sides of a reload share it.
type Index struct {
	folder *store.Folder

	mu     sync.Mutex
	opened *index.Index
	closed bool
}

// NewIndex does no I/O.
func NewIndex(folder *store.Folder) *Index { return &Index{folder: folder} }

// dir is empty without a folder, and the index then lives in memory.
func (ix *Index) dir() string {
	if dir, _ := ix.folder.Dir(); dir != "" {
		return filepath.Join(dir, "search")
	}
	return ""
}

func (ix *Index) open() (_ *index.Index, err error) {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	if ix.closed {
		return nil, index.ErrClosed
	} else if ix.opened == nil {
		ix.opened, err = index.Open(ix.dir())
	}
	return ix.opened, err
}

// delete removes the index that an earlier config built: it would keep the text of pages that have gone.
func (ix *Index) delete() error {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.release()
	return os.RemoveAll(ix.dir())
}

// Close releases the index for good.
func (ix *Index) Close() {
	ix.mu.Lock()
	defer ix.mu.Unlock()
	ix.release()
	ix.closed = true
}

func (ix *Index) release() {
	if ix.opened != nil {
		_ = ix.opened.Close() // whatever it failed to write is rebuilt
		ix.opened = nil
	}
}
