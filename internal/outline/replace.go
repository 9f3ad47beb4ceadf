package outline

import (
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// Replace returns the outline with the titles, descriptions and headings of other copies of some pages, by route.
// Each keeps its place, language and version.
func (o *Outline) Replace(copies map[string]*page.Summary) *Outline {
	if len(copies) == 0 {
		return o
	}
	s := new(*o.structure)
	s.pages = slices.Clone(s.pages)
	for path, other := range copies {
		if i, ok := s.byRoute[path]; ok {
			p := &s.pages[i]
			p.Summary = new(*p.Summary)
			p.Title, p.Description, p.Lead, p.TOC = other.Title, other.Description, other.Lead, other.TOC
			if p.sharedDescription != other.Description {
				p.sharedDescription = ""
			} else {
				p.Description = other.Lead
			}
		}
	}
	return s.viewWithParts(o.part, o.hidden)
}
