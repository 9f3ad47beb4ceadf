package crawl

import (
	"context"
	"errors"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// ErrGone says that a listed page is neither in the store nor at the upstream.
var ErrGone = errors.New("the page is no longer there")

// LoadContent returns the content of a listed page or file, from the store or else from the upstream.
func (s *Session) LoadContent(ctx context.Context, r catalog.Record) (page.Content, error) {
	if content, err := s.Content(r.Entry); err == nil {
		return content, nil
	}
	p, err := s.refetch(ctx, r)
	if err != nil {
		return page.Content{}, err
	}
	return p.Content, nil
}

// LoadNavigation returns the menus of a listed page, from the store or else from the upstream.
func (s *Session) LoadNavigation(ctx context.Context, r catalog.Record) (nav.Navigation, error) {
	if navigation, err := s.Store.Navigation(r.Entry); err == nil {
		return navigation, nil
	}
	p, err := s.refetch(ctx, r)
	if err != nil {
		return nav.Navigation{}, err
	}
	return p.Navigation, nil
}

func (s *Session) refetch(ctx context.Context, r catalog.Record) (*page.Page, error) {
	visitor, ok := s.visitorFor(r)
	if !ok {
		return nil, ErrGone
	}
	var v reader.Visit
	if r.FileType != "" {
		visitor.Store = new(store.Store) // so that the request is unconditional
		v = visitor.File(ctx, r.Route)
	} else {
		v = visitor.Revisit(ctx, r.Route)
	}
	switch {
	case v.Outcome == reader.Failed:
		return nil, v.Err()
	case v.Outcome != reader.Found || visitor.IsFallback(ctx, v):
		return nil, ErrGone
	}
	s.save(v)
	return v.Page, nil
}
