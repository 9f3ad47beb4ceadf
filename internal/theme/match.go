package theme

import (
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// Match is what the records say of one document. The zero value says nothing.
type Match struct {
	Themes []*Theme
	Roles  map[*html.Node]Role
}

// Any reports whether one of the document's themes passes a test.
func (m Match) Any(test func(*Theme) bool) bool { return slices.ContainsFunc(m.Themes, test) }

// The records, indexed and compiled.
var (
	byClass, byID = map[string]*Theme{}, map[string]*Theme{}
	matchers      = map[string]goquery.Matcher{}
	// anyRole matches the elements to which a theme gives some role, so that one walk finds them all.
	anyRole = map[*Theme]goquery.Matcher{}
)

func init() {
	for i := range All {
		theme := &All[i]
		for marker := range strings.FieldsSeq(theme.Markers) {
			if id, ok := strings.CutPrefix(marker, "#"); ok {
				byID[id] = theme
			} else {
				byClass[marker[1:]] = theme
			}
		}
		var all []string
		for _, selector := range theme.Selectors {
			matchers[selector], all = cascadia.MustCompile(selector), append(all, selector)
		}
		if all != nil {
			matches := cascadia.MustCompile(strings.Join(all, ", "))
			anyRole[theme] = cascadia.Selector(func(n *html.Node) bool { return n.Type == html.ElementNode && matches(n) })
		}
	}
}

// Detect returns the themes of doc, and the roles that they give its elements.
func Detect(doc *html.Node) Match {
	m := Match{Themes: recognise(doc), Roles: map[*html.Node]Role{}}
	for _, theme := range m.Themes {
		if theme.Selectors == nil {
			continue
		}
		found := goquery.NewDocumentFromNode(doc).FindMatcher(anyRole[theme])
		for role, selector := range theme.Selectors {
			for _, n := range found.FilterMatcher(matchers[selector]).Nodes {
				m.Roles[n] = max(m.Roles[n], role)
			}
		}
	}
	return m
}

func recognise(doc *html.Node) (themes []*Theme) {
	add := func(theme *Theme) {
		if theme != nil && !slices.Contains(themes, theme) {
			themes = append(themes, theme)
		}
	}
	for n := doc; n != nil; n = dom.Next(n, doc) {
		if n.DataAtom == atom.Meta && strings.EqualFold(dom.Attr(n, "name"), "generator") {
			generator := strings.ToLower(dom.Attr(n, "content"))
			for i := range All {
				if name := All[i].Generator; name != "" && strings.Contains(generator, strings.ToLower(name)) {
					add(&All[i])
				}
			}
		}
		if n.DataAtom == atom.Span { // Most elements are, in highlighted code.
			continue
		}
		for _, a := range n.Attr {
			switch a.Key {
			case "id":
				add(byID[a.Val])
			case "class":
				for name := range strings.FieldsSeq(a.Val) {
					add(byClass[name])
				}
			}
		}
	}
	return themes
}
