package page

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/extract"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/markdown"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// The limits of conversion.
const (
	// MaxSize is the size in bytes of the largest document, and of the largest Markdown.
	MaxSize = markdown.MaxSize
	// MaxTags bounds the memory of a parsed document. Real pages of 6 MB have a quarter of a million.
	MaxTags = 1_000_000
	// MaxColumns is the width of the widest table, spans included.
	MaxColumns = 1000
)

// The errors of a document that is past a limit.
var (
	ErrTooLarge = errors.New("the page, or its Markdown, is larger than 32 MiB")
	ErrTooDense = errors.New("the page has more than a million tags")
	ErrTooDeep  = errors.New("the page nests elements more than 512 deep")
	ErrTooWide  = errors.New("the page has a table of more than 1000 columns")
)

// Converter turns documents into pages. It is safe for concurrent use.
type Converter struct {
	content, ignore cascadia.SelectorGroup
}

// NewConverter returns a converter that takes what the CSS selector content matches as a page's content, and leaves
// out what the selectors in ignore match. With no content selector, or on a page where it matches nothing, the
// content is detected.
func NewConverter(content string, ignore []string) (*Converter, error) {
	var c Converter
	if content != "" {
		group, err := parseSelector("content", content)
		if err != nil {
			return nil, err
		}
		c.content = group
	}
	for _, selector := range ignore {
		group, err := parseSelector("ignore", selector)
		if err != nil {
			return nil, err
		}
		c.ignore = append(c.ignore, group...)
	}
	return &c, nil
}

func parseSelector(option, selector string) (cascadia.SelectorGroup, error) {
	group, err := cascadia.ParseGroup(selector)
	if err != nil {
		return nil, fmt.Errorf("%s: %q is not a CSS selector such as \"main\" or \"div.body\": %w", option, selector, err)
	}
	return group, nil
}

// Convert reads the HTML document that was served at pageURL.
func (c *Converter) Convert(body []byte, contentType string, pageURL *url.URL) (*Page, error) {
	doc, err := parse(body, contentType)
	if err != nil {
		return nil, err
	}
	p := &Page{Navigation: nav.Read(doc, pageURL)}
	p.Route, _ = route.Of(pageURL)
	links := href.NewResolver(doc, pageURL)
	found, err := survey(doc, links)
	if err != nil {
		return nil, err
	}
	content := extract.Extract(doc, extract.Options{
		Content: c.content, Ignore: c.ignore,
		Title: found.title, SiteTitle: p.Navigation.SiteTitle,
		Route: p.Route, Links: links,
	})
	lead, err := p.render(content, links)
	if err != nil {
		return nil, err
	}
	p.Links = found.links
	p.Extraction = Extraction{content.Element, content.Reason}
	p.summarize(found, content, lead, links)
	p.Route = strings.Clone(p.Route)
	return p, nil
}
