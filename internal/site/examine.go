package site

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

var (
	errNoIndex = errors.New("it is marked noindex")
	errGone    = errors.New("the page is no longer there")
)

// examine visits a page as the crawler and brings store and catalog up to date. It is the only way into either.
func (s *Site) examine(ctx context.Context, e *entrance, path string, order int, wantLinks bool) (v reader.Visit, links []string) {
	session := e.session
	if earlier, ok := e.failed.Load(path); ok {
		v = earlier.(reader.Visit)
	} else {
		v = session.Visit(ctx, path)
	}
	if v.Outcome == reader.Found && v.Page == nil && wantLinks {
		var err error
		if links, err = session.Store.Links(v.Entry); err != nil {
			v = session.Revisit(ctx, path)
		}
	}
	if session.IsFallback(v, e.probe) {
		v.Outcome, v.Reason = reader.Missing, reader.ErrSoft404
	}
	switch v.Outcome {
	case reader.Failed: // what is known of the page outlasts an outage
		e.failed.Store(path, reader.Visit{Route: path, Outcome: v.Outcome, Reason: v.Reason})
		if known := session.Store.Get(path); known != nil {
			links, _ = session.Store.Links(known)
		}
		return v, links
	case reader.Found, reader.Moved:
	default:
		s.catalog.remove(path)
		return v, nil
	}
	if v.Page != nil {
		links = v.Page.Links
	}
	if e.forbids(path) != "" {
		s.catalog.remove(path)
		return v, links
	}
	s.save(session, v)
	entry := v.Entry
	switch {
	case v.Outcome == reader.Moved:
		links = nil
		entry = &store.Entry{Summary: page.Summary{Route: path, Kind: page.Redirect, Target: route.Escape(v.Target)}, ContentHash: v.Target}
	case entry.NoIndex || reader.NoIndex(v.Response.Header):
		s.catalog.remove(path)
		v.Reason = errNoIndex
		return v, links
	}
	s.catalog.put(path, record{entry, order, e.identity})
	return v, links
}

func (s *Site) examineFile(ctx context.Context, e *entrance, path string) reader.Outcome {
	v := e.session.File(ctx, path)
	if v.Outcome == reader.Found {
		s.save(e.session, v)
		s.catalog.put(path, record{entry: v.Entry, confirmedAs: e.identity})
	} else if v.Outcome != reader.Failed {
		s.catalog.remove(path)
	}
	return v.Outcome
}

// save never fails a visit: a page that is not on disk is fetched again when it is needed.
func (s *Site) save(session reader.Session, v reader.Visit) {
	var err error
	switch {
	case v.Entry == nil: // a redirect has taken the page's place
		session.Store.Remove(v.Route)
	case v.Entry == session.Store.Get(v.Route):
	case v.Page != nil:
		err = session.Store.Put(v.Entry, v.Page, s.group.CacheSize)
	default:
		err = session.Store.Update(v.Entry, s.group.CacheSize)
	}
	if err != nil && !errors.Is(err, store.ErrNoFolder) {
		s.warnOnce("cannot write to the cache, so pages are converted again when needed; free some space, or change cache_dir or cache_size", err)
	}
}

// refetch fetches a listed page or file again because the store does not have it.
func (s *Site) refetch(ctx context.Context, e *entrance, entry *store.Entry) (*page.Page, error) {
	var v reader.Visit
	if entry.FileType != "" {
		session := e.session
		session.Store = new(store.Store)
		v = session.File(ctx, entry.Route)
	} else {
		v = e.session.Revisit(ctx, entry.Route)
	}
	switch {
	case v.Outcome == reader.Failed:
		return nil, v
	case v.Outcome != reader.Found || e.session.IsFallback(v, e.probe):
		return nil, errGone
	}
	s.save(e.session, v)
	return v.Page, nil
}

func (s *Site) content(ctx context.Context, e *entrance, entry *store.Entry) (page.Content, error) {
	if content, err := e.session.Content(entry); err == nil {
		return content, nil
	}
	p, err := s.refetch(ctx, e, entry)
	if err != nil {
		return page.Content{}, err
	}
	return p.Content, nil
}

func (s *Site) navigation(ctx context.Context, e *entrance, entry *store.Entry) (nav.Navigation, error) {
	if entry == nil || entry.Kind == page.Redirect {
		return nav.Navigation{}, nil
	}
	if navigation, err := e.session.Store.Navigation(entry); err == nil {
		return navigation, nil
	}
	p, err := s.refetch(ctx, e, entry)
	if err != nil {
		return nav.Navigation{}, err
	}
	return p.Navigation, nil
}

func inParallel[T any](limit int, items []T, do func(T)) {
	var group errgroup.Group
	group.SetLimit(limit)
	for _, item := range items {
		group.Go(func() error { do(item); return nil })
	}
	_ = group.Wait() // do cannot fail
}
