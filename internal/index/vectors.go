package index

import (
	"fmt"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"
)

// fullVectorFile is the size in bytes up to which vector files are merged.
const fullVectorFile = 4 << 20

// A vectorStore keeps one model's vectors by the hash of their text, so they outlive the segments that need them.
type vectorStore struct {
	// mu is held for reading while files are read. There is one writer, who needs it only to make a change.
	mu      sync.RWMutex
	folder  folder
	model   string
	files   []*vectorFile
	byKey   map[uint64]vectorID
	version int // changes with files
}

// A vectorID finds a vector among the files. The zero value finds none.
type vectorID struct{ file, row int32 } // file counts from 1

func (id vectorID) exists() bool { return id.file > 0 }

// passageVectors are the vectors of a segment's passages, in one version of the store.
type passageVectors struct {
	version int
	ids     []vectorID
}

// load reads the stored vectors of a model, and lets go of any that are damaged.
func (v *vectorStore) load(model string) {
	files := slices.DeleteFunc(slices.Clone(v.files), (*vectorFile).damaged)
	if model != v.model {
		v.folder.extension, files = fmt.Sprintf(".%x.v1.vectors", xxh3.HashString(model)), nil
		for _, f := range v.folder.load() {
			files = append(files, openVectorFile(f))
		}
	} else if len(files) == len(v.files) {
		return
	}
	v.replace(model, files)
}

// replace makes files the contents of the store.
func (v *vectorStore) replace(model string, files []*vectorFile) {
	byKey := make(map[uint64]vectorID, len(v.byKey))
	for i, f := range files {
		for row := range f.count() {
			byKey[f.key(row)] = vectorID{int32(i + 1), int32(row)}
		}
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, f := range v.files {
		if !slices.Contains(files, f) {
			f.close()
		}
	}
	v.model, v.files, v.byKey, v.version = model, files, byKey, v.version+1
}

func (v *vectorStore) dimensions() int {
	if len(v.files) == 0 {
		return 0
	}
	return v.files[0].dimensions
}

func (v *vectorStore) mapped() (files []*file) {
	for _, f := range v.files {
		files = append(files, f.file)
	}
	return files
}

// write adds rows to the store. It also rewrites small files once there are many, and files with few of the wanted
// vectors. A nil wanted has them all.
func (v *vectorStore) write(rows vectorRows, wanted map[uint64]bool) {
	isSmall := func(f *vectorFile) bool { return len(f.data) < fullVectorFile }
	tooMany := len(slices.DeleteFunc(slices.Clone(v.files), func(f *vectorFile) bool { return !isSmall(f) })) >= maxPerTier
	var files []*vectorFile
	flush := func() {
		if rows.count() > 0 {
			files, rows = append(files, openVectorFile(v.folder.create(rows.encode()))), vectorRows{}
		}
	}
	for _, f := range v.files {
		if f.damaged() {
			continue
		}
		var live []int
		for row := range f.count() {
			if wanted == nil || wanted[f.key(row)] {
				live = append(live, row)
			}
		}
		if 2*len(live) > f.count() && (!tooMany || !isSmall(f)) {
			files = append(files, f)
			continue
		}
		for _, row := range live {
			rows = vectorRows{f.dimensions, append(rows.heads, f.head(row)...), append(rows.bodies, f.body(row)...)}
		}
		if len(rows.bodies) >= fullVectorFile {
			flush()
		}
	}
	if flush(); !slices.Equal(files, v.files) {
		v.replace(v.model, files)
	}
	v.folder.retain(v.mapped())
}

// of returns the vector of each passage of a segment.
func (v *vectorStore) of(s *segment) []vectorID {
	known := s.vectors.Load()
	if known == nil || known.version != v.version {
		known = &passageVectors{v.version, make([]vectorID, len(s.Passages))}
		for i, p := range s.Passages {
			known.ids[i] = v.byKey[p.TextHash]
		}
		s.vectors.Store(known)
	}
	return known.ids
}
