package index

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/blevesearch/mmap-go"
	"github.com/zeebo/xxh3"
)

// format changes with the layout of a segment and with any rule that turns pages into terms.
const format = 3

// A folder keeps one file per segment, named after its checksum. The empty folder keeps nothing.
//
// Those files are only read at Open. Searches use a mapping of an unlinked copy, which nothing can truncate or garble, and
// from which the files are written again if something happens to them.
type folder string

// untouched is the modification time of our files: any later write shows, however coarse the file system's clock.
var untouched = time.Unix(1e9, 0)

func fileName(data []byte) string { return fmt.Sprintf("%016x.v%d.zap", xxh3.Hash(data), format) }

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// load opens every intact segment.
func (f folder) load() []*segment {
	var segments []*segment
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		if !entry.Type().IsRegular() {
			continue
		}
		if s, err := f.read(entry.Name()); err == nil {
			segments = append(segments, s)
		}
	}
	return segments
}

func (f folder) read(name string) (*segment, error) {
	file, err := os.Open(f.path(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, free, err := f.mapCopy(file)
	if err != nil {
		if data, err = os.ReadFile(file.Name()); err != nil {
			return nil, err
		}
	}
	if fileName(data) != name {
		free()
		return nil, errors.New("wrong checksum or format")
	}
	return openSegment(name, data, free)
}

// adopt opens a new segment and saves it, moving it out of the heap if the disk allows.
func (f folder) adopt(data []byte) (*segment, error) {
	name := fileName(data)
	f.save(name, data)
	mapped, free, err := f.mapCopy(bytes.NewReader(data))
	if err == nil {
		data = mapped
	}
	return openSegment(name, data, free)
}

// mapCopy maps a private copy of r. It is safe to call free whether or not that succeeds.
func (f folder) mapCopy(r io.Reader) (data []byte, free func(), err error) {
	free = func() {}
	if f == "" {
		return nil, free, os.ErrNotExist
	}
	file, err := os.CreateTemp(string(f), "private-")
	if err != nil {
		return nil, free, err
	}
	defer file.Close()
	// Windows refuses this while the file is mapped; mirror removes it later.
	_ = os.Remove(file.Name())
	if _, err := io.Copy(file, r); err != nil {
		return nil, free, err
	}
	mapped, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, free, err
	}
	return mapped, func() { _ = mapped.Unmap() }, nil
}

// save needs neither a rename nor an fsync, since a torn file fails its checksum. A failure only costs time after a restart.
func (f folder) save(name string, data []byte) {
	if f == "" || os.MkdirAll(string(f), 0o700) != nil {
		return
	}
	if os.WriteFile(f.path(name), data, 0o600) != nil {
		_ = os.Remove(f.path(name))
		return
	}
	_ = os.Chtimes(f.path(name), untouched, untouched)
}

// mirror leaves the folder with an intact file for each segment, and no other file of ours.
func (f folder) mirror(segments []*segment) {
	intact := map[string]bool{}
	entries, _ := os.ReadDir(string(f))
	for _, entry := range entries {
		name := entry.Name()
		i := slices.IndexFunc(segments, func(s *segment) bool { return s.name == name })
		if info, err := entry.Info(); i >= 0 && err == nil {
			intact[name] = info.Size() == int64(len(segments[i].data)) && info.ModTime().Equal(untouched)
		}
		if private, _ := filepath.Match("private-*", name); !intact[name] && (private || filepath.Ext(name) == ".zap") {
			_ = os.Remove(f.path(name))
		}
	}
	for _, s := range segments {
		if !intact[s.name] {
			f.save(s.name, s.data)
		}
	}
}
