package site

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// ErrTooManySites is why a site past max_sites has no listings.
var ErrTooManySites = errors.New("this server has more sites than max_sites, so this one has no index; its pages can still be read")

var errNotice = errors.New("it gives the same answer at every path")

// Caller is one request's view of a site. Whatever it reads, it first asks the site for with the request's own
// headers, address and TLS state. A refusal comes back as a [reader.Visit] error that holds the site's answer.
type Caller struct {
	site    *Site
	session reader.Session
	access  *Access
	// Header is that of the site's last answer to this caller.
	Header http.Header
	// Personal says that what was read must stay out of shared caches.
	Personal bool
}

// Caller returns the view of the one who sent r. Query goes with each request for a page.
func (s *Site) Caller(r *http.Request, query string) *Caller {
	c := &Caller{site: s, session: s.session(fetch.AsCaller(s.group.Fetcher, r))}
	c.session.Query = query
	c.Personal = r.Header["Authorization"] != nil || r.Header["Cookie"] != nil || r.TLS != nil && len(r.TLS.PeerCertificates) > 0
	return c
}

func (c *Caller) note(v reader.Visit) {
	if v.Response == nil {
		return
	}
	c.Header = v.Response.Header
	c.Personal = c.Personal || reader.IsPersonal(c.Header) || c.Header["Set-Cookie"] != nil
}

// Document is a page, or a text file of the site's own, that the caller may read.
type Document struct {
	*store.Entry
	// Redirect is the site's answer at the path asked for, if that led here by redirects.
	Redirect *fetch.Response

	caller *Caller
	visit  reader.Visit
}

func (c *Caller) document(v reader.Visit) (*Document, error) {
	if c.note(v); v.Outcome != reader.Found {
		return nil, v
	}
	// Credentials take many forms, so only what the anonymous crawler saw too counts as public.
	if c.site.catalog == nil || !c.site.catalog.confirms(v.Route, v.Entry.ContentHash, anonymous) {
		c.Personal = true
	}
	return &Document{Entry: v.Entry, caller: c, visit: v}, nil
}

// Page reads the page that path stands for in any spelling, following redirects.
func (c *Caller) Page(ctx context.Context, path string) (*Document, error) {
	first, last := c.session.Page(ctx, path)
	document, err := c.document(last)
	if err == nil && first.Outcome == reader.Moved {
		document.Redirect = first.Response
	}
	return document, err
}

// PageAt reads the page at exactly this route.
func (c *Caller) PageAt(ctx context.Context, path string) (*Document, error) {
	return c.document(c.session.Exact(ctx, path))
}

// File reads a text file that the site has itself.
func (c *Caller) File(ctx context.Context, path string) (*Document, error) {
	v := c.session.File(ctx, path)
	if v.Outcome != reader.Found {
		return nil, v
	}
	return c.document(v)
}

// OwnTwin returns the site's own Markdown for a page, or nil.
func (c *Caller) OwnTwin(ctx context.Context, d *Document) *Document {
	own, _ := c.File(ctx, c.session.Scope.Twin(d.Route))
	return own
}

// IsPage reports whether the crawler found an HTML page at path.
func (c *Caller) IsPage(path string) bool {
	entry := c.session.Store.Get(path)
	return entry != nil && entry.FileType == ""
}

// Load returns the page with its content. For a file, Markdown holds its bytes.
func (d *Document) Load(ctx context.Context) (*page.Page, error) {
	v, content, err := d.caller.session.Load(ctx, d.visit)
	if err != nil {
		return nil, err
	}
	return &page.Page{Summary: v.Entry.Summary, Content: content}, nil
}

// Admit is the only way to anything that the crawler has gathered. It asks the site for its home page as the caller.
func (c *Caller) Admit(ctx context.Context) (*Access, error) {
	if c.access != nil {
		return c.access, nil
	}
	s := c.site
	e := s.awaitEntrance(ctx)
	c.session.Home = e.home
	for _, path := range slices.Compact([]string{e.door, e.home}) {
		v := c.askHome(ctx, e, path)
		if c.note(v); v.Outcome != reader.Found {
			return nil, v
		}
	}
	if e.identity == signedIn {
		c.Personal = true
		if _, home := s.knock(ctx, s.crawler(anonymous)); home.Outcome == reader.Failed {
			return nil, home
		} else if !isShut(home) {
			// The site has gone public, and with it this check. What the account saw must not follow.
			s.Refresh()
			e = s.noEntrance()
		}
	}
	c.access = &Access{site: s, entrance: e}
	return c.access, nil
}

func (c *Caller) askHome(ctx context.Context, e *entrance, path string) reader.Visit {
	ask := func(path string) reader.Visit { return c.session.Ask(ctx, path) }
	var v reader.Visit
	if e.identity == signedIn {
		v = c.session.Visit(ctx, path) // only its body shows a sign-in form for what it is
	} else {
		v = ask(path)
	}
	if !e.shut && path == e.home && c.session.IsNotice(ctx, v, e.probe) {
		v.Outcome, v.Reason = reader.Refused, errNotice
	}
	if v.Outcome != reader.Moved {
		return v
	}
	switch {
	case path != e.home: // the home page is asked for next
	case e.shut: // nothing is listed, and where the home page is, is unknown
		return c.session.Follow(v, ask)
	case e.identity == anonymous && c.site.lists(v.Target): // such as the home page in the caller's language
		return c.session.Follow(v, ask)
	default:
		v.Outcome = reader.Refused
		return v
	}
	v.Outcome = reader.Found
	return v
}

func (s *Site) lists(path string) bool {
	r, ok := s.catalog.get(path)
	return ok && r.confirmedAs == anonymous
}

// noEntrance stands in while the crawler has no way into the site. It confirms nothing.
func (s *Site) noEntrance() *entrance {
	base := s.group.Scope.Base
	return &entrance{identity: nobody, session: s.crawler(anonymous), door: base, home: base, shut: true}
}

func (s *Site) awaitEntrance(ctx context.Context) *entrance {
	if s.cache != nil {
		select {
		case <-s.tried:
		case <-ctx.Done():
		}
	}
	if e := s.entrance.Load(); e != nil {
		return e
	}
	return s.noEntrance()
}
