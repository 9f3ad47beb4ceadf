package catalog

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func TestNoIndexOnAWholeSiteOrVersionIsIgnored(t *testing.T) {
	// A "!" marks a page noindex.
	for name, c := range map[string]struct{ pages, unlisted string }{
		"one draft":          {"/ /a /draft!", "/draft"},
		"the whole site":     {"/! /a! /b!", ""},
		"all but a 404 page": {"/! /a! /b! /c! /404.html", ""},
		"a splash page":      {"/! /a /b", "/"},
		"all but the home":   {"/ /a! /b! /c! /d!", "/a /b /c /d"},
		"an old version":     {"/ /a /b /draft! /v1/! /v1/a! /v1/b!", "/draft"},
		"a draft in each":    {"/ /v1/ /v1/a /v1/b! /v2/ /v2/a /v2/b!", "/v1/b /v2/b"},
		"a release's folder": {"/ /a /b /c /d /news/2.0/notes! /news/2.0/video!", "/news/2.0/notes /news/2.0/video"},
	} {
		var pages []outline.Crawled
		for i, written := range strings.Fields(c.pages) {
			path, marked := strings.CutSuffix(written, "!")
			pages = append(pages, outline.Crawled{Order: i, Summary: &page.Summary{Route: path, Kind: page.Article, NoIndex: marked}})
		}
		if got := strings.Join(slices.Sorted(maps.Keys(noIndexed("/", "/", pages))), " "); got != c.unlisted {
			t.Errorf("%s: %q are unlisted, want %q", name, got, c.unlisted)
		}
	}
}
