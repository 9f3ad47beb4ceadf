package nav

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// traits are what an element's tag, role and names say that it is for.
type traits uint32

const (
	side      traits = 1 << iota // a sidebar
	bar                          // the top of the page
	menu                         // navigation of some kind
	landmark                     // <nav>
	clutter                      // no part of any tree
	trail                        // breadcrumbs
	heading                      // names the entries after it
	nested                       // holds the children of the entry before it
	current                      // marks the open page
	toggle                       // opens a group
	languages                    // a language switcher
	versions                     // a version switcher
	option                       // a choice in a <select>, which only a switcher uses
	previous
	next
	up
)

// commonWords are the words that themes of any origin use in class names.
var commonWords = map[string]traits{
	"sidebar": side, "side": side, "sidenav": side, "sidemenu": side, "leftnav": side, "drawer": side,
	"navbar": bar, "topnav": bar, "topbar": bar, "masthead": bar, "header": bar | heading,
	"nav": menu, "navigation": menu, "menu": menu,
	"breadcrumb": trail | clutter, "breadcrumbs": trail | clutter,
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

// generatorClasses holds all that is particular to a generator. An entry replaces what the class's words say.
var generatorClasses = map[string]traits{
	"sphinxsidebar":        side,            // Sphinx
	"related":              clutter,         // Sphinx
	"relations":            clutter,         // Sphinx Alabaster
	"topless":              clutter,         // Sphinx: previous and next topic
	"md-tabs":              bar,             // Material for MkDocs
	"md-nav__title":        clutter,         // Material for MkDocs repeats each group's label
	"md-source":            clutter,         // Material for MkDocs
	"VPMenu":               nested,          // VitePress
	"navpath":              trail | clutter, // Doxygen
	"tablist":              bar,             // Doxygen
	"sidebar-elems":        clutter,         // rustdoc lists the page's own members
	"td-sidebar-toc":       clutter,         // Docsy
	"sidebar-header-items": clutter,         // PyData repeats its menu for narrow screens
	"book-header":          clutter,         // GitBook
	"gitbook-link":         clutter,         // GitBook
}

var roles = map[string]traits{
	"navigation": menu | landmark, "banner": bar, "complementary": side, "group": nested, "menu": nested,
	"heading": heading, "button": toggle, "search": clutter, "note": clutter, "contentinfo": clutter, "dialog": clutter,
}

// classifier remembers class lists, which repeat all through a page.
type classifier map[string]traits

func (c classifier) traits(e *html.Node) traits {
	t := tagTraits(e)
	for _, a := range e.Attr {
		switch a.Key {
		case "class":
			t |= c.named(a.Val)
		case "id":
			// Other ids are made from the author's words: a chapter may be called "Search".
			if e.DataAtom == atom.Div || e.DataAtom == atom.Td || e.DataAtom == atom.Nav {
				if named := wordTraits(a.Val); len(a.Val) <= len("sidebar-container") {
					t |= named & (side | bar | menu)
				}
				if a.Val == "footer" {
					t |= clutter
				}
			}
		case "role":
			t |= roles[strings.ToLower(a.Val)]
		case "aria-label":
			if e.DataAtom == atom.Nav {
				t |= c.named(a.Val) & (side | trail | clutter)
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

func tagTraits(e *html.Node) traits {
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
		return wordTraits(e.Data) & (languages | versions | clutter)
	}
	return 0
}

func (c classifier) named(classes string) traits {
	t, known := c[classes]
	if known {
		return t
	}
	for class := range strings.FieldsSeq(classes) {
		if particular, ok := generatorClasses[class]; ok {
			t |= particular
		} else if !isModifier(class) {
			t |= classTraits(class)
		}
	}
	c[classes] = t
	return t
}

func classTraits(class string) traits {
	const both = previous | next
	t := commonWords[class] | wordTraits(class)
	if t&both != both {
		return t
	}
	// "prev-next" is a pager, and "prev-next__next" says which of its links this is.
	_, part, _ := strings.Cut(class, "__")
	return t&^both | clutter | wordTraits(part)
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

// wordTraits looks up each word of a name in kebab, snake or camel case.
func wordTraits(name string) (t traits) {
	start := 0
	for i, r := range name + " " {
		switch {
		case !unicode.IsLetter(r):
			t |= commonWords[strings.ToLower(name[min(start, i):i])]
			start = i + 1
		case i > start && unicode.IsUpper(r) && (isLower(name, i-1) || isLower(name, i+1)):
			t |= commonWords[strings.ToLower(name[start:i])]
			start = i
		}
	}
	return t
}

func isLower(s string, i int) bool { return i < len(s) && 'a' <= s[i] && s[i] <= 'z' }
