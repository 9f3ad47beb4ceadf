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

// Cut returns what follows the base in path. Like Caddy's path matcher, it ignores letter case.
func (s Scope) Cut(path string) (rest string, ok bool) {
	if len(path) < len(s.Base) {
		return "", path != "" && strings.EqualFold(path+"/", s.Base)
	}
	if !strings.EqualFold(path[:len(s.Base)], s.Base) {
		return "", false
	}
	return path[len(s.Base):], true
}

// Contains reports whether path lies under the base.
func (s Scope) Contains(path string) bool {
	_, ok := s.Cut(path)
	return ok
}

// Under returns a path that was written with or without the base, with it.
func (s Scope) Under(path string) string {
	if s.Contains(path) || s.Contains(Key(path)) {
		return path
	}
	return s.Base + path[1:]
}

// Twin is like the function [Twin], but keeps the twin of a home page at /docs under /docs/.
func (s Scope) Twin(path string) string {
	if len(path) == len(s.Base)-1 {
		path += "/"
	}
	return Twin(path)
}

// Excludes reports whether a pattern matches the page, in any spelling and letter case, with or without the base.
// An operator who hides a page means the page, however its path is written.
func (s Scope) Excludes(path string) bool {
	if len(s.Exclude) == 0 {
		return false
	}
	path = strings.ToLower(path)
	basePrefix := strings.ToLower(strings.TrimSuffix(s.Base, "/"))
	for _, spelling := range slices.Concat(Spellings(path), Spellings(Key(path)), []string{path}) {
		relative := strings.TrimPrefix(spelling, basePrefix)
		if slices.ContainsFunc(s.Exclude, func(p string) bool { return Match(p, spelling) || Match(p, relative) }) {
			return true
		}
	}
	return false
}

// assetExtensions are endings that no page has. Others may be part of a page's name, as in /node.js or /v1.2.
var assetExtensions = strings.Fields(`.7z .apk .atom .avi .avif .bin .bmp .bz2 .css .csv .deb .dmg .docx .eot .epub .exe
	.gif .gz .ico .ipynb .iso .jar .jpeg .jpg .mov .mp3 .mp4 .msi .ogg .otf .pdf .png .pptx .rpm .rss .svg .tar .tgz .tif
	.tiff .ttf .txt .wasm .wav .webm .webp .whl .woff .woff2 .xlsx .xz .zip .zst`)

// IsAsset reports whether the name alone shows that p is not a page, which saves downloading it to find out.
func IsAsset(p string) bool { return slices.Contains(assetExtensions, strings.ToLower(path.Ext(p))) }
