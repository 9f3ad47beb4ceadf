package algolia

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/search"
)

// profileTTL is how long a profile is cached.
const profileTTL = 10 * time.Minute

// A profile is what has to be known of an index to search it.
type profile struct {
	// facets are the values by which the index can be filtered. A filter on a facet that it lacks, or on a value that it
	// spells otherwise, is no error and finds nothing.
	facets map[string]map[string]int
	// hosts counts a sample of its records by host.
	hosts   map[string]int
	expires time.Time
}

func (p *Provider) profileOf(ctx context.Context, origin string) (*profile, error) {
	if known := p.profile.Load(); known != nil && time.Now().Before(known.expires) {
		return known, nil
	}
	answer, err := p.query(ctx, origin, map[string]any{
		"query": "", "analytics": false,
		"hitsPerPage": 200, "attributesToRetrieve": []string{"url"}, "attributesToHighlight": []string{}, "attributesToSnippet": []string{},
		"facets": []string{"lang", "language", "version", tagFacet}, "maxValuesPerFacet": 1000,
	})
	if err != nil {
		return nil, err
	}
	fresh := &profile{answer.Facets, countHosts(answer.Hits), time.Now().Add(profileTTL)}
	p.profile.Store(fresh)
	return fresh, nil
}

// hostOf returns a URL's host name without "www."; nothing for a relative one.
func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
}

func countHosts(records []record) map[string]int {
	counts := map[string]int{}
	for _, r := range records {
		if host := hostOf(r.URL); host != "" {
			counts[host]++
		}
	}
	return counts
}

// onSite drops the records of other sites, such as a blog that shares the index. An index that does not know origin
// was made from another copy of the site, such as production's, which is taken to be its commonest host.
func (f *profile) onSite(records []record, origin string) []record {
	site, counts := hostOf(origin), countHosts(records)
	maps.Copy(counts, f.hosts)
	if counts[site] == 0 {
		for _, host := range slices.Sorted(maps.Keys(counts)) {
			if counts[host] > counts[site] {
				site = host
			}
		}
	}
	return slices.DeleteFunc(records, func(r record) bool { host := hostOf(r.URL); return host != "" && host != site })
}

// tagFacet is how Docusaurus tells versions apart. Its version facet holds names such as "current", which readers
// never see.
const tagFacet = "docusaurus_tag"

// filters returns the facetFilters that narrow a search to the query's language and version, as far as the index can.
func (f *profile) filters(query search.Query) [][]string {
	var versions []string
	for _, tag := range query.Tags {
		versions = append(versions, f.matching(tag, strings.ToLower, tagFacet)...)
	}
	if versions == nil {
		versions = f.version(query.Version)
	}
	return slices.DeleteFunc([][]string{f.language(query.Lang), versions}, func(anyOf []string) bool { return anyOf == nil })
}

// language prefers the very tag, then any region or script of the same language.
func (f *profile) language(tag string) []string {
	whole := func(tag string) string { return strings.ReplaceAll(strings.ToLower(tag), "_", "-") }
	primary := func(tag string) string { return strings.Split(whole(tag), "-")[0] }
	if exact := f.matching(tag, whole, "lang", "language"); len(exact) > 0 {
		return exact
	}
	return f.matching(tag, primary, "lang", "language")
}

func (f *profile) version(name string) []string {
	return f.matching(name, func(name string) string { return strings.TrimPrefix(strings.ToLower(name), "v") }, "version")
}

// matching lists a filter for each value of the named facets that equals want once both are normalised.
func (f *profile) matching(want string, normalise func(string) string, names ...string) []string {
	var filters []string
	for _, name := range names {
		for _, value := range slices.Sorted(maps.Keys(f.facets[name])) {
			if want != "" && normalise(value) == normalise(want) {
				filters = append(filters, name+":"+value)
			}
		}
	}
	return filters
}
