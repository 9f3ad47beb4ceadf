package access

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// maxFiltered is how many results a provider is asked for when only those under a path count.
const maxFiltered = 100

func searchTags(pages []*page.Summary) (tags []string) {
	for _, p := range pages {
		if p.SearchTag != "" && !slices.Contains(tags, p.SearchTag) {
			tags = append(tags, p.SearchTag)
		}
	}
	return tags
}

// searchProvider holds a provider's results to the rules of our own index, since its crawler may have seen more than the
// caller can. If that leaves too few, it asks once for more.
func (c *checker) searchProvider(ctx context.Context, query search.Query, prefix string) (allowed []search.Group, err error) {
	wanted, more := query.Limit, min(2*query.Limit, maxChecks)
	if prefix != "" {
		more = maxFiltered
	}
	for _, query.Limit = range []int{wanted, more} {
		groups, err := c.guard.Provider.Search(ctx, query)
		if err != nil {
			return nil, failure.New(http.StatusBadGateway, "The search failed: %v", err)
		}
		var found, left int
		if allowed, found, left, err = c.screen(ctx, query, groups, prefix, wanted); err != nil || left == 0 || found < query.Limit {
			return allowed, err
		}
	}
	return allowed, nil
}

// screen keeps up to wanted results that the caller may read. It also counts the results found, and the places left.
func (c *checker) screen(ctx context.Context, query search.Query, groups []search.Group, prefix string, wanted int) (allowed []search.Group, found, left int, err error) {
	hits := make([][]index.Hit, len(groups))
	for i, group := range groups {
		for _, result := range group.Results {
			if path, ok := c.routeOf(result.Link); ok && strings.HasPrefix(path, prefix) && found < query.Limit {
				hits[i] = append(hits[i], index.Hit{Route: path, Result: result})
			}
			found++
		}
	}
	c.check(ctx, routesOf(slices.Concat(hits...)))
	allowed, left = []search.Group{}, wanted
	for i, group := range groups {
		quoted, err := c.quote(ctx, index.Query{Text: query.Text, Limit: query.Limit}, hits[i], c.restrictedRecords(hits[i]))
		if err != nil {
			return nil, 0, 0, err
		}
		group.Results = resultsOf(quoted[:min(len(quoted), left)])
		if left -= len(group.Results); len(group.Results) > 0 {
			allowed = append(allowed, group)
		}
	}
	return allowed, found, left, nil
}

// restrictedRecords returns the records of the restricted pages among hits, whose text may differ by reader.
func (c *checker) restrictedRecords(hits []index.Hit) map[string]catalog.Record {
	records := map[string]catalog.Record{}
	for _, hit := range hits {
		if c.isRestricted(hit.Route) {
			records[hit.Route] = c.catalog.Records[hit.Route]
		}
	}
	return records
}

// routeOf returns the route of the page that a provider's link leads to, in the URL variant that the crawler knows.
func (c *checker) routeOf(link string) (string, bool) {
	target, err := url.Parse(link)
	if err != nil {
		return "", false
	}
	path, ok := route.Of(target)
	if summary, listed := c.catalog.Find(path); ok && listed && route.Key(summary.Route) == route.Key(path) {
		path = summary.Route
	}
	return path, ok && c.session.Scope.Contains(path)
}
