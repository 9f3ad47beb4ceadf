package gateway

import (
	"errors"
	"net/http"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const markdownType = "text/markdown; charset=utf-8"

func (x *exchange) serveTwin() error {
	ctx := x.r.Context()
	served, htmlInstead, err := x.serveOwnFile()
	if served {
		return err
	}
	if htmlInstead && x.caller.IsPage(x.path) { // some sites serve their pages under .md names
		return x.pass()
	}
	document, err := x.caller.Page(ctx, x.path)
	if reader.OutcomeOf(err) == reader.Missing {
		return x.serveMissing(htmlInstead)
	} else if err != nil {
		return x.relay(err)
	}
	twin := x.scope.Twin(document.Route)
	if document.Redirect != nil && route.Key(twin) != route.Key(x.path) {
		status := document.Redirect.Status
		if status == http.StatusOK || status == http.StatusNotModified { // a stub page
			status = http.StatusFound
		}
		x.begin().Set("Location", route.Escape(twin))
		x.w.WriteHeader(status)
		return nil
	}
	if twin != x.path {
		if own := x.caller.OwnTwin(ctx, document); own != nil {
			return x.sendOwn(own)
		}
	}
	return x.sendTwin(document)
}

// serveNegotiated answers a request for a page that prefers Markdown. Whatever is not a page is the site's to answer.
func (x *exchange) serveNegotiated() error {
	ctx := x.r.Context()
	document, err := x.caller.PageAt(ctx, x.path)
	if err != nil {
		return x.pass()
	}
	own := x.caller.OwnTwin(ctx, document)
	// Some shared caches ignore Vary, and would show this answer to people.
	x.caller.Private = true
	x.w.Header().Add("Vary", "Accept")
	x.w.Header().Set("Content-Location", route.Escape(x.scope.Twin(document.Route)))
	if own != nil {
		return x.sendOwn(own)
	}
	return x.sendTwin(document)
}

func (x *exchange) sendTwin(document *access.Document) error {
	origin, index := x.origin().String(), x.scope.Base+indexName
	header := x.begin()
	// Search engines should list the page, not its twin.
	header.Add("Link", "<"+origin+route.Escape(document.Route)+`>; rel="canonical", <`+x.indexOf(document.Route)+`>; rel="describedby"`)
	return x.sendRendered(markdownType, document.ContentHash+origin, func() ([]byte, error) {
		p, err := document.Load(x.r.Context())
		if err != nil {
			return nil, err
		}
		return []byte(p.Twin(origin, index)), nil
	})
}

// serveOwnFile answers with the upstream's own file at this URL, if it has one. It also reports whether the site
// answers the URL with HTML instead.
func (x *exchange) serveOwnFile() (served, htmlInstead bool, err error) {
	own, err := x.caller.File(x.r.Context(), x.path)
	if err == nil && x.r.Header["Range"] == nil {
		return true, false, x.sendOwn(own)
	}
	visit, _ := errors.AsType[reader.Error](err)
	if err == nil || visit.Outcome == reader.Unreadable {
		return true, false, x.pass()
	}
	return false, visit.Response != nil && visit.Response.Status == http.StatusOK && visit.Response.IsHTML(), nil
}

func (x *exchange) sendOwn(own *access.Document) error {
	header, upstreamHeader := x.begin(), x.caller.Header
	if own.Route == x.path { // it is the site's own answer at the site's own URL
		for name, values := range upstreamHeader {
			if !ofRepresentation[name] && (name != "Cache-Control" || !x.caller.Private) {
				header[name] = values
			}
		}
	}
	contentType := own.FileType
	if _, parameters, _ := strings.Cut(contentType, ";"); strings.HasSuffix(own.Route, ".md") {
		if contentType = markdownType; strings.Contains(strings.ToLower(parameters), "charset") {
			contentType = "text/markdown;" + parameters
		}
	}
	return x.sendRendered(contentType, own.ContentHash, func() ([]byte, error) {
		file, err := own.Load(x.r.Context())
		if err != nil {
			return nil, err
		}
		return []byte(file.Markdown), nil
	})
}

// ofRepresentation lists the headers that describe the bytes that the upstream sent, which we encode anew.
var ofRepresentation = map[string]bool{
	"Accept-Ranges": true, "Content-Encoding": true, "Content-Length": true, "Content-Type": true, "Date": true,
	"Etag": true, "Last-Modified": true, "Content-Digest": true, "Repr-Digest": true, "Trailer": true, "Transfer-Encoding": true,
}

// serveMissing leaves a URL for which we have nothing to the site, unless that would answer with its fallback page.
func (x *exchange) serveMissing(htmlInstead bool) error {
	if htmlInstead {
		if _, err := x.caller.PageAt(x.r.Context(), x.path); err != nil {
			return x.sendText(http.StatusNotFound, "There is no such page. "+route.Escape(x.scope.Base+indexName)+" lists them all.")
		}
	}
	return x.pass()
}
