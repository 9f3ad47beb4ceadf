package nav

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// entry is an Item with what its markup says of it.
type entry struct {
	text, link string
	// route is the page that link leads to, if on this site.
	route   string
	lang    string
	hints   hints
	entries []entry
	// isBare is set for href="#", which stands for the open page or for a group that holds it.
	isBare bool
}

func holdsPage(entries []entry, key string) bool {
	return slices.ContainsFunc(entries, func(e entry) bool { return route.Key(e.route) == key && e.route != "" || holdsPage(e.entries, key) })
}

func (e entry) isLabel() bool { return e.link == "" && e.entries == nil }

// block is the entries that one element holds.
type block struct {
	element *html.Node
	entries []entry
	// isList is set if the entries are a list with no head of its own, and so may be the children of what precedes them.
	isList bool
}

// treeReader turns a region's markup into a tree, whether it nests lists or only divs.
type treeReader struct {
	*reader
	isBar bool
}

func (r *reader) tree(region *html.Node, isBar bool) []Item {
	t := treeReader{r, isBar}
	var entries []entry
	for _, e := range t.children(region, 0).entries {
		// A link, a button or a later group with such a name is a part of the site like any other.
		if isCaption(e.text) && e.entries != nil && e.hints&toggle == 0 && (e.link == "" || e.hints&heading != 0) &&
			!slices.ContainsFunc(entries, func(before entry) bool { return before.entries != nil }) {
			entries = append(entries, e.entries...)
		} else if !e.isLabel() {
			entries = append(entries, e)
		}
	}
	if isBar && len(entries) == 1 && r.isSiteName(entries[0]) {
		entries = entries[0].entries
	}
	return items(entries, map[string]string{}, !isBar)
}

// isSiteName reports whether the one entry of a bar is the site's name, which the menu only seems to lie under.
func (r *reader) isSiteName(e entry) bool {
	leadsHome := e.entries != nil && strings.HasSuffix(e.route, "/") && strings.HasPrefix(r.route, e.route)
	return e.hints&toggle == 0 && (e.link == "" || leadsHome)
}

// isCaption reports whether text names a whole tree rather than a part of it.
func isCaption(text string) bool {
	switch strings.ToLower(strings.TrimSuffix(text, ":")) {
	case "contents", "table of contents", "short table of contents", "navigation", "site navigation", "section navigation",
		"main navigation", "menu", "main menu":
		return true
	}
	return false
}

// items drops labels that head nothing, and links to the sections of pages that are already there. At the top of a
// sidebar it drops repeated entries too, since themes keep a second tree for narrow screens. seen holds texts by route.
func items(entries []entry, seen map[string]string, atTop bool) (result []Item) {
	for _, e := range entries {
		if e.isBare && holdsPage(e.entries, route.Key(e.route)) {
			e.route, e.link = "", ""
		}
		text, isSeen := seen[e.route]
		isRepeat := e.route != "" && isSeen && (strings.Contains(e.link, "#") || atTop && text == e.text)
		if !isSeen {
			seen[e.route] = e.text
		}
		switch below := items(e.entries, seen, atTop && (isRepeat || e.link == "" && repeatsOnly(e.entries, seen))); {
		case isRepeat, e.hints&option != 0:
			result = append(result, below...)
		case e.link != "" || below != nil:
			result = append(result, Item{e.text, e.link, below})
		}
	}
	return result
}

// repeatsOnly reports whether every page that entries lead to has been seen.
func repeatsOnly(entries []entry, seen map[string]string) bool {
	return !slices.ContainsFunc(entries, func(e entry) bool {
		return e.route != "" && seen[e.route] != e.text || !repeatsOnly(e.entries, seen)
	})
}

func (t treeReader) block(e *html.Node, parent hints) block {
	own := t.hints(e)
	if isSilent(e) || own&clutter != 0 || t.isBar && own&side != 0 || t.repeatsMenu(e) {
		return block{}
	}
	if e.DataAtom == atom.Option || e.DataAtom == atom.A && dom.Has(e, "href") {
		return block{element: e, entries: t.anchor(e, own, parent)}
	}
	var b block
	if e.DataAtom != atom.Select && !holdsLinks(e) {
		if text := t.text(e); hasWord(text) && own&nested == 0 {
			b.entries = []entry{{text: text, lang: dom.Attr(e, "lang"), hints: own}}
		}
	} else {
		b = t.children(e, own)
	}
	b.element, b.isList = e, b.isList || own&nested != 0
	if len(b.entries) == 1 && own&nested == 0 {
		b.entries[0].hints |= own & (heading | current | toggle)
	}
	if t.takeSwitcher(b, own) {
		// The label that opens the switcher must not take the next list for its own.
		b.entries, b.isList = []entry{}, true
	}
	return b
}

// holdsLinks looks only a few levels down, so that the whole stays linear, and says yes when it cannot tell.
func holdsLinks(e *html.Node) bool {
	var holds func(*html.Node, int) bool
	holds = func(parent *html.Node, depth int) bool {
		for n := parent.FirstChild; n != nil; n = n.NextSibling {
			switch {
			case n.Type != html.ElementNode || isSilent(n):
			case depth == 0, n.DataAtom == atom.Select, n.DataAtom == atom.Li, n.DataAtom == atom.A && dom.Has(n, "href"),
				holds(n, depth-1):
				return true
			}
		}
		return false
	}
	return holds(e, 4)
}

