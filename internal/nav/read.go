package nav

import (
	"net/url"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Read returns what doc, served at pageURL, shows of its site's structure. It leaves doc unchanged.
func Read(doc *html.Node, pageURL *url.URL) Navigation {
	var n Navigation
	for e := range doc.Descendants() {
		switch {
		case attr(e, "name") == "docsearch:version":
			n.Version = attr(e, "content")
		case attr(e, "property") == "og:site_name":
			n.SiteTitle = attr(e, "content")
		case attr(e, "rel") == "prev":
			n.Previous = target(e, pageURL)
		case attr(e, "rel") == "next":
			n.Next = target(e, pageURL)
		}
	}
	return n
}

func target(e *html.Node, pageURL *url.URL) string {
	if u, err := pageURL.Parse(attr(e, "href")); err == nil && u.Host == pageURL.Host {
		if path, ok := route.Of(u); ok {
			return path
		}
	}
	return ""
}

func attr(e *html.Node, name string) string {
	for _, a := range e.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
