package tools

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// PageText is the result of get_page and get_current_page.
type PageText struct {
	Meta
	Frontmatter map[string]any `json:"frontmatter"`
	TOC         []page.Heading `json:"toc"`
	Markdown    string         `json:"markdown"`
	// NextOffset is set if the Markdown goes on.
	NextOffset int `json:"nextOffset,omitempty"`
}

type pageInput struct {
	RoutePath, Section string
	Offset             int
}

func withPartKeys(properties map[string]*jsonschema.Schema) map[string]*jsonschema.Schema {
	properties["section"] = text("An id from toc, or a link's #anchor: read only that section")
	properties["offset"] = offset("The nextOffset of a result that was cut")
	return properties
}

var getPage = define(Tool{
	Name: "get_page", Title: "Get a page", ReadOnly: true,
	Description: "Read a page of this site as Markdown, without navigating to it.",
}, withPartKeys(map[string]*jsonschema.Schema{"routePath": requiredText("The page's path")}), []string{"routePath"}, readPage)

var getCurrentPage = define(Tool{
	Name: "get_current_page", Title: "Get the current page", ReadOnly: true, NeedsBrowser: true,
	Description: "Read the page that is on screen as Markdown.",
}, withPartKeys(map[string]*jsonschema.Schema{}), nil, func(ctx context.Context, call *Call, input pageInput) (any, error) {
	if input.RoutePath = call.OpenPage; input.RoutePath == "" {
		return nil, failure.New(http.StatusBadRequest, "No page is open. Use %sget_page, or add ?page=<path> to this URL.", call.Prefix)
	}
	return readPage(ctx, call, input)
})

func readPage(ctx context.Context, call *Call, input pageInput) (any, error) {
	target, err := call.parse(input.RoutePath)
	if err != nil {
		return nil, err
	}
	document, err := call.read(ctx, target.route)
	if err != nil {
		return nil, err
	}
	result := PageText{Meta: metaOf(&document.Summary), TOC: orEmpty(document.TOC), Frontmatter: map[string]any{}}
	// Only the converted page knows where its sections lie, so a section never comes from the upstream's own Markdown.
	if input.Section == "" {
		if own := call.Caller.OwnTwin(ctx, document); own != nil {
			document = own
		}
	}
	p, err := document.Load(ctx)
	if err != nil {
		return nil, err
	}
	markdown := p.Markdown
	for _, field := range p.FrontMatter(call.Origin.String()) {
		result.Frontmatter[field[0]] = field[1]
	}
	switch {
	case document.FileType != "":
		if result.Frontmatter, markdown = reader.ParseMarkdown(markdown, document.FileType); result.Frontmatter == nil {
			result.Frontmatter = map[string]any{}
		}
	case input.Section != "":
		if markdown, err = section(p, input.Section); err != nil {
			return nil, err
		}
	}
	result.Markdown, result.NextOffset, err = cut(page.Absolute(markdown, call.Origin.String()), input.Offset)
	return result, err
}

// section returns the Markdown of a section with its subsections. The id of a term gives the section that defines it.
func section(p *page.Page, id string) (string, error) {
	id = strings.TrimPrefix(id, "#")
	decoded, _ := url.PathUnescape(id)
	is := func(candidate string) bool { return candidate != "" && (candidate == id || candidate == decoded) }
	first := slices.IndexFunc(p.Sections, func(s page.Section) bool { return is(s.ID) })
	if first < 0 {
		first = slices.IndexFunc(p.Sections, func(s page.Section) bool {
			return slices.ContainsFunc(s.Terms, func(t page.Term) bool { return is(t.ID) })
		})
	}
	if first < 0 {
		var ids []string
		for _, heading := range p.TOC[:min(len(p.TOC), 50)] {
			ids = append(ids, heading.ID)
		}
		return "", failure.New(http.StatusNotFound, "The page has no section %.200q. Leave section out, or use an id from its toc: %s", id, strings.Join(ids, ", "))
	}
	start := p.Sections[first]
	for _, next := range p.Sections[first+1:] {
		if next.Depth <= start.Depth {
			return p.Markdown[start.Start:next.Start], nil
		}
	}
	return p.Markdown[start.Start:], nil
}
