package index

import (
	"cmp"
	"context"
	"maps"
	"math/bits"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// segmentText is how much text fills a segment, which bounds the memory that a worker needs. Each page of the site adds
	// segmentGrowth, because every segment slows every search a little.
	segmentText, segmentGrowth = 1 << 20, 60
	// maxBuilding bounds the memory of a Sync: it is how much text all workers together may have in their segments.
	maxBuilding = 5 << 20
	// maxPerTier is how many unfilled segments of about the same size are merged into one.
	maxPerTier = 8
)

// Sync makes the index hold exactly docs. It calls load, from several goroutines, for the pages that are new or changed,
// and now and then for their neighbours in a segment that is being compacted. A page that fails to load is left out until
// the next Sync. Searches go on meanwhile, and a cancelled Sync keeps what it has done.
func (ix *Index) Sync(ctx context.Context, docs []Document, load func(route string) (page.Content, error)) error {
	return ix.sync(ctx, docs, load, runtime.GOMAXPROCS(0))
}

// SyncGently is Sync on one goroutine, for when other work needs the cores and the memory.
func (ix *Index) SyncGently(ctx context.Context, docs []Document, load func(route string) (page.Content, error)) error {
	return ix.sync(ctx, docs, load, 1)
}

func (ix *Index) sync(ctx context.Context, docs []Document, load func(string) (page.Content, error), workers int) error {
	ix.writing.Lock()
	defer ix.writing.Unlock()
	if ix.current == nil {
		return ErrClosed
	}

	var err error
	// A segment that is damaged from now on stays, so that searches fail and do not quietly lack its pages.
	intact, before := slices.DeleteFunc(slices.Clone(ix.segments), (*segment).damaged), len(ix.segments)
	if !ix.current.holds(docs) || len(ix.current.segments) != before || len(intact) != before {
		found, missing := locate(intact, docs)
		if pending := append(missing, toMerge(found)...); len(pending) > 0 {
			if len(ix.current.pages) == 0 {
				ix.publish(newGeneration(found)) // after a restart, what is stored can answer at once
			}
			err = ix.add(ctx, pending, segmentText+segmentGrowth*len(docs), workers, load)
			found, _ = locate(append(intact, ix.segments[before:]...), docs)
		}
		ix.publish(newGeneration(found))
		ix.release(func(s *segment) bool { return !slices.Contains(ix.current.files, s.file) })
	}
	ix.folder.retain(ix.current.files)
	return err
}

// revision identifies all that is indexed of a document.
func (d Document) revision() uint64 {
	return xxh3.HashString(strings.Join([]string{d.Route, d.ContentHash, d.Lang, string(d.Kind), d.Title, d.Description}, "\x00"))
}

// locate finds each document in the newest segment that has its revision.
func locate(segments []*segment, docs []Document) (found []livePage, missing []Document) {
	stored := make(map[uint64]livePage, len(docs))
	for _, s := range segments {
		for i, p := range s.Pages {
			stored[p.Revision] = livePage{segment: s, slot: i}
		}
	}
	for _, doc := range docs {
		if p, ok := stored[doc.revision()]; ok {
			p.Document = doc
			found = append(found, p)
		} else {
			missing = append(missing, doc)
		}
	}
	return found, missing
}

// toMerge lists the pages of segments that waste space or are too many. Indexing them again costs about as much as merging
// the segments would, and needs no second way to write one.
func toMerge(pages []livePage) []Document {
	live := map[*segment]int{}
	for _, p := range pages {
		live[p.segment] += p.stored().Size
	}
	type tier struct {
		language  string
		magnitude int
	}
	tierOf := func(s *segment) tier { return tier{s.Language, bits.Len(uint(len(s.texts)>>14)) / 3} }
	peers := map[tier]int{}
	for s := range live {
		if len(s.texts) < segmentText/2 {
			peers[tierOf(s)]++
		}
	}
	var docs []Document
	for _, p := range pages {
		s := p.segment
		if live[s] < len(s.texts)*3/4 || len(s.texts) < segmentText/2 && peers[tierOf(s)] >= maxPerTier {
			docs = append(docs, p.Document)
		}
	}
	return docs
}

// add indexes docs into new segments, each of one language.
func (ix *Index) add(ctx context.Context, docs []Document, capacity, parallel int, load func(string) (page.Content, error)) error {
	byLanguage := map[string][]Document{}
	for _, doc := range docs {
		code := languageCode(doc.Lang)
		byLanguage[code] = append(byLanguage[code], doc)
	}
	var adding sync.Mutex
	finish := func(b *builder) error {
		if len(b.Pages) == 0 {
			return nil
		}
		s, err := openSegment(ix.folder.create(b.encode()))
		if err != nil {
			return err
		}
		adding.Lock()
		defer adding.Unlock()
		ix.segments = append(ix.segments, s)
		return nil
	}

	parallel = max(1, min(parallel, maxBuilding/capacity))
	var workers errgroup.Group
	workers.SetLimit(parallel)
	for _, code := range slices.Sorted(maps.Keys(byLanguage)) {
		docs := byLanguage[code]
		queue := make(chan Document, len(docs))
		// Neighbours share words and editions, which makes segments smaller and lets searches skip some.
		// A huge page goes first, or the other workers would wait for it at the end.
		slices.SortFunc(docs, func(a, b Document) int {
			return cmp.Or(cmp.Compare(2*b.Size/capacity, 2*a.Size/capacity), cmp.Compare(a.Route, b.Route))
		})
		for _, doc := range docs {
			queue <- doc
		}
		close(queue)
		for range min(1+len(docs)/64, parallel) {
			workers.Go(func() (err error) {
				defer task.Recover(&err)
				b := newBuilder(code)
				for doc := range queue {
					if ctx.Err() != nil {
						break
					}
					if content, err := load(doc.Route); err == nil {
						b.add(doc, content)
					}
					if len(b.texts) >= capacity {
						if err := finish(b); err != nil {
							return err
						}
						b = newBuilder(code)
					}
				}
				return finish(b)
			})
		}
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

// release drops segments that no search can reach any more.
func (ix *Index) release(unwanted func(*segment) bool) {
	ix.segments = slices.DeleteFunc(ix.segments, func(s *segment) bool {
		if !unwanted(s) {
			return false
		}
		s.close()
		return true
	})
}
