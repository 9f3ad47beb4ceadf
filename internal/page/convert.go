package page

import (
	"bytes"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
)

// Converter turns documents into pages. It is safe for concurrent use.
type Converter struct{}

// NewConverter returns a converter. Its arguments are CSS selectors and may be empty.
func NewConverter(content string, ignore []string) (*Converter, error) {
	for _, s := range append([]string{content}, ignore...) {
		if _, err := cascadia.ParseGroup(s); s != "" && err != nil {
			return nil, fmt.Errorf("%q is not a CSS selector: %w", s, err)
		}
	}
	return &Converter{}, nil
}

// Convert reads the HTML document that was served at pageURL.
func (c *Converter) Convert(body []byte, contentType string, pageURL *url.URL) (*Page, error) {
	doc, err := html.Parse(bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	p := &Page{Summary: Summary{Route: pageURL.Path, Lang: "en", Kind: Article}, Navigation: nav.Read(doc, pageURL)}
	links := href.NewResolver(doc, pageURL)
	var text strings.Builder
	for n := range doc.Descendants() {
		switch {
		case n.Type != html.TextNode:
			for _, a := range n.Attr {
				if n.DataAtom == atom.A && a.Key == "href" {
					if r := links.Resolve(a.Val).Route; r != "" && !slices.Contains(p.Links, r) {
						p.Links = append(p.Links, r)
					}
				}
			}
		case n.Parent.DataAtom == atom.Title:
			p.Title = n.Data
		case n.Parent.DataAtom != atom.Script && n.Parent.DataAtom != atom.Style:
			text.WriteString(n.Data + " ")
		}
	}
	p.Markdown = "# " + p.Title + "\n\n" + text.String() + "\n"
	p.Sections = []Section{{Heading: Heading{Text: p.Title, Depth: 1}, Text: text.String()}}
	p.Fingerprint = xxh3.HashString(p.Markdown)
	return p, nil
}
