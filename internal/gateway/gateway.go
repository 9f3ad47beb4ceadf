// Package gateway tells our URLs from the upstream's, admits callers, and writes our answers.
package gateway

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/assets"
	"github.com/caddywebmcp/caddy-webmcp/inject"
	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/custom"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/internal/spool"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// folder holds all our URLs but twins and the llms files.
const folder = "_webmcp/"

// Config is one directive's settings.
type Config struct {
	Sites *site.Sites
	// About holds what the operator has configured, which may be nothing.
	About outline.About
	// PublicOrigin is nil to use each request's.
	PublicOrigin           *url.URL
	ExposedTo, OriginTrial []string
	// Tools are the enabled built-in tools, which are published with Prefix before their names.
	Tools  []*tools.Tool
	Prefix string
	// Custom is nil if the site has no tools of its own.
	Custom             *custom.Set
	MCP, Console, Hint bool
	// Log adds a tool call to the access log entry of the request that has ctx.
	Log func(ctx context.Context, call usage.Event)
	// Memory is the handler's whole allowance, in bytes.
	Memory int64
}

// Gateway serves the sites of one directive.
type Gateway struct {
	Config
	scope     route.Scope
	injector  *inject.Injector
	variants  *variantCache
	spool     *spool.Spool
	origins   *http.CrossOriginProtection
	mcp       http.Handler
	probe     scriptProbe
	script    string // its route
	bootstrap []byte
	files     map[string]assets.File
}

// New returns a Gateway, which must be closed.
func New(config Config) *Gateway {
	g := &Gateway{Config: config, scope: config.Sites.Scope, variants: newVariantCache(config.Memory / 4), files: assets.Files()}
	g.spool = spool.New(g.Sites.CacheDir)
	g.origins, g.mcp = g.newOriginCheck(), g.newMCP()
	g.bootstrap = assets.Bootstrap(assets.Config{
		Base: g.scope.Base, Prefix: g.Prefix, ExposedTo: g.ExposedTo, Tools: g.definitions(), Custom: g.Custom != nil,
	})
	sum := sha256.Sum256(g.bootstrap)
	g.script = fmt.Sprintf("%s%sbootstrap.%x.js", g.scope.Base, folder, sum[:6])
	policyOrigins := g.ExposedTo
	if g.Custom != nil {
		policyOrigins = slices.Concat(policyOrigins, slices.DeleteFunc(g.Custom.ExposedTo(), func(o string) bool { return slices.Contains(g.ExposedTo, o) }))
	}
	g.injector = inject.New(inject.Config{
		Script: route.Escape(g.script), Integrity: assets.Integrity(g.bootstrap),
		Endpoint: route.Escape(g.scope.Base + folder), Module: route.Escape(g.scope.Base + folder + assets.Lazy), Modules: g.Custom != nil,
		Origin: g.PublicOrigin, ExposedTo: policyOrigins, OriginTrial: g.OriginTrial,
		Index: route.Escape(g.scope.Base + indexName), Hint: g.Hint,
		Memory:  g.Memory * 5 / 8,
		Observe: func(outcome inject.Outcome) { metrics.Responses.WithLabelValues(string(outcome)).Inc() },
	})
	return g
}

func (g *Gateway) definitions() []assets.Tool {
	definitions := []assets.Tool{}
	for _, t := range g.Tools {
		definitions = append(definitions, assets.Tool{
			Name: t.Name, Title: t.Title, Description: t.Description, InputSchema: t.InputSchema, ReadOnly: t.ReadOnly,
		})
	}
	return definitions
}

// Close stops the background work.
func (g *Gateway) Close() {
	g.injector.Close()
	g.spool.Close()
	g.variants.StopAllGoroutines()
}

// Next is the rest of the server.
type Next = func(http.ResponseWriter, *http.Request) error

// exchange is one request on its way through the gateway.
type exchange struct {
	*Gateway
	w    http.ResponseWriter
	r    *http.Request
	next Next
	// url is as the client sent it. Path is its route, or empty if it names none.
	url    *url.URL
	path   string
	host   string
	guard  *access.Guard
	caller *access.Caller
	usage  *usage.Counts
	// mcpClient is the name that an MCP client has given.
	mcpClient string
	// lease pays for the answer while it is being built.
	lease *budget.Lease
}

