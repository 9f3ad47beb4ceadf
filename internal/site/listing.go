package site

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

const (
	// grace is how long after its start a site lets callers wait for the first pass. Most need less.
	grace = 2 * time.Second
	// confirmBudget is how long a caller waits for stored pages to be confirmed. The rest are left out.
	confirmBudget = 5 * time.Second
)

// Access is what an admitted caller may see of the crawler's work.
type Access struct {
	site     *Site
	entrance *entrance
	snapshot *snapshot
}

func (a *Access) open(ctx context.Context) (*snapshot, error) {
	s := a.site
	switch {
	case a.snapshot != nil:
		return a.snapshot, nil
	case s.cache == nil:
		return nil, ErrTooManySites
	}
	if wait := grace - time.Since(s.started); wait > 0 {
		select {
		case <-s.settled:
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	if a.entrance.identity == nobody {
		a.snapshot = &snapshot{outline: outline.Build(s.group.Scope.Base, a.entrance.home, nil, nil)}
	} else {
		a.snapshot = s.current(a.entrance)
	}
	return a.snapshot, nil
}

func (a *Access) ready() bool {
	return a.snapshot.completeAs != nobody && a.snapshot.completeAs == a.entrance.identity
}

// shows reports whether the snapshot's version of a page or file may be shown.
func (a *Access) shows(path string) bool {
	entry := a.snapshot.entries[path]
	return entry != nil && (a.ready() || a.site.catalog.confirms(path, entry.ContentHash, a.entrance.identity))
}

// confirm has the crawler look at those of the paths that it has not yet seen under the running config.
func (a *Access) confirm(ctx context.Context, paths []string) {
	s, e := a.site, a.entrance
	if a.ready() || e.shut || s.entrance.Load().identity != e.identity {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, confirmBudget)
	defer cancel()
	paths = slices.DeleteFunc(paths, func(path string) bool { return !s.isDoubtful(path, e) })
	inParallel(s.group.Concurrency, paths, func(path string) {
		if ctx.Err() != nil {
			return
		}
		select {
		case <-ctx.Done():
		case <-s.confirming.DoChan(path, func() (_ any, err error) {
			defer recovered(&err)
			s.confirmOne(e, path)
			return nil, nil
		}):
		}
	})
}

func (s *Site) isDoubtful(path string, e *entrance) bool {
	r, ok := s.catalog.get(path)
	_, failed := e.failed.Load(path)
	return ok && r.confirmedAs != e.identity && !failed
}

func (s *Site) confirmOne(e *entrance, path string) {
	switch {
	case !s.isDoubtful(path, e):
	case e.forbids(path) != "":
		s.catalog.remove(path)
	default:
		_, _ = s.examine(s.ctx, e, path, keepOrder, false) // the catalog has the outcome
	}
}

// Edition resolves a language and a version, which default to those of the open page.
func (a *Access) Edition(ctx context.Context, openPath, lang, version string) (outline.Edition, error) {
	snap, err := a.open(ctx)
	if err != nil {
		return outline.Edition{}, err
	}
	return snap.outline.Edition(openPath, lang, version)
}

// Listing is the site's structure, holding only pages that may be shown.
type Listing struct {
	*outline.Outline
	// Ready says that a whole pass has finished under the running config.
	Ready bool
	// Serial is the same for two ready listings only if they are the same.
	Serial uint64

	access *Access
}

// List returns the site's structure. Until the first pass has finished, it holds the pages that the crawler has
// reached and those that needs asks for, as far as they can be confirmed on the spot. The outline given to needs may
// hold pages that are no longer public: nothing in it may be shown.
func (a *Access) List(ctx context.Context, needs func(unconfirmed *outline.Outline) []*page.Summary) (*Listing, error) {
	snap, err := a.open(ctx)
	if err != nil {
		return nil, err
	}
	if a.ready() {
		return &Listing{snap.outline, true, snap.serial, a}, nil
	}
	paths := []string{a.entrance.home}
	for _, summary := range needs(snap.outline) {
		if summary != nil {
			paths = append(paths, summary.Route)
		}
	}
	a.confirm(ctx, paths)
	return &Listing{snap.outline.Filter(a.shows), false, snap.serial, a}, nil
}

// source returns what stands for a page in llms-full.txt: the site's own Markdown, if it has any.
func (l *Listing) source(summary *page.Summary) *store.Entry {
	entries := l.access.snapshot.entries
	if twin := l.access.site.group.Scope.Twin(summary.Route); l.access.shows(twin) && entries[twin].FileType != "" {
		return entries[twin]
	}
	return entries[summary.Route]
}

// ContentHash changes whenever a listed page's Markdown does.
func (l *Listing) ContentHash(summary *page.Summary) string { return l.source(summary).ContentHash }

// Markdown returns the stored text of a listed page; none if the page has gone since.
func (l *Listing) Markdown(ctx context.Context, summary *page.Summary) (string, error) {
	entry := l.source(summary)
	content, err := l.access.site.content(ctx, l.access.entrance, entry)
	switch {
	case errors.Is(err, errGone):
		return "", nil
	case err == nil && entry.FileType != "":
		_, text := reader.ParseOwn(content.Markdown, entry.FileType)
		return text, nil
	}
	return content.Markdown, err
}
