package caddymodule

import (
	"net/url"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp/rewrite"

	"github.com/caddywebmcp/caddy-webmcp/internal/gateway"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// placement is what the routes around a handler say about its sites.
type placement struct {
	base string
	// hosts are those that the routes name outright, and patterns the wildcards.
	hosts    []string
	patterns string
	// duplicates counts the earlier handlers with the same base and a host in common, which must not share a cache.
	duplicates int
}

// position is the state of a request on its way down the routes.
type position struct {
	hosts []string
	base  string
	// stripped is the prefix that has been taken off the path so far.
	stripped string
	// passed holds the handlers that every request has been through by here.
	passed []step
	// guarded says that some requests have been through a handler that may refuse them for their credentials.
	guarded bool
}

// A step is a handler with the base at its place in the routes.
type step struct {
	handler caddyhttp.MiddlewareHandler
	base    string
}

// maxInvokes bounds named routes that invoke each other.
const maxInvokes = 8

func locate(server *caddyhttp.Server, handler *Handler) placement {
	var own, earlier []position
	walkRoutes(server, server.Routes, position{base: "/"}, 0, func(h *Handler, at position) {
		if h == handler {
			own = append(own, at)
		} else if own == nil {
			earlier = append(earlier, at)
		}
	})
	if own == nil { // as in handle_errors
		return placement{base: "/"}
	}
	place, replacer := placement{base: own[0].base}, caddy.NewReplacer()
	for _, at := range own {
		for _, host := range at.hosts {
			host = strings.ToLower(replacer.ReplaceKnown(host, ""))
			if !gateway.ValidHost(host) {
				place.patterns += " " + host
			} else if !slices.Contains(place.hosts, host) {
				place.hosts = append(place.hosts, host)
			}
		}
	}
	for _, at := range earlier {
		shared := slices.ContainsFunc(at.hosts, func(host string) bool { return slices.Contains(own[0].hosts, host) })
		if at.base == place.base && (shared || len(at.hosts)+len(own[0].hosts) == 0) {
			place.duplicates++
		}
	}
	return place
}

// walkRoutes calls found for each of our handlers, and returns the position after the routes.
func walkRoutes(server *caddyhttp.Server, routes caddyhttp.RouteList, outer position, invokes int, found func(*Handler, position)) position {
	for _, r := range routes {
		at := outer.narrowedBy(r.MatcherSets)
		for _, handler := range r.Handlers {
			switch h := handler.(type) {
			case *Handler:
				found(h, at)
			case *caddyhttp.Subroute:
				at.follow(walkRoutes(server, h.Routes, at, invokes, found))
			case *caddyhttp.Invoke:
				if named := server.NamedRoutes[h.Name]; named != nil && invokes < maxInvokes {
					at.follow(walkRoutes(server, caddyhttp.RouteList{*named}, at, invokes+1, found))
				}
			case *rewrite.Rewrite:
				if prefix := strings.Trim(h.StripPathPrefix, "/"); prefix != "" && len(r.MatcherSets) == 0 {
					outer.stripped += "/" + prefix
					// Caddy has lower-cased the matcher, but not this copy of it.
					if strings.EqualFold(outer.stripped+"/", outer.base) {
						outer.base = outer.stripped + "/"
					}
					at.stripped, at.base = outer.stripped, outer.base
				}
			}
			at.passed, at.guarded = append(slices.Clip(at.passed), step{handler, at.base}), at.guarded || mayRefuse(handler)
		}
		switch {
		case r.Terminal || r.Group != "": // a site block or a handle block, which keeps its requests
		case len(r.MatcherSets) == 0:
			outer.follow(at)
		default:
			outer.guarded = at.guarded
		}
	}
	return outer
}

func (p *position) follow(after position) { p.passed, p.guarded = after.passed, after.guarded }

// narrowedBy applies what all the alternatives of a route's matcher have in common.
func (p position) narrowedBy(alternatives caddyhttp.MatcherSets) position {
	var hosts, prefixes []string
	withHosts, withPrefixes := 0, 0
	for _, set := range alternatives {
		for _, matcher := range set {
			switch m := matcher.(type) {
			case *caddyhttp.MatchHost:
				hosts, withHosts = append(hosts, *m...), withHosts+1
			case *caddyhttp.MatchPath:
				prefixes, withPrefixes = append(prefixes, folderPrefixes(*m)...), withPrefixes+1
			}
		}
	}
	if withHosts > 0 && withHosts == len(alternatives) {
		p.hosts = hosts
	}
	if slices.Sort(prefixes); len(slices.Compact(prefixes)) == 1 && withPrefixes == len(alternatives) {
		if base := p.stripped + prefixes[0]; route.Valid(base) && len(base) > len(p.base) {
			p.base = base
		}
	}
	return p
}

// folderPrefixes returns /docs/ for /docs/* and for /docs*.
func folderPrefixes(patterns []string) (prefixes []string) {
	for _, pattern := range patterns {
		prefix, ok := strings.CutSuffix(pattern, "*")
		if decoded, err := url.PathUnescape(prefix); ok && err == nil && !strings.ContainsAny(prefix, "*{?[") {
			prefixes = append(prefixes, strings.TrimSuffix(decoded, "/")+"/")
		}
	}
	return prefixes
}
