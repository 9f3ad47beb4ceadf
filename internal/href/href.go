// Package href says where the links of an HTML document lead.
package href

import (
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Target is where a link leads. It is zero for a link that leads nowhere: a script, inline data, a malformed URL.
type Target struct {
	// Route is set if the link names a valid route on the page's host name or on the host of its canonical URL.
	// It has the link's query, less the parameters that never name a page.
	Route string
	// Query is as written and Fragment is decoded. Neither has its leading "?" or "#".
	Query, Fragment string
	// URL is the absolute URL, unless the link has a Route on the page's own origin.
	URL string
}

// Reference returns the URL of a link with a Route, without the origin.
func (t Target) Reference() string {
	u := route.URL(t.Route)
	switch u.RawQuery = t.Query; {
	case u.Fragment == "":
		u.Fragment = t.Fragment
	case t.Fragment != "":
		u.Fragment += "?id=" + t.Fragment
	}
	return u.String()
}

// Resolver resolves the links of one document. It is not safe for concurrent use.
type Resolver struct {
	page, base, canonical *url.URL
	// self is where an empty link leads, and folder is what a plain relative path is appended to.
	self   Target
	folder string
	// hashRouting is set if links such as "#/a" name pages.
	hashRouting bool
}

// NewResolver returns the resolver for doc as served at pageURL. It honours <base href>. A hash in pageURL
// says that the site routes by hash.
func NewResolver(doc *html.Node, pageURL *url.URL) *Resolver {
	r := &Resolver{page: pageURL, base: pageURL, hashRouting: strings.HasPrefix(pageURL.Fragment, "/")}
	base, canonical := declaredURLs(doc)
	if u, err := pageURL.Parse(base); err == nil && isWeb(u) {
		r.base = u
	}
	if u, err := r.base.Parse(canonical); err == nil && canonical != "" {
		r.canonical = u
	}
	if r.self = r.parse(""); r.self.URL == "" && !r.hashRouting {
		r.folder, _ = path.Split(route.Bare(r.self.Route))
	}
	return r
}

// RouteOf returns the route of the document at pageURL, with its hash.
func RouteOf(pageURL *url.URL) string {
	document, _ := route.Of(pageURL)
	page, _ := route.WithFragment(document, pageURL.Fragment)
	return page
}

// Canonical returns the URL that the document names as its canonical one, or nil.
func (r *Resolver) Canonical() *url.URL { return r.canonical }

// Resolve returns where href leads.
func (r *Resolver) Resolve(href string) Target {
	href = strings.TrimSpace(href)
	if target, ok := r.resolvePlain(href); ok {
		return target
	}
	return r.parse(href)
}

// resolvePlain handles the relative links that need no decoding. Sidebars hold thousands, and url.Parse is slow.
func (r *Resolver) resolvePlain(href string) (Target, bool) {
	if r.folder == "" {
		return Target{}, false
	}
	path, fragment, _ := strings.Cut(href, "#")
	if strings.ContainsAny(fragment, "%\t\r\n") || !isPlainPath(path) {
		return Target{}, false
	}
	if path == "" {
		return Target{Route: r.self.Route, Query: r.self.Query, Fragment: fragment}, true
	}
	folder := r.folder
	if path[0] == '/' {
		folder = ""
	}
	path = strings.TrimPrefix(path, "./")
	for strings.HasPrefix(path, "../") {
		path = path[len("../"):]
		if folder != "/" {
			folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
		}
	}
	path = folder + path
	if len(path) > route.MaxLength || strings.Contains(path, "/.") || strings.Contains(path, "//") {
		return Target{}, false
	}
	return Target{Route: path, Fragment: fragment}, true
}

func isPlainPath(path string) bool {
	for _, c := range []byte(path) {
		letter := 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (c < '-' || c > '9') && c != '_' { // '-' to '9' spans "-./" and the digits
			return false
		}
	}
	return true
}

// stripBreaks removes tabs and line breaks, which browsers ignore in a URL and url.Parse refuses.
var stripBreaks = strings.NewReplacer("\t", "", "\r", "", "\n", "")

func (r *Resolver) parse(href string) Target {
	href = stripBreaks.Replace(href)
	address, fragment, _ := strings.Cut(href, "#")
	path, query, hasQuery := strings.Cut(address, "?")
	path = strings.ReplaceAll(path, `\`, "/")
	if _, err := url.PathUnescape(path); err != nil {
		path = strings.ReplaceAll(path, "%", "%25")
	}
	if hasQuery {
		path += "?" + query
	}
	ref, err := url.Parse(path)
	if err != nil || ref.Scheme == "javascript" || ref.Scheme == "vbscript" || ref.Scheme == "data" || ref.Scheme == "blob" {
		return Target{}
	}
	u := r.base.ResolveReference(ref)
	u.Fragment, u.RawFragment = fragment, fragment
	if decoded, err := url.PathUnescape(fragment); err == nil {
		u.Fragment = decoded
	}
	target := Target{Query: u.RawQuery, Fragment: u.Fragment}
	if path, ok := route.Of(u); ok && r.isSite(u) {
		if target.Route = route.WithoutIncidentals(path); r.hashRouting {
			if address == "" {
				target.Route = RouteOf(r.page)
			}
			target.Route, target.Fragment = route.WithFragment(target.Route, u.Fragment)
		}
		if u.Scheme == r.page.Scheme && port(u) == port(r.page) && strings.EqualFold(u.Hostname(), r.page.Hostname()) {
			return target
		}
	}
	if target.URL = href; ref.Scheme == "" {
		target.URL = u.String()
	}
	return target
}

func (r *Resolver) isSite(u *url.URL) bool {
	return isWeb(u) && (strings.EqualFold(u.Hostname(), r.page.Hostname()) ||
		r.canonical != nil && r.canonical.Host != "" && strings.EqualFold(u.Hostname(), r.canonical.Hostname()))
}

func isWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

// port returns u's port, which is empty if it is the scheme's default.
func port(u *url.URL) string {
	if p := u.Port(); u.Scheme == "http" && p != "80" || u.Scheme == "https" && p != "443" {
		return p
	}
	return ""
}

// declaredURLs returns the first <base href> and the first canonical link of the head.
func declaredURLs(doc *html.Node) (base, canonical string) {
	for n := range doc.Descendants() {
		switch {
		case n.DataAtom == atom.Body:
			return base, canonical
		case n.DataAtom == atom.Base && base == "":
			base = attr(n, "href")
		case n.DataAtom == atom.Link && canonical == "" && strings.EqualFold(attr(n, "rel"), "canonical"):
			canonical = attr(n, "href")
		}
	}
	return base, canonical
}

func attr(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}
