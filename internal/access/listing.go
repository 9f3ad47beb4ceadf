package access

import (
	"context"
	"errors"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/llms"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// verifyTimeout is how long a caller waits for stored pages to be verified. The rest are left out.
const verifyTimeout = 5 * time.Second

// View is what an admitted caller may see of the crawler's work.
type View struct {
	guard   *Guard
	session *crawl.Session
	catalog *catalog.Catalog
}

func (v *View) open(ctx context.Context) error {
	switch {
	case v.catalog != nil:
		return nil
	case v.guard.Publisher == nil:
		return ErrTooManySites
	}
	if await(ctx, v.guard.FirstPass); v.session.Identity == catalog.Unverified {
		v.catalog = catalog.Build(v.session.Scope.Base, v.session.Home, nil, nil)
	} else {
		v.catalog = v.guard.Publisher.Current(v.session)
	}
	return nil
}

func (v *View) ready() bool {
	return !v.catalog.IsDraft() && v.catalog.CompleteAs == v.session.Identity
}

// shows reports whether the catalog's version of a page or file may be shown.
func (v *View) shows(path string) bool {
	r, ok := v.catalog.Records[path]
	return ok && (v.ready() || v.guard.Crawler.Records.Verified(path, r.ContentHash, v.session.Identity))
}

func (v *View) verify(ctx context.Context, paths []string) {
	if !v.ready() {
		ctx, cancel := context.WithTimeout(ctx, verifyTimeout)
		defer cancel()
		v.session.Verify(ctx, paths)
	}
}

// Edition resolves a language and a version, which default to those of the open page.
func (v *View) Edition(ctx context.Context, openPath, lang, version string) (outline.Edition, error) {
	if err := v.open(ctx); err != nil {
		return outline.Edition{}, err
	}
	return v.catalog.Outline.Edition(openPath, lang, version)
}

// Listing is the site's structure, holding only pages that may be shown.
type Listing struct {
	*outline.Outline
	LLMs *llms.Files
	// Ready says that a whole pass has finished under the running config.
	Ready bool
	// Serial is the same for two ready listings only if they are the same.
	Serial uint64

	view *View
}

// List returns the site's structure. Until the first pass has finished, it holds the pages that the crawler has
// reached and those that needs asks for, as far as they can be verified on the spot. The outline given to needs may
// hold pages that are no longer public: nothing in it may be shown.
func (v *View) List(ctx context.Context, needs func(unverified *outline.Outline) []*page.Summary) (*Listing, error) {
	if err := v.open(ctx); err != nil {
		return nil, err
	}
	if v.ready() {
		return &Listing{v.catalog.Outline, v.catalog.LLMs, true, v.catalog.Serial, v}, nil
	}
	paths := []string{v.session.Home}
	for _, summary := range needs(v.catalog.Outline) {
		if summary != nil {
			paths = append(paths, summary.Route)
		}
	}
	v.verify(ctx, paths)
	shown := v.catalog.Outline.Filter(v.shows)
	return &Listing{shown, llms.New(shown), false, v.catalog.Serial, v}, nil
}

// entry returns what stands for a page in llms-full.txt: the upstream's own Markdown, if it has any.
func (l *Listing) entry(summary *page.Summary) *store.Entry {
	records := l.view.catalog.Records
	if twin := l.view.session.Scope.Twin(summary.Route); l.view.shows(twin) && records[twin].FileType != "" {
		return records[twin].Entry
	}
	return records[summary.Route].Entry
}

// ContentHash changes whenever a listed page's Markdown does.
func (l *Listing) ContentHash(summary *page.Summary) string { return l.entry(summary).ContentHash }

// Markdown returns the stored text of a listed page; none if the page has gone since.
func (l *Listing) Markdown(ctx context.Context, summary *page.Summary) (string, error) {
	entry := l.entry(summary)
	content, err := l.view.session.LoadContent(ctx, entry)
	switch {
	case errors.Is(err, crawl.ErrGone):
		return "", nil
	case err == nil && entry.FileType != "":
		_, text := reader.ParseMarkdown(content.Markdown, entry.FileType)
		return text, nil
	}
	return content.Markdown, err
}