// anchor reads a link or an option.
func (t treeReader) anchor(e *html.Node, own, parent hints) []entry {
	address := strings.TrimSpace(dom.Attr(e, "href"))
	if e.DataAtom == atom.Option {
		address, own = strings.TrimSpace(dom.Attr(e, "value")), own|option
		if dom.Has(e, "selected") {
			own |= current
		}
	}
	inPage := len(address) > 1 && address[0] == '#'
	isBrand := t.isBar && t.classOf(e)&(heading|bar) == heading
	if inPage && own&toggle == 0 || isBrand || declaredDirection(e) != 0 || hasRel(e, "index") || hasRel(e, "contents") {
		return nil
	}
	result := entry{text: t.text(e), lang: cmp.Or(dom.Attr(e, "hreflang"), dom.Attr(e, "lang")), hints: own}
	if !hasWord(result.text) {
		return nil
	}
	if inPage || address == "#" && (own&toggle != 0 || (own|parent)&current == 0) {
		result.hints |= toggle
		return []entry{result}
	}
	switch to := t.links.Resolve(address); {
	case to.Route == "":
		if strings.HasPrefix(to.URL, "http") && !strings.HasPrefix(result.text, "Edit ") {
			result.link = to.URL
		}
	case to.Fragment != "" && t.isSelf(to.Route) && (own|parent)&current == 0:
		return nil
	default:
		result.route, result.link, result.isBare = to.Route, route.Link(to.Route, to.Fragment), address == "#"
	}
	return []entry{result}
}

// children joins the blocks in parent, giving each head the list that follows it.
func (t treeReader) children(parent *html.Node, own hints) block {
	var (
		joined block
		last   block
		isItem = parent.DataAtom == atom.Li || parent.DataAtom == atom.Details
	)
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		var b block
		switch {
		case n.Type == html.ElementNode:
			b = t.block(n, own)
		case n.Type == html.TextNode && isItem && joined.entries == nil && hasWord(n.Data):
			b = block{element: n, entries: []entry{{text: squeeze(n.Data), hints: own & current}}}
		}
		if b.entries == nil {
			continue
		}
		if last.element == nil {
			joined.entries, joined.isList, last = b.entries, b.isList, b
			continue
		}
		joined.isList = joined.isList && b.isList
		if len(last.entries) != 1 || last.isList || len(joined.entries) == 0 {
			joined.entries, last = append(joined.entries, b.entries...), b
			continue
		}
		switch head := &joined.entries[len(joined.entries)-1]; {
		case len(b.entries) == 0 && head.entries == nil && (isItem || head.isLabel() || head.hints&toggle != 0):
			joined.entries, last = joined.entries[:len(joined.entries)-1], b // a switcher's label
		case len(b.entries) == 1 && b.entries[0].isLabel() && isItem: // a badge or a second toggle
		case len(b.entries) == 1 && head.isLabel() && (b.entries[0].text == head.text || isItem && n.DataAtom == atom.A):
			*head = b.entries[0]
		case adopts(*head, last, b, isItem):
			head.entries = append(head.entries, b.entries...)
			if !isItem && head.hints&heading == 0 {
				last = b
				last.isList = true
			}
		default:
			joined.entries, last = append(joined.entries, b.entries...), b
		}
	}
	joined.entries = t.underHeadings(joined.entries)
	return joined
}

// adopts reports whether b holds the children of head, the one entry of the block before it.
func adopts(head entry, before, b block, inItem bool) bool {
	switch {
	case len(b.entries) == 0:
		return false
	case b.isList:
		// A list in an item of its own continues the item before; a list after a finished group does not.
		return head.entries == nil || inItem || head.hints&heading != 0 && head.link == ""
	case b.element.DataAtom == atom.A || b.entries[0].isLabel():
		return false
	case inItem:
		return true
	}
	isNextGroup := head.hints&toggle != 0 && len(b.entries) == 1 && b.entries[0].entries != nil
	return head.isLabel() && !isNextGroup && !arePeers(before.element, b.element)
}

// arePeers reports whether two siblings are entries of one list.
func arePeers(a, b *html.Node) bool {
	firstClass := func(e *html.Node) string {
		class, _, _ := strings.Cut(strings.TrimSpace(dom.Attr(e, "class")), " ")
		return class
	}
	return a.Data == b.Data && (a.DataAtom == atom.Li || firstClass(a) == firstClass(b))
}

// underHeadings gives each heading in a flat list the entries up to the next, and links the open page if it is plain text.
func (t treeReader) underHeadings(entries []entry) []entry {
	if len(entries) < 2 {
		return entries
	}
	result, open := entries[:0], -1
	for _, e := range entries {
		if e.isLabel() && e.hints&(current|toggle|heading) == current && e.lang == "" {
			e.route, e.link = t.route, route.Link(t.route, "")
		}
		switch {
		case e.isLabel() && e.hints&(heading|toggle) == heading && !t.isBar:
			result, open = append(result, e), len(result)
		case open >= 0 && (e.link != "" || e.hints&heading == 0):
			result[open].entries = append(result[open].entries, e)
		default:
			result, open = append(result, e), -1
		}
	}
	return result
}
