package crawl

import (
	"bytes"
	"context"
	"encoding/xml"
	"net/http"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// MaxSitemap is the size of the largest sitemap, as the sitemap protocol sets it.
	MaxSitemap = 50 << 20
	// MaxSitemaps is how many sitemaps one pass reads.
	MaxSitemaps = 500
)

// ReadSitemaps returns up to limit routes that the sitemaps at the given URLs list, following indexes and redirects.
// Only paths are used: sitemaps often name the host that a site was built for, and we never fetch from another.
// A sitemap that exists but cannot be read is reported to unreadable.
func ReadSitemaps(ctx context.Context, client fetch.Client, urls []string, limit int, unreadable func(path string, err error)) []string {
	var routes, queue []string
	seen := map[string]bool{}
	enqueue := func(from, ref string) {
		if path, ok := resolve(from, ref); ok && !seen[path] && len(queue) < MaxSitemaps {
			seen[path], queue = true, append(queue, path)
		}
	}
	for _, u := range urls {
		enqueue("/", u)
	}
	for i := 0; i < len(queue) && len(routes) < limit && ctx.Err() == nil; i++ {
		path := queue[i]
		response, err := client.Get(ctx, fetch.Request{Route: path, Accept: "*/*", Limit: MaxSitemap})
		switch {
		case err != nil:
		case response.Status == http.StatusOK && !response.IsHTML():
			err = parseSitemap(response.Body, func(isSitemap bool, ref string) {
				if isSitemap {
					enqueue(path, ref)
				} else if page, ok := resolve(path, ref); ok && len(routes) < limit {
					routes = append(routes, page)
				}
			})
		case fetch.IsFailure(response.Status):
			err = fetch.StatusError(response.Status)
		case response.Header.Get("Location") != "":
			enqueue(path, response.Header.Get("Location"))
		}
		if err != nil {
			unreadable(path, err)
		}
	}
	return routes
}

func resolve(from, ref string) (string, bool) {
	target, err := route.URL(from).Parse(strings.TrimSpace(ref))
	if err != nil {
		return "", false
	}
	return route.Of(target)
}

// parseSitemap reports each line of a text sitemap, or each location up to the first fault in the XML.
func parseSitemap(body []byte, found func(isSitemap bool, ref string)) error {
	if http.DetectContentType(body) == "application/x-gzip" {
		var err error
		if body, err = coding.Decode(body, "gzip", MaxSitemap); err != nil {
			return err
		}
	}
	if text := strings.TrimLeft(string(body[:min(len(body), 512)]), "\ufeff \t\r\n"); !strings.HasPrefix(text, "<") {
		for line := range bytes.Lines(bytes.TrimPrefix(body, []byte("\ufeff"))) {
			if ref := string(bytes.TrimSpace(line)); strings.HasPrefix(ref, "/") || strings.Contains(ref, "://") {
				found(false, ref)
			}
		}
		return nil
	}
	decoder := xml.NewDecoder(bytes.NewReader(body))
	decoder.Strict, decoder.CharsetReader = false, charset.NewReaderLabel
	var parent string
	for {
		token, err := decoder.Token()
		if err != nil {
			return nil
		}
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		switch name := element.Name.Local; name {
		case "url", "sitemap", "image", "video":
			parent = name
		case "loc":
			var ref string
			if decoder.DecodeElement(&ref, &element) == nil && (parent == "url" || parent == "sitemap") {
				found(parent == "sitemap", ref)
			}
		}
	}
}
