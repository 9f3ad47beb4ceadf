package tools

import (
	"context"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// SiteInfo is the result of get_site_info.
type SiteInfo struct {
	Title          string           `json:"title"`
	Description    string           `json:"description"`
	Instructions   string           `json:"instructions,omitempty"`
	Base           string           `json:"base"`
	SiteOrigin     string           `json:"siteOrigin"`
	Lang           string           `json:"lang"`
	Version        string           `json:"version"`
	Locales        []outline.Locale `json:"locales"`
	Versions       []string         `json:"versions"`
	DefaultVersion string           `json:"defaultVersion"`
	Nav            []nav.Item       `json:"nav"`
	Sidebar        []nav.Item       `json:"sidebar"`
	// Products is set on a portal.
	Products []Product `json:"products,omitempty"`
	Index    Progress  `json:"index"`
	Note     string    `json:"note,omitempty"`
}

// Product is one of a portal's manuals.
type Product struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	// Path narrows a search or a listing to the product.
	Path string `json:"path"`
}

// ProductsOf returns the products of a portal.
func ProductsOf(o *outline.Outline) (products []Product) {
	for _, product := range o.Products() {
		products = append(products, Product{clip(product.Title(), maxLabel), clip(product.Description(), maxDescription), product.Base()})
	}
	return products
}

// Progress is how far the crawler has come.
type Progress struct {
	State catalog.State `json:"state"`
	Pages int           `json:"pages"`
	// Problem says why the site could not be fully read.
	Problem string `json:"problem,omitempty"`
	// Embedded is how many of the pages have their vectors, on a site with embeddings.
	Embedded *int `json:"embedded,omitempty"`
}

var getSiteInfo = define(Tool{
	Name: "get_site_info", Title: "Get site info", ReadOnly: true,
	Description: "Describe this documentation site: its title, languages, versions, navigation and sidebar.",
	advice:      "gives the site's menus, languages and versions.",
}, nil, nil, func(ctx context.Context, call *Call, _ struct{}) (any, error) {
	s, err := call.choose(ctx, filter{})
	if err != nil {
		return nil, err
	}
	listing, err := call.list(ctx, func(o *outline.Outline) []*page.Summary { return o.Pages(s.edition) })
	if err != nil {
		return nil, err
	}
	progress := Progress{catalog.Building, listing.Len(), s.view.Notice(), listing.Embedded()}
	if listing.Ready {
		progress.State = catalog.Ready
	}
	about := listing.About(s.edition, call.About)
	info := SiteInfo{
		Title: about.Title, Description: about.Description, Instructions: about.Instructions,
		Base: call.Scope.Base, SiteOrigin: call.Origin.String(),
		Lang: s.edition.Lang, Version: s.edition.Version,
		Locales: listing.Locales(), Versions: listing.Versions(), DefaultVersion: listing.DefaultVersion(),
		Nav: listing.Menu(call.openRoute()), Sidebar: listing.Sidebar(call.openRoute()),
		Products: ProductsOf(listing.Outline), Index: progress,
	}
	info.fit()
	return info, nil
})

func (info *SiteInfo) fit() {
	whole := *info
	info.Note = sentences(
		when(shrink(info, budget, func(n int) { info.Sidebar = shortMenu(whole.Sidebar, n) }), "The sidebar was shortened to fit; list pages by path for the rest."),
		when(shrink(info, budget, func(n int) { info.Nav = shortMenu(whole.Nav, n) }), "So was nav."),
		when(shrink(info, budget, func(n int) { info.Products = whole.Products[:min(n, len(whole.Products))] }), "So were the products."),
	)
}
