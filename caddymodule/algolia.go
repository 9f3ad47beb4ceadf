package caddymodule

import (
	"context"
	"fmt"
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
	start := d.Token()
	var timeout string
	options := map[string]*string{"app_id": &a.AppID, "api_key": &a.APIKey, "index": &a.Index, "endpoint": &a.Endpoint, "timeout": &timeout}
	for nesting := d.Nesting(); d.NextBlock(nesting); {
		name := d.Val()
		value, known := options[name]
		switch {
		case !known:
			// Cut short, as a key on a line of its own would end up in the log.
			return d.Errf("unknown algolia option %.16q: use app_id, api_key, index, endpoint or timeout", name)
		case *value != "":
			return d.Errf("%s is given twice: keep one", name)
		case !d.AllArgs(value) || *value == "":
			return d.Errf("%s takes one value: write `%s <value>`", name, name)
		case name == "timeout":
			duration, err := caddy.ParseDuration(timeout)
			if err != nil || duration <= 0 {
				return d.Err("timeout must be a positive duration, such as 5s")
			}
			a.Timeout = caddy.Duration(duration)
		}
	}
	for _, name := range []string{"app_id", "api_key", "index"} {
		if *options[name] == "" {
			return fmt.Errorf("search algolia has no %s: %s, at %s:%d", name, usage, start.File, start.Line)
		}
	}
	return nil
}

// Provision expands placeholders and checks the options, without calling Algolia.
func (a *Algolia) Provision(caddy.Context) (err error) {
	config := algolia.Config{AppID: a.AppID, APIKey: a.APIKey, Index: a.Index, Endpoint: a.Endpoint, Timeout: time.Duration(a.Timeout)}
	replacer := caddy.NewReplacer()
	for _, value := range []*string{&config.AppID, &config.APIKey, &config.Index, &config.Endpoint} {
		if *value, err = replacer.ReplaceOrErr(*value, true, true); err != nil {
			return err
		}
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
