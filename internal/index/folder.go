package index

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/blevesearch/mmap-go"
	"github.com/zeebo/xxh3"
)

// A folder keeps immutable files, each named after its checksum. A folder with no path keeps nothing.
type folder struct{ path, extension string }

// A file is mapped from its folder, or is on the heap if it could not be saved.
type file struct {
	name     string
	data     []byte
	handle   *os.File // nil on the heap
	modified time.Time
	faulted  atomic.Bool
}

// longAgo is the modification time that files are given, so that a later write shows however coarse the file system's clock.
var longAgo = time.Unix(1e9, 0)

func (d folder) name(checksum uint64) string { return fmt.Sprintf("%016x%s", checksum, d.extension) }

// load maps every intact file.
func (d folder) load() (files []*file) {
	entries, _ := os.ReadDir(d.path) // an unreadable folder is an empty one
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		if f, err := d.open(entry.Name()); err == nil {
			// Reading through the handle keeps the file out of the process's resident memory.
			sum := xxh3.New()
			if _, err := io.Copy(sum, f.handle); err == nil && d.name(sum.Sum64()) == f.name {
				files = append(files, f)
			} else {
				f.close()
			}
		}
	}
	return files
}

func (d folder) open(name string) (*file, error) {
	handle, err := os.Open(filepath.Join(d.path, name))
	if err != nil {
		return nil, err
	}
	f := &file{name: name, handle: handle}
	info, err := handle.Stat()
	if err == nil {
		f.modified = info.ModTime()
		f.data, err = mmap.Map(handle, mmap.RDONLY, 0)
	}
	if err != nil {
		handle.Close()
		return nil, err
	}
	return f, nil
}

// create saves data, and moves it out of the heap if the disk allows.
func (d folder) create(data []byte) *file {
	onHeap := &file{name: d.name(xxh3.Hash(data)), data: data}
	if d.save(onHeap) {
		if mapped, err := d.open(onHeap.name); err == nil {
			return mapped
		}
	}
	return onHeap
}

// save needs neither a rename nor an fsync, since a torn file fails its checksum. A failure only costs time after a restart.
func (d folder) save(f *file) bool {
	if d.path == "" || os.MkdirAll(d.path, 0o700) != nil {
		return false
	}
	path := filepath.Join(d.path, f.name)
	_ = os.Remove(path) // a file of that name may be mapped, so it must not be written over
	if os.WriteFile(path, f.data, 0o600) != nil {
		_ = os.Remove(path)
		return false
	}
	_ = os.Chtimes(path, longAgo, longAgo)
	return true
}

// retain leaves the folder with the given files and no others, saving again those that have gone.
func (d folder) retain(files []*file) {
	entries, _ := os.ReadDir(d.path)
	for _, entry := range entries {
		if entry.Type().IsRegular() && !slices.ContainsFunc(files, func(f *file) bool { return f.name == entry.Name() }) {
			_ = os.Remove(filepath.Join(d.path, entry.Name()))
		}
	}
	for _, f := range files {
		if !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == f.name }) {
			d.save(f)
		}
	}
}

// damaged reports whether the file has been written to since its checksum was taken, or could not be read.
func (f *file) damaged() bool {
	if f.handle == nil {
		return false
	}
	info, err := f.handle.Stat()
	return err != nil || info.Size() != int64(len(f.data)) || !info.ModTime().Equal(f.modified) || f.faulted.Load()
}

func (f *file) close() {
	if f.handle != nil {
		_ = (*mmap.MMap)(&f.data).Unmap()
		f.handle.Close()
	}
}

// guard runs read, which reads the data of files. If one of them is damaged, before or meanwhile, it returns ErrDamaged.
func guard(files []*file, read func() error) (err error) {
	if slices.ContainsFunc(files, (*file).damaged) {
		return ErrDamaged
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if err = ErrDamaged; slices.ContainsFunc(files, (*file).damaged) {
			return
		}
		if _, isFault := cause.(interface{ Addr() uintptr }); !isFault {
			panic(cause)
		}
		for _, f := range files { // the disk is failing, and may have harmed any of them
			f.faulted.Store(true)
		}
	}()
	return read()
}
