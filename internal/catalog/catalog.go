// Package catalog is the published view of a site: its pages and their outline at one moment.
package catalog

import (
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/llms"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// Identity is who the crawler was when it fetched a page.
type Identity int

// A page that an earlier run or config stored is Unverified until the crawler has fetched it again.
const (
	Unverified Identity = iota
	Anonymous
	SignedIn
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
	VerifiedAs Identity
}

// Catalog never changes once it is built.
type Catalog struct {
	Outline *outline.Outline
	LLMs    *llms.Files
	// Records is keyed by route.
	Records map[string]Record
	// Serial is higher in each later catalog of the process.
	Serial uint64
	// CompleteAs is who finished the pass that the catalog results from; Unverified for a draft.
	CompleteAs Identity
}

var serials atomic.Uint64

// Build returns a draft with the given records. It asks navigation for the menus of those pages that it needs.
func Build(base, home string, records map[string]Record, navigation func(*store.Entry) nav.Navigation) *Catalog {
	pages := make([]outline.Crawled, 0, len(records))
	for _, r := range records {
		if r.FileType == "" {
			pages = append(pages, outline.Crawled{Summary: &r.Summary, Order: r.Order, Digest: r.Digest})
		}
	}
	structure := outline.Build(base, home, pages, func(path string) nav.Navigation {
		if r, ok := records[path]; ok && r.Kind != page.Redirect {
			return navigation(r.Entry)
		}
		return nav.Navigation{}
	})
	return &Catalog{Outline: structure, LLMs: llms.New(structure), Records: records, Serial: serials.Add(1)}
}

// IsDraft reports whether the catalog may lack pages, and hold unverified ones.
func (c *Catalog) IsDraft() bool { return c.CompleteAs == Unverified }

// Omissions returns, by route, why a page that was read is not listed or not searchable.
func (c *Catalog) Omissions() map[string]string {
	reasons := map[string]string{}
	for path, r := range c.Records {
		listed, ok := c.Outline.Find(path)
		switch {
		case ok && listed.Route == path:
			if r.Kind == page.Shell {
				reasons[path] = "it has no text until scripts run"
			}
		case r.FileType != "" || r.Kind == page.Redirect:
		case ok:
			reasons[path] = "it repeats " + listed.Route
		case r.Kind == page.Search:
			reasons[path] = "it is a search page"
		case r.Kind == page.Taxonomy:
			reasons[path] = "it is an empty list of tags or categories"
		default:
			reasons[path] = "it repeats other pages, as a page for printing does"
		}
	}
	return reasons
}
