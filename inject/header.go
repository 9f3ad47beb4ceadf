package inject

import (
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// first is Header.Get for a name in canonical form.
func first(h http.Header, name string) string {
	if values := h[name]; len(values) > 0 {
		return values[0]
	}
	return ""
}

// items yields the members of a comma-separated header.
func items(lines []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, line := range lines {
			for item := range strings.SplitSeq(line, ",") {
				if item = strings.TrimSpace(item); item != "" && !yield(item) {
					return
				}
			}
		}
	}
}

// hasToken reports whether a comma-separated header has one of the tokens, with or without a value.
func hasToken(lines []string, tokens ...string) bool {
	for item := range items(lines) {
		name, _, _ := strings.Cut(item, "=")
		if slices.ContainsFunc(tokens, func(token string) bool { return strings.EqualFold(name, token) }) {
			return true
		}
	}
	return false
}

// is reports whether a header such as Content-Type has the given value, whatever its parameters.
func is(header, value string) bool {
	header, _, _ = strings.Cut(header, ";")
	return strings.EqualFold(strings.TrimSpace(header), value)
}

// contentType returns the Content-Type that a browser goes by, which is the last.
func contentType(h http.Header) string {
	if values := h["Content-Type"]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

func isHTML(contentType string) bool  { return is(contentType, "text/html") || isXHTML(contentType) }
func isXHTML(contentType string) bool { return is(contentType, "application/xhtml+xml") }

// contentLength returns the declared length of the body, or -1.
func contentLength(h http.Header) int64 {
	if value := first(h, "Content-Length"); value != "" {
		if n, err := strconv.ParseInt(value, 10, 64); err == nil {
			return n
		}
	}
	return -1
}

// upstreamVary returns the upstream's Vary names, apart from the two that every page has.
func upstreamVary(h http.Header) []string {
	var names []string
	for name := range items(h["Vary"]) {
		name = http.CanonicalHeaderKey(name)
		if name != "Accept" && name != "Accept-Encoding" && !slices.Contains(names, name) {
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
