package caddymodule

import (
	"errors"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"

	"github.com/caddywebmcp/caddy-webmcp/internal/embedding"
)

func init() { caddy.RegisterModule(new(LocalSearch)) }

// LocalSearch answers search_docs from an index of the site's own pages, as is the default. Its strings may hold global
// placeholders such as {env.OPENAI_API_KEY}.
type LocalSearch struct {
	// A model that lets search match by meaning too. The text of all listed pages, and queries, are sent to it.
	// Default: none, and no text leaves the server.
	Embeddings *Embeddings `json:"embeddings,omitempty"`
	// The bearer token for the embeddings API. It is sent there and nowhere else.
	APIKey string `json:"api_key,omitempty"`

	client *embedding.Client
}

// Embeddings names a model behind an OpenAI-style API.
type Embeddings struct {
	// The API's base URL, such as http://localhost:11434/v1. Requests go to /embeddings under it. Required.
	URL string `json:"url,omitempty"`
	// The model's name. Vectors are cached under it, so it must change when the model does. Required.
	Model string `json:"model,omitempty"`
}

// CaddyModule returns the Caddy module information.
func (*LocalSearch) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "http.handlers.webmcp.search.local", New: func() caddy.Module { return new(LocalSearch) }}
}

var localOptions = map[string]option[LocalSearch]{
	"api_key": one("<key>", func(l *LocalSearch) *string { return &l.APIKey }),
	"embeddings": {usage: "<base URL> <model>", min: 2, max: 2, apply: func(l *LocalSearch, args []string) error {
		l.Embeddings = &Embeddings{URL: args[0], Model: args[1]}
		return nil
	}},
}

// UnmarshalCaddyfile reads:
//
//	search local {
//		embeddings <base URL> <model>
//		api_key    <key>
//	}
func (l *LocalSearch) UnmarshalCaddyfile(d *caddyfile.Dispenser) error {
	d.Next() // the provider's name
	if d.NextArg() {
		return d.Err("search local takes no arguments: write embeddings <base URL> <model> on a line of its own in a block after it")
	}
	return parseBlock(d, "search local", localOptions, l, func() error { return nil })
}

// Provision expands placeholders and checks the options, without calling the API.
func (l *LocalSearch) Provision(ctx caddy.Context) error {
	if l.Embeddings == nil {
		if l.APIKey != "" {
			return errors.New("api_key is for embeddings: add embeddings <base URL> <model>, or remove it")
		}
		return nil
	}
	url, model, key := l.Embeddings.URL, l.Embeddings.Model, l.APIKey
	err := expandPlaceholders(&url, &model, &key)
	if err == nil {
		l.client, err = embedding.New(url, model, key, ctx.Slogger())
	}
	return err
}

// expandPlaceholders refuses a placeholder that is unknown or empty.
func expandPlaceholders(values ...*string) (err error) {
	replacer := caddy.NewReplacer()
	for _, value := range values {
		if *value, err = replacer.ReplaceOrErr(*value, true, true); err != nil {
			return err
		}
	}
	return nil
}

var (
	_ caddyfile.Unmarshaler = (*LocalSearch)(nil)
	_ caddy.Provisioner     = (*LocalSearch)(nil)
)
