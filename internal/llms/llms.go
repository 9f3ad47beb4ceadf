// Package llms writes a site's llms.txt and llms-full.txt files.
//
// A dir is a route that ends in a slash; its files are dir+"llms.txt" and dir+"llms-full.txt". The base has the default
// edition's, each other edition has a dir, and so has each section of an index that is too long for one file.
package llms

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Limit is the most characters that an llms.txt has.
const Limit = 50_000

// Index returns the llms.txt at dir, and false if there is none. If partial is set, it says that pages are missing.
func Index(o *outline.Outline, dir, origin string, partial bool) (string, bool) {
	f := layoutOf(o).files[dir]
	if f == nil {
		return "", false
	}
	text := f.index(o.Base(), origin, partial)
	if length(text) > Limit { // The origin is longer than the layout allowed for, so links go without it.
		text = f.index(o.Base(), "", partial)
	}
	return text, true
}

// Exists reports whether dir has files.
func Exists(o *outline.Outline, dir string) bool { return layoutOf(o).files[dir] != nil }

// Pages returns the pages that the files at dir depend on: those of its edition, and one of every other. A
// filtered outline that keeps them gives the same files. The result must not be changed.
func Pages(o *outline.Outline, dir string) []*page.Summary {
	f := layoutOf(o).files[dir]
	if f == nil {
		return nil
	}
	pages := o.Pages(f.edition)
	for _, e := range o.Editions() {
		if e != f.edition {
			own := slices.IndexFunc(o.Pages(e), func(p *page.Summary) bool { return p.Version == e.Version })
			pages = append(pages, o.Pages(e)[max(own, 0)])
		}
	}
	return pages
}

// WriteFull writes the llms-full.txt at dir, one page at a time. markdown returns a page's text, in which [page.Origin]
// may stand for the origin, or nothing to leave the page out. An error from it ends the file.
func WriteFull(w io.Writer, o *outline.Outline, dir, origin string, partial bool, markdown func(*page.Summary) (string, error)) error {
	f := layoutOf(o).files[dir]
	if f == nil {
		return fmt.Errorf("there is no llms-full.txt in %s", dir)
	}
	out := bufio.NewWriterSize(w, 32<<10)
	_, _ = out.WriteString(f.head(partial))
	for p := range f.pages() {
		text, err := markdown(p)
		if err != nil {
			return fmt.Errorf("%s: %w", p.Route, err)
		}
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		// The source goes under the page's title, where a reader that splits at headings keeps it with the page.
		title, body := "# "+escape(p.Title, maxTitle), text
		if strings.HasPrefix(text, "# ") {
			title, body, _ = strings.Cut(text, "\n")
		}
		fmt.Fprintf(out, "\n---\n\n%s\n\nSource: %s\n\n", page.Absolute(title, origin), linkURL(origin, p.Route))
		_, _ = out.WriteString(page.Absolute(strings.TrimLeft(body, "\n"), origin))
		if err := out.WriteByte('\n'); err != nil { // The writer keeps its first error.
			return err
		}
	}
	return out.Flush()
}

var parentheses = strings.NewReplacer("(", "%28", ")", "%29")

// linkURL returns a URL that cannot end a Markdown link early.
func linkURL(origin, path string) string { return origin + parentheses.Replace(route.Escape(path)) }
