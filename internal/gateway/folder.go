package gateway

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/assets"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// Endpoint is a URL in our folder, or a family of them.
type Endpoint struct {
	// Name ends in "*" for a family.
	Name string
	// Call marks a POST from a script or a program, which must come from an allowed origin. The rest are GETs.
	Call bool
	// Get marks a call that may also be a GET, for agents that can only fetch.
	Get bool
	// Open marks an endpoint that does not begin by admitting its caller to the home page. It must serve the same to
	// everyone, or ask the site as the caller itself.
	Open bool

	enabled func(*Gateway) bool
	serve   func(x *exchange, rest string) error
	// refuse, if set, answers a caller who is not admitted.
	refuse func(x *exchange, err error) error
}

func always(*Gateway) bool       { return true }
func hasConsole(g *Gateway) bool { return g.Console }
func hasCustom(g *Gateway) bool  { return g.Custom != nil }

// Endpoints lists all that is served under _webmcp/. The first match counts.
func Endpoints() []Endpoint { return endpoints }

var endpoints = []Endpoint{
	{Name: "bootstrap.*", Open: true, enabled: always, serve: (*exchange).serveBootstrap},
	{Name: "call/*", Call: true, Get: true, Open: true, enabled: always, serve: (*exchange).serveCall},
	{Name: "mcp", Call: true, enabled: func(g *Gateway) bool { return g.MCP }, serve: (*exchange).serveMCP},
	{Name: "check/*", Call: true, enabled: hasCustom, serve: (*exchange).serveCheck},
	{Name: "tools.json", enabled: hasCustom, serve: (*exchange).serveManifest},
	{Name: "tools/*", enabled: hasCustom, serve: (*exchange).serveToolScript},
	{Name: skillFile, enabled: always, serve: (*exchange).serveSkill},
	{Name: "console.json", enabled: hasConsole, serve: (*exchange).serveConsoleSite, refuse: (*exchange).refuseConsoleSite},
	{Name: "", enabled: hasConsole, serve: (*exchange).serveConsole, refuse: (*exchange).refuseConsole},
	{Name: "*", Open: true, enabled: always, serve: (*exchange).serveAsset},
}

var errNoEndpoint = failure.New(http.StatusNotFound, "There is nothing at this URL.")

func (x *exchange) serveFolder(name string) error {
	endpoint := endpoints[slices.IndexFunc(endpoints, func(e Endpoint) bool { return route.Match(e.Name, name) })]
	if !endpoint.enabled(x.Gateway) {
		return x.fail(errNoEndpoint)
	}
	refusal, methods := x.relay, []string{http.MethodGet, http.MethodHead}
	if endpoint.Call {
		if refusal, methods = x.fail, []string{http.MethodPost}; !x.checkOrigin() {
			return x.fail(failure.New(http.StatusForbidden, "This origin may not call the site's tools. The site's operator can add it to exposed_to."))
		} else if x.r.Method == http.MethodOptions {
			return x.servePreflight()
		}
		if endpoint.Get {
			methods = append(methods, http.MethodGet, http.MethodHead)
		}
	}
	if !slices.Contains(methods, x.r.Method) {
		x.w.Header().Set("Allow", strings.Join(methods, ", "))
		return x.fail(failure.New(http.StatusMethodNotAllowed, "Use %s.", methods[0]))
	}
	if err := x.claimURL(); err != nil {
		return refusal(err)
	}
	if !endpoint.Open {
		if _, err := x.caller.Admit(x.r.Context()); err != nil && endpoint.refuse != nil {
			return endpoint.refuse(x, err)
		} else if err != nil {
			return refusal(err)
		}
	}
	return endpoint.serve(x, strings.TrimPrefix(name, strings.TrimSuffix(endpoint.Name, "*")))
}

func (x *exchange) sendBytes(contentType, key string, body []byte) error {
	return x.sendRendered(contentType, key, func() ([]byte, error) { return body, nil })
}

// serveBootstrap answers to any hash, since cached pages name the script of an earlier config or release.
func (x *exchange) serveBootstrap(string) error {
	if header := x.begin(); x.url.Path == x.script {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	return x.sendBytes(assets.JavaScript, x.script, x.bootstrap)
}

func (x *exchange) serveAsset(name string) error {
	if name+"/" == folder && x.Console {
		x.begin().Set("Location", route.Escape(x.scope.Base+folder))
		x.w.WriteHeader(http.StatusPermanentRedirect)
		return nil
	}
	file, ok := x.files[name]
	if !ok || file.Console && !x.Console {
		return x.fail(errNoEndpoint)
	}
	x.begin()
	return x.sendBytes(file.ContentType, folder+name, file.Body)
}

func (x *exchange) serveManifest(string) error {
	x.begin()
	return x.sendBytes("application/json", folder+"tools.json", x.Custom.Manifest(x.scope.Base, x.ExposedTo))
}

func (x *exchange) serveToolScript(file string) error {
	script, ok := x.Custom.Script(file)
	if !ok {
		return x.fail(errNoEndpoint)
	}
	x.begin()
	return x.sendBytes(assets.JavaScript, folder+"tools/"+file, script)
}

func (x *exchange) serveCheck(name string) error {
	input, err := x.readInput()
	if err != nil {
		return x.fail(err)
	}
	values, err := x.Custom.Check(name, input)
	if err != nil {
		return x.fail(err)
	}
	return x.sendJSON(http.StatusOK, values)
}

func (x *exchange) newCall() *tools.Call {
	return &tools.Call{Caller: x.caller, Scope: x.scope, Origin: x.origin(), Host: x.host, Prefix: x.Prefix, About: x.About}
}

func (x *exchange) serveCall(name string) error {
	i := slices.IndexFunc(x.Tools, func(t *tools.Tool) bool { return t.Name == name })
	if i < 0 {
		var names []string
		for _, tool := range x.Tools {
			names = append(names, tool.Name)
		}
		return x.fail(failure.New(http.StatusNotFound, "There is no such tool. This site has: %s.", strings.Join(names, ", ")))
	}
	result, err := x.run(x.Tools[i], x.url.Query())
	if err != nil {
		return x.fail(err)
	}
	return x.sendJSON(http.StatusOK, result)
}

func (x *exchange) run(tool *tools.Tool, query url.Values) (any, error) {
	call := x.newCall()
	call.OpenPage = query.Get("page")
	query.Del("page")
	if x.r.Method == http.MethodPost && tool.NeedsBrowser && query.Has("input") {
		return x.runWithDocument(tool, call, []byte(query.Get("input")))
	}
	input, err := x.inputOf(tool, query)
	if err != nil {
		return nil, err
	}
	return x.runTool(tool, call, input)
}

// inputOf returns the body of a POST, or the query of a GET.
func (x *exchange) inputOf(tool *tools.Tool, query url.Values) ([]byte, error) {
	if x.r.Method == http.MethodPost {
		return x.readInput()
	}
	if !tool.ReadOnly {
		x.w.Header().Set("Allow", http.MethodPost)
		return nil, failure.New(http.StatusMethodNotAllowed, "Use POST: only read-only tools answer a GET.")
	}
	// Query drops a pair that it cannot read, and the tool would then answer another question.
	if _, err := url.ParseQuery(x.url.RawQuery); err != nil {
		return nil, failure.New(http.StatusBadRequest, `The URL's query is malformed. Percent-encode its values: %%25 for "%%", %%3B for ";".`)
	}
	return tool.FromQuery(query), nil
}
