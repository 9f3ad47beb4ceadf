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

// entryLifetime is how long a page is revalidated before it is fetched whole again. It bounds the harm done by an
// ETag that misses a change, as one made of a size and a fixed date can.
const entryLifetime = time.Minute

// cache holds three things, each of which may be evicted at any time: how each URL has behaved, variants by the
// hash of the upstream's body, and entries that map a request and an ETag to a variant.
type cache struct {
	enabled   bool
	histories *otter.Cache[uint64, history]
	variants  *otter.Cache[variantKey, *variant]
	entries   *otter.Cache[entryKey, *entry]

	urlSeed  maphash.Seed
	bodySeed uint64
	queue    chan variantKey // variants that wait to be recompressed
	close    context.CancelFunc
}

// A history is what earlier responses for a URL were like. It is only a hint: a wrong one costs time.
type history struct {
	kind     kind
	vary     []string  // request headers on which the response depends
	recent   [4]uint64 // hashes of the last different bodies, one for each variant in use
	personal bool      // a later handler has added to a request's identity
	misses   int       // how many bodies in a row were not among them
}

type kind uint8

const (
	unknownKind kind = iota
	pageKind
	otherKind
)

// dynamic reports whether the page seems to differ every time, so that caching it would be wasted.
func (h history) dynamic() bool { return h.misses >= 3 }

// after returns the history as it stands once a body with this hash has been seen.
func (h history) after(hash uint64) history {
	if slices.Contains(h.recent[:], hash) {
		h.misses = 0
	} else {
		copy(h.recent[1:], h.recent[:])
		h.recent[0] = hash
		h.misses++
	}
	return h
}

// A variantKey holds all that a variant depends on. The URL is part of it because the hash is not a
// cryptographic one: text that a visitor gets into one page must never be able to pose as another page.
type variantKey struct {
	hash              xxh3.Uint128
	host, path        string
	contentType       string
	source, coding    coding.Coding
	purpose           purpose
	integrity, secure bool
}

// An entry says what the upstream sent under an ETag.
type entry struct {
	validator validator
	header    http.Header
	variant   variantKey
	expires   time.Time
}

// cached is an entry with its variant, which cannot be evicted from under a request that holds it.
type cached struct {
	*entry
	page *variant
}

// overhead is a generous count of the bytes that an entry takes beyond its strings.
const overhead = 384

func newCache(size int64) *cache {
	share := func(sixteenths int64) uint64 { return uint64(max(size/16*sixteenths, 1)) }
	ctx, cancel := context.WithCancel(context.Background())
	c := &cache{
		enabled: size > 0,
		histories: otter.Must(&otter.Options[uint64, history]{
			// Without histories, files that look like pages would be mistaken for them every time.
			MaximumWeight: max(share(1), 256<<10),
			Weigher:       func(_ uint64, h history) uint32 { return uint32(overhead/2 + weigh(h.vary)) },
		}),
		variants: otter.Must(&otter.Options[variantKey, *variant]{
			MaximumWeight: share(13),
			Weigher: func(key variantKey, page *variant) uint32 {
				return uint32(overhead + len(key.host) + len(key.path) + len(key.contentType) + cap(page.body))
			},
		}),
		entries: otter.Must(&otter.Options[entryKey, *entry]{
			MaximumWeight: share(2),
			Weigher: func(key entryKey, r *entry) uint32 {
				weight := overhead + key.weight()
				for name, values := range r.header {
					weight += 48 + len(name) + weigh(values)
				}
				return uint32(weight)
			},
		}),
		urlSeed: maphash.MakeSeed(), bodySeed: rand.Uint64(), queue: make(chan variantKey, 1024), close: cancel,
	}
	go c.recompress(ctx)
	return c
}

func weigh(values []string) (weight int) {
	for _, value := range values {
		weight += 16 + len(value)
	}
	return weight
}

func (c *cache) urlOf(req *request) uint64 {
	return maphash.Comparable(c.urlSeed, [...]string{req.host, req.URL.Path, req.URL.RawQuery})
}

func (c *cache) historyOf(req *request) history {
	h, _ := c.histories.GetIfPresent(c.urlOf(req))
	return h
}

// updateHistory replaces a history, if there is anything new in it.
func (c *cache) updateHistory(req *request, old, h history) {
	if h.kind != old.kind || h.personal != old.personal || h.misses != old.misses || !slices.Equal(h.vary, old.vary) {
		c.histories.Set(c.urlOf(req), h)
	}
}

// variant returns the variant under key, and whether it was cached. Concurrent callers render it once.
func (c *cache) variant(key variantKey, render func() (*variant, error)) (page *variant, hit bool, err error) {
	hit = true
	page, err = c.variants.Get(context.Background(), key, otter.LoaderFunc[variantKey, *variant](
		func(context.Context, variantKey) (*variant, error) {
			hit = false
			return render()
		}))
	if err != nil {
		return nil, false, err
	}
	if hit {
		c.queueRecompression(key, page)
	}
	return page, hit, nil
}

func (c *cache) lookup(key entryKey) *cached {
	r, ok := c.entries.GetIfPresent(key)
	if !ok || time.Until(r.expires) < 0 {
		return nil
	}
	page, ok := c.variants.GetIfPresent(r.variant)
	if !ok {
		return nil
	}
	return &cached{r, page}
}

// queueRecompression is called on each cache hit. If the queue is full, the next hit tries again.
func (c *cache) queueRecompression(key variantKey, page *variant) {
	if key.coding == coding.Identity || page.body == nil || page.recompressed.Load() || page.recompressed.Swap(true) {
		return
	}
	select {
	case c.queue <- key:
	default:
		page.recompressed.Store(false)
	}
}

// recompress compresses queued variants again with the best effort. It sleeps so as to use at most a third of a core.
func (c *cache) recompress(ctx context.Context) {
	for {
		var key variantKey
		select {
		case key = <-c.queue:
		case <-ctx.Done():
			return
		}
		start := time.Now()
		if found, ok := c.variants.GetEntryQuietly(key); ok {
			if better := found.Value.recompress(ctx, key.coding); better != nil {
				c.variants.Set(key, better)
			}
		}
		select {
		case <-time.After(2 * time.Since(start)):
		case <-ctx.Done():
			return
		}
	}
}
