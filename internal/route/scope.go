package route

import (
	"path"
	"slices"
	"strings"
)

// Match reports whether all of s matches pattern, in which * stands for any characters, slashes included.
func Match(pattern, s string) bool {
	literal, pattern, hasStar := strings.Cut(pattern, "*")
	s, ok := strings.CutPrefix(s, literal)
	if !ok || !hasStar {
		return ok && s == ""
	}
	for {
		if literal, pattern, hasStar = strings.Cut(pattern, "*"); !hasStar {
			return strings.HasSuffix(s, literal)
		}
		if _, s, ok = strings.Cut(s, literal); !ok {
			return false
		}
	}
}

// Scope is the part of a host that one webmcp directive serves.
type Scope struct {
	// Base begins and ends with a slash.
	Base string
	// Exclude holds lower-case patterns for [Match].
	Exclude []string
}

// IsBareBase reports whether path is the base without its last slash, where some sites serve their home page.
func (s Scope) IsBareBase(path string) bool {
	return path != "" && len(path) == len(s.Base)-1 && strings.EqualFold(path, s.Base[:len(path)])
}

// Cut returns what follows the base in path. Like Caddy's path matcher, it ignores letter case.
func (s Scope) Cut(path string) (rest string, ok bool) {
	if len(path) < len(s.Base) {
		return "", s.IsBareBase(path)
	}
	if !strings.EqualFold(path[:len(s.Base)], s.Base) {
		return "", false
	}
	return path[len(s.Base):], true
}

// Contains reports whether route lies under the base.
func (s Scope) Contains(route string) bool {
	_, ok := s.Cut(Path(route))
	return ok
}

// Under puts the base before route, unless route already begins with it.
func (s Scope) Under(route string) string {
	if s.Contains(route) || s.Contains(Key(route)) {
		return route
	}
	return s.Base + route[1:]
}

// Twin is like the function [Twin], but keeps the twin of a home page at /docs under /docs/.
func (s Scope) Twin(route string) string {
	if path, rest := cutPath(route); s.IsBareBase(path) {
		route = path + "/" + rest
	}
	return Twin(route)
}

// TwinLink is the twin as llmstxt.org writes it, "/a.html.md" rather than "/a.md": readers take ".md" off to get the page.
func (s Scope) TwinLink(route string) string {
	path, query := cutPath(hashToPath(route))
	if strings.HasSuffix(path, "/") || s.IsBareBase(path) {
		return s.Twin(route)
	}
	return path + ".md" + query
}

// Excludes reports whether a pattern matches the page, in any URL variant and letter case, with or without the base.
// An operator who hides a page means the page, however its URL is written.
func (s Scope) Excludes(route string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	route = strings.ToLower(route)
	basePrefix := strings.ToLower(strings.TrimSuffix(s.Base, "/"))
	// Parameters that a pattern does not name must not get a page past it.
	queries := []string{""}
	for _, param := range Params(route) {
		queries = append(queries, "?"+string(param))
	}
	names := slices.Concat(Variants(route), Variants(Key(route)), []string{route})
	for _, path := range slices.Concat(Variants(Bare(route)), Variants(Bare(Key(route))), []string{Bare(route)}) {
		for _, query := range queries {
			names = append(names, path+query)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		name = Unescape(name)
		relative := strings.TrimPrefix(name, basePrefix)
		return slices.ContainsFunc(s.Exclude, func(p string) bool { return Match(p, name) || Match(p, relative) })
	})
}

// assetExtensions are endings that no page has. Others may be part of a page's name, as in /node.js or /v1.2.
var assetExtensions = strings.Fields(`.7z .apk .atom .avi .avif .bin .bmp .bz2 .css .csv .deb .dmg .docx .eot .epub .exe
	.gif .gz .ico .ipynb .iso .jar .jpeg .jpg .mov .mp3 .mp4 .msi .ogg .otf .pdf .png .pptx .rpm .rss .svg .tar .tgz .tif
	.tiff .ttf .wasm .wav .webm .webp .whl .woff .woff2 .xlsx .xz .zip .zst`)

// IsAsset reports whether the name alone shows that route is not a page, which saves downloading it to find out.
func IsAsset(route string) bool {
	return slices.Contains(assetExtensions, strings.ToLower(path.Ext(Bare(route))))
}
