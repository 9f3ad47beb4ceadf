package crawl

import (
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// withRobotsHeader returns the entry of a page that was found, with X-Robots-Tag counted as its meta tags are.
func withRobotsHeader(v reader.Visit) *store.Entry {
	noIndex, noFollow := header.Robots(v.Response.Header["X-Robots-Tag"])
	if !noIndex && !noFollow {
		return v.Entry
	}
	entry := *v.Entry
	entry.NoIndex, entry.NoFollow = entry.NoIndex || noIndex, entry.NoFollow || noFollow
	return &entry
}

// obeysNoFollow reports whether a page's links are left alone. On a whole site or a whole version, "noindex, nofollow"
// speaks to web search engines, and is ignored.
func (s *Session) obeysNoFollow(entry *store.Entry) bool {
	if !entry.NoFollow || !entry.NoIndex {
		return entry.NoFollow
	}
	return !s.homeIsNoIndex && entry.Version == "" && !slices.ContainsFunc(strings.Split(route.Path(entry.Route), "/"), nav.IsVersion)
}
