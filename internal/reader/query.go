package reader

import (
	"context"
	"errors"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Identify settles which page a visit found. Parameters that make no difference to the page are taken off its route,
// and what the upstream sends for any unknown path or name counts as missing. For the crawler, a route with such
// parameters is a redirect, and a text file that repeats a page is missing, so that each page is stored once.
func (s Visitor) Identify(ctx context.Context, v Visit) Visit {
	if v.Outcome != Found && v.Outcome != Moved || s.isHome(v.Route) {
		return v
	}
	if s.isUnknownName(ctx, v) {
		return v.ends(Missing, ErrSoft404)
	}
	if s.Crawling {
		if original, ok := s.original(ctx, v); ok {
			return v.ends(Missing, errors.New("it only repeats "+original))
		}
	}
	switch found := s.withoutIgnoredParams(ctx, v); {
	case s.IsFallback(ctx, found):
		return v.ends(Missing, ErrSoft404)
	case s.Crawling && found.Route != v.Route:
		return Visit{Route: v.Route, Response: v.Response, Target: found.Route}.ends(Moved, errors.New("it is the same page as "+found.Route))
	default:
		return found
	}
}

// withoutIgnoredParams returns the visit to the same page by the shortest query.
func (s Visitor) withoutIgnoredParams(ctx context.Context, v Visit) Visit {
	params := route.Params(v.Route)
	if v.Outcome != Found || len(params) == 0 {
		return v
	}
	try := func(shorter string) bool {
		if shorter == v.Route {
			return false
		}
		other := s.probe(ctx, shorter)
		// Another order or another tab of the same page is not worth listing, but a caller gets what they asked for.
		same := other.Outcome == Found && (v.sameAs(other) || s.Crawling && sameOutline(&v.Entry.Summary, &other.Entry.Summary))
		if same {
			v = other
		}
		return same
	}
	if try(route.Bare(v.Route)) {
		return v
	}
	try(route.WithoutIncidentals(v.Route))
	// Part of an action's query could be another action.
	if params = route.Params(v.Route); len(params) <= route.MaxParams && !route.IsAction(v.Route) {
		for _, param := range params {
			try(route.WithParams(v.Route, slices.DeleteFunc(route.Params(v.Route), func(p route.Param) bool { return p == param })))
		}
	}
	return v
}

func sameOutline(a, b *page.Summary) bool {
	return a.Title == b.Title && a.Lead == b.Lead && slices.Equal(a.TOC, b.TOC)
}

// isUnknownName reports whether a key that names pages has a value for which the upstream has none, and sends what it
// sends for any other: its home page, or an offer to write the page. The crawler has only names that the site links to.
func (s Visitor) isUnknownName(ctx context.Context, v Visit) bool {
	params := route.Params(v.Route)
	// An API viewer shows its first description for any name, that one's own included.
	if s.Crawling || len(params) == 0 || v.Entry != nil && v.Entry.Files != nil {
		return false
	}
	// A key names pages if the crawler has stored one under it, or if the site links to several of its values.
	linked, values, naming := map[route.Param]bool{}, map[string]int{}, map[string]bool{}
	for _, link := range s.linkedQueries(v.Route) {
		for _, param := range route.Params(link) {
			if !linked[param] {
				linked[param] = true
				values[param.Key()]++
			}
			naming[param.Key()] = naming[param.Key()] || values[param.Key()] > 1 || s.stored(link) != nil
		}
	}
	for i, param := range params {
		if naming[param.Key()] && !linked[param] {
			delete(naming, param.Key()) // however often a key is repeated, it costs one probe
			unknown := slices.Replace(slices.Clone(params), i, i+1, route.Param(param.Key()+"="+probeName))
			if v.sameAs(s.probe(ctx, route.WithParams(v.Route, unknown))) {
				return true
			}
		}
	}
	return false
}

// isQueryTwin reports whether the crawler has stored a page, named by a query, whose twin is at path.
func (s Visitor) isQueryTwin(path string) bool {
	return len(route.Params(path)) > 0 && slices.ContainsFunc(route.Variants(path), func(page string) bool { return s.stored(page) != nil })
}

// linkedQueries returns the links with a query to the path of a route, from the home page and from the page at that
// path. They show that the path exists, and which keys name its pages.
func (s Visitor) linkedQueries(to string) []string {
	var queries []string
	path := route.Bare(to)
	for _, from := range slices.Compact([]string{s.Home, path}) {
		if stored := s.stored(from); stored != nil {
			links, _ := s.Store.Links(stored) // a damaged file tells nothing
			queries = append(queries, slices.DeleteFunc(links, func(link string) bool { return link == path || route.Bare(link) != path })...)
		}
	}
	return queries
}
