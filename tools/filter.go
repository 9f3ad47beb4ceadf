package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// filter is the input that narrows a tool to a part of the site.
type filter struct{ Path, Lang, Version string }

func withFilterKeys(properties map[string]*jsonschema.Schema) map[string]*jsonschema.Schema {
	const ofOpenPage = "Default: that of the open page"
	properties["path"] = text("Only pages whose route begins so")
	properties["lang"], properties["version"] = text(ofOpenPage), text(ofOpenPage)
	return properties
}

// selection is the pages of one edition whose routes begin with prefix, for an admitted caller.
type selection struct {
	view    *access.View
	edition outline.Edition
	prefix  string
}

// choose admits the caller and resolves a filter. A path that lies in another language or version selects that one.
func (c *Call) choose(ctx context.Context, f filter) (s selection, err error) {
	if s.view, err = c.Caller.Admit(ctx); err != nil {
		return s, err
	}
	if s.edition, err = s.editionAt(ctx, c.openRoute(), f); err != nil || f.Path == "" {
		return s, err
	}
	t, err := c.parse(strings.TrimSuffix(f.Path, "*"))
	if s.prefix = t.route; err != nil {
		return s, err
	}
	elsewhere := func(o *outline.Outline) []*page.Summary {
		if i := slices.IndexFunc(o.All(), s.isUnder); i >= 0 && !slices.ContainsFunc(o.Pages(s.edition), s.isUnder) {
			return o.All()[i : i+1]
		}
		return nil
	}
	listing, err := s.view.List(ctx, elsewhere)
	if err != nil {
		return s, err
	}
	if first := elsewhere(listing.Outline); first != nil {
		s.edition, err = s.editionAt(ctx, first[0].Route, f)
	}
	return s, err
}

func (s selection) editionAt(ctx context.Context, path string, f filter) (outline.Edition, error) {
	edition, err := s.view.Edition(ctx, path, f.Lang, f.Version)
	if err != nil && !errors.As(err, new(failure.Error)) {
		err = failure.New(http.StatusBadRequest, "%.2000v", err)
	}
	return edition, err
}

func (s selection) isUnder(p *page.Summary) bool { return strings.HasPrefix(p.Route, s.prefix) }

// noteIfEmpty is the note for a result with nothing in it, if a path may be why.
func (s selection) noteIfEmpty(found int) string {
	if found > 0 || s.prefix == "" {
		return ""
	}
	return fmt.Sprintf("Nothing was found in pages whose route begins with %.100s; try without path.", s.prefix)
}
