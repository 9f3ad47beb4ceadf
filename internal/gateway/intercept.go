package gateway

import (
	"maps"
	"net/http"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/inject"
	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// An interceptor passes a response on to the client, unless it is an HTML page, which it keeps. It lets a request
// that prefers Markdown run just once: a GET may be a one-time link.
type interceptor struct {
	http.ResponseWriter
	x *exchange
	// before is the header as handlers around us have set it, and page that of the kept page.
	before, page http.Header
	body         []byte
	decided      bool
}

// intercept runs the client's own request. It returns nil if the response is no page and so has been sent.
func (x *exchange) intercept() (*interceptor, error) {
	i, r := &interceptor{ResponseWriter: x.w, x: x, before: x.w.Header().Clone()}, x.r.Clone(x.r.Context())
	if !strings.Contains(strings.Join(r.Header["Accept"], ","), "text/html") { // or a page might be refused with 406
		r.Header.Set("Accept", strings.Join(append(r.Header["Accept"], "text/html;q=0.1"), ", "))
	}
	inject.Bypass(x.w, r)
	err := x.next(i, r)
	if err == nil {
		i.WriteHeader(http.StatusOK)
	}
	if i.page == nil {
		return nil, err
	}
	clear(x.w.Header())
	if maps.Copy(x.w.Header(), i.before); err != nil {
		return nil, err
	}
	return i, nil
}

// Unwrap lets [http.ResponseController] reach the connection.
func (i *interceptor) Unwrap() http.ResponseWriter { return i.ResponseWriter }

func (i *interceptor) WriteHeader(status int) {
	switch {
	case i.decided:
	case status == http.StatusOK && header.IsHTML(header.ContentType(i.Header())):
		i.decided, i.page = true, i.Header().Clone()
	default:
		i.decided = status >= http.StatusOK || status == http.StatusSwitchingProtocols
		i.ResponseWriter.WriteHeader(status)
	}
}

func (i *interceptor) Write(p []byte) (int, error) {
	if i.WriteHeader(http.StatusOK); i.page == nil {
		return i.ResponseWriter.Write(p)
	}
	if size := len(i.body) + len(p); size > cap(i.body) {
		if size > fetch.MaxBody || i.x.reserve(i.x.r.Context(), 2*size-cap(i.body)) != nil {
			defer i.x.lease.Release()
			kept := i.body
			i.page, i.body = nil, nil // The client gets the HTML.
			if _, err := budget.Answers.Guard(i.ResponseWriter).Write(kept); err != nil {
				return 0, err
			}
			return i.ResponseWriter.Write(p)
		}
		i.body = append(make([]byte, 0, 2*size), i.body...)
	}
	i.body = append(i.body, p...)
	return len(p), nil
}

func (i *interceptor) FlushError() error {
	if i.WriteHeader(http.StatusOK); i.page != nil {
		return nil
	}
	return http.NewResponseController(i.ResponseWriter).Flush()
}

// replay sends the kept page.
func (i *interceptor) replay(w http.ResponseWriter, _ *http.Request) error {
	maps.Copy(w.Header(), i.page)
	_, _ = w.Write(i.body) // the client has gone
	return nil
}

// Fetch answers a fetch of the client's own URL with the kept page. The same path with part of the query could be the
// same one-time link, so it is taken to be missing unless the crawler knows it.
func (i *interceptor) Fetch(w http.ResponseWriter, r *http.Request) (ours bool) {
	switch path, _ := route.Of(r.URL); {
	case path == i.x.path:
		_ = i.replay(w, r)
	case r.URL.Path == i.x.url.Path && !i.x.caller.IsPage(path):
		w.WriteHeader(http.StatusNotFound)
	default:
		return i.x.Sites.Fetcher.Fetch(w, r)
	}
	return true
}
