package caddymodule

import (
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/reverseproxy"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// pathRules are the routes around a handler that match by path and may refuse a request. It implements access.Rules.
type pathRules struct {
	server *caddyhttp.Server
	base   string
	rules  []pathRule
}

// pathRule is one matcher that looks at the path, and the route that it belongs to.
type pathRule struct {
	matcher caddyhttp.RequestMatcherWithError
	route   *caddyhttp.Route
}

// harmlessHandlers never refuse a request themselves.
var harmlessHandlers = []string{
	"webmcp", "copy_response", "copy_response_headers", "encode", "file_server", "headers", "log_append", "map",
	"push", "request_body", "rewrite", "templates", "tracing", "vars",
}

func findPathRules(server *caddyhttp.Server, handler *Handler, base string) *pathRules {
	found := &pathRules{server: server, base: base}
	for i, r := range server.Routes {
		applies := position{}.narrowedBy(r.MatcherSets).hosts == nil
		walkRoutes(server, server.Routes[i:i+1], position{}, 0, func(h *Handler, _ position) { applies = applies || h == handler })
		if applies {
			found.addRoutes(server.Routes[i:i+1], 0)
		}
	}
	return found
}

// addRoutes reports whether any of the routes may refuse a request.
func (p *pathRules) addRoutes(routes caddyhttp.RouteList, invokes int) (anyRefuses bool) {
	for i := range routes {
		refuses := false
		for _, handler := range routes[i].Handlers {
			switch h := handler.(type) {
			case *caddyhttp.Subroute:
				refuses = p.addRoutes(h.Routes, invokes) || refuses
			case *caddyhttp.Invoke:
				if named := p.server.NamedRoutes[h.Name]; named != nil && invokes < maxInvokes {
					refuses = p.addRoutes(caddyhttp.RouteList{*named}, invokes+1) || refuses
				}
			case *reverseproxy.Handler:
				refuses = refuses || len(h.HandleResponse) > 0 // forward_auth
			default:
				refuses = refuses || !slices.Contains(harmlessHandlers, caddy.GetModuleName(h))
			}
		}
		if refuses {
			p.addMatchers(routes[i].MatcherSets, &routes[i])
		}
		anyRefuses = anyRefuses || refuses
	}
	return anyRefuses
}

var readsPath = regexp.MustCompile(`path|uri`)

func (p *pathRules) addMatchers(sets []caddyhttp.MatcherSet, r *caddyhttp.Route) {
	for _, matcher := range slices.Concat(sets...) {
		switch m := matcher.(type) {
		case *caddyhttp.MatchNot:
			p.addMatchers(m.MatcherSets, r)
		case *caddyhttp.MatchExpression:
			if readsPath.MatchString(m.Expr) {
				p.rules = append(p.rules, pathRule{m, r})
			}
		case *caddyhttp.MatchPath, *caddyhttp.MatchPathRE, *caddyhttp.VarsMatcher, *caddyhttp.MatchVarsRE:
			p.rules = append(p.rules, pathRule{m.(caddyhttp.RequestMatcherWithError), r})
		}
	}
}

// requestsFor returns r as if it asked for a route: with the base, and without it as inside handle_path.
// Each has variables of its own, since matchers set some.
func (p *pathRules) requestsFor(r *http.Request, path string) (requests []*http.Request) {
	for _, path := range slices.Compact([]string{path, "/" + strings.TrimPrefix(strings.TrimPrefix(path, p.base), "/")}) {
		other := r.WithContext(context.Background())
		other.URL = route.URL(path)
		requests = append(requests, caddyhttp.PrepareRequest(other, caddy.NewReplacer(), nil, p.server))
	}
	return requests
}

func matchesAny(match func(*http.Request) (bool, error), requests []*http.Request) bool {
	return slices.ContainsFunc(requests, func(r *http.Request) bool {
		matches, err := match(r)
		return matches && err == nil
	})
}

func (p *pathRules) Matching(path string) string {
	if len(p.rules) == 0 {
		return ""
	}
	requests, matching := p.requestsFor(&http.Request{Method: http.MethodGet}, path), make([]byte, len(p.rules))
	for i, rule := range p.rules {
		// An expression may need more of a request than its path, and would log an error for each page.
		if _, isExpression := rule.matcher.(*caddyhttp.MatchExpression); !isExpression && matchesAny(rule.matcher.MatchWithError, requests) {
			matching[i] = 1
		}
	}
	return string(matching)
}

func (p *pathRules) Names(r *http.Request, path, unlike string) (named, responds bool) {
	if len(p.rules) == 0 {
		return false, false
	}
	requests, others := p.requestsFor(r, path), p.requestsFor(r, unlike)
	for _, rule := range p.rules {
		if matchesAny(rule.matcher.MatchWithError, requests) && !matchesAny(rule.matcher.MatchWithError, others) {
			named = true
			responds = responds || alwaysResponds(*rule.route) && matchesAny(rule.route.MatcherSets.AnyMatchWithError, requests)
		}
	}
	return named, responds
}

// alwaysResponds reports whether a route answers every request that it matches with a status from the config.
func alwaysResponds(r caddyhttp.Route) bool {
	return slices.ContainsFunc(r.Handlers, func(handler caddyhttp.MiddlewareHandler) bool {
		switch h := handler.(type) {
		case *caddyhttp.StaticResponse, *caddyhttp.StaticError:
			return true
		case *caddyhttp.Subroute:
			return slices.ContainsFunc(h.Routes, func(r caddyhttp.Route) bool { return len(r.MatcherSets) == 0 && alwaysResponds(r) })
		}
		return false
	})
}
