package access

import (
	"context"
	"net/http"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/frontproxy"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// Caller is one request's view of a site. Whatever it reads, it first requests from the upstream with the request's own
// headers, address and TLS state. A refusal comes back as a [reader.Error].
type Caller struct {
	guard   *Guard
	visitor reader.Visitor
	// requested is the route that the request names. front is nil unless it has come through a proxy.
	requested string
	front     *frontproxy.Visitor
	view      *View
	key       callerKey
	// prefetched is a visit that File need not make.
	prefetched reader.Visit
	// Header is that of the upstream's last response to this caller.
	Header http.Header
	// Private says that what was read must stay out of shared caches.
	Private bool
}

// Caller returns the view of the one who sent r for the route requested.
func (g *Guard) Caller(r *http.Request, requested string) *Caller {
	c := &Caller{guard: g, requested: requested, key: g.keyOf(r), visitor: g.Upstream.As(fetch.AsCaller(g.Upstream.Fetcher, r))}
	c.visitor.Home = g.Crawler.Session().Home
	c.front = g.Front.For(r, g.Upstream.Fetcher)
	c.Private = header.HasCredentials(r) || r.Header["Cookie"] != nil
	return c
}

// FetchThrough sends the later fetches of the caller, who sent r, through fetcher.
func (c *Caller) FetchThrough(fetcher fetch.Fetcher, r *http.Request) {
	c.visitor.Client = fetch.AsCaller(fetcher, r)
}

func (c *Caller) observe(v reader.Visit) {
	if v.Response == nil {
		return
	}
	c.Header = v.Response.Header
	c.Private = c.Private || header.IsPrivate(c.Header) || c.Header["Set-Cookie"] != nil
}

// remember keeps the outcome of a visit for the caller's later lists and searches.
func (c *Caller) remember(v reader.Visit) {
	c.guard.Cache.add(c.key, map[string]decision{v.Route: decisionOf(v)})
}

// revalidate finds out whether the caller may read a page, and which copy. It is safe for concurrent use.
func (c *Caller) revalidate(ctx context.Context, path string) reader.Visit {
	// A 304 does not prove that the caller gets the crawler's copy. For a public page that is no matter: anyone may see it.
	if r, _ := c.guard.Crawler.Records.Get(path); r.Visibility == catalog.Public && r.ETag != "" && r.Identity != c.visitor.Client.Identity() {
		switch v := c.visitor.Check(ctx, path); {
		case v.Outcome != reader.Found:
			return v
		case v.Response.Status == http.StatusNotModified:
			v.Entry = r.Entry
			return v
		}
	}
	return c.visitor.Visit(ctx, path)
}

// load returns the content of the caller's own copy of a page.
func (c *Caller) load(ctx context.Context, entry *store.Entry) (page.Content, error) {
	_, content, err := c.visitor.Load(ctx, reader.Visit{Route: entry.Route, Entry: entry})
	if outcome := reader.OutcomeOf(err); outcome != "" && outcome != reader.Failed {
		err = crawl.ErrGone
	}
	return content, err
}

// Document is a page, or a text file of the upstream's own, that the caller may read.
type Document struct {
	*store.Entry
	// Redirect is the upstream's answer at the path asked for, if that led here by redirects.
	Redirect *fetch.Response

	caller *Caller
	visit  reader.Visit
}

func (c *Caller) document(ctx context.Context, v reader.Visit) (*Document, error) {
	c.observe(v)
	r, recorded := c.guard.Crawler.Records.Get(v.Route)
	if recorded && v.Outcome != reader.Found && v.Outcome != reader.Failed {
		c.guard.Crawler.Recheck(v.Route)
	}
	if v.Outcome == reader.Found {
		c.guard.Crawler.Answered(v.Route)
		if v = c.atPublicAddress(ctx, v, frontproxy.Fresh); v.Outcome != reader.Found {
			if err := c.checkPublicAddress(ctx); err != nil {
				return nil, err
			}
		}
	}
	if recorded && r.FileType == "" && v.Outcome != reader.Failed {
		if _, earlier := c.guard.Cache.decisions(c.key)[v.Route]; earlier || r.Visibility != catalog.Public || v.Outcome != reader.Found {
			c.remember(v)
		}
	}
	if v.Outcome != reader.Found {
		return nil, v.Err()
	}
	// Credentials take many forms, so only what the anonymous crawler saw too counts as public.
	if r.Visibility != catalog.Public || r.ContentHash != v.Entry.ContentHash {
		c.Private = true
	}
	return &Document{Entry: v.Entry, caller: c, visit: v}, nil
}

// Page reads the page that path stands for in any URL variant, following redirects.
func (c *Caller) Page(ctx context.Context, path string) (*Document, error) {
	defer c.prefetchOwnTwin(ctx, path)()
	first, last := c.visitor.Page(ctx, path)
	document, err := c.document(ctx, last)
	if err == nil && first.Outcome == reader.Moved {
		document.Redirect = first.Response
	}
	return document, err
}

// PageAt reads the page at exactly this route.
func (c *Caller) PageAt(ctx context.Context, path string) (*Document, error) {
	defer c.prefetchOwnTwin(ctx, path)()
	return c.document(ctx, c.visitor.Exact(ctx, path))
}

// prefetchOwnTwin starts the request for the upstream's own Markdown of a page, if the crawler found any, so that it
// shares the page's round trip. It returns a function that waits for it.
func (c *Caller) prefetchOwnTwin(ctx context.Context, path string) (wait func()) {
	var request sync.WaitGroup
	twin := c.visitor.Scope.Twin(path)
	if entry := c.visitor.Store.Get(twin); entry != nil && entry.FileType != "" && path == route.Bare(path) {
		request.Go(func() { c.prefetched = c.visitor.File(ctx, twin) })
	}
	return request.Wait
}

// File reads a text file that the upstream has itself.
func (c *Caller) File(ctx context.Context, path string) (*Document, error) {
	v := c.prefetched
	if c.prefetched = (reader.Visit{}); v.Route != path {
		v = c.visitor.File(ctx, path)
	}
	if v.Outcome != reader.Found {
		return nil, v.Err()
	}
	return c.document(ctx, v)
}

// OwnTwin returns the upstream's own Markdown for a page, or nil.
func (c *Caller) OwnTwin(ctx context.Context, d *Document) *Document {
	if d.Route != route.Bare(d.Route) { // a file server would ignore the query, and send another page's
		return nil
	}
	own, _ := c.File(ctx, c.visitor.Scope.Twin(d.Route))
	return own
}

// IsPage reports whether the crawler found an HTML page at path.
func (c *Caller) IsPage(path string) bool {
	entry := c.visitor.Store.Get(path)
	return entry != nil && entry.FileType == ""
}

// Load returns the page with its content. For a file, Markdown holds its bytes.
func (d *Document) Load(ctx context.Context) (*page.Page, error) {
	v, content, err := d.caller.visitor.Load(ctx, d.visit)
	if err != nil {
		return nil, err
	}
	return &page.Page{Summary: v.Entry.Summary, Content: content}, nil
}
