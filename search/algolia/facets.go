package algolia

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/search"
)

// facetsLife is how long the index's facets are remembered.
const facetsLife = 10 * time.Minute

// facets are the values by which an index can be filtered. They have to be asked for: a filter on a facet that the index
// lacks, or on a value that it spells otherwise, is no error and finds nothing.
type facets struct {
	values  map[string]map[string]int
	expires time.Time
}

// filters returns the facetFilters that narrow a search to the query's language and version, as far as the index can.
func (p *Provider) filters(ctx context.Context, query search.Query) ([][]string, error) {
	filters := [][]string{}
	if query.Lang == "" && query.Version == "" {
		return filters, nil
	}
	known := p.facets.Load()
	if known == nil || time.Now().After(known.expires) {
		answer, err := p.query(ctx, map[string]any{
			"query": "", "hitsPerPage": 0, "analytics": false,
			"facets": []string{"lang", "language", "version"}, "maxValuesPerFacet": 1000,
		})
		if err != nil {
			return nil, err
		}
		known = &facets{answer.Facets, time.Now().Add(facetsLife)}
		p.facets.Store(known)
	}
	for _, anyOf := range [][]string{known.language(query.Lang), known.version(query.Version)} {
		if len(anyOf) > 0 {
			filters = append(filters, anyOf)
		}
	}
	return filters, nil
}

// language prefers the very tag, then any region or script of the same language.
func (f *facets) language(tag string) []string {
	whole := func(tag string) string { return strings.ReplaceAll(strings.ToLower(tag), "_", "-") }
	primary := func(tag string) string { return strings.Split(whole(tag), "-")[0] }
	if exact := f.matching(tag, whole, "lang", "language"); len(exact) > 0 {
		return exact
	}
	return f.matching(tag, primary, "lang", "language")
}

func (f *facets) version(name string) []string {
	return f.matching(name, func(name string) string { return strings.TrimPrefix(strings.ToLower(name), "v") }, "version")
}

// matching lists a filter for each value of the named facets that equals want once both are normalised.
func (f *facets) matching(want string, normalise func(string) string, names ...string) []string {
	var filters []string
	for _, name := range names {
		for _, value := range slices.Sorted(maps.Keys(f.values[name])) {
			if want != "" && normalise(value) == normalise(want) {
				filters = append(filters, name+":"+value)
			}
		}
	}
	return filters
}
