package nav

import (
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// titlePrefix returns the site's name from "Site: Page". On most sites, such a title is the page's alone.
func (r *reader) titlePrefix() string {
	if site, _, found := strings.Cut(r.title, ": "); found && r.theme.Any(func(t *theme.Theme) bool { return t.SiteNameFirst }) {
		return site
	}
	return ""
}

// TitleSeparators stand between the page's name and the site's in a <title>.
var TitleSeparators = []string{" | ", " — ", " – ", " - ", " · ", " • ", " :: ", " » ", " « ", "｜"}

// titleSuffix returns the part of a <title> that usually names the site: "Page | Site", "Page (Site)".
func titleSuffix(title string) string {
	start := 0
	for _, separator := range TitleSeparators {
		if i := strings.LastIndex(title, separator); i >= 0 {
			start = max(start, i+len(separator))
		}
	}
	if start > 0 {
		return title[start:]
	}
	if i := strings.LastIndex(title, " ("); i > 0 && strings.HasSuffix(title, ")") {
		return title[i+2 : len(title)-1]
	}
	return ""
}
