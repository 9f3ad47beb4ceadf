package caddymodule

import (
	"context"
	"time"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"

	"github.com/caddywebmcp/caddy-webmcp/search"
	"github.com/caddywebmcp/caddy-webmcp/search/algolia"
)

func init() { caddy.RegisterModule(new(Algolia)) }

// Algolia answers search_docs from an existing Algolia DocSearch index. Its strings may hold global placeholders such as
// {env.ALGOLIA_KEY} and {file./run/secrets/algolia}.
type Algolia struct {
	// The Algolia application ID. Required.
	AppID string `json:"app_id,omitempty"`
	// A search-only API key. It is sent to Algolia and nowhere else. Required.
	APIKey string `json:"api_key,omitempty"`
	// The name of the index. Required.
	Index string `json:"index,omitempty"`
	// A URL to call instead of Algolia's own hosts, such as a proxy's.
	Endpoint string `json:"endpoint,omitempty"`
	// How long a search may take, retries included. Default: 5s.
	Timeout caddy.Duration `json:"timeout,omitempty"`

	provider *algolia.Provider
}

// CaddyModule returns the Caddy module information.
func (*Algolia) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "http.handlers.webmcp.search.algolia", New: func() caddy.Module { return new(Algolia) }}
}

var algoliaOptions = map[string]option[Algolia]{
	"app_id":   one("<id>", func(a *Algolia) *string { return &a.AppID }),
	"api_key":  one("<key>", func(a *Algolia) *string { return &a.APIKey }),
	"index":    one("<name>", func(a *Algolia) *string { return &a.Index }),
	"endpoint": one("<url>", func(a *Algolia) *string { return &a.Endpoint }),
	"timeout":  positive("<a duration, such as 5s>", caddy.ParseDuration, func(a *Algolia) *caddy.Duration { return &a.Timeout }),
}

// UnmarshalCaddyfile reads:
//
//	search algolia {
//		app_id   <id>
//		api_key  <key>
//		index    <name>
//		endpoint <url>
//		timeout  <duration>
//	}
func (a *Algolia) UnmarshalCaddyfile(d *caddyfile.Dispenser) error {
	const usage = "write app_id, api_key and index on lines of their own in a block after `search algolia`"
	d.Next() // the provider's name
	if d.NextArg() {
		return d.Err("search algolia takes no arguments: " + usage)
	}
	start := lineAt(d)
	if err := parseBlock(d, "algolia", algoliaOptions, a, func() error { return nil }); err != nil {
		return err
	}
	for _, required := range [][2]string{{"app_id", a.AppID}, {"api_key", a.APIKey}, {"index", a.Index}} {
		if required[1] == "" {
			return start.Errf("search algolia has no %s: %s", required[0], usage)
		}
	}
	return nil
}

// Provision expands placeholders and checks the options, without calling Algolia.
func (a *Algolia) Provision(caddy.Context) (err error) {
	config := algolia.Config{AppID: a.AppID, APIKey: a.APIKey, Index: a.Index, Endpoint: a.Endpoint, Timeout: time.Duration(a.Timeout)}
	if err := expandPlaceholders(&config.AppID, &config.APIKey, &config.Index, &config.Endpoint); err != nil {
		return err
	}
	a.provider, err = algolia.New(config)
	return err
}

// Search implements [search.Provider].
func (a *Algolia) Search(ctx context.Context, query search.Query) ([]search.Group, error) {
	return a.provider.Search(ctx, query)
}

// Cleanup drops idle connections.
func (a *Algolia) Cleanup() error {
	if a.provider != nil {
		a.provider.Close()
	}
	return nil
}

var (
	_ caddyfile.Unmarshaler = (*Algolia)(nil)
	_ caddy.Provisioner     = (*Algolia)(nil)
	_ caddy.CleanerUpper    = (*Algolia)(nil)
	_ search.Provider       = (*Algolia)(nil)
)
