package gateway

import (
	"net/http"
	"strings"

	"github.com/munnerz/goautoneg"
)

// prefersMarkdown reports whether Accept names Markdown and likes HTML no better. Between equals, the first named wins.
func prefersMarkdown(header http.Header) bool {
	accept := strings.ToLower(strings.Join(header["Accept"], ","))
	if !strings.Contains(accept, "markdown") {
		return false
	}
	markdown, html, wildcard := 0.0, -1.0, 0.0
	for _, clause := range goautoneg.ParseAccept(accept) {
		switch clause.Type + "/" + clause.SubType {
		case "text/markdown", "text/x-markdown":
			markdown = max(markdown, clause.Q)
		case "text/html":
			html = max(html, clause.Q)
		case "text/*", "*/*":
			wildcard = max(wildcard, clause.Q)
		}
	}
	if html < 0 {
		return markdown > 0 && markdown >= wildcard
	}
	return markdown > html || markdown > 0 && markdown == html && strings.Index(accept, "markdown") < strings.Index(accept, "text/html")
}
