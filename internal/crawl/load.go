package crawl

import (
	"context"
	"errors"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// ErrGone says that a listed page is neither in the store nor at the upstream.
var ErrGone = errors.New("the page is no longer there")

// LoadContent returns the content of a listed page or file, from the store or else from the upstream.
func (s *Session) LoadContent(ctx context.Context, entry *store.Entry) (page.Content, error) {
	if content, err := s.Content(entry); err == nil {
		return content, nil
	}
	p, err := s.refetch(ctx, entry)
	if err != nil {
		return page.Content{}, err
	}
	return p.Content, nil
}

// LoadNavigation returns the menus of a listed page, from the store or else from the upstream.
func (s *Session) LoadNavigation(ctx context.Context, entry *store.Entry) (nav.Navigation, error) {
	if navigation, err := s.Store.Navigation(entry); err == nil {
		return navigation, nil
	}
	p, err := s.refetch(ctx, entry)
	if err != nil {
		return nav.Navigation{}, err
	}
	return p.Navigation, nil
}

func (s *Session) refetch(ctx context.Context, entry *store.Entry) (*page.Page, error) {
	var v reader.Visit
	if entry.FileType != "" {
		unconditional := s.Visitor
		unconditional.Store = new(store.Store)
		v = unconditional.File(ctx, entry.Route)
	} else {
		v = s.Revisit(ctx, entry.Route)
	}
	switch {
	case v.Outcome == reader.Failed:
		return nil, v.Err()
	case v.Outcome != reader.Found || s.IsFallback(v, s.NotFound):
		return nil, ErrGone
	}
	s.save(v)
	return v.Page, nil
}
