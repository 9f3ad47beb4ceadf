package inject

import (
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A visit is a request as it reached us. Later handlers rewrite the request itself in place.
type visit struct {
	Page
	request        *http.Request
	host           string
	path           string // as the next handler gets it
	acceptEncoding []string
	purpose        purpose
	head           bool
	secure         bool
	signedIn       bool
}

// purpose is what a client means to do with the response.
type purpose uint8

const (
	unstated   purpose = iota // not a browser
	navigation                // show it
	scripted                  // hand it to a script or a cache, so it may be a fragment or a whole page
)

// fragmentHeaders mark requests for a piece of a page, even where the piece comes wrapped in a document.
var fragmentHeaders = []string{
	"Hx-Request", "Turbo-Frame", "X-Pjax", "X-Up-Target", "Caddy-Templates-Include",
}

// mayGetPage is the first cheap question: it lets most of a browser's requests go by unwrapped.
func mayGetPage(r *http.Request) bool {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	switch first(r.Header, "Sec-Fetch-Dest") {
	case "", "document", "iframe", "frame", "empty":
		return !hasToken(r.Header["Upgrade"], "websocket") &&
			!slices.ContainsFunc(fragmentHeaders, func(name string) bool { return r.Header[name] != nil })
	}
	return false
}

func newVisit(w http.ResponseWriter, r *http.Request, page Page) visit {
	v := visit{
		Page: page, request: r, host: r.Host, path: r.URL.Path,
		head: r.Method == http.MethodHead, secure: r.TLS != nil, signedIn: signedIn(r),
	}
	if v.URL == nil {
		v.URL = new(*r.URL)
	}
	if !readByOuterHandler(w) {
		v.acceptEncoding = r.Header["Accept-Encoding"]
	}
	switch destination := first(r.Header, "Sec-Fetch-Dest"); {
	case destination == "empty" && first(r.Header, "Sec-Fetch-Mode") != "navigate",
		first(r.Header, "X-Requested-With") == "XMLHttpRequest":
		v.purpose = scripted
	case destination != "", strings.Contains(first(r.Header, "Accept"), "text/html"):
		v.purpose = navigation
	}
	return v
}

func signedIn(r *http.Request) bool {
	return r.Header["Authorization"] != nil || r.TLS != nil && len(r.TLS.PeerCertificates) > 0
}

// looksLikePage guesses, for a URL that has not been seen, whether the answer will be a page.
func (v *visit) looksLikePage() bool {
	switch extension := strings.ToLower(path.Ext(v.URL.Path)); {
	case slices.Contains([]string{".html", ".htm", ".xhtml"}, extension):
		return true
	case v.purpose == scripted:
		return false
	case len(extension) <= len(".woff2") && strings.ContainsFunc(extension, unicode.IsLetter):
		// A file, unless a browser opens it from the start: /index.php and /api/os.path are pages.
		return v.purpose == navigation && v.request.Header["Range"] == nil
	}
	accept := first(v.request.Header, "Accept")
	return v.purpose == navigation || accept == "" || strings.HasPrefix(accept, "*/*")
}

// crossSite reports whether another site's page caused the request.
func (v *visit) crossSite() bool {
	return strings.HasSuffix(first(v.request.Header, "Sec-Fetch-Site"), "-site")
}
