package gateway

import (
	"net/http"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/assets"
	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// explainHome words the failure to admit a caller to a site that is broken, and reports false if it is a refusal.
func explainHome(err error) (failure.Error, bool) {
	explained := failure.Explain(err)
	switch reader.OutcomeOf(err) {
	case reader.Missing:
		explained.Message = "The site has no home page, so nothing is listed. To fix this, " + health.NoHome.Fix + "."
	case reader.Unreadable:
	case reader.Failed:
		explained.Message = "The upstream fails to serve the home page, so agents get errors. To fix this, see that it is running, and read its log."
	default:
		return explained, false
	}
	return explained, true
}

func (x *exchange) serveConsole(string) error { return x.sendConsole(http.StatusOK) }

// refuseConsole sends the console of a broken site all the same, so that it can show the cause.
func (x *exchange) refuseConsole(err error) error {
	if explained, isBroken := explainHome(err); isBroken {
		return x.sendConsole(explained.Status)
	}
	return x.relay(err)
}

func (x *exchange) refuseConsoleSite(err error) error {
	if explained, isBroken := explainHome(err); isBroken {
		return x.fail(explained)
	}
	return x.relay(err)
}

func (x *exchange) sendConsole(status int) error {
	page := x.files[""]
	header := x.beginUncached(page.ContentType)
	header.Set("Content-Security-Policy", assets.ConsoleCSP)
	header.Set("X-Robots-Tag", "noindex")
	header["Origin-Trial"] = x.OriginTrial
	x.write(status, page.Body)
	return nil
}

// consoleSite is what the console knows of a site. The default language and version come first.
type consoleSite struct {
	Title    string           `json:"title"`
	Prefix   string           `json:"prefix"`
	MCP      string           `json:"mcp,omitempty"`
	Tools    []assets.Tool    `json:"tools"`
	Locales  []outline.Locale `json:"locales"`
	Versions []string         `json:"versions"`
	Products []tools.Product  `json:"products,omitempty"`
	Index    consoleIndex     `json:"index"`
}

type consoleIndex struct {
	State   catalog.State    `json:"state"`
	Pages   int              `json:"pages"`
	Problem health.Problem   `json:"problem,omitzero"`
	LeftOut []access.LeftOut `json:"leftOut"`
}

func (x *exchange) serveConsoleSite(string) error {
	view, err := x.caller.Admit(x.r.Context())
	if err != nil {
		return x.fail(err)
	}
	listing, err := view.List(x.r.Context(), (*outline.Outline).All)
	if err != nil {
		return x.fail(err)
	}
	edition, _ := listing.Edition("", "", "") // There is always a default.
	site := consoleSite{
		Title: listing.About(edition, x.About).Title, Prefix: x.Prefix, Tools: x.definitions(),
		Locales: listing.Locales(), Versions: listing.Versions(), Products: tools.ProductsOf(listing.Outline),
		Index: consoleIndex{catalog.Building, listing.Len(), view.Problem(), listing.LeftOut()},
	}
	if listing.Ready {
		site.Index.State = catalog.Ready
	}
	if i := slices.Index(site.Versions, edition.Version); i > 0 {
		site.Versions = slices.Insert(slices.Delete(site.Versions, i, i+1), 0, edition.Version)
	}
	if x.MCP {
		site.MCP = x.origin().String() + route.Escape(x.scope.Base+folder+"mcp")
	}
	return x.sendJSON(http.StatusOK, site)
}
