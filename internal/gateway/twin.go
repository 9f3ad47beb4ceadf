package gateway

import (
	"errors"
	"net/http"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/inject"
	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
)

const markdownType = "text/markdown; charset=utf-8"

func (x *exchange) serveTwin() error {
	ctx := x.r.Context()
	served, htmlInstead, err := x.serveOwnFile()
	if served {
		x.countTwin(usage.Event{Page: x.path})
		return err
	}
	if htmlInstead && x.caller.IsPage(x.path) { // some sites serve their pages under .md names
		return x.pass()
	}
	document, err := x.caller.Page(ctx, x.path)
	if reader.OutcomeOf(err) == reader.Missing {
		x.countTwin(usage.Event{Page: strings.TrimSuffix(x.path, ".md"), Missing: true})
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
	x.countTwin(usage.Event{Page: document.Route})
	if twin != x.path {
		if own := x.caller.OwnTwin(ctx, document); own != nil {
			return x.sendOwn(own)
		}
	}
	return x.sendTwin(document)
}

// serveNegotiated answers a request for a page that prefers Markdown. Whatever is not a page is the upstream's to answer.
func (x *exchange) serveNegotiated() error {
	ctx := x.r.Context()
	var kept *interceptor
	if !x.caller.IsPage(x.path) { // The crawler's pages are safe to request twice.
		var err error
		if kept, err = x.intercept(); kept == nil {
			return err
		}
		if x.next = kept.replay; x.r.Method == http.MethodGet {
			x.caller.FetchThrough(kept, x.r)
		}
	}
	document, err := x.caller.PageAt(ctx, x.path)
	if err != nil {
		return x.pass()
	}
	if kept != nil {
		kept.body = nil // A slow client would keep it in memory.
	}
	x.countTwin(usage.Event{Page: document.Route})
	own := x.caller.OwnTwin(ctx, document)
	// Some shared caches ignore Vary, and would show this answer to people.
	x.caller.Private = true
	x.w.Header().Add("Vary", "Accept")
	if twin := route.Escape(x.scope.Twin(document.Route)); len(twin) <= inject.MaxLink {
		x.w.Header().Set("Content-Location", twin)
	}
	if own != nil {
		return x.sendOwn(own)
	}
	return x.sendTwin(document)
}

func (x *exchange) sendTwin(document *access.Document) error {
	origin, index := x.origin().String(), x.scope.Base+indexName
	header := x.begin()
	// Search engines should list the page, not its twin.
	link := "<" + x.indexOf(document.Route) + `>; rel="describedby"`
	if canonical := origin + route.Escape(document.Route); len(canonical) <= inject.MaxLink {
		link = "<" + canonical + `>; rel="canonical", ` + link
	}
	header.Add("Link", link)
	return x.sendRendered(markdownType, document.ContentHash+origin, func() ([]byte, error) {
		p, err := x.load(document)
		if err != nil {
			return nil, err
		}
		return []byte(p.Twin(origin, index)), nil
	})
}

// load returns a document's content, once there is room for the copies that rendering and compressing it take.
func (x *exchange) load(document *access.Document) (*page.Page, error) {
	if err := x.reserve(x.r.Context(), 3*document.Length); err != nil {
		return nil, err
	}
	return document.Load(x.r.Context())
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
		file, err := x.load(own)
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
