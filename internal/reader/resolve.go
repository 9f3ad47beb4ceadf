package reader

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
)

// Why a route has no page.
var (
	errRedirects = fmt.Errorf("it redirects in a circle, or more than %d times", route.MaxRedirects)
	errHidden    = fetch.StatusError(http.StatusNotFound) // an excluded page looks like any missing one
)

// isStored reports whether the upstream answered with the very page that the crawler has stored.
func (s Visitor) isStored(v Visit) bool {
	stored := s.stored(v.Route)
	return stored != nil && v.Entry != nil && v.Entry.BodyHash == stored.BodyHash
}

// Page finds the page that path stands for, in any URL variant, and follows its redirects.
// It returns the first visit and the last.
func (s Visitor) Page(ctx context.Context, path string) (first, last Visit) {
	first = s.find(ctx, path)
	last = s.Follow(first, func(path string) Visit { return s.Exact(ctx, path) })
	// A fallback page that redirects by a relative link leads ever deeper.
	if errors.Is(last.Reason, errRedirects) && first.Entry != nil && s.NotFound(ctx).Entry != nil && s.NotFound(ctx).Entry.Target == first.Entry.Target {
		last = first.ends(Missing, ErrSoft404)
	}
	return first, last
}

// Exact is Visit with excluded pages and soft 404s counted as missing.
func (s Visitor) Exact(ctx context.Context, path string) Visit {
	if !s.Scope.Contains(path) || s.Scope.Excludes(path) {
		return Visit{Route: path}.ends(Missing, errHidden)
	}
	stored := s.stored(path)
	v := s.visit(ctx, path, stored)
	if v.Outcome == Moved && v.Target == path+"#/" { // The same document shows that page.
		return s.Exact(ctx, v.Target)
	}
	// The crawler stores no fallback, so a page that reads as the stored one needs no probe.
	if stored == nil || v.Entry == nil || v.Entry.Fingerprint != stored.Fingerprint {
		v = s.Identify(ctx, v)
	}
	// A wiki takes many names for a page, and states the one that an operator would exclude.
	if v.Outcome == Found && len(route.Params(v.Route)) > 0 && len(route.Params(v.Entry.Canonical)) > 0 && s.Scope.Excludes(v.Entry.Canonical) {
		return Visit{Route: path}.ends(Missing, errHidden)
	}
	return v
}

func (s Visitor) find(ctx context.Context, path string) Visit {
	variants := route.Variants(path)
	if len(variants) == 0 {
		return Visit{Route: path}.ends(Missing, errHidden)
	}
	samePage := func(variant string) bool { return route.Twin(variant) == route.Twin(variants[0]) }
	// A page that the crawler knows takes one request.
	if stored, ok := s.storedVariant(path); ok {
		if v := s.Exact(ctx, stored); v.Outcome != Missing && v.Outcome != Moved {
			return v
		}
	}
	// Some hosts, such as S3, answer 403 for what they do not have.
	isRealRefusal := func(v Visit) bool {
		return v.Outcome == Refused && (!errors.Is(v.Reason, fetch.StatusError(http.StatusForbidden)) || s.NotFound(ctx).Outcome != Refused)
	}
	var best Visit
	for i, variant := range variants {
		switch v := s.Exact(ctx, variant); {
		case v.Outcome == Found:
			// A rule for /secret is meant for /secret.html too, even if the upstream forgot that URL variant.
			for _, other := range variants[i+1:] {
				if samePage(other) && samePage(variant) {
					if v := s.Check(ctx, other); !errors.Is(v.Reason, ErrLeaves) && isRealRefusal(v) {
						return v
					}
				}
			}
			return s.asLinked(ctx, v)
		case v.Outcome == Moved && slices.Contains(variants[i+1:], v.Target):
			best = v
		case v.Outcome == Missing || v.Outcome == Refused && !isRealRefusal(v):
			if i == 0 {
				best = v
			}
		default:
			return v
		}
	}
	if best.Outcome == Missing && source.IsText(path) && !slices.Contains(variants, path) { // no twin, but perhaps a file
		if v := s.Exact(ctx, path); v.Outcome == Found {
			return v
		}
	}
	return best
}

// storedVariant returns the URL variant of a route at which the crawler found a page. If it knows only the path, that
// is given the route's query.
func (s Visitor) storedVariant(of string) (string, bool) {
	variants := route.Variants(of)
	twin := route.Twin(variants[0])
	variants = slices.DeleteFunc(variants, func(variant string) bool { return route.Twin(variant) != twin })
	for _, variant := range slices.AppendSeq(variants, route.RareVariants(of)) {
		if entry := s.stored(variant); entry != nil && entry.FileType == "" {
			return variant, true
		}
	}
	if params := route.Params(of); len(params) > 0 {
		path, ok := s.storedVariant(route.Bare(of))
		return route.WithParams(path, params), ok
	}
	return "", false
}

// asLinked returns the same page at the URL variant that the crawler knows, if there is one. A server may answer at both /a
// and /a/, but the page's relative links hold only where the site links to it.
func (s Visitor) asLinked(ctx context.Context, v Visit) Visit {
	for _, variant := range route.Variants(route.Key(v.Route)) {
		if stored := s.stored(variant); stored != nil && stored.Fingerprint == v.Entry.Fingerprint && s.stored(v.Route) == nil {
			if linked := s.Exact(ctx, variant); linked.Outcome == Found {
				return linked
			}
		}
	}
	return v
}
