package access

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// searchRounds is how often a search is run to make up for hits that could not be verified.
const searchRounds = 3

var errRebuilding = failure.New(http.StatusServiceUnavailable, "the search index is being rebuilt; try again shortly, or use list_pages")

// Search returns the best matches for text in one edition.
func (v *View) Search(ctx context.Context, text string, edition outline.Edition, limit int) ([]search.Group, error) {
	listing, err := v.List(ctx, func(*outline.Outline) []*page.Summary { return nil })
	if err != nil {
		return nil, err
	}
	if provider := v.guard.Provider; provider != nil {
		groups, err := provider.Search(ctx, search.Query{Text: text, Limit: limit, Lang: edition.Lang, Version: edition.Version})
		if err != nil {
			return nil, failure.New(http.StatusBadGateway, "The search failed: %v", err)
		}
		return v.screen(ctx, groups, limit), nil
	}
	results, err := v.searchIndex(ctx, text, edition, limit)
	if errors.Is(err, index.ErrDamaged) && v.guard.Publisher.RepairIndex(v.session, v.catalog) == nil {
		results, err = v.searchIndex(ctx, text, edition, limit)
	}
	if errors.Is(err, index.ErrDamaged) {
		v.guard.Crawler.Schedule.Request()
		return nil, errRebuilding
	}
	return []search.Group{{Group: listing.TitleOf(edition), Results: results}}, err
}

func (v *View) searchIndex(ctx context.Context, text string, edition outline.Edition, limit int) ([]search.Result, error) {
	who := v.session.Identity
	ix, indexed, err := v.guard.Publisher.SearchIndex(v.session, v.catalog)
	if ix == nil {
		return []search.Result{}, err
	}
	dropped := map[string]bool{}
	keep := func(path string) bool {
		return v.catalog.Records[path].Entry != nil && indexed.Records[path].Entry != nil && !dropped[path]
	}
	for round := 1; ; round++ {
		hits, err := ix.Search(ctx, text, edition.Key(), limit, keep)
		if err != nil {
			return nil, err
		}
		paths := make([]string, len(hits))
		for i, hit := range hits {
			paths[i] = hit.Route
		}
		v.verify(ctx, paths)
		results := make([]search.Result, 0, len(hits))
		for _, hit := range hits {
			// The index may hold what an earlier config served at this route, so it is the hit's text that counts.
			if v.ready() && indexed.CompleteAs == who || v.guard.Crawler.Records.Verified(hit.Route, indexed.Records[hit.Route].ContentHash, who) {
				results = append(results, hit.Result)
			} else {
				dropped[hit.Route] = true
			}
		}
		if len(results) == len(hits) || round == searchRounds {
			return results, nil
		}
	}
}

// screen holds a provider's results to the rules of our own index, since its crawler may have seen more than ours.
func (v *View) screen(ctx context.Context, groups []search.Group, limit int) []search.Group {
	var links []string
	for _, group := range groups {
		for _, result := range group.Results {
			links = append(links, result.Link)
		}
	}
	var allowed sync.Map
	_ = task.Each(v.guard.Crawler.Concurrency, links[:min(len(links), limit)], func(link string) {
		if v.mayName(ctx, link) {
			allowed.Store(link, true)
		}
	})
	screened := []search.Group{}
	for _, group := range groups {
		group.Results = slices.DeleteFunc(slices.Clone(group.Results), func(r search.Result) bool { _, ok := allowed.Load(r.Link); return !ok })
		group.Results = group.Results[:min(len(group.Results), limit)]
		if limit -= len(group.Results); len(group.Results) > 0 {
			screened = append(screened, group)
		}
	}
	return screened
}

func (v *View) mayName(ctx context.Context, link string) bool {
	target, err := url.Parse(link)
	if err != nil {
		return false
	}
	path, ok := route.Of(target)
	if !ok || !v.session.Scope.Contains(path) || v.session.Forbids(path) != "" {
		return false
	}
	if summary, ok := v.catalog.Outline.Find(path); ok && route.Key(summary.Route) == route.Key(path) && v.shows(summary.Route) {
		return true
	}
	check := func(path string) reader.Visit { return v.session.Check(ctx, path) }
	last := v.session.Follow(check(path), check)
	return last.Outcome != reader.Refused && last.Outcome != reader.Failed && v.session.Forbids(last.Route) == ""
}
