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
	Base           string           `json:"base"`
	SiteOrigin     string           `json:"siteOrigin"`
	Lang           string           `json:"lang"`
	Version        string           `json:"version"`
	Locales        []outline.Locale `json:"locales"`
	Versions       []string         `json:"versions"`
	DefaultVersion string           `json:"defaultVersion"`
	Nav            []nav.Item       `json:"nav"`
	Sidebar        []nav.Item       `json:"sidebar"`
	Index          Progress         `json:"index"`
}

// Progress is how far the crawler has come.
type Progress struct {
	State catalog.State `json:"state"`
	Pages int           `json:"pages"`
}

var getSiteInfo = define(Tool{
	Name: "get_site_info", Title: "Get site info", ReadOnly: true,
	Description: "Describe this documentation site: its title, languages, versions, navigation and sidebar.",
}, nil, nil, func(ctx context.Context, call *Call, _ struct{}) (any, error) {
	_, edition, err := call.edition(ctx, "", "")
	if err != nil {
		return nil, err
	}
	listing, err := call.list(ctx, func(o *outline.Outline) []*page.Summary { return o.Pages(edition) })
	if err != nil {
		return nil, err
	}
	progress := Progress{catalog.Building, listing.Len()}
	if listing.Ready {
		progress.State = catalog.Ready
	}
	return SiteInfo{
		Title: listing.TitleOf(edition), Description: listing.DescriptionOf(edition),
		Base: call.Scope.Base, SiteOrigin: call.Origin.String(),
		Lang: edition.Lang, Version: edition.Version,
		Locales: listing.Locales(), Versions: listing.Versions(), DefaultVersion: listing.DefaultVersion(),
		Nav: listing.Menu(edition), Sidebar: listing.Sidebar(call.openRoute()),
		Index: progress,
	}, nil
})
