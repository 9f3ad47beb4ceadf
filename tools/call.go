package tools

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
)

// Call is who calls a tool, on which site, and from which page.
type Call struct {
	Caller *access.Caller
	Scope  route.Scope
	// Origin is for the URLs in results. Host is the one that the request named, without its port.
	Origin *url.URL
	Host   string
	// About holds what the operator has configured, which may be nothing.
	About outline.About
	// Prefix goes before the tool names in messages.
	Prefix string
	// OpenPage is the URL of the page on screen, without the origin; empty outside a browser.
	OpenPage string
	// Event is where a tool records what was asked and found.
	Event usage.Event
	// Rendered is the HTML of the page on screen, if the browser sent it.
	Rendered []byte
}

// target is a link as an agent wrote it.
type target struct {
	// route has the fragment as its hash if that is a path. Only the page found tells whether it is an anchor instead.
	route string
	// query is as written, and fragment is decoded.
	query, fragment string
}

// parse accepts a route with or without the base and its first slash, encoded or not, or a URL of this site.
func (c *Call) parse(input string) (target, error) {
	input, fragment, _ := strings.Cut(strings.TrimSpace(input), "#")
	input, query, _ := strings.Cut(input, "?")
	u, err := url.Parse(input)
	if err != nil && !strings.Contains(input, "//") { // such as a bare "%" in a name
		u, err = &url.URL{Path: input}, nil
	}
	if err != nil || u.Scheme != "" && u.Scheme != "http" && u.Scheme != "https" || (u.Scheme != "" || u.Host != "") && !c.isThisSite(u) {
		return target{}, failure.New(http.StatusBadRequest, "%.200q is not on this site. Give the path of one of its pages; %slist_pages has them.", input, c.Prefix)
	}
	if u.RawQuery = query; u.Host == "" && !strings.HasPrefix(u.Path, "/") {
		u.Path = "/" + strings.TrimPrefix(u.Path, "./")
	}
	document, ok := route.Of(u)
	if !ok {
		return target{}, failure.New(http.StatusBadRequest, "%.200q is not a page's path: path and query must be at most %d bytes each, and the path without \"..\", \"//\" or \"\\\".", input, route.MaxLength)
	}
	if u.Host == "" {
		document = c.Scope.Under(document)
	}
	t := target{query: query, fragment: route.Unescape(fragment)}
	t.route, _ = route.WithFragment(document, t.fragment)
	return t, nil
}

// anchor returns the place that t names on the page found for it.
func (t target) anchor(page string) string { return route.Anchor(page, t.fragment) }

// link returns t as a link to the page found for it. A query that does not select the page is kept for its scripts.
func (t target) link(page string) string {
	anchor := t.anchor(page)
	if document, _ := route.CutHash(page); t.query != "" && len(route.Params(page)) == 0 {
		page = document + "?" + t.query + page[len(document):]
	}
	return route.Link(page, anchor)
}

func (c *Call) isThisSite(u *url.URL) bool {
	return strings.EqualFold(u.Hostname(), c.Host) || strings.EqualFold(u.Hostname(), c.Origin.Hostname())
}

// openRoute returns the route of the page on screen, or nothing.
func (c *Call) openRoute() string {
	if c.OpenPage == "" {
		return ""
	}
	t, _ := c.parse(c.OpenPage) // an odd one is as good as none
	return t.route
}

// open reads the page that a link leads to.
func (c *Call) open(ctx context.Context, link string) (target, *access.Document, error) {
	t, err := c.parse(link)
	if err != nil {
		return t, nil, err
	}
	document, err := c.read(ctx, t.route)
	return t, document, err
}

// read fetches a page as the caller. For a missing page, the error names the nearest ones.
func (c *Call) read(ctx context.Context, path string) (*access.Document, error) {
	document, err := c.Caller.Page(ctx, path)
	if reader.OutcomeOf(err) != reader.Missing {
		return document, err
	}
	c.Event.Page, c.Event.Missing = path, true
	nearest := func(o *outline.Outline) []*page.Summary { return o.Nearest(path, 5) }
	listing, err := c.list(ctx, nearest)
	if reader.OutcomeOf(err) == reader.Refused {
		return nil, err
	}
	missing := failure.New(http.StatusNotFound, "There is no page at %.200s.", path)
	if err == nil {
		var links []string
		for _, summary := range nearest(listing.Outline) {
			links = append(links, summary.Route)
		}
		if len(links) > 0 {
			missing.Message += " The nearest are " + strings.Join(links, ", ") + "."
		}
	}
	missing.Message += " " + c.Prefix + "list_pages lists them all."
	return nil, missing
}

// list admits the caller and returns the site's structure, with the pages that needs names and the open one.
func (c *Call) list(ctx context.Context, needs func(*outline.Outline) []*page.Summary) (*access.Listing, error) {
	view, err := c.Caller.Admit(ctx)
	if err != nil {
		return nil, err
	}
	return view.List(ctx, func(o *outline.Outline) []*page.Summary {
		open, _ := o.Find(c.openRoute())
		return slices.Concat([]*page.Summary{open}, needs(o))
	})
}

// Meta describes a page.
type Meta struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	RoutePath   string `json:"routePath"`
	Lang        string `json:"lang"`
	Version     string `json:"version"`
}

func metaOf(s *page.Summary) Meta {
	return Meta{clip(s.Title, maxLabel), clip(s.Description, maxDescription), s.Route, s.Lang, s.Version}
}
