package nav

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// neighbour is the best link so far to the previous page, the next one or the one above.
type neighbour struct {
	route    string
	evidence evidence
}

type evidence int

const (
	byBreadcrumbs evidence = iota + 1
	byText
	byClass
	byRelation
)

// direction says whether a link leads to the previous page, the next one or the one above, and how surely.
func (r *reader) direction(e *html.Node, at place) (hints, evidence) {
	if d := declaredDirection(e); d != 0 || e.DataAtom == atom.Link {
		return d, byRelation
	}
	for _, t := range [...]hints{r.classOf(e), at.parent} {
		if d := t & (previous | next | up); d == previous || d == next || d == up {
			return d, byClass
		}
	}
	if at.within&breadcrumbs != 0 {
		return up, byBreadcrumbs
	}
	// In a menu, "Next" is a version.
	if at.within&(bar|side) != 0 || e.FirstChild == nil {
		return 0, 0
	}
	if e.FirstChild == e.LastChild {
		return statedDirection(e.FirstChild.Data), byText
	}
	// A card has the direction on a line above or below the page's title.
	for _, line := range [...]*html.Node{e.FirstChild, e.LastChild} {
		if (line.DataAtom == atom.P || line.DataAtom == atom.Div) && line.FirstChild != nil && line.FirstChild == line.LastChild {
			if d := statedDirection(line.FirstChild.Data); d != 0 {
				return d, byText
			}
		}
	}
	return 0, 0
}

// pagerWords are the labels of links to a page's neighbours.
var pagerWords = map[string]hints{
	"Previous": previous, "Prev": previous, "Previous page": previous, "Previous Page": previous, "上一页": previous,
	"Next": next, "Next page": next, "Next Page": next, "下一页": next,
	"Up": up,
}

func statedDirection(label string) hints {
	return pagerWords[strings.Trim(label, " \t\n\u00a0«»‹›←→<>[]:")]
}

// IsPager reports whether a link with this label leads to the previous page, the next one or the one above.
func IsPager(link *html.Node, label string) bool {
	return declaredDirection(link)|statedDirection(label) != 0
}

func declaredDirection(e *html.Node) hints {
	key := strings.ToLower(dom.Attr(e, "accesskey"))
	if key != "" && strings.HasSuffix(strings.ToLower(dom.Attr(e, "title")), "["+key+"]") {
		key = "" // A wiki's shortcut, such as "Printable version [p]".
	}
	switch {
	case key == "p" || hasRel(e, "prev") || hasRel(e, "previous"):
		return previous
	case key == "n" || hasRel(e, "next"):
		return next
	case key == "u" || hasRel(e, "up"):
		return up
	}
	return 0
}

// offer keeps the first link with the best evidence, or the last of the breadcrumbs.
func (r *reader) offer(best *neighbour, address string, strength evidence) {
	if strength < best.evidence || strength == best.evidence && strength != byBreadcrumbs {
		return
	}
	if to := r.links.Resolve(address).Route; to != "" && !r.isSelf(to) {
		*best = neighbour{to, strength}
	}
}
