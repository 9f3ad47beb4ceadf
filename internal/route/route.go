// Package route knows page paths: their URL variants and their Markdown twins.
//
// A route is the percent-decoded path at which a site serves a page. It has no query and no fragment.
package route

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// MaxLength is the length in bytes of the longest route.
	MaxLength = 2048
	// MaxRedirects is the length of the longest chain of redirects.
	MaxRedirects = 10
)

// Valid reports whether path can be a route. It refuses whatever two servers might read differently, since an
// access rule and the upstream behind it must agree on which page is meant.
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

// Of returns the route that u names, whatever its host, and whether it names one.
func Of(u *url.URL) (string, bool) {
	if u.Path == "" && u.Host != "" {
		return "/", true
	}
	hasEncodedSlash := strings.Contains(u.RawPath, "%2f") || strings.Contains(u.RawPath, "%2F")
	return u.Path, !hasEncodedSlash && Valid(u.Path)
}

// Escape returns path as it is written in a URL or a header.
func Escape(path string) string { return (&url.URL{Path: path}).EscapedPath() }

var delimiters = strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23")

// Link returns path and an optional fragment as tools report them: readable, yet parsing back to the same route.
func Link(path, fragment string) string {
	if fragment == "" {
		return delimiters.Replace(path)
	}
	return delimiters.Replace(path) + "#" + strings.ReplaceAll(fragment, "%", "%25")
}

// Key is what all URL variants of a page share: /a, /a/, /a.html, /a.md and /a/index.html all give /a.
// Two pages can share a key (/a.html beside /a/index.html); [Twin] tells them apart.
func Key(path string) string {
	key := strings.TrimSuffix(trimHTML(strings.TrimSuffix(path, ".md")), "/index")
	if key = strings.TrimSuffix(key, "/"); key == "" {
		return "/"
	}
	return key
}

// Twin returns the path of a page's Markdown twin.
func Twin(path string) string {
	if strings.HasSuffix(path, "/") {
		return path + "index.md"
	}
	return strings.TrimSuffix(path, ".html") + ".md"
}

// Variants lists the routes that a twin's path or a loosely written route may stand for, likeliest first.
func Variants(path string) []string {
	page, isTwin := strings.CutSuffix(path, ".md")
	stem := trimHTML(page)
	var candidates []string
	if !isTwin || stem != page {
		candidates = append(candidates, page)
	}
	switch {
	case strings.HasSuffix(stem, "/index"):
		candidates = append(candidates, strings.TrimSuffix(stem, "index"), stem+".html")
	case stem == "/":
		candidates = append(candidates, "/", "/index.html")
	default:
		stem = strings.TrimSuffix(stem, "/")
		candidates = append(candidates, stem, stem+".html", stem+"/")
	}
	var variants []string
	for _, candidate := range candidates {
		// Taking an ending off can leave a dot segment: /a/...md is no way to /a/..
		if Valid(candidate) && !slices.Contains(variants, candidate) {
			variants = append(variants, candidate)
		}
	}
	return variants
}

// RareVariants lists further routes that path may stand for. They are worth a look-up, but not a request.
func RareVariants(path string) []string {
	stem := strings.TrimSuffix(path, ".md")
	return []string{path, stem, stem + ".htm", stem + ".xhtml"}
}

func trimHTML(path string) string {
	dot := strings.LastIndexByte(path, '.')
	if dot < 0 {
		return path
	}
	switch strings.ToLower(path[dot:]) {
	case ".html", ".htm", ".xhtml":
		return path[:dot]
	}
	return path
}
