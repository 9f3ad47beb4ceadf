// Package header reads the HTTP headers that several packages must read in the same way.
package header

import (
	"iter"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// RetryAfter returns how long a response asks its client to wait. That is at most 0 if it does not say.
func RetryAfter(h http.Header) time.Duration {
	value := h.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	date, _ := http.ParseTime(value) // no date is one long past
	return time.Until(date)
}

// Items yields the members of a comma-separated header.
func Items(lines []string) iter.Seq[string] {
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

// HasToken reports whether a comma-separated header has one of the tokens, with or without a value.
func HasToken(lines []string, tokens ...string) bool {
	for item := range Items(lines) {
		name, _, _ := strings.Cut(item, "=")
		if slices.ContainsFunc(tokens, func(token string) bool { return strings.EqualFold(name, token) }) {
			return true
		}
	}
	return false
}

// Is reports whether a header such as Content-Type has the given value, whatever its parameters.
func Is(header, value string) bool {
	header, _, _ = strings.Cut(header, ";")
	return strings.EqualFold(strings.TrimSpace(header), value)
}

// ContentType returns the Content-Type that a browser goes by, which is the last.
func ContentType(h http.Header) string {
	if values := h["Content-Type"]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsHTML reports whether a Content-Type is that of HTML or XHTML.
func IsHTML(contentType string) bool { return Is(contentType, "text/html") || IsXHTML(contentType) }

// IsXHTML reports whether a Content-Type makes a browser parse HTML as XML.
func IsXHTML(contentType string) bool { return Is(contentType, "application/xhtml+xml") }

// HasCredentials reports whether a request signs its sender in, by Authorization or by a client certificate.
func HasCredentials(r *http.Request) bool {
	return r.Header["Authorization"] != nil || r.TLS != nil && len(r.TLS.PeerCertificates) > 0
}

// IsPrivate reports whether Cache-Control keeps a response out of shared caches.
func IsPrivate(h http.Header) bool { return HasToken(h["Cache-Control"], "private", "no-store") }
