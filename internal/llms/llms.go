// Package llms writes a site's llms.txt and llms-full.txt files.
//
// A dir is a route that ends in a slash; its files are dir+"llms.txt" and dir+"llms-full.txt". The base has the default
// edition's. Each other edition has a dir, and so has each product, and each section of an index too long for one file.
package llms

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Limit is the most characters that an llms.txt has.
const Limit = 50_000

// Files are the llms files of one outline.
type Files struct {
	outline *outline.Outline
	byDir   func() map[string]*file
	dirOf   func() map[string]string
}

// New returns the files of o. They are laid out once, on first use.
func New(o *outline.Outline) *Files {
	byDir := sync.OnceValue(func() map[string]*file { return newLayout(o).files })
	return &Files{o, byDir, sync.OnceValue(func() map[string]string { return listedIn(byDir()[o.Base()]) })}
}

// Options hold what a file's text depends on besides the outline.
type Options struct {
	Origin string
	// About is what the operator has configured.
	About outline.About
	// Notice is a paragraph for the file's head that says why pages are missing, if any are.
	Notice string
	// Endpoints is a paragraph of Markdown, up to 600 characters, on the other ways to search and read the site.
	Endpoints string
}

// Exists reports whether dir has files.
func (files *Files) Exists(dir string) bool { return files.byDir()[dir] != nil }

// DirOf returns the dir of the llms.txt that lists the page at path, or the base if none does.
func (files *Files) DirOf(path string) string {
	if p, ok := files.outline.Find(path); ok {
		path = p.Route
	}
	return cmp.Or(files.dirOf()[path], files.outline.Base())
}

// Index returns the llms.txt at dir, which must exist.
func (files *Files) Index(dir string, options Options) string {
	f, base := files.byDir()[dir], files.outline.Base()
	text := f.index(base, options)
	if length(text) > Limit { // The origin is longer than the layout allowed for, so links go without it.
		options.Origin, options.Endpoints = "", ""
		text = f.index(base, options)
	}
	return text
}

// Pages returns the pages that the files at dir depend on: those of its edition, and one of every other. A
// filtered outline that keeps them gives the same files. The result must not be changed.
func (files *Files) Pages(dir string) []*page.Summary {
	f, o := files.byDir()[dir], files.outline
	if f == nil {
		return nil
	} else if o.Products() != nil {
		return o.All()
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

// WriteFull writes the llms-full.txt at dir, which must exist, one page at a time. markdown returns a page's text, in
// which [page.Origin] may stand for the origin, or nothing to leave the page out. An error from it ends the file.
func (files *Files) WriteFull(w io.Writer, dir string, options Options, markdown func(*page.Summary) (string, error)) error {
	f, origin := files.byDir()[dir], options.Origin
	out := bufio.NewWriterSize(w, 32<<10)
	_, _ = out.WriteString(f.head(options))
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
