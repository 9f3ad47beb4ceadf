package page

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/extract"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/markdown"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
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
	content, ignore goquery.Matcher
}

// NewConverter returns a converter that takes what the CSS selector content matches as a page's content, and leaves
// out what the selectors in ignore match. With no content selector, or on a page where it matches nothing, the
// content is detected.
func NewConverter(content string, ignore []string) (*Converter, error) {
	var c Converter
	var err error
	if content != "" {
		if c.content, err = compile("content", content); err != nil {
			return nil, err
		}
	}
	if len(ignore) > 0 {
		if c.ignore, err = compile("ignore", ignore...); err != nil {
			return nil, err
		}
	}
	return &c, nil
}

// compile returns a matcher for the elements that any of an option's selectors matches.
func compile(option string, selectors ...string) (goquery.Matcher, error) {
	var all cascadia.SelectorGroup
	for _, selector := range selectors {
		group, err := cascadia.ParseGroup(selector)
		if err != nil {
			return nil, fmt.Errorf("%s: %q is not a CSS selector such as \"main\" or \"div.body\": %w", option, selector, err)
		}
		all = append(all, group...)
	}
	return cascadia.Selector(all.Match), nil
}

// Convert reads the HTML document that was served at pageURL.
func (c *Converter) Convert(body []byte, contentType string, pageURL *url.URL) (*Page, error) {
	doc, err := Parse(body, contentType)
	if err != nil {
		return nil, err
	}
	return c.ConvertDocument(doc, pageURL)
}

// ConvertDocument is like [Converter.Convert] for a document from [Parse], which it changes.
func (c *Converter) ConvertDocument(doc *html.Node, pageURL *url.URL) (*Page, error) {
	themes := theme.Detect(doc)
	p := &Page{Navigation: nav.Read(doc, pageURL, themes)}
	p.Route = href.RouteOf(pageURL)
	links := href.NewResolver(doc, pageURL)
	meta, err := readMetadata(doc, links)
	if err != nil {
		return nil, err
	}
	meta.theme = themes
	content := extract.Extract(doc, extract.Options{
		Content: c.content, Ignore: c.ignore, Theme: themes,
		Title: meta.title, SiteTitle: p.Navigation.SiteTitle,
		Route: p.Route, Links: links,
	})
	lead, err := p.render(content, links)
	if err != nil {
		return nil, err
	}
	p.Links = meta.links
	p.Extraction = Extraction{content.Element, content.Reason}
	p.summarize(meta, content, lead, links)
	p.Route = strings.Clone(p.Route)
	return p, nil
}
