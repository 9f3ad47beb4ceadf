package site

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// maxSharers is how many processes can keep a site in one cache_dir. Each takes a folder of its own.
const maxSharers = 16

// cache is a site's folder. It outlives a reload, during which the old config and the new one both hold it.
type cache struct {
	wanted, host string
	holders      int // guarded by open.mu
	// turn is held for a pass, so that the crawlers of two configs do not work against each other.
	turn chan struct{}

	opening sync.Once
	dir     string // empty if there is none to be had
	problem error  // why
	lock    *flock.Flock
	store   *store.Store

	indexing sync.Mutex
	index    *index.Index
	released bool
}

var open = struct {
	mu     sync.Mutex
	caches map[string]*cache
}{caches: map[string]*cache{}}

// hold does no I/O, since a page view may be waiting.
func hold(dir, host string) *cache {
	open.mu.Lock()
	defer open.mu.Unlock()
	c := open.caches[dir]
	if c == nil {
		c = &cache{wanted: dir, host: host, turn: make(chan struct{}, 1)}
		open.caches[dir] = c
	}
	c.holders++
	return c
}

func openHosts(parent string) (hosts []string) {
	open.mu.Lock()
	defer open.mu.Unlock()
	for dir, c := range open.caches {
		if filepath.Dir(dir) == parent {
			hosts = append(hosts, c.host)
		}
	}
	return hosts
}

func (c *cache) release() {
	open.mu.Lock()
	c.holders--
	last := c.holders == 0
	if last {
		delete(open.caches, c.wanted)
	}
	open.mu.Unlock()
	if !last {
		return
	}
	c.indexing.Lock()
	defer c.indexing.Unlock()
	if c.released = true; c.index != nil {
		_ = c.index.Close() // whatever it failed to write is rebuilt
	}
	if c.lock != nil {
		_ = c.lock.Close()
	}
}

// pages returns the store, opening the folder at first use. Without a folder the site works from memory.
func (c *cache) pages() *store.Store {
	c.opening.Do(func() {
		c.store = new(store.Store)
		if c.dir, c.lock, c.problem = lockFolder(c.wanted); c.problem == nil {
			c.store = store.Open(filepath.Join(c.dir, "pages"))
		}
	})
	return c.store
}

// search returns the index, opening it at first use.
func (c *cache) search() (*index.Index, error) {
	c.pages()
	c.indexing.Lock()
	defer c.indexing.Unlock()
	var err error
	if c.released {
		return nil, index.ErrClosed
	} else if c.index == nil {
		c.index, err = index.Open(c.indexDir())
	}
	return c.index, err
}

// dropSearch deletes the index that an earlier config built: it would keep the text of pages that have gone.
func (c *cache) dropSearch() error {
	c.indexing.Lock()
	defer c.indexing.Unlock()
	if c.index != nil {
		_ = c.index.Close() // it is deleted next
		c.index = nil
	}
	return os.RemoveAll(c.indexDir())
}

func (c *cache) indexDir() string {
	if c.dir == "" {
		return ""
	}
	return filepath.Join(c.dir, "search")
}

func lockFolder(wanted string) (string, *flock.Flock, error) {
	for n := range maxSharers {
		dir := wanted
		if n > 0 {
			dir = fmt.Sprintf("%s.%d", wanted, n+1)
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return "", nil, err
		}
		lock := flock.New(filepath.Join(dir, "lock"))
		if locked, err := lock.TryLock(); err != nil {
			return "", nil, err
		} else if locked {
			now := time.Now()
			_ = os.Chtimes(dir, now, now) // sweep goes by this
			return dir, lock, nil
		}
	}
	return "", nil, errors.New("too many processes share this cache_dir")
}

// sweep deletes the longest unused folders in parent, down to keep. Callers choose hosts, so they must not pile up.
func sweep(parent string, keep int) {
	entries, _ := os.ReadDir(parent)
	var folders []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			folders = append(folders, info)
		}
	}
	slices.SortFunc(folders, func(a, b os.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	excess := len(folders) - keep
	for _, folder := range folders {
		if excess <= 0 {
			return
		}
		dir := filepath.Join(parent, folder.Name())
		lock := flock.New(filepath.Join(dir, "lock"))
		if unused, _ := lock.TryLock(); unused && os.RemoveAll(dir) == nil {
			excess--
		}
		_ = lock.Close()
	}
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9.-]+`)

// folderName is readable for the operator, and unique by its hash.
func folderName(host, key string) string {
	sum := sha256.Sum256([]byte(host + " " + key))
	return fmt.Sprintf("%.64s-%x", unsafeInName.ReplaceAllString(host, "_"), sum[:6])
}
