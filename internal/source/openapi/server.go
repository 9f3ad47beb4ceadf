package openapi

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// servers lists the base URLs of an operation, or with nil those of the whole API.
func (w *writer) servers(operation, pathItem *tree.Node) []*html.Node {
	var nodes []*html.Node
	for _, owner := range []*tree.Node{operation, pathItem, w.root} {
		for _, server := range w.resolve(owner.Get("servers")).Items() {
			nodes = append(nodes, w.server(server))
		}
		if nodes != nil {
			return nodes
		}
	}
	host, basePath := w.root.Get("host").Text(), w.root.Get("basePath").Text()
	if host == "" {
		return []*html.Node{w.baseURL(cmp.Or(basePath, "/"))}
	}
	for _, scheme := range cmp.Or(operation.Get("schemes"), w.root.Get("schemes"), tree.NewString(w.main.url.Scheme)).Texts() {
		nodes = append(nodes, w.baseURL(scheme+"://"+host+basePath))
	}
	return nodes
}

func (w *writer) server(server *tree.Node) *html.Node {
	notes := server.Get("description").Texts()
	for name, variable := range server.Get("variables").Fields() {
		notes = append(notes, name+": "+strings.Join(keywords(variable.Get, "default", "enum"), ", "))
	}
	span := element.New(atom.Span, w.baseURL(server.Get("url").Text()))
	if text := strings.Join(notes, "; "); w.count(text) && text != "" {
		element.Append(span, element.Text(" ("+text+")"))
	}
	return span
}

// baseURL makes a relative URL a link, so that each reader gets it with the origin at which they reach the site.
func (w *writer) baseURL(address string) *html.Node {
	u, err := w.main.url.Parse(address)
	if err != nil || strings.Contains(address, "//") || strings.Contains(address, "{") {
		return element.Code(address)
	}
	return element.Link(u.EscapedPath(), u.Path)
}

func (w *writer) securitySchemes() *tree.Node {
	return w.resolve(cmp.Or(w.resolve(w.root.Get("components")).Get("securitySchemes"), w.root.Get("securityDefinitions")))
}

// security lists the ways to be let in. Any one will do, but it may need several credentials.
func (w *writer) security(operation *tree.Node) []*html.Node {
	requirements := cmp.Or(operation.Get("security"), w.root.Get("security"))
	if requirements != nil && len(requirements.Items()) == 0 {
		return []*html.Node{element.Text("none")}
	}
	var ways []*html.Node
	for _, requirement := range requirements.Items() {
		var needs []string
		for name, scopes := range requirement.Fields() {
			need := credential(w.resolve(w.securitySchemes().Get(name)))
			if scopes := scopes.Texts(); scopes != nil {
				need += "; scopes " + strings.Join(scopes, ", ")
			}
			needs = append(needs, name+" ("+need+")")
		}
		if w.count(needs...) {
			ways = append(ways, element.Text(cmp.Or(strings.Join(needs, " and "), "none")))
		}
	}
	return ways
}

// credential says how a security scheme's credential is sent.
func credential(scheme *tree.Node) string {
	switch kind := scheme.Get("type").Text(); kind {
	case "apiKey":
		return "API key in " + scheme.Get("in").Text() + " " + scheme.Get("name").Text()
	case "http", "basic":
		name := cmp.Or(scheme.Get("scheme").Text(), "basic")
		return strings.TrimSpace("Authorization: " + strings.ToUpper(name[:1]) + name[1:] + " " + scheme.Get("bearerFormat").Text())
	case "oauth2":
		return "OAuth 2.0, Authorization: Bearer"
	case "openIdConnect":
		return "OpenID Connect at " + scheme.Get("openIdConnectUrl").Text() + ", Authorization: Bearer"
	default:
		return cmp.Or(kind, "not described")
	}
}

// flows lists the ways to get an OAuth token. In Swagger 2.0, a scheme is its own one flow.
func (w *writer) flows(scheme *tree.Node) *html.Node {
	var items []*html.Node
	add := func(name string, flow *tree.Node) {
		var scopes []*html.Node
		for scope, description := range flow.Get("scopes").Fields() {
			scopes = append(scopes, w.item(scope, "", description.Text(), nil))
		}
		notes := append([]string{name + " flow"}, keywords(flow.Get, "authorizationUrl", "tokenUrl", "refreshUrl")...)
		items = append(items, w.item("", strings.Join(notes, ", "), "", list(scopes...)))
	}
	if name := scheme.Get("flow").Text(); name != "" {
		add(name, scheme)
	}
	for name, flow := range scheme.Get("flows").Fields() {
		add(name, flow)
	}
	return list(items...)
}
