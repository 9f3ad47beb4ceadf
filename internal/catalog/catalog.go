// Package catalog is the published view of a site: its pages and their outline at one moment.
package catalog

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/llms"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// Visibility says who the crawler had to be to read a page.
type Visibility int

// The visibilities.
const (
	Unverified Visibility = iota // stored by an earlier run or config, and not visited since
	Public                       // read anonymously
	Restricted                   // read only with the credentials
)

// State says whether a catalog has all of a site's pages.
type State string

// A site is ready once a whole pass has finished under the running config.
const (
	Building State = "building"
	Ready    State = "ready"
)

// Record is what the crawler knows of a page, a redirect or a text file.
type Record struct {
	*store.Entry
	// Order is the page's position in the order of discovery.
	Order      int
	Visibility Visibility
}

// Contents is the order of a site's pages, and the llms files that list them.
type Contents struct {
	*outline.Outline
	LLMs *llms.Files
}

func newContents(o *outline.Outline) Contents { return Contents{o, llms.New(o)} }

// Catalog never changes once it is built.
type Catalog struct {
	Contents
	// Records is keyed by route.
	Records map[string]Record
	// Serial is higher in each later catalog of the process.
	Serial uint64
	// Complete says that it results from a whole pass under the running config. A draft may lack pages.
	Complete bool

	noIndexed map[string]bool
}

var serials atomic.Uint64

// Build returns a draft with the given records, less those that noindex keeps out, which it deletes.
// It asks navigation for the menus of those pages that it needs.
func Build(base, home string, records map[string]Record, navigation func(Record) nav.Navigation) *Catalog {
	pages := make([]outline.Crawled, 0, len(records))
	for _, r := range records {
		if r.FileType == "" {
			pages = append(pages, outline.Crawled{Summary: &r.Summary, Order: r.Order, Digest: r.Digest})
		}
	}
	unlisted := noIndexed(base, home, pages)
	pages = slices.DeleteFunc(pages, func(p outline.Crawled) bool { return unlisted[p.Route] })
	maps.DeleteFunc(records, func(path string, _ Record) bool { return unlisted[path] })
	structure := outline.Build(base, home, pages, func(path string) nav.Navigation {
		if r, ok := records[path]; ok && r.Kind != page.Redirect {
			return navigation(r)
		}
		return nav.Navigation{}
	})
	return &Catalog{Contents: newContents(structure), Records: records, Serial: serials.Add(1), noIndexed: unlisted}
}

// Filter returns the contents without the pages that keep refuses, and with other copies in place of some pages.
func (c *Catalog) Filter(keep func(route string) bool, copies map[string]*page.Summary) Contents {
	return newContents(c.Outline.Filter(keep).Replace(copies))
}

// Omissions returns the pages that were read, but are not listed or not searchable.
func (c *Catalog) Omissions() (skips []health.Skip) {
	skip := func(path string, kind health.Kind, reason string) {
		skips = append(skips, health.Skip{Path: path, Kind: kind, Reason: reason})
	}
	for path := range c.noIndexed {
		skip(path, health.NoIndex, "it is marked noindex")
	}
	for path, r := range c.Records {
		listed, ok := c.Find(path)
		switch {
		case ok && listed.Route == path:
			switch {
			case r.Problem != "" && r.Kind == page.Shell:
				skip(path, health.NoSource, r.Problem)
			case r.Problem != "":
				skip(path, health.Incomplete, r.Problem)
			case r.Kind == page.Shell:
				skip(path, health.NoText, "it has no text until scripts run")
			}
		case r.FileType != "" || r.Kind == page.Redirect:
		case ok:
			skip(path, health.Duplicate, "it repeats "+listed.Route)
		case r.Kind == page.Search:
			skip(path, health.NotPage, "it is a search page")
		case r.Kind == page.Taxonomy:
			skip(path, health.NotPage, "it is an empty list of tags or categories")
		default:
			skip(path, health.Duplicate, "it repeats other pages, as a page for printing does")
		}
	}
	return skips
}
