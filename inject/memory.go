package inject

import (
	"context"
	"hash/maphash"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// trust is how long the site's 304s are taken on faith before it is asked for the whole page again. It bounds the
// harm done by an ETag that misses a change, as one made of a size and a fixed date can.
const trust = time.Minute

// memory holds three things, each of which may be lost at any time: notes on how a URL behaves, renditions by the
// bytes that they were made from, and records of which rendition an ETag stands for.
type memory struct {
	enabled    bool
	notes      *otter.Cache[uint64, note]
	renditions *otter.Cache[renditionKey, *rendition]
	records    *otter.Cache[recordKey, *record]

	urlSeed  maphash.Seed
	bodySeed uint64
	rough    chan renditionKey // renditions that wait to be polished
	close    context.CancelFunc
}

// A note only steers guesses. A wrong one costs time.
type note struct {
	kind      kind
	selectors []string  // request headers on which the response depends
	recent    [4]uint64 // hashes of the last different bodies, one for each variant in use
	novel     int       // how many bodies in a row were not among them
}

type kind uint8

const (
	unseen kind = iota
	aPage
	notAPage
)

// changing reports whether the page seems to differ every time, so that remembering it would be wasted.
func (n note) changing() bool { return n.novel >= 3 }

// after returns the note as it stands once a body with this hash has been seen.
func (n note) after(hash uint64) note {
	if slices.Contains(n.recent[:], hash) {
		n.novel = 0
	} else {
		copy(n.recent[1:], n.recent[:])
		n.recent[0] = hash
		n.novel++
	}
	return n
}

// A renditionKey holds all that a rendition depends on. The URL is part of it because the hash is not a
// cryptographic one: text that a visitor gets into one page must never be able to pose as another page.
type renditionKey struct {
	hash              xxh3.Uint128
	host, path        string
	contentType       string
	source, coding    coding.Coding
	purpose           purpose
	integrity, secure bool
}

// A record says what the site sent under an ETag.
type record struct {
	validator validator
	header    http.Header
	rendition renditionKey
	expires   time.Time
}

// recalled is a record with its rendition, which cannot be evicted from under a request that holds it.
type recalled struct {
	*record
	page *rendition
}

// overhead is a generous count of the bytes that an entry takes beyond its strings.
const overhead = 384

func newMemory(size int64) *memory {
	share := func(sixteenths int64) uint64 { return uint64(max(size/16*sixteenths, 1)) }
	ctx, cancel := context.WithCancel(context.Background())
	m := &memory{
		enabled: size > 0,
		notes: otter.Must(&otter.Options[uint64, note]{
			// Without notes, files that look like pages would be mistaken for them every time.
			MaximumWeight: max(share(1), 256<<10),
			Weigher:       func(_ uint64, n note) uint32 { return uint32(overhead/2 + weigh(n.selectors)) },
		}),
		renditions: otter.Must(&otter.Options[renditionKey, *rendition]{
			MaximumWeight: share(13),
			Weigher: func(key renditionKey, page *rendition) uint32 {
				return uint32(overhead + len(key.host) + len(key.path) + len(key.contentType) + cap(page.body))
			},
		}),
		records: otter.Must(&otter.Options[recordKey, *record]{
			MaximumWeight: share(2),
			Weigher: func(_ recordKey, r *record) uint32 {
				weight := overhead + len(r.rendition.host) + len(r.rendition.path)
				for name, values := range r.header {
					weight += 48 + len(name) + weigh(values)
				}
				return uint32(weight)
			},
		}),
		urlSeed: maphash.MakeSeed(), bodySeed: rand.Uint64(), rough: make(chan renditionKey, 1024), close: cancel,
	}
	go m.polish(ctx)
	return m
}

func weigh(values []string) (weight int) {
	for _, value := range values {
		weight += 16 + len(value)
	}
	return weight
}

func (m *memory) urlOf(v *visit) uint64 {
	return maphash.Comparable(m.urlSeed, [...]string{v.host, v.URL.Path, v.URL.RawQuery})
}

func (m *memory) noteOn(v *visit) note {
	n, _ := m.notes.GetIfPresent(m.urlOf(v))
	return n
}

// revise replaces a note, if there is anything new in it.
func (m *memory) revise(v *visit, old, n note) {
	if n.kind != old.kind || n.novel != old.novel || !slices.Equal(n.selectors, old.selectors) {
		m.notes.Set(m.urlOf(v), n)
	}
}

// rendition returns the rendition under key, and whether it was there. Concurrent callers render it once.
func (m *memory) rendition(key renditionKey, render func() *rendition) (page *rendition, remembered bool) {
	remembered = true
	page, _ = m.renditions.Get(context.Background(), key, otter.LoaderFunc[renditionKey, *rendition](
		func(context.Context, renditionKey) (*rendition, error) {
			remembered = false
			return render(), nil
		}))
	if remembered {
		m.reused(key, page)
	}
	return page, remembered
}

func (m *memory) recall(key recordKey) *recalled {
	r, ok := m.records.GetIfPresent(key)
	if !ok || time.Until(r.expires) < 0 {
		return nil
	}
	page, ok := m.renditions.GetIfPresent(r.rendition)
	if !ok {
		return nil
	}
	return &recalled{r, page}
}

// reused queues a rendition for polishing, now that it has shown itself worth it. A full queue turns it away until
// its next use.
func (m *memory) reused(key renditionKey, page *rendition) {
	if key.coding == coding.Identity || page.body == nil || page.polished.Load() || page.polished.Swap(true) {
		return
	}
	select {
	case m.rough <- key:
	default:
		page.polished.Store(false)
	}
}

// polish compresses queued renditions again with the best effort. It rests so as to use at most a third of a core.
func (m *memory) polish(ctx context.Context) {
	for {
		var key renditionKey
		select {
		case key = <-m.rough:
		case <-ctx.Done():
			return
		}
		start := time.Now()
		entry, ok := m.renditions.GetEntryQuietly(key)
		if !ok {
			continue
		}
		rough := entry.Value
		if page, err := coding.Decode(rough.body, string(key.coding), maxPage+maxHead); err == nil {
			better := &rendition{body: coding.Encode(page, key.coding, coding.Best), contentType: rough.contentType, nonce: rough.nonce}
			better.polished.Store(true)
			if len(better.body) < len(rough.body) {
				m.renditions.Set(key, better)
			}
		}
		select {
		case <-time.After(2 * time.Since(start)):
		case <-ctx.Done():
			return
		}
	}
}
