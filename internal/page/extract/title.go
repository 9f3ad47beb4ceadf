package extract

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// names is a document's <title>, split into the page's name and the site's.
type names struct {
	page string
	// The keys are for comparing. siteKey may be empty.
	pageKey, siteKey string
	// bracketed is set for "Page (Site)", whose generators put a short label there rather than the heading.
	bracketed bool
}

func splitTitle(title, site string) names {
	named := func(page, site string) names { return names{page: page, pageKey: key(page), siteKey: key(site)} }
	// One word in brackets is more likely a remark, as in "Hooks (deprecated)".
	if page, ok := strings.CutSuffix(title, " ("+site+")"); ok && site != "" {
		n := named(page, site)
		if n.bracketed = true; !strings.Contains(site, " ") {
			n.page = title
		}
		return n
	}
	if site != "" {
		if page, ok := strings.CutSuffix(title, " ["+site+"]"); ok {
			return named(page, site)
		}
		for _, separator := range append(nav.TitleSeparators, ": ") {
			// The suffix may go on past the site's name, with a version or the word "documentation".
			if i := strings.LastIndex(title, separator+site); i > 0 {
				return named(title[:i], title[i:])
			}
			if page, ok := strings.CutPrefix(title, site+separator); ok {
				return named(page, site)
			}
		}
	}
	for _, separator := range nav.TitleSeparators {
		// A hyphen also joins the parts of one name, as in "ls - list files". Only a known site's name is cut at one.
		if i := strings.LastIndex(nav.MaskBrackets(title), separator); i > 0 && (separator != " - " || site == "") {
			return named(title[:i], title[i:])
		}
	}
	return named(title, site)
}

