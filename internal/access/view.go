package access

import (
	"context"
	"slices"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// View is what an admitted caller may see of the crawler's work, during one request.
type View struct {
	caller  *Caller
	guard   *Guard
	session *crawl.Session

	// The rest is set by open.
	catalog *catalog.Catalog
	groups  *groups
	changes map[string]crawl.Change
	// checks counts the public pages that have been requested, and deadline is when all checks end.
	checks   int
	deadline time.Time
}

func (v *View) open(ctx context.Context) error {
	switch {
	case v.catalog != nil:
		return nil
	case v.guard.Publisher == nil:
		return ErrTooManySites
	}
	await(ctx, v.guard.FirstPass)
	// The changes are read first: they are forgotten once a catalog that has them is published.
	v.changes = v.guard.Crawler.Records.Changes()
	if v.catalog = v.guard.Publisher.Complete(); v.session.Denied && (v.catalog == nil || len(v.catalog.Records) > 0) {
		v.catalog = catalog.Build(v.session.Scope.Base, v.session.Home, nil, nil)
	} else if v.catalog == nil {
		v.catalog = v.guard.Publisher.Current(v.session)
	}
	v.groups, v.deadline = v.guard.groupsOf(v.catalog), time.Now().Add(checkTimeout)
	v.caller.Private = v.caller.Private || v.session.Private || len(v.groups.restricted) > 0
	return nil
}

// Edition resolves a language and a version, which default to those of the open page.
func (v *View) Edition(ctx context.Context, openPath, lang, version string) (outline.Edition, error) {
	if err := v.open(ctx); err != nil {
		return outline.Edition{}, err
	}
	// An edition of restricted pages must not even be named to a caller who is denied them.
	all := v.catalog.Outline
	if len(all.Editions()) > 1 && len(v.groups.restricted) > 0 {
		listing, err := v.List(ctx, func(*outline.Outline) []*page.Summary { return nil })
		if err != nil {
			return outline.Edition{}, err
		}
		if open, ok := all.Find(openPath); ok && lang == "" && version == "" && slices.Contains(listing.Editions(), all.EditionsOf(open)[0]) {
			return all.Edition(openPath, "", "")
		}
		all = listing.Outline
	}
	return all.Edition(openPath, lang, version)
}
