package route

import (
	"iter"
	"slices"
	"strings"
)

// Key is what all URL variants of a page share: /a, /a/, /a.html, /a.md, /a/index.html and /#/a all give /a.
// Two pages can share a key (/a.html beside /a/index.html); [Twin] tells them apart.
func Key(route string) string {
	path, query := cutPath(hashToPath(route))
	key := strings.TrimSuffix(trimHTML(strings.TrimSuffix(path, ".md")), "/index")
	if key = strings.TrimSuffix(key, "/"); key == "" {
		key = "/"
	}
	return key + query
}

// Twin returns the route of a page's Markdown twin. It has the page's query, and no hash.
func Twin(route string) string {
	path, query := cutPath(hashToPath(route))
	if strings.HasSuffix(path, "/") {
		return path + "index.md" + query
	}
	return strings.TrimSuffix(path, ".html") + ".md" + query
}

// hashToPath turns /docs/#/a into /docs/a, since a server is never sent a hash.
func hashToPath(route string) string {
	document, hash := CutHash(route)
	if hash == "" {
		return route
	}
	path, query := cutPath(Key(document))
	return strings.TrimSuffix(path, "/") + hash + query
}

// Variants lists the routes that a twin's route or a loosely written one may stand for, likeliest first.
func Variants(route string) []string {
	path, rest := cutPath(route)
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
		if Valid(Unescape(candidate)) && !slices.Contains(variants, candidate+rest) {
			variants = append(variants, candidate+rest)
		}
	}
	return variants
}

// maxRouterDepth is the most folders between the root and a document that routes by hash.
const maxRouterDepth = 8

// RareVariants yields further routes that route may stand for, hash routes among them. They are worth a look-up, but
// not a request.
func RareVariants(route string) iter.Seq[string] {
	return func(yield func(string) bool) {
		path, rest := cutPath(route)
		stem := strings.TrimSuffix(path, ".md")
		for _, variant := range []string{path, stem, stem + ".htm", stem + ".xhtml"} {
			if !yield(variant + rest) {
				return
			}
		}
		if strings.HasSuffix(stem, "/index") {
			stem = strings.TrimSuffix(stem, "index")
		}
		for i, depth := 0, 0; i < len(stem) && depth <= maxRouterDepth; i++ {
			if stem[i] != '/' {
				continue
			}
			depth++
			for _, ending := range []string{"/", "/index.html", ".html", ""} {
				if !yield(stem[:i] + ending + rest + "#" + stem[i:]) {
					return
				}
			}
		}
	}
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
