// Package route names pages, and knows their URL variants and their Markdown twins.
//
// A route is a page's path, then its query if that selects the page, then its hash if a script routes by that:
// /guide/, /doku.php?id=ops:failover, /#/quickstart. It has one form only, so routes can be compared and be map keys:
// query parameters are sorted, and nothing is percent-encoded that need not be for the route to parse as a URL.
package route

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxLength is the length in bytes of the longest path, and of the longest query.
	MaxLength = 2048
	// MaxRedirects is the length of the longest chain of redirects.
	MaxRedirects = 10
)

// Valid reports whether a decoded path can be that of a route. It refuses whatever two servers might read differently,
// since an access rule and the upstream behind it must agree on which page is meant.
func Valid(path string) bool {
	if !strings.HasPrefix(path, "/") || len(path) > MaxLength || !utf8.ValidString(path) ||
		strings.Contains(path, "//") || strings.ContainsFunc(path, forbidden) {
		return false
	}
	for segment := range strings.SplitSeq(path, "/") {
		// Servlet containers read "..;x" as "..".
		if name, _, _ := strings.Cut(segment, ";"); name == "." || name == ".." {
			return false
		}
	}
	return true
}

func forbidden(r rune) bool { return r == '\\' || unicode.IsControl(r) }

var delimiters = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23")

// New returns the route with a decoded path and a query as a URL has it.
func New(path, rawQuery string) string {
	return WithParams(delimiters.Replace(path), parseQuery(rawQuery))
}

// Of returns the route that u names, whatever its host and fragment, and whether it names one.
func Of(u *url.URL) (string, bool) {
	path := u.Path
	if path == "" && u.Host != "" {
		path = "/"
	}
	hasEncodedSlash := strings.Contains(u.RawPath, "%2f") || strings.Contains(u.RawPath, "%2F")
	if hasEncodedSlash || !Valid(path) || len(u.RawQuery) > MaxLength {
		return "", false
	}
	return New(path, u.RawQuery), true
}

// URL returns a route as a URL without a host.
func URL(route string) *url.URL {
	route, hash := CutHash(route)
	_, query, _ := strings.Cut(route, "?")
	return &url.URL{Path: Path(route), RawQuery: percentEncode(query, isUnsafeInURL), Fragment: Unescape(hash)}
}

// Escape returns a route as it is written in a URL or a header.
func Escape(route string) string { return URL(route).String() }

// Unescape returns a route with nothing percent-encoded, which is the form that patterns are matched against.
func Unescape(route string) string {
	if decoded, err := url.PathUnescape(route); err == nil {
		return decoded
	}
	return route
}

// Path returns the decoded path of a route.
func Path(route string) string { return Unescape(Bare(route)) }

// Bare returns a route without its query and its hash.
func Bare(route string) string {
	path, _ := cutPath(route)
	return path
}

// cutPath splits a route before its query or hash.
func cutPath(route string) (path, rest string) {
	if i := strings.IndexAny(route, "?#"); i >= 0 {
		return route[:i], route[i:]
	}
	return route, ""
}

// CutHash splits a route into that of the document which the server sends, and the path in its hash, if it has one.
func CutHash(route string) (document, hash string) {
	if i := strings.Index(route, "#/"); i >= 0 {
		return route[:i], route[i+1:]
	}
	return route, ""
}

// WithFragment reads a decoded fragment as a hash router does: "/a?id=b" is the anchor b at the hash route #/a.
// A fragment that is no path is an anchor.
func WithFragment(route, fragment string) (hashRoute, anchor string) {
	hash, query, _ := strings.Cut(fragment, "?")
	if !Valid(hash) {
		return route, fragment
	}
	document, _ := CutHash(route)
	for param := range strings.SplitSeq(query, "&") {
		if id, ok := strings.CutPrefix(param, "id="); ok {
			anchor = id
		}
	}
	return document + "#" + delimiters.Replace(hash), anchor
}

// Anchor returns the place that a decoded fragment names on the page found for it. To a page that is no hash route, all of
// the fragment is an anchor: API viewers have such anchors as "/pet/addPet".
func Anchor(page, fragment string) string {
	if _, hash := CutHash(page); hash == "" && fragment != "/" {
		return fragment
	}
	_, anchor := WithFragment(page, fragment)
	return anchor
}

// Link returns a route and an optional anchor as tools report them.
func Link(route, anchor string) string {
	if anchor == "" {
		return route
	}
	separator := "#"
	if _, hash := CutHash(route); hash != "" {
		separator = "?id="
	}
	return route + separator + strings.ReplaceAll(anchor, "%", "%25")
}
