package page

import (
	"slices"
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// FrontMatter returns the names and values that describe the page in its twin.
func (s *Summary) FrontMatter(origin string) [][2]string {
	return slices.DeleteFunc([][2]string{
		{"title", s.Title},
		{"description", s.Description},
		{"url", origin + route.Escape(s.Route)},
		{"lang", s.Lang},
		{"version", s.Version},
	}, func(field [2]string) bool { return field[1] == "" })
}

// Twin returns the page as a Markdown file: front matter, a pointer to the index at the route llmsPath, and the content.
func (p *Page) Twin(origin, llmsPath string) string {
	var head strings.Builder
	head.WriteString("---\n")
	for _, field := range p.FrontMatter(origin) {
		// Go's escapes are all valid in a double-quoted YAML scalar.
		head.WriteString(field[0] + ": " + strconv.Quote(field[1]) + "\n")
	}
	head.WriteString("---\n\n> For the complete documentation index, see [llms.txt](" + origin + route.Escape(llmsPath) + ").\n\n")
	return head.String() + Absolute(p.Markdown, origin)
}
