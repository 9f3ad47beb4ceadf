package site

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// searchRounds is how often a search is run to make up for hits that could not be confirmed.
const searchRounds = 3

// ErrRebuilding says that the search index was damaged.
var ErrRebuilding = errors.New("the search index is being rebuilt; try again shortly, or use list_pages")

// ProviderError is a failure of a search provider.
type ProviderError struct{ error }

// Search returns the best matches for text in one edition.
func (a *Access) Search(ctx context.Context, text string, edition outline.Edition, limit int) ([]search.Group, error) {
	listing, err := a.List(ctx, func(*outline.Outline) []*page.Summary { return nil })
	if err != nil {
		return nil, err
	}
	if provider := a.site.group.Provider; provider != nil {
		groups, err := provider.Search(ctx, search.Query{Text: text, Limit: limit, Lang: edition.Lang, Version: edition.Version})
		if err != nil {
			return nil, ProviderError{err}
		}
		return a.screen(ctx, groups, limit), nil
	}
	results, err := a.searchIndex(ctx, text, edition, limit)
	if errors.Is(err, index.ErrDamaged) {
		a.site.Refresh()
		return nil, ErrRebuilding
	}
	return []search.Group{{Group: listing.TitleOf(edition), Results: results}}, err
}

func (a *Access) searchIndex(ctx context.Context, text string, edition outline.Edition, limit int) ([]search.Result, error) {
	s, who := a.site, a.entrance.identity
	if s.indexed.Load() == nil && who != nobody { // the first pass is still under way: search what an earlier run stored
		s.priming.Do(func() { _ = s.syncIndex(s.ctx, a.entrance, a.snapshot) }) // the end of the pass reports any fault
	}
	indexed := s.indexed.Load()
	if indexed == nil {
		return []search.Result{}, nil
	}
	ix, err := s.cache.search()
	if err != nil {
		return nil, err
	}
	dropped := map[string]bool{}
	keep := func(path string) bool {
		return a.snapshot.entries[path] != nil && indexed.entries[path] != nil && !dropped[path]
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
		a.confirm(ctx, paths)
		results := make([]search.Result, 0, len(hits))
		for _, hit := range hits {
			// The index may hold what an earlier config served at this route, so it is the hit's text that counts.
			if a.ready() && indexed.completeAs == who || s.catalog.confirms(hit.Route, indexed.entries[hit.Route].ContentHash, who) {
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
func (a *Access) screen(ctx context.Context, groups []search.Group, limit int) []search.Group {
	var links []string
	for _, group := range groups {
		for _, result := range group.Results {
			links = append(links, result.Link)
		}
	}
	var allowed sync.Map
	inParallel(a.site.group.Concurrency, links[:min(len(links), limit)], func(link string) {
		if a.mayName(ctx, link) {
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

func (a *Access) mayName(ctx context.Context, link string) bool {
	target, err := url.Parse(link)
	if err != nil {
		return false
	}
	path, ok := route.Of(target)
	if !ok || !a.site.group.Scope.Contains(path) || a.entrance.forbids(path) != "" {
		return false
	}
	if summary, ok := a.snapshot.outline.Find(path); ok && route.Key(summary.Route) == route.Key(path) && a.shows(summary.Route) {
		return true
	}
	ask := func(path string) reader.Visit { return a.entrance.session.Ask(ctx, path) }
	v := a.entrance.session.Follow(ask(path), ask)
	return v.Outcome != reader.Refused && v.Outcome != reader.Failed && a.entrance.forbids(v.Route) == ""
}
