package page

import (
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Twin returns the page as a Markdown file: front matter, a pointer to the index at the route llmsPath, and the content.
func (p *Page) Twin(origin, llmsPath string) string {
	var head strings.Builder
	head.WriteString("---\n")
	for _, field := range [][2]string{
		{"title", p.Title},
		{"description", p.Description},
		{"url", origin + route.Escape(p.Route)},
		{"lang", p.Lang},
		{"version", p.Version},
	} {
		if field[1] != "" {
			// Go's escapes are all valid in a double-quoted YAML scalar.
			head.WriteString(field[0] + ": " + strconv.Quote(field[1]) + "\n")
		}
	}
	head.WriteString("---\n\n> For the complete documentation index, see [llms.txt](" + origin + route.Escape(llmsPath) + ").\n\n")
	return head.String() + Absolute(p.Markdown, origin)
}
