package reader

import "github.com/caddywebmcp/caddy-webmcp/internal/source"

// ParseMarkdown splits a Markdown file of the upstream's own into its front matter and its text, in UTF-8.
func ParseMarkdown(file, contentType string) (fields map[string]any, text string) {
	return source.CutFrontMatter(source.File{Body: []byte(file), Type: contentType}.Text())
}
