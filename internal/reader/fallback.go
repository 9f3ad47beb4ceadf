package reader

import (
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// probeName is a page that no site has. What the upstream says to it is how it says "not found".
const probeName = "webmcp-no-such-page"

// maxFolderMisses is how many of the crawler's probes in folders may find nothing. Each is a 404 in the upstream's log,
// and some hosts ban a client after ten.
const maxFolderMisses = 2

// probes holds a visitor's visits that serve only for comparison, so that each is made once.
type probes struct {
	visits       sync.Map // a func() Visit for each route
	folderMisses atomic.Int32
}

// probe returns the upstream's answer at a route.
func (s Visitor) probe(ctx context.Context, at string) Visit {
	visit, _ := s.probes.visits.LoadOrStore(at, sync.OnceValue(func() Visit {
		v := s.Visit(ctx, at)
		// Some hosts add a slash or a language to any path before they look for it.
		for hops := 0; v.Outcome == Moved && strings.Contains(v.Target, probeName) && hops < route.MaxRedirects; hops++ {
			v = s.Visit(ctx, v.Target)
		}
		if ctx.Err() != nil {
			s.probes.visits.Delete(at)
		}
		if s.Crawling { // a pass may make thousands
			v.Response, v.Page = nil, nil
		}
		return v
	}))
	return visit.(func() Visit)()
}

// NotFound returns the upstream's answer to a path that does not exist.
func (s Visitor) NotFound(ctx context.Context) Visit { return s.probe(ctx, s.Scope.Base+probeName) }

// IsFallback reports whether a page or a redirect is only what the upstream answers to unknown paths.
func (s Visitor) IsFallback(ctx context.Context, v Visit) bool {
	switch {
	case v.Outcome != Found && v.Outcome != Moved || s.isHome(v.Route):
		return false
	case v.Outcome == Found && !s.Crawling:
		// A page that has changed since the last pass is not worth a 404 under the caller's address.
		if stored := s.stored(v.Route); stored != nil && stored.Title == v.Entry.Title && s.lacks(s.Scope.Base+probeName) {
			return false
		}
		// The probe in a page's own folder also meets the fallback of any folder above.
		return v.sameAs(s.probe(ctx, s.folderOf(v.Route)+probeName)) && len(s.linkedQueries(v.Route)) == 0
	}
	return v.sameAs(s.NotFound(ctx)) && len(s.linkedQueries(v.Route)) == 0 || s.isFolderFallback(ctx, v)
}

func (s Visitor) isHome(at string) bool {
	return route.Twin(at) == route.Twin(s.Scope.Base) || route.Twin(at) == route.Twin(s.Home)
}

// folderOf returns the folder that holds a page or, for an index page, the one that holds its folder.
func (s Visitor) folderOf(page string) string {
	if folder, _ := path.Split(route.Key(route.Bare(page))); len(folder) > len(s.Scope.Base) {
		return folder
	}
	return s.Scope.Base
}

// isFolderFallback spares the crawler a probe in every folder: it suspects only a copy of a folder's index page.
func (s Visitor) isFolderFallback(ctx context.Context, v Visit) bool {
	if v.Outcome != Found {
		return false
	}
	isCopied := func(index string) bool {
		stored := s.stored(index)
		return stored != nil && stored.Fingerprint == v.Entry.Fingerprint
	}
	for folder := s.folderOf(v.Route); folder != s.Scope.Base; folder = s.folderOf(folder) {
		if !slices.ContainsFunc(route.Variants(folder+"index.html"), isCopied) {
			continue
		}
		_, probed := s.probes.visits.Load(folder + probeName)
		if !probed && s.probes.folderMisses.Load() >= maxFolderMisses {
			return false
		}
		unknown := s.probe(ctx, folder+probeName)
		if !probed && unknown.Outcome != Found {
			s.probes.folderMisses.Add(1)
		}
		return v.sameAs(unknown)
	}
	return false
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
func (s Visitor) IsNotice(ctx context.Context, v Visit, crawler Visitor) bool {
	if v.Outcome != Found && v.Outcome != Moved || s.isStored(v) || crawler.NotFound(context.WithoutCancel(ctx)).Outcome != Missing {
		return false
	}
	unknown := s.NotFound(ctx)
	return unknown.Outcome != Missing && s.Visit(ctx, v.Route).sameAs(unknown)
}
