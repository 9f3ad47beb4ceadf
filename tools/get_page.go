package tools

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// PageText is the result of get_page and get_current_page.
type PageText struct {
	Meta
	Frontmatter map[string]any `json:"frontmatter"`
	// Trail holds the headings above an entry, from the title down.
	Trail    []string       `json:"trail,omitempty"`
	TOC      []page.Heading `json:"toc"`
	Markdown string         `json:"markdown"`
	// NextOffset is set if the Markdown goes on.
	NextOffset int    `json:"nextOffset,omitempty"`
	Note       string `json:"note,omitempty"`
}

type pageInput struct {
	RoutePath, Section string
	Offset             int
	// isRendered marks a page that scripts built, which the upstream's own Markdown does not describe.
	isRendered bool
}

func withPartKeys(properties map[string]*jsonschema.Schema) map[string]*jsonschema.Schema {
	properties["section"] = text("An id, heading or defined name: read only that entry")
	properties["offset"] = offset("The nextOffset of a result that was cut")
	return properties
}

var getPage = define(Tool{
	Name: "get_page", Title: "Get a page", ReadOnly: true, Usage: "?routePath=LINK",
	Description: "Read a page of this site as Markdown, without navigating to it.",
	advice: "pass any `link` as `routePath`. Keep its #anchor to read just that entry, which is far shorter than the page. " +
		"`section` does the same for an id, a heading or a defined name.",
}, withPartKeys(map[string]*jsonschema.Schema{"routePath": requiredText("A path or a link; its #anchor acts as section")}), []string{"routePath"},
	func(ctx context.Context, call *Call, input pageInput) (any, error) {
		target, document, err := call.open(ctx, input.RoutePath)
		if err != nil {
			return nil, err
		}
		input.Section = cmp.Or(input.Section, target.anchor(document.Route))
		return readPage(ctx, call, document, input)
	})

func readPage(ctx context.Context, call *Call, document *access.Document, input pageInput) (any, error) {
	call.Event.Page = document.Route
	result := PageText{Meta: metaOf(&document.Summary), TOC: document.TOC, Frontmatter: map[string]any{}}
	// Only the converted page knows where its entries lie, so one never comes from the upstream's own Markdown.
	if input.Section == "" && !input.isRendered {
		document = cmp.Or(call.Caller.OwnTwin(ctx, document), document)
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
		entry, ok := p.Entry(input.Section)
		if !ok {
			return nil, noEntry(p, input.Section)
		}
		// The description is of the page, and often longer than the entry.
		markdown, result.TOC, result.Description = entry.Markdown, entry.TOC, ""
		delete(result.Frontmatter, "description")
		for _, heading := range entry.Trail {
			result.Trail = append(result.Trail, clip(heading.Text, maxLabel))
		}
	}
	err = result.fit(page.Absolute(markdown, call.Origin.String()), input.Offset)
	return result, err
}

// noEntry suggests entries like the one asked for, or else the page's first headings.
func noEntry(p *page.Page, name string) error {
	const most = 30
	ids := p.NamesLike(name, most)
	if ids == nil {
		for _, heading := range shortTOC(p.TOC, most) {
			ids = append(ids, heading.ID)
		}
	}
	return failure.New(http.StatusNotFound, "The page has no entry %.200q. Leave section and #anchor out to read all of it%s.", name,
		when(ids != nil, fmt.Sprintf(", or use one such as %.2000s", strings.Join(ids, ", "))))
}

// minRoom is how many characters the toc and the front matter may each keep beside text that has to be cut.
const minRoom = 5000

// fit sets the part of markdown that begins at offset, and keeps the result within the budget. The toc gives way to
// the text, and is not repeated after the first part.
func (r *PageText) fit(markdown string, offset int) (err error) {
	if size(r.Frontmatter) > minRoom {
		r.Frontmatter, r.Note = map[string]any{}, "The front matter was left out to fit; the page's .md URL has it."
	}
	toc := r.TOC
	if r.TOC = []page.Heading{}; offset == 0 {
		room := budget - size(r) - size(markdown[:advance(markdown, budget)])
		if room < 0 {
			room = minRoom
		}
		keep := func(n int) { r.TOC = shortTOC(toc, n) }
		if keep(budget); shrink(&r.TOC, room, keep) {
			r.Note = sentences(r.Note, fmt.Sprintf("The toc was shortened to %d of %d headings. A section comes with its own toc, "+
				"and a search or a grep with this page as path finds any entry.", len(r.TOC), len(toc)))
		}
	}
	r.Markdown, r.NextOffset, err = cut(markdown, offset, maxResult-size(r)-len(`,"nextOffset":1000000000`))
	return err
}
