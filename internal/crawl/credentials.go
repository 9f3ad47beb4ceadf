package crawl

import (
	"context"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// visit has do request a page anonymously and, if that finds none, with the credentials. What needs them is restricted.
func (s *Session) visit(ctx context.Context, do func(reader.Visitor) reader.Visit) (reader.Visit, catalog.Visibility) {
	try := func(visitor reader.Visitor) reader.Visit { return visitor.Identify(ctx, do(visitor)) }
	v := try(s.Visitor)
	if s.Private {
		return v, catalog.Restricted
	}
	// Any redirect may be the way to a sign-in page.
	if s.signedIn != nil && (isDenied(v) || v.Outcome == reader.Moved) {
		if with := try(*s.signedIn); !isDenied(with) && (with.Outcome != reader.Moved || with.Target != v.Target) {
			return with, catalog.Restricted
		}
	}
	return v, catalog.Public
}

// visitorFor returns the visitor to whom the upstream showed a recorded page, and false if the session has none such.
func (s *Session) visitorFor(r catalog.Record) (reader.Visitor, bool) {
	if r.Visibility == catalog.Restricted && s.signedIn != nil {
		return *s.signedIn, true
	}
	return s.Visitor, !s.Private || r.Visibility != catalog.Public
}

// restrictedSeeds returns the links of the home page as it is shown with the credentials, when its menus may have more.
func (s *Session) restrictedSeeds(ctx context.Context) []string {
	if s.signedIn != nil {
		if home := s.signedIn.Revisit(ctx, s.Home); home.Outcome == reader.Found {
			return home.Page.Links
		}
	}
	return nil
}
