package reader

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// probeName is a page that no site has. What the upstream says to it is how it says "not found".
const probeName = "webmcp-no-such-page"

// Why a route has no page.
var (
	errRedirects = fmt.Errorf("it redirects in a circle, or more than %d times", route.MaxRedirects)
	errHidden    = fetch.StatusError(http.StatusNotFound) // an excluded page looks like any missing one
)

// Probe returns the upstream's answer to an unknown path, fetched at first use.
func (s Visitor) Probe(ctx context.Context) func() Visit {
	s.Query = ""
	return sync.OnceValue(func() Visit {
		v := s.Visit(ctx, s.Scope.Base+probeName)
		// Some hosts add a slash or a language to any path before they look for it.
		for hops := 0; v.Outcome == Moved && strings.Contains(v.Target, probeName) && hops < route.MaxRedirects; hops++ {
			v = s.Visit(ctx, v.Target)
		}
		return v
	})
}

// IsFallback reports whether a page or a redirect is only what the upstream answers to every unknown path.
func (s Visitor) IsFallback(v Visit, probe func() Visit) bool {
	twin := route.Twin(v.Route)
	if v.Outcome != Found && v.Outcome != Moved || twin == route.Twin(s.Scope.Base) || twin == route.Twin(s.Home) {
		return false
	}
	return v.sameAs(probe())
}

// sameAs reports whether the upstream gave the same page, or a redirect to the same other page, at both routes.
func (v Visit) sameAs(other Visit) bool {
	if v.Outcome == Moved {
		return other.Outcome == Moved && other.Target == v.Target && route.Key(v.Target) != route.Key(v.Route)
	}
	return v.Entry != nil && other.Entry != nil && other.Entry.Fingerprint == v.Entry.Fingerprint
}

// IsNotice reports whether an answer is only what this visitor gets at every path, although the upstream tells the
// crawler that it has no such page. A rule that rewrites or redirects to a notice refuses without saying so.
func (s Visitor) IsNotice(ctx context.Context, v Visit, crawlersProbe func() Visit) bool {
	if v.Outcome != Found && v.Outcome != Moved || s.isStored(v) || crawlersProbe().Outcome != Missing {
		return false
	}
	unknown := s.Probe(ctx)()
	return unknown.Outcome != Missing && s.Visit(ctx, v.Route).sameAs(unknown)
}

// isStored reports whether the upstream answered with the very page that the crawler has stored.
func (s Visitor) isStored(v Visit) bool {
	stored := s.stored(v.Route)
	return stored != nil && v.Entry != nil && v.Entry.BodyHash == stored.BodyHash
}

// Page finds the page that path stands for, in any URL variant, and follows its redirects.
// It returns the first visit and the last.
func (s Visitor) Page(ctx context.Context, path string) (first, last Visit) {
	probe := s.Probe(ctx)
	first = s.find(ctx, path, probe)
	last = s.Follow(first, func(path string) Visit { return s.visitReal(ctx, path, probe) })
	// A fallback page that redirects by a relative link leads ever deeper.
	if errors.Is(last.Reason, errRedirects) && first.Entry != nil && probe().Entry != nil && probe().Entry.Target == first.Entry.Target {
		last = first.ends(Missing, ErrSoft404)
	}
	return first, last
}

// Exact is the visit to one route, with a fallback page counted as missing.
func (s Visitor) Exact(ctx context.Context, path string) Visit {
	return s.visitReal(ctx, path, s.Probe(ctx))
}

// Follow goes along a chain of redirects. One that leads nowhere, or to another host twice, is the upstream's refusal.
func (s Visitor) Follow(first Visit, visit func(path string) Visit) Visit {
	v, left := first, false
	for seen := []string{first.Route}; v.Outcome == Moved; seen = append(seen, v.Route) {
		switch {
		case v.Foreign && left:
			return first.ends(Refused, ErrLeaves)
		case len(seen) > route.MaxRedirects || slices.Contains(seen, v.Target):
			return first.ends(Refused, errRedirects)
		}
		left = left || v.Foreign
		v = visit(v.Target)
	}
	switch {
	case left && v.Outcome == Missing:
		return first.ends(Refused, ErrLeaves)
	case v.Outcome == Refused && v.Entry != nil && v.Entry.Kind == page.Login:
		return first.ends(Refused, ErrSignIn)
	}
	return v
}

// visitReal is Visit with excluded pages and soft 404s counted as missing.
func (s Visitor) visitReal(ctx context.Context, path string, probe func() Visit) Visit {
	if !s.Scope.Contains(path) || s.Scope.Excludes(path) {
		return Visit{Route: path}.ends(Missing, errHidden)
	}
	stored := s.stored(path)
	v := s.visit(ctx, path, stored)
	// The crawler stores no fallback, so a page that reads as the stored one needs no probe.
	unchanged := stored != nil && v.Entry != nil && v.Entry.Fingerprint == stored.Fingerprint
	if !unchanged && s.IsFallback(v, probe) {
		return v.ends(Missing, ErrSoft404)
	}
	return v
}

func (s Visitor) find(ctx context.Context, path string, probe func() Visit) Visit {
	variants := route.Variants(path)
	if len(variants) == 0 {
		return Visit{Route: path}.ends(Missing, errHidden)
	}
	samePage := func(variant string) bool { return route.Twin(variant) == route.Twin(variants[0]) }
	// A page that the crawler knows takes one request.
	for _, stored := range slices.AppendSeq(slices.DeleteFunc(slices.Clone(variants), func(p string) bool { return !samePage(p) }), route.RareVariants(path)) {
		if entry := s.stored(stored); entry != nil && entry.FileType == "" {
			if v := s.visitReal(ctx, stored, probe); v.Outcome != Missing && v.Outcome != Moved {
				return v
			}
			break
		}
	}
	// Some hosts, such as S3, answer 403 for what they do not have.
	isRealRefusal := func(v Visit) bool {
		return v.Outcome == Refused && (!errors.Is(v.Reason, fetch.StatusError(http.StatusForbidden)) || probe().Outcome != Refused)
	}
	var best Visit
	for i, variant := range variants {
		switch v := s.visitReal(ctx, variant, probe); {
		case v.Outcome == Found:
			// A rule for /secret is meant for /secret.html too, even if the upstream forgot that URL variant.
			for _, other := range variants[i+1:] {
				if samePage(other) && samePage(variant) {
					if v := s.Check(ctx, other); !errors.Is(v.Reason, ErrLeaves) && isRealRefusal(v) {
						return v
					}
				}
			}
			return s.asLinked(ctx, v, probe)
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
	return best
}

// asLinked returns the same page at the URL variant that the crawler knows, if there is one. A server may answer at both /a
// and /a/, but the page's relative links hold only where the site links to it.
func (s Visitor) asLinked(ctx context.Context, v Visit, probe func() Visit) Visit {
	for _, variant := range route.Variants(route.Key(v.Route)) {
		if stored := s.stored(variant); stored != nil && stored.Fingerprint == v.Entry.Fingerprint && s.stored(v.Route) == nil {
			if linked := s.visitReal(ctx, variant, probe); linked.Outcome == Found {
				return linked
			}
		}
	}
	return v
}
