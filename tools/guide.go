package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// maxNamed is how many languages, versions or products a guide names.
const maxNamed = 12

// Guide tells an agent which site this is, and how to use its tools well.
type Guide struct {
	Title string
	// Summary is one paragraph on the site, and Text is Markdown that begins with it.
	Summary, Text string
}

// Guide describes the site as the caller may see it, and those of the tools that need no browser.
// A site that cannot be listed is still described by its address and its config.
func (c *Call) Guide(ctx context.Context, tools []*Tool) Guide {
	about, editions := c.About, ""
	if listing, err := c.list(ctx, onePageOfEachEdition); err == nil {
		edition, _ := listing.Edition("", "", "") // the default one is no error
		about, editions = listing.About(edition, c.About), describeEditions(listing.Outline)
	}
	title := cmp.Or(about.Title, c.Origin.Host)
	summary := sentences(fmt.Sprintf("Search and read %s, the documentation at %s%s.", title, c.Origin, route.Escape(c.Scope.Base)),
		clip(about.Description, maxDescription))
	var advice strings.Builder
	for _, tool := range tools {
		if !tool.NeedsBrowser {
			fmt.Fprintf(&advice, "- `%s%s`: %s\n", c.Prefix, tool.Name, tool.advice)
		}
	}
	text := sentences(summary, editions) + "\n\n"
	if about.Instructions != "" {
		text += about.Instructions + "\n\n"
	}
	return Guide{title, summary, text + advice.String()}
}

func onePageOfEachEdition(o *outline.Outline) (pages []*page.Summary) {
	for _, edition := range o.Editions() {
		pages = append(pages, o.Pages(edition)[0])
	}
	return pages
}

func describeEditions(o *outline.Outline) string {
	var languages, products []string
	for _, locale := range o.Locales() {
		languages = append(languages, locale.Lang)
	}
	for _, product := range o.Products() {
		products = append(products, product.Title()+" ("+product.Base()+")")
	}
	var parts []string
	if len(languages) > 1 {
		parts = append(parts, fmt.Sprintf("Languages, chosen with `lang`: %s; the default is %s.", someOf(languages), languages[0]))
	} else if len(languages) == 1 {
		parts = append(parts, "Language: "+languages[0]+".")
	}
	if versions := o.Versions(); len(versions) > 1 {
		parts = append(parts, fmt.Sprintf("Versions, chosen with `version`: %s; the default is %s.", someOf(versions), o.DefaultVersion()))
	} else if len(versions) == 1 {
		parts = append(parts, "Version: "+versions[0]+".")
	}
	if products != nil {
		parts = append(parts, "Products, chosen with `path`: "+someOf(products)+".")
	}
	return sentences(parts...)
}

func someOf(names []string) string {
	if len(names) > maxNamed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return strings.Join(names, ", ")
}
