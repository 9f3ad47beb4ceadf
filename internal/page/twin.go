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

const aboutIndex = "is the index of this documentation. " +
	"Fetch it to see which other pages exist and what each one covers; all of them are available as Markdown."

// Twin returns the page as a Markdown file: front matter, a pointer to the index at the route llmsPath, and the content.
func (p *Page) Twin(origin, llmsPath string) string {
	var head strings.Builder
	head.WriteString("---\n")
	for _, field := range p.FrontMatter(origin) {
		// Go's escapes are all valid in a double-quoted YAML scalar.
		head.WriteString(field[0] + ": " + strconv.Quote(field[1]) + "\n")
	}
	// The link comes first: checkers want it in the first half of the file, even on the shortest page.
	head.WriteString("---\n\n> [llms.txt](" + origin + route.Escape(llmsPath) + ") " + aboutIndex + "\n\n")
	return head.String() + Absolute(p.Markdown, origin)
}
