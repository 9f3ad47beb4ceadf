// Package reader reads pages as a given visitor. The site is asked every time; the store and the memory only save
// converting the answer again.
package reader

import (
	"context"
	"encoding/hex"
	"fmt"
	"net/url"
	"runtime"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// converting limits the conversions at once in the whole process: each holds a parsed document in memory.
var converting = make(chan struct{}, runtime.GOMAXPROCS(0))

// absenceMemory is how long "the site has no such file of its own" is believed. Under load it halves the requests that
// a twin costs the upstream.
const absenceMemory = time.Second

// Reader holds what the sites of one directive share.
type Reader struct {
	converter  *page.Converter
	configHash uint64
	// pages is keyed by a hash of the response, so it serves only callers who have just been sent those very bytes.
	pages  *otter.Cache[[16]byte, *page.Page]
	absent *otter.Cache[string, struct{}]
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
			Weigher:       func(_ [16]byte, p *page.Page) uint32 { return uint32(2048 + 3*len(p.Markdown)) },
		}),
		absent: otter.Must(&otter.Options[string, struct{}]{
			MaximumSize:      10_000,
			ExpiryCalculator: otter.ExpiryWriting[string, struct{}](absenceMemory),
		}),
	}, nil
}

// Close releases the Reader's goroutines.
func (r *Reader) Close() {
	r.pages.StopAllGoroutines()
	r.absent.StopAllGoroutines()
}

// Current reports whether entry was converted with today's settings.
func (r *Reader) Current(entry *store.Entry) bool {
	return entry != nil && entry.ConfigHash == r.configHash
}

// Session is one visitor on one site.
type Session struct {
	*Reader
	Scope  route.Scope
	Client fetch.Client
	Store  *store.Store
	// Origin is the site's, as configured. Conversion must not depend on how a caller wrote the host.
	Origin *url.URL
	// Home is the route of the home page, if known: the one page that a catch-all fallback really is.
	Home string
	// Query goes with each request for a page.
	Query string
	// Crawling keeps converted pages out of memory, where a pass would push out the ones in demand.
	Crawling bool
}

// stored returns the usable entry for path, or nil.
func (s Session) stored(path string) *store.Entry {
	if entry := s.Store.Get(path); s.Current(entry) {
		return entry
	}
	return nil
}

func (s Session) source(path string, response *fetch.Response) [16]byte {
	body := xxh3.Hash128(response.Body)
	return xxh3.HashString128(fmt.Sprint(s.configHash, body, " ", s.Origin.Hostname(), " ", response.Header.Get("Content-Type"), " ", path)).Bytes()
}

func (s Session) convert(ctx context.Context, path string, source [16]byte, response *fetch.Response) (*page.Page, error) {
	run := func(ctx context.Context, _ [16]byte) (p *page.Page, err error) {
		// The crawler's goroutines are not under net/http, and no page may end the process.
		defer func() {
			if cause := recover(); cause != nil {
				p, err = nil, fmt.Errorf("converting the page failed: %v", cause)
			}
		}()
		select {
		case converting <- struct{}{}:
			defer func() { <-converting }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		metrics.CacheLookups.WithLabelValues("converted").Inc()
		pageURL := *s.Origin
		pageURL.Path = path
		p, err = s.converter.Convert(response.Body, response.Header.Get("Content-Type"), &pageURL)
		if err == nil && !s.Crawling {
			p = &page.Page{Summary: p.Summary, Content: p.Content}
		}
		return p, err
	}
	if s.Crawling {
		return run(ctx, source)
	}
	if p, ok := s.pages.GetIfPresent(source); ok {
		metrics.CacheLookups.WithLabelValues("memory").Inc()
		return p, nil
	}
	// Others may be waiting for the same conversion, so this caller's leaving must not cancel it.
	return s.pages.Get(context.WithoutCancel(ctx), source, otter.LoaderFunc[[16]byte, *page.Page](run))
}

// Content returns the content of a stored page, from memory or from disk.
func (s Session) Content(entry *store.Entry) (page.Content, error) {
	if p, ok := s.pages.GetIfPresent(entry.Source); ok {
		return p.Content, nil
	}
	content, err := s.Store.Content(entry)
	if err == nil && !s.Crawling {
		s.pages.Set(entry.Source, &page.Page{Summary: entry.Summary, Content: content})
	}
	return content, err
}

func (s Session) newEntry(p *page.Page, source [16]byte) *store.Entry {
	stamp := xxh3.HashString128(fmt.Sprint(p.Summary, xxh3.HashString128(p.Markdown))).Bytes()
	entry := &store.Entry{
		Summary: p.Summary, Source: source, ConfigHash: s.configHash, ContentHash: hex.EncodeToString(stamp[:12]), Length: len(p.Markdown),
	}
	if s.Crawling {
		entry.Digest = p.Navigation.Digest()
		var shapes []uint64
		for _, section := range p.Sections {
			shapes = append(shapes, crawl.Shape(section.Heading.Text), crawl.Shape(section.Text))
		}
		entry.Shape = xxh3.HashString(fmt.Sprint(shapes))
	}
	return entry
}
