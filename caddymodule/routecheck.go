package caddymodule

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/caddyauth"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/headers"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"
)

func init() { caddy.RegisterModule(routeCheck{}) }

// routeCheck refuses a server whose routes would make webmcp half work. A handler cannot see the routes around it while
// it is provisioned, but named routes are provisioned after all others, also by "caddy validate". So this is the
// handler of a named route that nothing invokes.
type routeCheck struct{}

func addRouteCheck(server *caddyhttp.Server) {
	if server.NamedRoutes == nil {
		server.NamedRoutes = map[string]*caddyhttp.Route{}
	}
	server.NamedRoutes["webmcp placement"] = &caddyhttp.Route{HandlersRaw: []json.RawMessage{[]byte(`{"handler": "webmcp_route_check"}`)}}
}

func (routeCheck) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "http.handlers.webmcp_route_check", New: func() caddy.Module { return new(routeCheck) }}
}

func (routeCheck) ServeHTTP(w http.ResponseWriter, r *http.Request, next caddyhttp.Handler) error {
	return next.ServeHTTP(w, r)
}

func (routeCheck) Provision(ctx caddy.Context) (err error) {
	server := ctx.Value(caddyhttp.ServerCtxKey).(*caddyhttp.Server)
	walkRoutes(server, server.Routes, position{base: "/"}, 0, func(h *Handler, at position) { err = cmp.Or(err, h.checkPosition(at)) })
	return err
}

func (h *Handler) checkPosition(at position) error {
	base := cmp.Or(h.settings.base, at.base)
	site := strings.Join(at.hosts, ", ") + base
	for _, s := range at.passed {
		switch outer := s.handler.(type) {
		case *Handler:
			if outer != h && cmp.Or(outer.settings.base, s.base) == base {
				return fmt.Errorf("webmcp is given twice for %s; keep one, with the options of both", site)
			}
		case *headers.Handler:
			if at.guarded && removesAuthorization(outer.Request) {
				return fmt.Errorf("webmcp for %s reads pages as the visitor, but request_header takes away their Authorization "+
					"header before it; move that request_header after webmcp, into the same handle or route block", site)
			}
		}
	}
	return nil
}

func removesAuthorization(ops *headers.HeaderOps) bool {
	return ops != nil && (ops.Set.Get("Authorization") != "" ||
		slices.ContainsFunc(ops.Delete, func(name string) bool { return strings.EqualFold(name, "Authorization") }))
}

// mayRefuse reports whether a handler is of a kind that turns visitors away for their credentials.
func mayRefuse(handler caddyhttp.MiddlewareHandler) bool {
	switch h := handler.(type) {
	case *caddyauth.Authentication:
		return true
	case *reverseproxy.Handler:
		return len(h.HandleResponse) > 0 // forward_auth
	case *caddyhttp.StaticResponse:
		status, _ := strconv.Atoi(h.StatusCode.String()) // a placeholder is neither
		return status == http.StatusUnauthorized || status == http.StatusForbidden
	}
	return false
}
