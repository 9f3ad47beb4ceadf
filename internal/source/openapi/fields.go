package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// A member is a field of an object, or one of the variants that a value may be.
type member struct {
	// name is empty for a variant, which has a number.
	name     string
	number   int
	node     *tree.Node
	required bool
}

// fields lists the members of s. Variants that are plain values are left to the label.
func (s *schema) fields() []member {
	if s.listed {
		return s.members
	}
	s.listed = true
	properties, required := tree.NewObject(), map[string]bool{}
	add := func(name string, node *tree.Node) {
		if properties.Get(name) == nil {
			properties.Set(name, node)
		}
	}
	for _, part := range s.parts {
		for _, name := range part.Get("required").Items() {
			required[name.Text()] = true
		}
		for name, node := range part.Get("properties").Fields() {
			add(name, node)
		}
		for pattern, node := range part.Get("patternProperties").Fields() {
			add("<key matching "+pattern+">", node)
		}
		for i, node := range part.Get("prefixItems").Items() {
			add("["+strconv.Itoa(i)+"]", node)
		}
		if node := part.Get("additionalProperties"); node.Kind() == tree.Object {
			add("<any key>", node)
		}
	}
	for name, node := range properties.Fields() {
		s.members = append(s.members, member{name: name, node: node, required: required[name]})
	}
	if slices.ContainsFunc(s.variants, func(n *tree.Node) bool { return s.all.of(n).element().isObject() }) {
		for i, node := range s.variants {
			s.members = append(s.members, member{number: i + 1, node: node})
		}
	}
	return s.members
}

func (s *schema) isObject() bool { return s.fields() != nil || s.get("required") != nil }

// A view is how much of a schema and its examples a place has room for.
type view struct {
	// depth and lines bound the nested fields. Those of the first level are always named.
	depth, lines int
	// omits is the keyword of the fields that do not travel this way.
	omits string
	// refers leaves the fields of named schemas to their own sections.
	refers                bool
	examples, exampleSize int
}

// views are those of one description.
type views struct{ request, response, failure, definition view }

var (
	fullViews = views{
		request:    view{depth: 8, lines: 250, omits: "readOnly", examples: 3, exampleSize: 4000},
		response:   view{depth: 5, lines: 100, omits: "writeOnly", examples: 2, exampleSize: 2000},
		failure:    view{depth: 2, lines: 12, omits: "writeOnly", refers: true, examples: 1, exampleSize: 500},
		definition: view{depth: 8, lines: 250, refers: true},
	}
	// briefViews keep a large API from repeating its largest schemas in hundreds of responses.
	briefViews = views{
		request:    fullViews.request,
		response:   view{depth: 3, lines: 15, omits: "writeOnly", refers: true, examples: 1, exampleSize: 600},
		failure:    view{depth: 1, omits: "writeOnly", refers: true},
		definition: view{depth: 4, lines: 60, refers: true},
	}
)

// briefFrom is the number of operations from which an API is large.
const briefFrom = 300

// fields returns the list of the fields of s, as many levels deep as fit the view; or nil.
func (w *writer) fields(s *schema, v view) *html.Node {
	s = s.element()
	least := 1
	if s.variants != nil { // the first level only numbers them
		least = 2
	}
	if v.refers && s.base != nil && s.base != s && len(s.fields()) > v.lines {
		return w.summary(s)
	}
	path := []*schema{cmp.Or(s.base, s)}
	for v.depth > least && v.length(s, path) > v.lines {
		v.depth--
	}
	return w.level(s, v, path)
}

// summary returns a list of one item, which only names the fields of a named schema.
func (w *writer) summary(s *schema) *html.Node {
	var names []string
	for _, m := range s.fields() {
		names = append(names, cmp.Or(m.name, w.schemas.of(m.node).label(1)))
	}
	return list(w.item("", strings.Join(names, ", ")+": see “"+s.base.heading()+"”", "", nil))
}

// opens reports whether the fields of s are listed under the schemas in path.
func (v view) opens(s *schema, path []*schema) bool {
	return len(path) < v.depth && !slices.Contains(path, cmp.Or(s.base, s)) && (s.base == nil || !v.refers)
}

// length counts the lines that level would write, until they are too many.
func (v view) length(s *schema, path []*schema) (lines int) {
	for _, m := range s.fields() {
		if lines++; lines > v.lines {
			break
		}
		if inner := s.all.of(m.node).element(); v.opens(inner, path) {
			lines += v.length(inner, append(path, cmp.Or(inner.base, inner)))
		}
	}
	return lines
}

func (w *writer) level(s *schema, v view, path []*schema) *html.Node {
	var items []*html.Node
	for _, m := range s.fields() {
		field := w.schemas.of(m.node)
		if v.omits != "" && field.get(v.omits).IsTrue() || w.err != nil {
			continue
		}
		notes := append(m.notes(field), field.constraints()...)
		var nested *html.Node
		switch inner := field.element(); {
		case inner.fields() == nil:
		case v.opens(inner, path):
			nested = w.level(inner, v, append(path, cmp.Or(inner.base, inner)))
		case inner.base != nil:
			notes = append(notes, "see “"+inner.base.heading()+"”")
		default:
			notes = append(notes, "fields not shown")
		}
		items = append(items, w.item(m.name, strings.Join(notes, ", "), field.description(), nested))
	}
	return list(items...)
}

// notes begins the line of a member whose schema is s.
func (m member) notes(s *schema) []string {
	notes := []string{s.label(maxNesting)}
	if m.required {
		notes = append(notes, "required")
	}
	if m.number > 0 {
		notes[0] = "Variant " + strconv.Itoa(m.number) + ": " + cmp.Or(s.text("title"), notes[0])
		if s.fields() == nil {
			notes = append(notes, keywords(s.get, "required")...)
		}
	}
	return notes
}

// heading is that of a named schema's section.
func (s *schema) heading() string { return s.name + " schema" }
