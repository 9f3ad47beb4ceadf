package crawl

import (
	"context"
	"errors"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// update visits a page and brings the store and the records up to date.
func (s *Session) update(ctx context.Context, path string, order int, wantLinks bool) (v reader.Visit, links []string) {
	records := s.crawler.Records
	v, visibility := s.visit(ctx, func(visitor reader.Visitor) reader.Visit {
		v := visitor.Visit(ctx, path)
		if v.Outcome == reader.Found && v.Page == nil && wantLinks {
			var err error
			if links, err = s.Store.Links(v.Entry); err != nil {
				return visitor.Revisit(ctx, path)
			}
		}
		return v
	})
	switch v.Outcome {
	case reader.Failed: // what is known of the page outlasts an outage
		s.failed.Store(path, true)
		if stored := s.Store.Get(path); stored != nil && !s.obeysNoFollow(stored) {
			links, _ = s.Store.Links(stored)
		}
		return v, links
	case reader.Found, reader.Moved:
	default:
		records.remove(path)
		return v, nil
	}
	if v.Page != nil {
		links = v.Page.Links
	}
	if s.Forbids(path) != "" {
		records.remove(path)
		return v, links
	}
	s.save(v)
	var entry *store.Entry
	if v.Outcome == reader.Moved {
		links = nil
		entry = &store.Entry{Summary: page.Summary{Route: path, Kind: page.Redirect, Target: route.Escape(v.Target)}, ContentHash: v.Target}
	} else {
		entry = withRobotsHeader(v)
		v.Entry = entry
	}
	records.put(catalog.Record{Entry: entry, Order: order, Visibility: visibility})
	return v, links
}

// save never fails a visit: a page that is not on disk is fetched again when it is needed.
func (s *Session) save(v reader.Visit) {
	var err error
	switch {
	case v.Entry == nil: // a redirect has taken the page's place
		s.Store.Remove(v.Route)
	case v.Entry == s.Store.Get(v.Route):
	case v.Page != nil:
		v.Entry.Digest = v.Page.Navigation.Digest()
		err = s.Store.Put(v.Entry, v.Page, s.crawler.CacheSize)
	default:
		err = s.Store.Update(v.Entry, s.crawler.CacheSize)
	}
	if err != nil && !errors.Is(err, store.ErrNoFolder) {
		s.crawler.warn("cannot write to the cache, so pages are converted again when needed; free some space, or change cache_dir or cache_size", err)
	}
}
