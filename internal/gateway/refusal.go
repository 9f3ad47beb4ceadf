package gateway

import (
	"errors"
	"maps"
	"net/http"
	"net/url"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// upstreamResponse returns the upstream's own answer behind err, if there is one. A caller whom the upstream drops is dropped.
func upstreamResponse(err error) (*fetch.Response, string) {
	visit, _ := errors.AsType[reader.Error](err)
	if errors.Is(visit.Reason, fetch.ErrDropped) {
		panic(http.ErrAbortHandler)
	}
	return visit.Response, visit.Route
}

// relay answers a GET that could not be served, with the upstream's own refusal where it gave one.
func (x *exchange) relay(err error) error {
	header := x.w.Header()
	for _, name := range []string{"Link", "Content-Location"} {
		delete(header, name)
	}
	response, from := upstreamResponse(err)
	if response == nil || response.Status < http.StatusMultipleChoices || response.Status == http.StatusNotModified {
		explained := x.explain(err)
		return x.sendText(explained.Status, explained.Message)
	}
	maps.Copy(header, response.Header)
	for _, name := range []string{"Content-Encoding", "Etag", "Last-Modified", "Trailer", "Transfer-Encoding"} {
		delete(header, name)
	}
	header.Set("Cache-Control", "private, no-store")
	switch location, err := url.Parse(header.Get("Location")); {
	case err != nil || location.Path == "":
	case location.Host == "":
		header.Set("Location", route.URL(from).ResolveReference(location).String())
	case location.Path == route.Path(from): // the site lives at another origin, and so does this URL
		location.Path = x.url.Path
		header.Set("Location", location.String())
	}
	x.write(response.Status, response.Body)
	return nil
}

// fail answers a call that could not be served.
func (x *exchange) fail(err error) error {
	if response, _ := upstreamResponse(err); response != nil {
		for _, name := range []string{"Www-Authenticate", "Retry-After"} {
			if values := response.Header[name]; values != nil {
				x.w.Header()[name] = values
			}
		}
	}
	explained := x.explain(err)
	return x.sendJSON(explained.Status, map[string]string{"error": explained.Message})
}

// explain logs the errors that are our own, of which the caller is told no detail.
func (x *exchange) explain(err error) failure.Error {
	explained := failure.Explain(err)
	if explained.Status == http.StatusInternalServerError && !errors.As(err, new(reader.Error)) && x.r.Context().Err() == nil {
		x.Sites.Logger.Error("cannot answer", "path", x.url.Path, "error", err.Error())
	}
	return explained
}