// Serve answers a request or has next answer it. Sent is its URL before any rewrite.
func (g *Gateway) Serve(w http.ResponseWriter, r *http.Request, sent *url.URL, next Next) error {
	rest, inScope := g.scope.Cut(sent.Path)
	// The twin of the base may be written /docs.md.
	if !inScope && !g.scope.IsBareBase(strings.TrimSuffix(sent.Path, ".md")) || !ValidHost(r.Host) {
		return next(w, r)
	}
	x := exchange{Gateway: g, w: w, r: r, next: next, url: sent, host: strings.ToLower((&url.URL{Host: r.Host}).Hostname())}
	defer func() { x.lease.Release() }()
	siteAt := g.Sites.For
	if name := path.Base(rest); strings.HasPrefix(rest, folder) || name == indexName || name == fullName {
		siteAt = g.Sites.ForIndex
	}
	s := siteAt(x.host)
	x.guard, x.usage = s.Guard, s.Usage()
	x.path, _ = route.Of(sent)
	if name, ours := strings.CutPrefix(rest, folder); ours || rest+"/" == folder {
		inject.Bypass(w, r)
		return x.serveFolder(name)
	}
	var serve func() error
	switch _, name := path.Split(route.Bare(x.path)); {
	case x.path == "" || r.Method != http.MethodGet && r.Method != http.MethodHead:
		return x.pass()
	case g.Sites.CheckToken.Answer(w, r, x.path):
		return nil
	case name == indexName || name == fullName:
		x.path = route.Bare(x.path)
		serve = func() error { return x.serveLLMs(name) }
	case rest == skillsIndex:
		serve = x.serveSkillsIndex
	case strings.HasSuffix(name, ".md") && !x.scope.Excludes(x.path):
		serve = x.serveTwin
	case prefersMarkdown(r.Header) && !route.IsAsset(name) && !x.scope.Excludes(x.path):
		x.caller = x.guard.Caller(r, x.path)
		return x.serveNegotiated()
	default:
		return x.pass()
	}
	if err := x.claimURL(); err != nil {
		return x.relay(err)
	}
	return serve()
}

// claimURL takes the request as one for a URL of ours, unless a rule that names the URL refuses the caller.
func (x *exchange) claimURL() error {
	path := route.New(cleaned(x.url.Path), "")
	named, err := x.guard.CheckOwnURL(x.r, path)
	x.caller = x.guard.Caller(x.r, x.path)
	x.caller.Private = x.caller.Private || named
	return err
}

// pass has the upstream answer, with the tag if that is a page.
func (x *exchange) pass() error {
	if len(x.scope.Exclude) > 0 && x.scope.Excludes(route.New(cleaned(x.url.Path), x.url.RawQuery)) {
		inject.Bypass(x.w, x.r)
		return x.next(x.w, x.r)
	}
	page := inject.Page{URL: x.url, Reachable: x.scriptIsReachable}
	if x.path != "" {
		page.Twin, page.Index = route.Escape(x.scope.Twin(x.path)), x.indexOf(x.path)
	}
	return x.injector.Serve(x.w, x.r, page, x.next)
}

// indexOf returns the escaped path of the most specific llms.txt that lists a page.
func (x *exchange) indexOf(page string) string {
	return route.Escape(cmp.Or(x.guard.IndexDir(page), x.scope.Base) + indexName)
}

// cleaned returns the path as a file server reads it.
func cleaned(p string) string {
	if clean := path.Clean(p); !strings.HasSuffix(p, "/") || clean == "/" {
		return clean
	}
	return path.Clean(p) + "/"
}

// ValidHost reports whether host, with or without a port, can be written into URLs and Markdown as it is.
func ValidHost(host string) bool {
	return host != "" && len(host) <= 260 && !strings.ContainsFunc(host, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && (r < 'A' || r > 'Z') && !strings.ContainsRune(".-_:[]", r)
	})
}

// origin is for the URLs that we print.
func (x *exchange) origin() *url.URL {
	if x.PublicOrigin != nil {
		return x.PublicOrigin
	}
	origin := &url.URL{Scheme: "http", Host: strings.ToLower(x.r.Host)}
	// A TLS terminator need not be trusted for this: a caller who lies gets only their own answer wrong.
	if proto, _, _ := strings.Cut(x.r.Header.Get("X-Forwarded-Proto"), ","); x.r.TLS != nil || strings.EqualFold(proto, "https") {
		origin.Scheme = "https"
	}
	return origin
}
