package tools

import (
	"context"
	"iter"
	"net/http"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

var getCurrentPage = define(Tool{
	Name: "get_current_page", Title: "Get the current page", ReadOnly: true, NeedsBrowser: true,
	Description: "Read the page that is on screen as Markdown.",
}, withPartKeys(map[string]*jsonschema.Schema{}), nil, func(ctx context.Context, call *Call, input pageInput) (any, error) {
	if call.OpenPage == "" {
		return nil, failure.New(http.StatusBadRequest, "No page is open. Use %sget_page, or add ?page=<path> to this URL.", call.Prefix)
	}
	open, served, err := call.open(ctx, call.OpenPage)
	if call.Rendered != nil && scriptsMayAdd(served, err) {
		rendered, err := call.Caller.Rendered(ctx, open.route, call.Rendered)
		if err != nil {
			return nil, err
		}
		if input.isRendered = showsMore(ctx, rendered, served); input.isRendered {
			return readPage(ctx, call, rendered, input)
		}
	}
	if err != nil {
		return nil, err
	}
	return readPage(ctx, call, served, input)
})

// scriptsMayAdd reports whether a browser may show more than what reading a page from the upstream gave.
func scriptsMayAdd(served *access.Document, err error) bool {
	if err != nil { // A router in the browser shows pages at paths where the upstream has only a fallback.
		return failure.Explain(err).Status == http.StatusNotFound
	}
	// A viewer shows only part of an API description or a Markdown file that has been read whole.
	return served.Files == nil || served.Kind == page.Shell
}

// showsMore reports whether the rendered page has text that the served one, which may be nil, lacks.
func showsMore(ctx context.Context, rendered, served *access.Document) bool {
	if rendered.Kind == page.Shell || rendered.Kind == page.NotFound {
		return false
	} else if served == nil {
		return true
	}
	before, errBefore := served.Load(ctx)
	after, errAfter := rendered.Load(ctx)
	return errBefore != nil || errAfter == nil && addsText(before, after)
}

// addsText reports whether over a tenth of the words in after are not in before. Less is a copy button or a clock.
func addsText(before, after *page.Page) bool {
	known := map[string]bool{}
	for word := range wordsOf(before) {
		known[word] = true
	}
	var all, added int
	for word := range wordsOf(after) {
		if all++; !known[word] {
			added++
		}
	}
	return 10*added > all
}

func wordsOf(p *page.Page) iter.Seq[string] {
	var text strings.Builder
	for _, section := range p.Sections {
		text.WriteString(section.Heading.Text + "\n" + section.Text + "\n")
	}
	return strings.FieldsFuncSeq(text.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
