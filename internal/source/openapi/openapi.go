// Package openapi writes a Swagger 2.0 or OpenAPI 3 description as HTML, with a section for each operation.
// Like the viewers, it shows what it can of a description that breaks the rules.
package openapi

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// maxLines bounds the memory of the result, in which a schema is repeated wherever it is used.
const maxLines = 400_000

// Why a description cannot be shown.
var (
	ErrNotOpenAPI = errors.New("it is not a Swagger 2.0 or OpenAPI 3 description")
	ErrTooLong    = errors.New("its operations and schemas come to more than 400,000 lines")
)

// Description is a description as one viewer shows it.
type Description struct {
	Root *tree.Node
	// URL is what the references and servers in Root are relative to.
	URL *url.URL
	// Load returns another file that a $ref names.
	Load    func(*url.URL) (*tree.Node, error)
	Anchors Anchors
}

// Reference is the HTML of a description.
type Reference struct {
	Title string
	// Body has headings of rank 2 and deeper.
	Body *html.Node
	// Incomplete is why a file that a $ref names is left out, or nil.
	Incomplete error
}

// A writer appends the parts of a description to body.
type writer struct {
	*resolver
	root    *tree.Node
	anchors Anchors
	body    *html.Node
	schemas *schemas
	views   views
	// lines and size measure what has been written, and err is set once that is too much.
	lines, size int
	err         error
}

// Render returns the HTML of d.
func Render(d Description) (Reference, error) {
	if d.Root.Get("openapi") == nil && d.Root.Get("swagger") == nil {
		return Reference{}, ErrNotOpenAPI
	}
	r := newResolver(d)
	w := &writer{resolver: r, root: d.Root, anchors: d.Anchors, body: element.New(atom.Div), schemas: newSchemas(r)}
	for name, node := range cmp.Or(w.resolve(w.root.Get("components")).Get("schemas"), w.root.Get("definitions")).Fields() {
		w.schemas.name(node, name)
	}
	info := w.resolve(d.Root.Get("info"))
	w.introduction(info)
	webhooks := cmp.Or(d.Root.Get("webhooks"), d.Root.Get("x-webhooks"))
	operations := append(w.operations(d.Root.Get("paths"), false), w.operations(webhooks, true)...)
	if w.views = fullViews; len(operations) >= briefFrom {
		w.views = briefViews
	}
	for _, group := range w.groups(operations) {
		w.group(group)
	}
	w.namedSchemas()
	return Reference{Title: info.Get("title").Text(), Body: w.body, Incomplete: r.err}, w.err
}

func (w *writer) introduction(info *tree.Node) {
	w.add(w.prose(info.Get("summary").Text()), w.chapter(info.Get("description").Text(), 2))
	w.add(list(
		fact("API version", codes(info.Get("version").Texts()...)...),
		fact("Server", w.servers(nil, nil)...),
		fact("See also", externalDocs(w.root)),
	))
	var schemes []*html.Node
	for name, scheme := range w.securitySchemes().Fields() {
		scheme = w.resolve(scheme)
		schemes = append(schemes, w.item(name, "("+credential(scheme)+")", scheme.Get("description").Text(), w.flows(scheme)))
	}
	if schemes != nil {
		w.add(element.Heading(2, "Security schemes"), list(schemes...))
	}
}

// An operation is one method of one path.
type operation struct {
	Operation
	node, pathItem *tree.Node
}

// A group is the operations whose first tag is the same.
type group struct {
	name       string
	tag        *tree.Node
	operations []operation
}

var methods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"}

// operations lists the operations in a map of paths, webhooks or callbacks.
func (w *writer) operations(paths *tree.Node, webhook bool) []operation {
	var found []operation
	for path, item := range w.resolve(paths).Fields() {
		item = w.resolve(item)
		add := func(method string, node *tree.Node) {
			node = w.resolve(node)
			o := Operation{Method: strings.ToLower(method), Path: path, ID: node.Get("operationId").Text(), Webhook: webhook}
			if tags := node.Get("tags").Texts(); tags != nil {
				o.Tag = tags[0]
			}
			found = append(found, operation{o, node, item})
		}
		for method, node := range item.Fields() {
			if slices.Contains(methods, strings.ToLower(method)) && !strings.HasPrefix(path, "x-") {
				add(method, node)
			}
		}
		for method, node := range item.Get("additionalOperations").Fields() {
			add(method, node)
		}
	}
	return found
}

// groups lists the declared tags, and then the others as they come.
func (w *writer) groups(operations []operation) []*group {
	var groups []*group
	byName := map[string]*group{}
	named := func(name string) *group {
		if byName[name] == nil {
			byName[name] = &group{name: name}
			groups = append(groups, byName[name])
		}
		return byName[name]
	}
	for _, tag := range w.resolve(w.root.Get("tags")).Items() {
		named(tag.Get("name").Text()).tag = tag
	}
	for _, o := range operations {
		g := named(o.Tag)
		g.operations = append(g.operations, o)
	}
	return groups
}

func (w *writer) group(g *group) {
	description := g.tag.Get("description").Text()
	if g.operations == nil && description == "" {
		return
	}
	heading := element.Heading(2, cmp.Or(g.tag.Get("x-displayName").Text(), g.name, "Operations"))
	w.add(element.Set(heading, "id", w.anchors.Tag(g.name)), w.chapter(description, 3), list(fact("See also", externalDocs(g.tag))))
	for _, o := range g.operations {
		if w.err == nil {
			w.operation(o)
		}
	}
}

// namedSchemas gives each named schema a section, which shows what an operation's section had no room for.
func (w *writer) namedSchemas() {
	if len(w.schemas.named) > 0 {
		w.add(element.Heading(2, "Schemas"))
	}
	// Writing one may bring up more, in other files.
	for i := 0; i < len(w.schemas.named) && w.err == nil; i++ {
		s := w.schemas.named[i]
		w.add(element.Heading(3, s.heading()), w.prose(s.text("description")))
		w.add(paragraph(element.Text("Type: " + strings.Join(append([]string{s.shape(maxNesting)}, s.constraints()...), ", "))))
		w.add(w.fields(s, w.views.definition))
	}
}
