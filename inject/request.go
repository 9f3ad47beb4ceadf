package inject

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// A request is a snapshot of an HTTP request as it reached us. Later handlers rewrite the live one in place.
type request struct {
	Page
	live           *http.Request
	host           string
	path           string // as the next handler gets it
	acceptEncoding []string
	purpose        purpose
	head           bool
	browser        bool // in a secure context, the only place where service workers run
	secure         bool
	credentials    bool
}

// purpose is what a client means to do with the response.
type purpose uint8

const (
	notBrowser purpose = iota // not a browser
	navigation                // show it
	scripted                  // hand it to a script or a cache, so it may be a fragment or a whole page
)

// fragmentHeaders mark requests for a piece of a page, even where the piece comes wrapped in a document.
var fragmentHeaders = []string{
	"Hx-Request", "Turbo-Frame", "X-Pjax", "X-Up-Target", "Caddy-Templates-Include",
}

// mayGetPage is a cheap test that lets most of a browser's requests go by unwrapped.
func mayGetPage(r *http.Request) bool {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	switch first(r.Header, "Sec-Fetch-Dest") {
	case "", "document", "iframe", "frame", "empty":
		return !header.HasToken(r.Header["Upgrade"], "websocket") &&
			!slices.ContainsFunc(fragmentHeaders, func(name string) bool { return r.Header[name] != nil })
	}
	return false
}

func newRequest(w http.ResponseWriter, r *http.Request, page Page) request {
	req := request{
		Page: page, live: r, host: r.Host, path: r.URL.Path,
		head: r.Method == http.MethodHead, secure: r.TLS != nil, credentials: header.HasCredentials(r),
		browser: r.Header["Sec-Fetch-Dest"] != nil,
	}
	if req.URL == nil {
		req.URL = new(*r.URL)
	}
	if !readByOuterHandler(w) {
		req.acceptEncoding = r.Header["Accept-Encoding"]
	}
	switch destination := first(r.Header, "Sec-Fetch-Dest"); {
	case destination == "empty" && first(r.Header, "Sec-Fetch-Mode") != "navigate",
		first(r.Header, "X-Requested-With") == "XMLHttpRequest":
		req.purpose = scripted
	case destination != "", strings.Contains(first(r.Header, "Accept"), "text/html"):
		req.purpose = navigation
	}
	return req
}

// looksLikePage guesses, for a URL that has not been seen, whether the response will be a page.
func (req *request) looksLikePage() bool {
	switch extension := strings.ToLower(path.Ext(req.URL.Path)); {
	case slices.Contains([]string{".html", ".htm", ".xhtml"}, extension):
		return true
	case req.purpose == scripted:
		return false
	case len(extension) <= len(".woff2") && strings.ContainsFunc(extension, unicode.IsLetter):
		// A file, unless a browser opens it from the start: /index.php and /api/os.path are pages.
		return req.purpose == navigation && req.live.Header["Range"] == nil
	}
	accept := first(req.live.Header, "Accept")
	return req.purpose == navigation || accept == "" || strings.HasPrefix(accept, "*/*")
}

// crossSite reports whether another site's page caused the request.
func (req *request) crossSite() bool {
	return strings.HasSuffix(first(req.live.Header, "Sec-Fetch-Site"), "-site")
}
