package reader

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// maxSources is how many files one page may be built from.
const maxSources = 1000

// converting limits the conversions at once in the whole process, so that visitors' requests still get their turn.
var converting = make(chan struct{}, runtime.GOMAXPROCS(0))

var (
	errTooManySources = fmt.Errorf("the page is built from more than %d files", maxSources)
	// errNotShared is what those who wait for a conversion get if it turns out to depend on who made it.
	errNotShared = errors.New("the page was built from another visitor's files")
)

// bodyHash hashes all that a conversion depends on.
func (s Visitor) bodyHash(path string, response *fetch.Response, files []store.File) [16]byte {
	body := response.Body
	if len(files) > 0 {
		body = source.WithoutTokens(body)
	}
	key := fmt.Append(nil, s.configHash, xxh3.Hash128(body), " ", s.Origin.Hostname(), " ", response.Header.Get("Content-Type"), " ", path)
	for _, file := range files {
		key = append(fmt.Appendf(key, "%q", file.Route), file.Hash[:]...)
	}
	return xxh3.Hash128(key).Bytes()
}

// convert returns the page in a response and the files that it was built from, as this visitor is sent them.
func (s Visitor) convert(ctx context.Context, path string, response *fetch.Response) (*page.Page, []store.File, error) {
	own := &conversion{Visitor: s, path: path, response: response}
	if s.Crawling {
		own.run(ctx)
		return own.page, own.files, own.err
	}
	for {
		// Only a conversion tells which files a page needs. The last one's are the best guess, and a wrong guess only misses.
		guess, _ := s.lastFiles.GetIfPresent(s.Origin.Host + path)
		files, err := s.revalidate(ctx, guess)
		if err != nil {
			return nil, nil, err
		}
		key := s.bodyHash(path, response, files)
		if p, ok := s.inMemory(key); ok {
			metrics.CacheLookups.WithLabelValues("memory").Inc()
			return p, files, nil
		}
		p, err := s.cached(ctx, key, own.load)
		switch {
		case own.ran:
			return own.page, own.files, own.err
		case !errors.Is(err, errNotShared):
			return p, files, err
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		}
	}
}

// A conversion makes a page of a response, and fetches the files that this takes.
type conversion struct {
	Visitor
	path     string
	response *fetch.Response

	ran   bool
	page  *page.Page
	files []store.File
	err   error

	// cost is the memory in bytes that the conversion takes at its peak, and release gives up its lease and its core.
	cost    int
	release func()
}

// load runs the conversion for the memory cache, under a key that may not name the files which it turns out to need.
func (c *conversion) load(ctx context.Context, key [16]byte) (*page.Page, error) {
	if c.run(ctx); c.err == nil {
		c.page = &page.Page{Summary: c.page.Summary, Content: c.page.Content}
	}
	if c.files == nil && key == c.bodyHash(c.path, c.response, nil) {
		return c.page, c.err
	}
	if c.err == nil {
		c.keepBuilt(c.bodyHash(c.path, c.response, c.files), c.page)
		c.lastFiles.Set(c.Origin.Host+c.path, c.files)
	}
	return nil, errNotShared
}

func (c *conversion) run(ctx context.Context) {
	c.ran, c.release = true, func() {}
	defer func() { c.release() }()
	defer task.Recover(&c.err)
	body, isHTML := c.response.Body, c.response.IsHTML()
	if c.cost = htmlCost(body); !isHTML {
		c.cost = sourceCost * len(body)
	}
	if c.err = c.acquire(ctx); c.err != nil {
		return
	}
	metrics.CacheLookups.WithLabelValues("converted").Inc()
	document, pageURL := source.File{Body: body, Type: c.response.Header.Get("Content-Type")}, c.urlOf(c.path)
	if !isHTML {
		c.page, c.err = source.ConvertText(c.converter, document, pageURL)
		return
	}
	p, err := source.Convert(c.converter, document, pageURL, func(path string) (source.File, error) { return c.read(ctx, path) })
	if c.err == nil {
		c.page, c.err = p, err
	}
}

func (s Visitor) urlOf(path string) *url.URL {
	u := route.URL(path)
	u.Scheme, u.Host = s.Origin.Scheme, s.Origin.Host
	return u
}

// htmlCost is the memory that a document's tree and Markdown take at their peak, as measured on prose, tables and bare tags.
func htmlCost(body []byte) int { return 5*len(body) + 180*bytes.Count(body, []byte("<")) }

// sourceCost is the memory that converting a description or a Markdown file takes, as a multiple of its size.
const sourceCost = 12

// acquire waits for the memory and for a core.
func (c *conversion) acquire(ctx context.Context) error {
	if c.cost > budget.MemoryLimit()/3*2 {
		return fmt.Errorf("converting it takes %d MB, more than two thirds of this server's memory limit", c.cost/1e6)
	}
	lease := budget.Work.Lease()
	if err := lease.Grow(ctx, c.cost); err != nil {
		return err
	}
	select {
	case converting <- struct{}{}:
		c.release = sync.OnceFunc(func() { <-converting; lease.Release() })
		return nil
	case <-ctx.Done():
		lease.Release()
		return ctx.Err()
	}
}

// read is the conversion's [source.ReadFunc]. A page can do without a file that is missing, but not if the upstream
// is failing or a limit is reached: those end the conversion.
func (c *conversion) read(ctx context.Context, path string) (source.File, error) {
	if c.err == nil && len(c.files) == maxSources {
		c.err = errTooManySources
	}
	if c.err != nil {
		return source.File{}, c.err
	}
	c.release() // Other conversions must not wait for the upstream.
	lease := budget.Fetches.Lease()
	defer lease.Release()
	f := c.download(ctx, path, lease)
	c.files, c.cost = append(c.files, f.File), c.cost+sourceCost*len(f.content.Body)
	if f.visit.Outcome == Failed {
		c.err = f.failure()
	} else {
		c.err = c.acquire(ctx)
	}
	switch {
	case c.err != nil:
		return source.File{}, c.err
	case f.visit.Outcome != Found:
		return source.File{}, sourceError{f.visit}
	}
	return f.content, nil
}
