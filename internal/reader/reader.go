// Package reader reads pages as a given visitor. The upstream is asked every time; the store and the memory only save
// converting the answer again.
package reader

import (
	"context"
	"encoding/hex"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// absenceTTL is how long "the upstream has no such file of its own" is believed. Under load it halves the requests that
// a twin costs the upstream.
const absenceTTL = time.Second

// rememberedFiles bounds each cache of the files that pages are built from.
const rememberedFiles = 10_000

// contentWeight is the memory that a page takes, with its sections, for each byte of its Markdown.
const contentWeight = 3

// Reader holds what the sites of one directive share.
type Reader struct {
	converter  *page.Converter
	configHash uint64
	// pages is keyed by a hash of the response, so it serves only callers who have just been sent those very bytes.
	pages  *otter.Cache[[16]byte, *page.Page]
	absent *otter.Cache[string, struct{}]
	// lastLarge is the last page that was built from files and is too large for pages to hold reliably. Without it, a
	// large description that the store lacks, as after an edit, would be parsed for every call.
	lastLarge atomic.Pointer[hashedPage]
	// lastFiles holds, by host and route, the files that a page was last built from for a caller.
	lastFiles *otter.Cache[string, []store.File]
	// versions lets a caller whose validators are not the crawler's ask for those files conditionally too.
	versions *otter.Cache[versionKey, store.File]
}

type hashedPage struct {
	bodyHash [16]byte
	page     *page.Page
}

func weigh(_ [16]byte, p *page.Page) uint32 { return uint32(2048 + contentWeight*len(p.Markdown)) }

// inMemory returns the converted page with that hash, if it is at hand.
func (r *Reader) inMemory(bodyHash [16]byte) (*page.Page, bool) {
	if large := r.lastLarge.Load(); large != nil && large.bodyHash == bodyHash {
		return large.page, true
	}
	return r.pages.GetIfPresent(bodyHash)
}

// keepBuilt keeps a page that was built from files.
func (r *Reader) keepBuilt(bodyHash [16]byte, p *page.Page) {
	if uint64(weigh(bodyHash, p)) > r.pages.GetMaximum()/2 {
		r.lastLarge.Store(&hashedPage{bodyHash, p})
	} else {
		r.pages.Set(bodyHash, p)
	}
}

// New returns a Reader that finds content by the given selectors and keeps up to memory bytes of converted pages.
func New(content string, ignore []string, memory int64) (*Reader, error) {
	converter, err := page.NewConverter(content, ignore)
	if err != nil {
		return nil, err
	}
	return &Reader{
		converter:  converter,
		configHash: xxh3.HashString(fmt.Sprintf("%q %q", content, ignore)),
		pages: otter.Must(&otter.Options[[16]byte, *page.Page]{
			MaximumWeight: uint64(max(memory, 1)),
			Weigher:       weigh,
		}),
		absent: otter.Must(&otter.Options[string, struct{}]{
			MaximumSize:      10_000,
			ExpiryCalculator: otter.ExpiryWriting[string, struct{}](absenceTTL),
		}),
		lastFiles: otter.Must(&otter.Options[string, []store.File]{
			MaximumWeight: rememberedFiles,
			Weigher:       func(_ string, files []store.File) uint32 { return uint32(1 + len(files)) },
		}),
		versions: otter.Must(&otter.Options[versionKey, store.File]{MaximumSize: rememberedFiles}),
	}, nil
}

// Close releases the Reader's goroutines.
func (r *Reader) Close() {
	r.pages.StopAllGoroutines()
	r.absent.StopAllGoroutines()
	r.lastFiles.StopAllGoroutines()
	r.versions.StopAllGoroutines()
}

// Current reports whether entry was converted with today's settings.
func (r *Reader) Current(entry *store.Entry) bool {
	return entry != nil && entry.ConfigHash == r.configHash
}

// Upstream is what lies behind one directive at one host.
type Upstream struct {
	*Reader
	Fetcher fetch.Fetcher
	Scope   route.Scope
	// Origin is the site's, as configured. Conversion must not depend on how a caller wrote the host.
	Origin *url.URL
	// PublicOrigin is where visitors reach the site, or nil if that is not configured.
	PublicOrigin *url.URL
	Folder       *store.Folder
	// Lacks reports whether the crawler has found the upstream to have no file at a route. It may be nil.
	Lacks func(path string) bool
}

func (u *Upstream) lacks(path string) bool { return u.Lacks != nil && u.Lacks(path) }

// As returns a visitor who sends requests with client.
func (u *Upstream) As(client fetch.Client) Visitor {
	return Visitor{Upstream: u, Client: client, Store: u.Folder.Pages(), probes: new(probes), recent: new(recentAnswers)}
}

// Visitor reads an upstream's pages with one set of headers and one address.
type Visitor struct {
	*Upstream
	Client fetch.Client
	Store  *store.Store
	// Home is the route of the home page, if known: the one page that a catch-all fallback really is.
	Home string
	// Crawling keeps converted pages out of memory, where a pass would push out the ones in demand.
	Crawling bool

	probes *probes
	recent *recentAnswers
}

// stored returns the usable entry for path, or nil.
func (s Visitor) stored(path string) *store.Entry {
	if entry := s.Store.Get(path); s.Current(entry) {
		return entry
	}
	return nil
}

// Content returns the content of a stored page, from memory or from disk.
func (s Visitor) Content(entry *store.Entry) (page.Content, error) {
	if p, ok := s.inMemory(entry.BodyHash); ok {
		return p.Content, nil
	}
	load := func(ctx context.Context, _ [16]byte) (*page.Page, error) {
		lease := budget.Work.Lease()
		defer lease.Release()
		if err := lease.Grow(ctx, 2*contentWeight*entry.Length); err != nil { // as read and as decoded
			return nil, err
		}
		content, err := s.Store.Content(entry)
		return &page.Page{Summary: entry.Summary, Content: content}, err
	}
	p, err := s.cached(context.Background(), entry.BodyHash, load)
	if err != nil {
		return page.Content{}, err
	}
	if entry.Files != nil && !s.Crawling { // Its operations are read one by one.
		s.keepBuilt(entry.BodyHash, p)
	}
	return p.Content, nil
}

// cached runs load once for concurrent callers, and keeps the page in memory. The crawler just runs it.
func (s Visitor) cached(ctx context.Context, bodyHash [16]byte, load otter.LoaderFunc[[16]byte, *page.Page]) (*page.Page, error) {
	if s.Crawling {
		return load(ctx, bodyHash)
	}
	// Others may be waiting for the same page, so this caller's leaving must not cancel it.
	return s.pages.Get(context.WithoutCancel(ctx), bodyHash, load)
}

func (s Visitor) newEntry(p *page.Page, bodyHash [16]byte) *store.Entry {
	contentHash := xxh3.HashString128(fmt.Sprint(p.Summary, xxh3.HashString128(p.Markdown))).Bytes()
	return &store.Entry{
		Summary: p.Summary, BodyHash: bodyHash, ConfigHash: s.configHash, ContentHash: hex.EncodeToString(contentHash[:12]),
		Length: len(p.Markdown),
	}
}
