package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// maxProcesses is how many processes can keep a site in one cache_dir. Each takes a folder of its own.
const maxProcesses = 16

// Folder is a site's place on disk. It is opened and locked at first use, so making one does no I/O.
// The zero value has no place on disk.
type Folder struct {
	// Wanted is the path that is tried first.
	Wanted string

	opening sync.Once
	dir     string
	err     error
	lock    *flock.Flock
	pages   *Store
}

// Pages returns the stored pages. Without a place on disk there are none.
func (f *Folder) Pages() *Store {
	f.opening.Do(func() {
		if f.pages = new(Store); f.Wanted == "" {
			return
		}
		if f.dir, f.lock, f.err = lockFolder(f.Wanted); f.err == nil {
			f.pages = Open(filepath.Join(f.dir, "pages"))
		}
	})
	return f.pages
}

// Dir returns the folder's path, or why it has none.
func (f *Folder) Dir() (string, error) {
	f.Pages()
	return f.dir, f.err
}

// Size returns the bytes of all files in the folder.
func (f *Folder) Size() int64 {
	size := f.Pages().Size()
	_ = filepath.Walk(f.dir, func(path string, info fs.FileInfo, err error) error {
		if path == f.pages.dir {
			return filepath.SkipDir
		} else if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return nil
	})
	return size
}

const stateFile = "state.json"

// ReadState decodes what [Folder.WriteState] last wrote.
func (f *Folder) ReadState(into any) error {
	if dir, _ := f.Dir(); dir == "" {
		return ErrNoFolder
	}
	data, err := os.ReadFile(filepath.Join(f.dir, stateFile))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// WriteState keeps a small value beside the pages.
func (f *Folder) WriteState(value any) error {
	if dir, _ := f.Dir(); dir == "" {
		return ErrNoFolder
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	temporary, err := f.pages.writeTemporary(data)
	if err != nil {
		return err
	}
	return os.Rename(temporary, filepath.Join(f.dir, stateFile))
}

// Close lets other processes have the folder.
func (f *Folder) Close() {
	if f.lock != nil {
		_ = f.lock.Close()
	}
}

func lockFolder(wanted string) (string, *flock.Flock, error) {
	for n := range maxProcesses {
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
			_ = os.Chtimes(dir, now, now) // Sweep goes by this
			return dir, lock, nil
		}
	}
	return "", nil, errors.New("too many processes share this cache_dir")
}

// Sweep deletes the longest unused folders in parent, down to keep. Callers choose hosts, so they must not pile up.
func Sweep(parent string, keep int) {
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
		if removeUnused(filepath.Join(parent, folder.Name())) {
			excess--
		}
	}
}

// abandonedAfter is how long the folder of a site that is no longer crawled is kept.
const abandonedAfter = 30 * 24 * time.Hour

var siteFolder = regexp.MustCompile(`-[0-9a-f]{12}(\.\d+)?$`)

// SweepAbandoned deletes the folders in cacheDir whose state has long not been written, or that have none because they
// are of an older format. They hold text that their sites may have withdrawn.
func SweepAbandoned(cacheDir string) {
	entries, _ := os.ReadDir(cacheDir)
	for _, entry := range entries {
		dir := filepath.Join(cacheDir, entry.Name())
		if !entry.IsDir() || !siteFolder.MatchString(entry.Name()) {
			continue
		}
		if !exists(filepath.Join(dir, "lock")) { // it groups the folders of unnamed hosts
			SweepAbandoned(dir)
			continue
		}
		state, err := os.Stat(filepath.Join(dir, stateFile))
		if exists(filepath.Join(dir, "pages")) && (err != nil || time.Since(state.ModTime()) > abandonedAfter) {
			removeUnused(dir)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// removeUnused deletes a site's folder unless a process has it open.
func removeUnused(dir string) (removed bool) {
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	unused, _ := lock.TryLock()
	return unused && os.RemoveAll(dir) == nil
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9.-]+`)

// FolderName is readable for the operator, and unique by its hash.
func FolderName(host, key string) string {
	sum := sha256.Sum256([]byte(host + " " + key))
	return fmt.Sprintf("%.64s-%x", unsafeInName.ReplaceAllString(host, "_"), sum[:6])
}
