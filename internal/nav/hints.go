package nav

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// hints are what an element's tag, role and names say that it is for.
type hints uint32

const (
	side        hints = 1 << iota // a sidebar
	bar                           // the top of the page
	menu                          // navigation of some kind
	landmark                      // <nav>
	clutter                       // no part of any tree
	breadcrumbs                   // breadcrumbs
	heading                       // names the entries after it
	nested                        // holds the children of the entry before it
	current                       // marks the open page
	toggle                        // opens a group
	languages                     // a language switcher
	versions                      // a version switcher
	option                        // a choice in a <select>, which only a switcher uses
	previous
	next
	up
)

// commonWords are the words that themes of any origin use in class names.
var commonWords = map[string]hints{
	"sidebar": side, "side": side, "sidenav": side, "sidemenu": side, "leftnav": side, "drawer": side,
	"navbar": bar, "topnav": bar, "topbar": bar, "masthead": bar, "header": bar | heading,
	"nav": menu, "navigation": menu, "menu": menu,
	"breadcrumb": breadcrumbs | clutter, "breadcrumbs": breadcrumbs | clutter,
	"pagination": clutter, "pager": clutter, "footer": clutter, "search": clutter, "social": clutter, "logo": clutter,
	"brand": clutter, "skip": clutter, "edit": clutter, "badge": clutter, "visually-hidden": clutter, "sr-only": clutter,
	"title": heading, "heading": heading, "caption": heading,
	"items": nested, "children": nested, "submenu": nested, "subnav": nested, "collapse": nested, "dropdown-menu": nested,
	"active": current, "current": current, "selected": current,
	"toggle": toggle, "toggler": toggle,
	"lang": languages, "langs": languages, "language": languages, "languages": languages, "locale": languages,
	"locales": languages, "translations": languages,
	"version": versions, "versions": versions,
	"prev": previous, "previous": previous, "next": next, "up": up,
}

// themeHints gives the meaning, for menus, of the roles in themes' records.
var themeHints = map[theme.Role]hints{
	theme.Sidebar: side, theme.MenuBar: bar, theme.Submenu: nested, theme.Breadcrumbs: breadcrumbs | clutter, theme.Clutter: clutter,
}

var ariaRoles = map[string]hints{
	"navigation": menu | landmark, "banner": bar, "complementary": side, "group": nested, "menu": nested,
	"heading": heading, "button": toggle, "search": clutter, "note": clutter, "contentinfo": clutter, "dialog": clutter,
}

// classifier reads the hints of a page's elements.
type classifier struct {
	theme theme.Match
	// classes caches the hints of class lists, which repeat all through a page.
	classes map[string]hints
}

// classOf returns what the theme says of e, or else what its class says.
func (c classifier) classOf(e *html.Node) hints {
	if role := c.theme.Roles[e]; role != 0 && themeHints[role] != 0 {
		return themeHints[role]
	}
	return c.named(dom.Attr(e, "class"))
}

func (c classifier) hints(e *html.Node) hints {
	t := tagHints(e) | c.classOf(e)
	for _, a := range e.Attr {
		switch a.Key {
		case "id":
			// Other ids are made from the author's words: a chapter may be called "Search".
			if e.DataAtom == atom.Div || e.DataAtom == atom.Td || e.DataAtom == atom.Nav {
				if named := wordHints(a.Val); len(a.Val) <= len("sidebar-container") {
					t |= named & (side | bar | menu)
				}
				if a.Val == "footer" {
					t |= clutter
				}
			}
		case "role":
			t |= ariaRoles[strings.ToLower(a.Val)]
		case "aria-label":
			if e.DataAtom == atom.Nav {
				t |= c.named(a.Val) & (side | breadcrumbs | clutter)
			}
		case "aria-current":
			if a.Val != "false" {
				t |= current
			}
		case "aria-haspopup", "aria-expanded", "data-toggle", "data-bs-toggle":
			t |= toggle
		}
	}
	return t
}

func tagHints(e *html.Node) hints {
	switch e.DataAtom {
	case atom.Nav:
		return menu | landmark
	case atom.Aside:
		return side
	case atom.Header:
		return bar
	case atom.Footer:
		return clutter
	case atom.Ul, atom.Ol, atom.Dl, atom.Dd, atom.Menu, atom.Select:
		return nested
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Dt:
		return heading
	case atom.Button, atom.Summary:
		return toggle
	case 0: // a custom element, such as <starlight-lang-select>
		return wordHints(e.Data) & (languages | versions | clutter)
	}
	return 0
}

func (c classifier) named(classes string) hints {
	t, known := c.classes[classes]
	if known {
		return t
	}
	for class := range strings.FieldsSeq(classes) {
		if !isModifier(class) {
			t |= classHints(class)
		}
	}
	c.classes[classes] = t
	return t
}

func classHints(class string) hints {
	const both = previous | next
	t := commonWords[class] | wordHints(class)
	if t&both != both {
		return t
	}
	// "prev-next" is a pager, and "prev-next__next" says which of its links this is.
	_, part, _ := strings.Cut(class, "__")
	return t&^both | clutter | wordHints(part)
}

// isModifier reports whether class speaks of something other than its element: "has-sidebar", "md:w-(--sidebar)".
func isModifier(class string) bool {
	first, rest, _ := strings.Cut(class, "-")
	switch first {
	case "has", "no", "with", "without", "hide", "show":
		return true
	case "items", "justify": // alignment, as in "items-center"
		return strings.HasPrefix(rest, "items-") || slices.Contains([]string{"center", "start", "end", "baseline", "stretch"}, rest)
	case "lang", "language", "locale":
		return len(rest) == 2
	}
	return strings.ContainsAny(class, ":[(")
}

// wordHints looks up each word of a name in kebab, snake or camel case.
func wordHints(name string) (t hints) {
	for word := range dom.NameWords(name) {
		t |= commonWords[word]
	}
	return t
}
