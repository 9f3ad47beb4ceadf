package tools

import (
	"context"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Destination is the result of navigate. The server only describes it; the browser goes there.
type Destination struct {
	RoutePath string `json:"routePath"`
	Page      struct {
		Title       string `json:"title"`
		Description string `json:"description,omitempty"`
		Lang        string `json:"lang"`
		Version     string `json:"version"`
	} `json:"page"`
	Sections     []Place `json:"sections"`
	PreviousPage *Place  `json:"previousPage"`
	NextPage     *Place  `json:"nextPage"`
	Note         string  `json:"note,omitempty"`
}

// Place is a page or a section to go to.
type Place struct {
	Title     string `json:"title"`
	Depth     int    `json:"depth,omitempty"`
	RoutePath string `json:"routePath"`
}

var navigate = define(Tool{
	Name: "navigate", Title: "Navigate", NeedsBrowser: true,
	Description: "Show a page of this site in the user's tab. Returns its sections and neighbours, not its text. " +
		"On sites without a client-side router it answers just before the page loads: list the tools again afterwards.",
}, map[string]*jsonschema.Schema{
	"routePath": requiredText("The page's path; a query and a #hash are allowed"),
}, []string{"routePath"}, func(ctx context.Context, call *Call, input struct{ RoutePath string }) (any, error) {
	target, document, err := call.open(ctx, input.RoutePath)
	if err != nil {
		return nil, err
	}
	d, meta := Destination{RoutePath: target.link(document.Route)}, metaOf(&document.Summary)
	d.Page.Title, d.Page.Description, d.Page.Lang, d.Page.Version = meta.Title, meta.Description, meta.Lang, meta.Version
	// A caller who may open this page but not the home page gets no neighbours.
	if listing, err := call.list(ctx, func(o *outline.Outline) []*page.Summary {
		self, _ := o.Find(document.Route)
		previous, next := o.Neighbours(document.Route)
		return []*page.Summary{self, previous, next}
	}); err == nil {
		previous, next := listing.Neighbours(document.Route)
		d.PreviousPage, d.NextPage = placeOf(previous), placeOf(next)
	}
	keep := func(n int) {
		d.Sections = []Place{}
		for _, heading := range shortTOC(document.TOC, n) {
			d.Sections = append(d.Sections, Place{heading.Text, heading.Depth, route.Link(document.Route, heading.ID)})
		}
	}
	if keep(budget); shrink(&d, budget, keep) {
		d.Note = fmt.Sprintf("Only %d of the %d sections are listed.", len(d.Sections), len(document.TOC))
	}
	return d, nil
})

func placeOf(summary *page.Summary) *Place {
	if summary == nil {
		return nil
	}
	return &Place{Title: clip(summary.Title, maxLabel), RoutePath: summary.Route}
}
