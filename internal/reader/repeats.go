package reader

import (
	"context"
	"strings"
	"unicode"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
)

// original returns the stored page that a text document only repeats, as a page's source does.
func (s Visitor) original(ctx context.Context, v Visit) (string, bool) {
	if v.Outcome != Found || !source.IsText(v.Route) {
		return "", false
	}
	name, ok := s.storedVariant(source.Namesake(v.Route))
	stored := s.stored(name)
	if !ok || stored == nil {
		return "", false
	}
	_, text, err := s.Load(ctx, v)
	content, pageErr := s.Content(stored)
	if err != nil || pageErr != nil {
		return "", false
	}
	// A source also has its markup's words, and lacks what it includes from other files.
	own, pages, shared := words(text), words(content), 0
	for word := range own {
		if pages[word] {
			shared++
		}
	}
	return name, 2*shared > len(own)
}

func words(content page.Content) map[string]bool {
	found := map[string]bool{}
	for _, section := range content.Sections {
		text := strings.ToLower(section.Heading.Text + " " + section.Text)
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			found[word] = true
		}
	}
	return found
}
