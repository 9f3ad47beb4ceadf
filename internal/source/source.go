// Package source turns what the upstream serves at a route into a [page.Page]: HTML, Markdown or plain text. Where the
// HTML is a shell that a known script fills from other files, it builds what the script would.
//
// It fetches nothing. The same document with the same files gives the same Page.
package source

import (
	"errors"
	"net/url"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// File is a response's body and its Content-Type.
type File struct {
	Body []byte
	Type string
}

// ReadFunc returns the file at a route of the page's own host.
type ReadFunc func(route string) (File, error)

// ErrRefused is wrapped by the error of a [ReadFunc] whose visitor may not read the file.
var ErrRefused = errors.New("access is refused")

// A builder adds to a shell what one kind of script would. It leaves any other document as it is.
type builder func(*shell) error

var builders = []builder{buildDocsify, buildAPIReference, buildDoxygenMenus}

// Convert reads the HTML document at pageURL. If the URL has a hash route that the document does not route by, the
// page is the document's own. It fails with read's error if the page is a file that is missing or refused.
func Convert(converter *page.Converter, document File, pageURL *url.URL, read ReadFunc) (*page.Page, error) {
	doc, err := page.Parse(document.Body, document.Type)
	if err != nil {
		return nil, err
	}
	s := newShell(doc, pageURL, read)
	for _, build := range builders {
		if err := build(s); err != nil {
			return nil, err
		}
	}
	p, err := converter.ConvertDocument(doc, &s.url)
	if err != nil {
		return nil, err
	}
	if p.Problem = s.problem; s.unfilled {
		p.Kind = page.Shell
	} else if s.target != "" {
		p.Kind, p.Target = page.Redirect, s.target
	}
	return p, nil
}
