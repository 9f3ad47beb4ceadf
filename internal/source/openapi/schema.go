package openapi

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

const (
	// maxNesting is how many types deep a label goes, as in "array of array of string".
	maxNesting = 3
	// maxParts is how many schemas one may extend.
	maxParts = 200
	// maxValue and maxEnum are the lengths in bytes at which a value and a list of allowed values are cut.
	maxValue = 200
	maxEnum  = 4000
)

// schemas reads each schema of a description once.
type schemas struct {
	*resolver
	byNode map[*tree.Node]*schema
	// named are those that get a section of their own.
	named []*schema
}

func newSchemas(r *resolver) *schemas { return &schemas{resolver: r, byNode: map[*tree.Node]*schema{}} }

// A schema is a JSON Schema together with all that it extends by $ref and allOf.
type schema struct {
	all  *schemas
	name string
	// base is the named schema whose fields this one has, such as the target of its $ref.
	base *schema
	// parts begins with the schema's own node, whose keywords count first.
	parts []*tree.Node
	// variants are those of oneOf and anyOf, without null.
	variants []*tree.Node
	nullable bool
	// unresolved is a reference that leads nowhere.
	unresolved string
	// members is filled in by fields.
	members []member
	listed  bool
}

// of returns the schema at n.
func (all *schemas) of(n *tree.Node) *schema {
	s := all.byNode[n]
	if s == nil {
		s = &schema{all: all}
		all.byNode[n] = s
		s.extend(n)
	}
	return s
}

// name gives the schema at n a section.
func (all *schemas) name(n *tree.Node, name string) {
	if s := all.of(n); s.name == "" {
		s.name, s.base, all.named = name, s, append(all.named, s)
	}
}

// namedReference matches a reference to a definition or to a whole file, and captures the name of either.
var namedReference = regexp.MustCompile(`(?:/schemas|/definitions|/\$defs|#)/([^/]+)$|^[^#]*?([^/#]+)\.\w+#?$`)

func (s *schema) extend(n *tree.Node) {
	if n == nil || len(s.parts) == maxParts || slices.Contains(s.parts, n) {
		return
	}
	s.parts = append(s.parts, n)
	if isReference(n) {
		s.follow(n)
	}
	for _, part := range n.Get("allOf").Items() {
		s.extend(part)
	}
	alternatives := cmp.Or(n.Get("oneOf"), n.Get("anyOf")).Items()
	variants := slices.DeleteFunc(slices.Clone(alternatives), func(v *tree.Node) bool { return v.Get("type").Text() == "null" })
	s.nullable = s.nullable || len(variants) < len(alternatives) || n.Get("nullable").IsTrue() || n.Get("x-nullable").IsTrue()
	if len(variants) == 1 {
		s.extend(variants[0])
	} else {
		s.variants = append(s.variants, variants...)
	}
	if s.name == "" && (n.Get("properties") != nil || len(n.Get("allOf").Items()) > 1) {
		s.base = nil
	}
}

func (s *schema) follow(reference *tree.Node) {
	address, target := reference.Get("$ref").Text(), s.all.target(reference)
	if target == nil {
		s.unresolved = address
		return
	}
	s.extend(target)
	if match := namedReference.FindStringSubmatch(address); match != nil {
		s.all.name(target, match[1]+match[2])
	}
	if named := s.all.byNode[target]; s.name == "" && named != nil && named.name != "" {
		s.base = named
	}
}

// get returns a keyword's value.
func (s *schema) get(keys ...string) *tree.Node {
	for _, part := range s.parts {
		if value := part.Get(keys...); value != nil {
			return value
		}
	}
	return nil
}

func (s *schema) text(keyword string) string { return s.get(keyword).Text() }

// description is that of s, or else that of its first variant which has one.
func (s *schema) description() string {
	description := s.text("description")
	for _, variant := range s.variants {
		description = cmp.Or(description, variant.Get("description").Text())
	}
	return description
}

// element returns the schema of an array's innermost elements, or else s.
func (s *schema) element() *schema {
	for depth := 0; depth < maxNesting && s.get("items").Kind() == tree.Object; depth++ {
		s = s.all.of(s.get("items"))
	}
	return s
}

// label names the type: by the schema's name if it has fields, and else by its shape.
func (s *schema) label(nesting int) string {
	label := s.shape(nesting)
	if s.base != nil && s.fields() != nil {
		label = s.base.name + " " + label
	}
	return label
}

func (s *schema) shape(nesting int) string {
	types := s.get("type").Texts()
	switch items := s.get("items"); {
	case s.unresolved != "":
		return "unresolved reference " + s.unresolved
	case items.Kind() == tree.Object && nesting > 0:
		types = append([]string{"array of " + s.all.of(items).label(nesting-1)}, slices.DeleteFunc(types, func(t string) bool { return t == "array" })...)
	case types != nil:
	case s.fields() != nil && s.variants == nil:
		types = []string{"object"}
	case s.variants != nil && nesting > 0:
		for _, variant := range s.variants {
			v := s.all.of(variant)
			types = append(types, strings.Join(append([]string{v.label(0)}, keywords(v.get, "const", "enum")...), " "))
		}
	default:
		types = []string{"any"}
	}
	if format := s.text("format"); format != "" {
		types[0] += " as " + format
	}
	if s.nullable && !slices.Contains(types, "null") {
		types = append(types, "null")
	}
	return strings.Join(slices.Compact(types), " or ")
}

// limits lists what a value must keep to, beyond its type.
func (s *schema) limits() []string {
	notes := keywords(s.get, "const", "enum", "default", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
		"minLength", "maxLength", "pattern", "minItems", "maxItems", "uniqueItems", "deprecated", "readOnly", "writeOnly")
	if element := s.element(); element != s {
		for _, note := range keywords(element.get, "enum", "pattern") {
			notes = append(notes, "each "+note)
		}
	}
	if property := cmp.Or(s.get("discriminator", "propertyName"), s.get("discriminator")).Text(); property != "" {
		notes = append(notes, "told apart by "+property)
		for value, target := range s.get("discriminator", "mapping").Fields() {
			notes = append(notes, strconv.Quote(value)+" for "+target.Text()[strings.LastIndexByte(target.Text(), '/')+1:])
		}
	}
	return notes
}

// constraints is limits with an example, unless the fields have their own.
func (s *schema) constraints() []string {
	notes := s.limits()
	if example := s.example(); example != nil && s.element().fields() == nil {
		notes = append(notes, "example "+example.JSON("", maxValue))
	}
	return notes
}

func (s *schema) example() *tree.Node {
	if examples := s.get("examples").Items(); len(examples) > 0 {
		return examples[0]
	}
	return s.get("example")
}

// keywords writes those of the named keywords that are set, each with its value.
func keywords(get func(...string) *tree.Node, names ...string) []string {
	var notes []string
	for _, name := range names {
		switch value := get(name); {
		case value == nil, value.Text() == "false" && !slices.Contains([]string{"const", "default", "example", "explode"}, name):
		case name == "enum":
			notes = append(notes, "one of "+strings.TrimSuffix(strings.TrimPrefix(value.JSON("", maxEnum), "["), "]"))
		default:
			notes = append(notes, name+" "+value.JSON("", maxValue))
		}
	}
	return notes
}
