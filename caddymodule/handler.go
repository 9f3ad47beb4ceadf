package caddymodule

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
	"github.com/caddyserver/caddy/v2/modules/caddyevents"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"go.uber.org/zap"

	"github.com/caddywebmcp/caddy-webmcp/internal/gateway"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

func init() { caddy.RegisterModule(new(Handler)) }

// Handler makes the site behind it usable by AI agents. It adds WebMCP tools to each page, and serves Markdown twins,
// llms.txt, search and MCP.
type Handler struct {
	Config

	settings settings
	server   *caddyhttp.Server
	logger   *slog.Logger

	starting sync.Once
	sites    *site.Sites
	gateway  *gateway.Gateway
}

// CaddyModule returns the Caddy module information.
func (*Handler) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "http.handlers.webmcp", New: func() caddy.Module { return new(Handler) }}
}

// Provision takes no lock and starts no crawl, since "caddy validate" runs it beside a live server.
func (h *Handler) Provision(ctx caddy.Context) (err error) {
	h.logger = ctx.Slogger()
	h.server, _ = ctx.Value(caddyhttp.ServerCtxKey).(*caddyhttp.Server)
	if h.server == nil {
		return fmt.Errorf("webmcp works only in the routes of an HTTP server")
	}
	addRouteCheck(h.server)
	replacer := caddy.NewReplacer()
	if h.settings, err = h.resolve(func(s string) string { return replacer.ReplaceKnown(s, "") }); err != nil {
		return err
	}
	s := &h.settings
	if len(h.Tools) > 0 {
		if s.gateway.Custom, err = s.loadTools(h.Tools); err != nil {
			return err
		}
	}
	if h.SearchRaw != nil {
		module, err := ctx.LoadModule(&h.Config, "SearchRaw")
		if err != nil {
			return fmt.Errorf("loading the search provider: %w", err)
		}
		switch module := module.(type) {
		case *LocalSearch:
			if s.sites.Index != nil {
				s.sites.Index.Embeddings = module.client
			}
		case search.Provider:
			s.sites.Provider, s.sites.Index = module, nil
		default:
			return fmt.Errorf("the module %T is not a search provider", module)
		}
	}
	// Pages take most of the memory. Converted pages and finished twins share the rest.
	if s.sites.Reader, err = reader.New(h.Content, h.Ignore, s.gateway.Memory/8); err != nil {
		return err
	}
	if err := metrics.Register(ctx.GetMetricsRegistry()); err != nil {
		return err
	}
	events, err := ctx.App("events")
	if err != nil {
		return err
	}
	return events.(*caddyevents.App).Subscribe(&caddyevents.Subscription{
		Events: []string{"started", "stopping"}, Handlers: []caddyevents.Handler{lifecycle{h}},
	})
}

type lifecycle struct{ *Handler }

func (l lifecycle) Handle(_ context.Context, event caddy.Event) error {
	l.starting.Do(l.start)
	// Cleanup comes in no order, and the crawlers must not go on using handlers that have had theirs.
	if event.Name() == "stopping" && l.sites != nil {
		l.sites.Stop()
	}
	return nil
}

// start runs once the server's routes are complete: when the config has started, or at a request that comes sooner.
func (h *Handler) start() {
	s, place := h.settings, locate(h.server, h)
	scope := route.Scope{Base: place.base, Exclude: s.exclude}
	if s.base != "" {
		scope.Base = s.base
	}
	for i, start := range s.sites.Crawl.Start {
		s.sites.Crawl.Start[i] = scope.Under(start)
	}
	h.warnOfTrialTokens(place)
	listener := listenerOf(h.server)
	s.sites.Scope, s.sites.Fetcher, s.sites.Logger = scope, fetcher{h}, h.logger
	s.sites.Rules = findPathRules(h.server, h, scope.Base)
	s.sites.Hosts, s.sites.Patterns, s.sites.Origin = place.hosts, place.patterns, listener.origin
	// A server's name would not do: the Caddyfile numbers servers anew when one is added.
	s.sites.Key = fmt.Sprint(h.server.Listen, " ", scope.Base, " ", place.duplicates)
	h.sites = site.Start(context.WithValue(context.Background(), http.LocalAddrContextKey, listener.address), s.sites)
	s.gateway.Sites, s.gateway.Log = h.sites, logCall
	h.gateway = gateway.New(s.gateway)
	running.Store(h, h.sites)
}

// logCall adds a field to a request's access log entry, which Caddy writes only if the site has a log directive.
func logCall(ctx context.Context, call usage.Event) {
	if fields, ok := ctx.Value(caddyhttp.ExtraLogFieldsCtxKey).(*caddyhttp.ExtraLogFields); ok {
		fields.Set(zap.Reflect("webmcp", call))
	}
}

// ServeHTTP implements caddyhttp.MiddlewareHandler.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request, next caddyhttp.Handler) error {
	h.starting.Do(h.start)
	// Inside handle_path the URL has already been changed, and ours are those that the client sends.
	sent := r.Context().Value(caddyhttp.OriginalRequestCtxKey).(http.Request).URL
	owner := ownerOf(r)
	outer := *owner
	if outer != nil && outer.claim(sent.Path) >= h.claim(sent.Path) {
		return next.ServeHTTP(w, r)
	}
	*owner = h
	defer func() { *owner = outer }() // for handle_errors
	if mark, isFetch := r.Context().Value(fetchKey{}).(*fetchMark); isFetch {
		mark.handler = h
		caddyhttp.SetVar(r.Context(), caddyhttp.LogSkipVar, true)
		if h.gateway.IsProbe(sent) {
			return nil
		}
		return next.ServeHTTP(w, r)
	}
	// What the templates directive includes in a page is part of that page.
	if h.gateway == nil || r.Header["Caddy-Templates-Include"] != nil {
		return next.ServeHTTP(w, r)
	}
	return h.gateway.Serve(w, r, sent, next.ServeHTTP)
}

// ownerOf returns the place for the handler that owns the URL, among those that the request has reached. The variable
// is set only once: a reverse proxy's spare connection attempt may still be reading the variables after the response.
func ownerOf(r *http.Request) **Handler {
	const name = "webmcp.owner"
	owner, ok := caddyhttp.GetVar(r.Context(), name).(**Handler)
	if !ok {
		owner = new(*Handler)
		caddyhttp.SetVar(r.Context(), name, owner)
	}
	return owner
}

// claim ranks the handlers that one request passes through, in whichever order: the longest base owns the URL.
func (h *Handler) claim(path string) int {
	if h.sites == nil || !h.sites.Scope.Contains(path) && !h.sites.Scope.IsBareBase(strings.TrimSuffix(path, ".md")) {
		return 0
	}
	return len(h.sites.Scope.Base)
}

// Cleanup releases the sites. A cache stays open if the next config uses it.
func (h *Handler) Cleanup() error {
	h.starting.Do(func() {})
	running.Delete(h)
	if h.gateway != nil {
		h.sites.Close()
		h.gateway.Close()
	}
	if h.settings.sites.Reader != nil {
		h.settings.sites.Reader.Close()
	}
	return nil
}

var (
	_ caddy.Provisioner           = (*Handler)(nil)
	_ caddy.CleanerUpper          = (*Handler)(nil)
	_ caddyfile.Unmarshaler       = (*Handler)(nil)
	_ caddyhttp.MiddlewareHandler = (*Handler)(nil)
)
