package openapi

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// operation writes one section, with all that a call needs.
func (w *writer) operation(o operation) {
	summary := strings.TrimSpace(cmp.Or(o.node.Get("summary").Text(), o.pathItem.Get("summary").Text()))
	w.count(summary, o.Path)
	w.add(element.Set(element.Heading(3, cmp.Or(summary, o.signature())), "id", w.anchors.Operation(o.Operation)))
	w.add(paragraph(element.Code(o.signature())))
	if o.node.Get("deprecated").IsTrue() {
		w.add(label("Deprecated."))
	}
	w.add(w.prose(cmp.Or(o.node.Get("description").Text(), o.pathItem.Get("description").Text())))
	where := fact("Server", w.servers(o.node, o.pathItem)...)
	if o.Webhook {
		where = fact("Webhook", element.Text("the API sends this request"))
	}
	w.add(list(
		o.definition(),
		where,
		fact("Security", w.security(o.node)...),
		fact("See also", externalDocs(o.node)),
	))
	w.exchange(o)
	for _, sample := range cmp.Or(o.node.Get("x-codeSamples"), o.node.Get("x-code-samples")).Items() {
		language := sample.Get("lang").Text()
		w.example("Example in "+cmp.Or(sample.Get("label").Text(), language), sample.Get("source"), strings.ToLower(language), w.views.request)
	}
	for name, callback := range o.node.Get("callbacks").Fields() {
		for _, call := range w.operations(callback, true) {
			w.add(label("Callback "+name, element.Text(" "), element.Code(call.signature())))
			w.add(w.prose(cmp.Or(call.node.Get("description").Text(), call.node.Get("summary").Text())))
			w.exchange(call)
		}
	}
}

func (o operation) signature() string { return strings.ToUpper(o.Method) + " " + o.Path }

// definition returns a list item that the converter takes for a term, so that search finds the path by its exact name.
// Parameters and fields are written otherwise: a hit on one should link to its operation.
func (o operation) definition() *html.Node {
	li := element.New(atom.Li, element.Code(o.signature()), element.Text(": operation"))
	if o.ID != "" {
		element.Append(li, element.Text(" ID "), element.Code(o.ID))
	}
	return li
}

// exchange writes what is sent, and what may come back.
func (w *writer) exchange(o operation) {
	var items []*html.Node
	body := w.resolve(o.node.Get("requestBody"))
	parameters := w.parameters(o)
	for _, parameter := range parameters {
		if in := parameter.Get("in").Text(); in == "body" {
			body = parameter
		} else {
			items = append(items, w.parameter(parameter.Get("name").Text(), in, parameter))
		}
	}
	if items != nil {
		w.add(label("Parameters"), list(items...))
	}
	consumes := w.mediaTypes(o, "consumes")
	if body != nil {
		name := "Request body"
		if body.Get("required").IsTrue() {
			name += " (required)"
		}
		w.add(label(name), w.prose(body.Get("description").Text()))
		v := w.views.request
		if o.Webhook { // The reader receives it, like a response.
			v = w.views.response
		}
		w.content(body, consumes, v)
	} else if slices.ContainsFunc(parameters, func(p *tree.Node) bool { return p.Get("in").Text() == "formData" }) {
		w.add(list(fact("The form is sent as", codes(consumes...)...)))
	}
	for status, response := range w.resolve(o.node.Get("responses")).Fields() {
		if !strings.HasPrefix(status, "x-") && w.count(status) {
			w.response(status, w.resolve(response), w.mediaTypes(o, "produces"))
		}
	}
}

// mediaTypes returns the types that a Swagger 2.0 operation "consumes" or "produces".
func (w *writer) mediaTypes(o operation, key string) []string {
	return cmp.Or(o.node.Get(key), w.root.Get(key)).Texts()
}

// parameters lists those of the path and those of the operation, which take the place of their namesakes.
func (w *writer) parameters(o operation) []*tree.Node {
	byName := tree.NewObject()
	for _, owner := range []*tree.Node{o.pathItem, o.node} {
		for _, parameter := range w.resolve(owner.Get("parameters")).Items() {
			if parameter = w.resolve(parameter); parameter != nil {
				byName.Set(parameter.Get("in").Text()+" "+parameter.Get("name").Text(), parameter)
			}
		}
	}
	var parameters []*tree.Node
	for _, parameter := range byName.Fields() {
		parameters = append(parameters, parameter)
	}
	return parameters
}

