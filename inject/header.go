package inject

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// first is Header.Get for a name in canonical form.
func first(h http.Header, name string) string {
	if values := h[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// contentLength returns the declared length of the body, or -1.
func contentLength(h http.Header) int64 {
	if value := first(h, "Content-Length"); value != "" {
		if n, err := strconv.ParseInt(value, 10, 64); err == nil {
			return n
		}
	}
	return -1
}

// upstreamVary returns the upstream's Vary names, apart from Accept-Encoding, which every page has.
func upstreamVary(h http.Header) []string {
	var names []string
	for name := range header.Items(h["Vary"]) {
		name = http.CanonicalHeaderKey(name)
		if name != "Accept-Encoding" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// add appends to a header without writing to its slice, which may belong to a cache entry.
func add(h http.Header, name string, values ...string) {
	if len(values) > 0 {
		h[name] = slices.Concat(h[name], values)
	}
}

func remove(h http.Header, names ...string) {
	for _, name := range names {
		delete(h, name)
	}
}
