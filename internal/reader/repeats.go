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
	// A source also has the words of its markup. In the manuals of git and Python, each shares over three quarters with
	// its page, and nine in ten unrelated ones share under two thirds.
	own, pages, shared := words(text), words(content), 0
	for word := range own {
		if pages[word] {
			shared++
		}
	}
	return name, 4*shared >= 3*len(own)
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