// parameter returns the list item of a parameter or a header. In Swagger 2.0, it is its own schema.
func (w *writer) parameter(name, in string, parameter *tree.Node) *html.Node {
	node, notes := cmp.Or(parameter.Get("schema"), parameter), []string{"in " + in}
	for mediaType, media := range parameter.Get("content").Fields() {
		node, notes = media.Get("schema"), append(notes, "as "+mediaType)
	}
	s := w.schemas.of(node)
	notes = append(notes, s.label(maxNesting))
	if parameter.Get("required").IsTrue() || in == "path" {
		notes = append(notes, "required")
	}
	notes = append(notes, s.constraints()...)
	notes = append(notes, keywords(parameter.Get, "style", "explode", "collectionFormat")...)
	if node != parameter {
		notes = append(notes, keywords(parameter.Get, "deprecated", "example")...)
	}
	for _, example := range parameter.Get("examples").Fields() {
		notes = append(notes, "example "+w.resolve(example).Get("value").JSON("", maxValue))
	}
	description := cmp.Or(parameter.Get("description").Text(), s.description())
	return w.item(name, strings.Join(notes, ", "), description, w.fields(s, w.views.request))
}

func (w *writer) response(status string, response *tree.Node, produces []string) {
	w.add(label("Response "+status), w.prose(response.Get("description").Text()))
	var headers []*html.Node
	for name, header := range response.Get("headers").Fields() {
		headers = append(headers, w.parameter(name, "header", w.resolve(header)))
	}
	w.add(list(headers...))
	v := w.views.response
	if status >= "4" && status < "6" {
		v = w.views.failure
	}
	w.content(response, produces, v)
	for mediaType, example := range response.Get("examples").Fields() { // Swagger 2.0
		w.example("Example", example, languageOf(mediaType), v)
	}
}

// content writes the body of a request or a response. Media types that have one schema share its description.
func (w *writer) content(message *tree.Node, swaggerTypes []string, v view) {
	if schema := message.Get("schema"); schema != nil {
		w.media(swaggerTypes, schema, nil, v)
		return
	}
	var bodies []*tree.Node
	types := map[*schema][]string{}
	for mediaType, media := range message.Get("content").Fields() {
		media = w.resolve(media)
		s := w.schemas.of(media.Get("schema"))
		if types[s] == nil {
			bodies = append(bodies, media)
		}
		types[s] = append(types[s], mediaType)
	}
	for _, media := range bodies {
		w.media(types[w.schemas.of(media.Get("schema"))], media.Get("schema"), media, v)
	}
}

func (w *writer) media(types []string, node, media *tree.Node, v view) {
	s, line, language := w.schemas.of(node), element.New(atom.P), ""
	for i, mediaType := range types {
		if i == 0 {
			language = languageOf(mediaType)
		}
		element.Append(line, element.Code(mediaType), element.Text(", "))
	}
	w.add(element.Append(line, element.Text(strings.Join(append([]string{s.label(maxNesting)}, s.limits()...), ", "))), w.fields(s, v))

	shown := 0
	for name, example := range media.Get("examples").Fields() {
		if example = w.resolve(example); shown < v.examples {
			w.example("Example: "+cmp.Or(example.Get("summary").Text(), name), cmp.Or(example.Get("value"), example.Get("dataValue")), language, v)
			shown++
		}
	}
	if shown == 0 {
		w.example("Example", cmp.Or(media.Get("example"), s.example()), language, v)
	}
}

// example writes a string as it is, and any other value as JSON.
func (w *writer) example(caption string, value *tree.Node, language string, v view) {
	if value == nil || v.examples == 0 {
		return
	}
	text := value.Text()
	if value.Kind() != tree.String {
		text, language = value.JSON("  ", v.exampleSize), "json"
	}
	if w.count(text) {
		w.add(paragraph(element.Text(caption)), element.CodeBlock(text, language))
	}
}

func languageOf(mediaType string) string {
	for _, language := range []string{"json", "xml", "yaml"} {
		if strings.Contains(mediaType, language) {
			return language
		}
	}
	return ""
}
