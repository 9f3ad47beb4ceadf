package catalog

import (
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// noIndexed returns the routes of the pages that noindex keeps out of listings. On one page among others, it marks a
// draft or the like. On a whole site or a whole version it speaks to web search engines, and is ignored.
func noIndexed(base, home string, pages []outline.Crawled) map[string]bool {
	if !slices.ContainsFunc(pages, func(p outline.Crawled) bool { return p.NoIndex }) {
		return nil
	}
	var (
		site          share
		homeIsMarked  bool
		versions      = map[string]share{}
		versionByPage = outline.Versions(base, pages)
	)
	for _, p := range pages {
		if p.Kind != page.Redirect {
			version := versionByPage[p.Route]
			site, versions[version] = site.with(p), versions[version].with(p)
			homeIsMarked = homeIsMarked || p.Route == home && p.NoIndex
		}
	}
	if homeIsMarked && site.isWhole() {
		return nil
	}
	routes := map[string]bool{}
	for _, p := range pages {
		version := versionByPage[p.Route]
		if in := versions[version]; p.NoIndex && (version == "" || in.pages < 2 || !in.isWhole()) {
			routes[p.Route] = true
		}
	}
	return routes
}

// share counts pages, and those of them that are marked noindex.
type share struct{ pages, marked int }

func (s share) with(p outline.Crawled) share {
	if s.pages++; p.NoIndex {
		s.marked++
	}
	return s
}

// isWhole allows for a few pages that another template or tool wrote.
func (s share) isWhole() bool { return 5*s.marked >= 4*s.pages }
