package page

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// mayFollow reports whether a crawler may request the target of an <a> or an <area>.
func mayFollow(link *html.Node) bool {
	return !dom.HasWord(dom.Attr(link, "rel"), "nofollow") && !slices.ContainsFunc(link.Attr, isActionAttribute) && !isHoneypot(link)
}

// isActionAttribute knows the ways in which Rails, Turbo, Phoenix, htmx and the like make a link change something.
func isActionAttribute(a html.Attribute) bool {
	switch strings.TrimPrefix(a.Key, "data-") {
	case "method", "turbo-method", "ajax-method":
		return !strings.EqualFold(strings.TrimSpace(a.Val), "get")
	case "download", "confirm", "turbo-confirm", "hx-confirm", "hx-post", "hx-put", "hx-patch", "hx-delete":
		return true
	}
	return a.Key == "onclick" && strings.Contains(a.Val, "confirm(")
}

// isHoneypot reports whether a link is hidden from people, as those are that get a crawler banned. Collapsed menus and
// tabs are hidden too, but they are lists, or hold more than the link.
func isHoneypot(link *html.Node) bool {
	for n := link; !isHidden(n); n = n.Parent {
		if n.Parent == nil || n.Parent.DataAtom == atom.Li || !isOnlyChild(n) {
			return false
		}
	}
	return true
}

func isOnlyChild(n *html.Node) bool {
	for sibling := range dom.Elements(n.Parent) {
		if sibling != n {
			return false
		}
	}
	return true
}

var hiddenStyle = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden|(left|top)\s*:\s*-\d{4}`)

func isHidden(n *html.Node) bool {
	class, style := dom.Attr(n, "class"), dom.Attr(n, "style")
	return dom.Has(n, "hidden") || class == "hidden" || class == "d-none" || style != "" && hiddenStyle.MatchString(style)
}
