package nav

import (
	"regexp"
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

// titleSuffix returns the part of a <title> that usually names the site: "Page | Site", "Page (Site)", "Page [Site]".
func titleSuffix(title string) string {
	masked, start := MaskBrackets(title), 0
	for _, separator := range TitleSeparators {
		if i := strings.LastIndex(masked, separator); i >= 0 {
			start = max(start, i+len(separator))
		}
	}
	if start > 0 {
		return title[start:]
	}
	if at := bracketedEnd.FindStringIndex(masked); at != nil {
		return title[at[0]+2 : len(title)-1]
	}
	return ""
}

var bracketedEnd = regexp.MustCompile(` [(\[]_+[)\]]$`)

// MaskBrackets replaces each byte within a pair of brackets by "_", so that no separator is found there.
func MaskBrackets(title string) string {
	masked := []byte(title)
	start, depth := 0, 0
	for i, c := range masked {
		switch {
		case c == '(' || c == '[':
			if depth++; depth == 1 {
				start = i + 1
			}
		case depth > 0 && (c == ')' || c == ']'):
			if depth--; depth == 0 {
				copy(masked[start:], strings.Repeat("_", i-start))
			}
		}
	}
	return string(masked)
}

// homeTooltip matches the title of a link to the home page that describes the link, such as "Home [h]", and not the site.
var homeTooltip = regexp.MustCompile(`(?i)\b(home|homepage|(main|start|front) page)\b|\[[^]]+]$`)