// key reduces a title to its letters and digits.
func key(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

func overlap(a, b string) bool {
	return a != "" && a == b || min(len(a), len(b)) > 2 && (strings.Contains(a, b) || strings.Contains(b, a))
}

func (n names) isPage(heading *html.Node) bool { return overlap(key(dom.Text(heading)), n.pageKey) }

// isSite reports whether a heading names the site and not the page.
func (n names) isSite(heading *html.Node) bool {
	k := key(dom.Text(heading))
	return k != "" && k != n.pageKey && strings.Contains(n.siteKey, k) && len(k)*2 >= len(n.siteKey)
}

// isNumberedSuffix reports whether a heading such as "4 Tides" ends <title>, which then names the site first.
func (n names) isNumberedSuffix(heading *html.Node) bool {
	k := key(dom.Text(heading))
	return k != "" && unicode.IsDigit(rune(k[0])) && strings.HasSuffix(n.siteKey, k)
}

// isVague reports whether <title> says nothing of this page in particular.
func (n names) isVague() bool { return n.pageKey == "" || n.pageKey == n.siteKey }

// findTitle returns the heading that names the page, and whether it lies in root, ahead of the content.
func (t *tidier) findTitle(doc, root *html.Node, weight Weight) (title *html.Node, leads bool) {
	name := splitTitle(t.Title, t.SiteTitle)
	headings, labels := t.opening(root)
	first := func(candidates []*html.Node, matches func(*html.Node) bool) bool {
		i := slices.IndexFunc(candidates, matches)
		if i >= 0 {
			title = candidates[i]
		}
		return i >= 0
	}
	isExact := func(n *html.Node) bool { return name.pageKey != "" && key(dom.Text(n)) == name.pageKey }
	isTop := func(h *html.Node) bool {
		// "Site | Page" is as likely as "Page | Site" unless the site's name is known or another heading settles it.
		site := name.isSite(h) && (!t.inContent && t.SiteTitle != "" || slices.ContainsFunc(headings, isExact))
		return h.DataAtom == atom.H1 && !site && (t.inContent || !isLogo(h))
	}
	// Several h1 headings are a page's sections, unless <title> agrees with the first.
	if first(headings, isTop) && (weight.Titles <= 1 || name.isVague() || name.isPage(title)) {
		return title, true
	}
	if name.bracketed && len(headings) > 0 {
		lead := headings[0]
		hasPeer := slices.ContainsFunc(headings[1:], func(h *html.Node) bool { return dom.Rank(h) <= dom.Rank(lead) })
		if name.isPage(lead) || overlap(key(dom.Text(lead)), name.siteKey) || !hasPeer && childHolding(lead, dom.FirstShown(root)) != nil {
			return lead, true
		}
	}
	outer := t.outerTitle(doc, root, name)
	switch {
	case outer != nil && name.isPage(outer):
		return outer, false
	case first(headings, isExact), len(headings) > 0 && first(headings[:1], name.isPage):
		return title, true
	case outer != nil:
		return outer, false
	case first(labels, func(n *html.Node) bool { return isExact(n) || t.classOf(n).hints&titleHint != 0 && name.isPage(n) }):
		title.DataAtom = atom.H1
		return title, true
	case len(headings) > 0 && first(headings[:1], name.isNumberedSuffix):
		return title, true
	case name.isVague() && first(headings, func(h *html.Node) bool { return !isLogo(h) }):
		return title, true
	}
	// In "Manual - ls(1)" at /ls.1.html, what looked like the site's name is the page's.
	if file := key(path.Base(route.Key(t.Route))); len(file) > 2 && strings.HasSuffix(name.siteKey, file) && t.Title != "" {
		name.page = t.Title
	}
	return element(atom.H1, text(name.page)), false
}

// opening returns the headings, and the short blocks that might serve as one, which come before much prose.
func (t *tidier) opening(root *html.Node) (headings, labels []*html.Node) {
	const enough = 30
	var seen Weight
	for n := root.FirstChild; n != nil && seen.Prose < 15*phrase && len(headings) < enough; {
		switch {
		case dom.Rank(n) > 0:
			if dom.Text(n) != "" {
				headings = append(headings, n)
			}
			n = dom.Skip(n, root)
			continue
		case n.DataAtom == atom.A && dom.Has(n, "href"), n.DataAtom == dom.Callout:
			n = dom.Skip(n, root)
			continue
		case n.Type == html.TextNode:
			seen.addText(n.Data)
		case (n.DataAtom == atom.Div || n.DataAtom == atom.P) && len(labels) < enough && seen.Prose == 0:
			if s, ok := shortText(n, 3*phrase); ok && s != "" && dom.Find(n, dom.IsBlock) == nil && weigh(n).Links == 0 {
				labels = append(labels, n)
			}
		}
		n = dom.Next(n, root)
	}
	return headings, labels
}

// outerTitle returns the last h1 before root that may name the page, or nil.
func (t *tidier) outerTitle(doc, root *html.Node, name names) *html.Node {
	var title *html.Node
	for n := doc; n != nil && n != root; {
		if n.DataAtom == atom.H1 && !name.isSite(n) && !isLogo(n) && (!name.isVague() || !name.isPage(n)) {
			title = n
		}
		if (n.DataAtom == atom.Nav || n.DataAtom == atom.Aside || n.DataAtom == atom.H1) && childHolding(n, root) == nil {
			n = dom.Skip(n, doc)
		} else {
			n = dom.Next(n, doc)
		}
	}
	if title == nil || childHolding(title, root) != nil {
		return nil
	}
	if t.children(title).Text == 0 {
		return nil
	}
	return title
}

// isLogo reports whether a heading is one link to another page.
func isLogo(heading *html.Node) bool {
	leaves := func(n *html.Node) bool {
		return n.DataAtom == atom.A && dom.Has(n, "href") && !strings.Contains(dom.Attr(n, "href"), "#")
	}
	link := dom.Find(heading, leaves)
	return above(heading, 2, leaves) != nil || link != nil && dom.Text(link) == dom.Text(heading)
}
