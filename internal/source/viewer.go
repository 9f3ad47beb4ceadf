package source

import (
	"cmp"
	"regexp"
	"strconv"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/openapi"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/script"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// A viewer is a script that shows API descriptions, as one page sets it up.
type viewer struct {
	// mount is the element that it fills, or nil if that is unknown.
	mount        *html.Node
	descriptions []description
	// key is the query parameter that chooses one of several descriptions by its name.
	key string
}

// A description is either at an address, or inline as an object or as the text of one.
type description struct {
	address string
	inline  *tree.Node
	anchors openapi.Anchors
	// name, label and preferred matter only if there are several.
	name, label string
	preferred   bool
}

// offer adds d, if the page does say where it is.
func (v *viewer) offer(d description) *viewer {
	if d.address != "" || d.inline.Text() != "" || d.inline.Get("info") != nil || d.inline.Get("paths") != nil {
		v.descriptions = append(v.descriptions, d)
	}
	return v
}

var viewerScript = regexp.MustCompile(`(?i)swagger-?ui|redoc|scalar`)

// findViewer returns the page's viewer, or nil. Its list of descriptions is empty if only running the scripts would tell.
func (s *shell) findViewer() (*viewer, error) {
	v := s.viewerInMarkup()
	if v != nil && v.descriptions != nil {
		return v, nil
	}
	if s.mentions("SwaggerU", "Redoc.", "createApiReference") {
		if called, err := s.viewerInScripts(s.evaluate(false)); err != nil || called != nil && called.descriptions != nil {
			return called, err
		} else if called != nil {
			v = called
		}
	}
	// Some themes load a viewer on every page, so that alone says too little of a page with text.
	if v == nil && s.loads(viewerScript) != "" {
		if mount := s.first("#swagger-ui"); mount != nil || s.isBare() {
			v = &viewer{mount: mount}
		}
	}
	if v == nil {
		return nil, nil
	}
	called, err := s.viewerInScripts(s.evaluate(true))
	return cmp.Or(called, v), err
}

func (s *shell) viewerInMarkup() *viewer {
	for _, n := range s.custom {
		switch v := (&viewer{mount: n}); n.Data {
		case "redoc":
			return v.offer(description{address: dom.Attr(n, "spec-url"), anchors: openapi.Redoc{}})
		case "rapi-doc", "rapi-doc-mini":
			return v.offer(description{address: dom.Attr(n, "spec-url"), anchors: openapi.RapiDoc{}})
		case "elements-api":
			inline := tree.NewString(dom.Attr(n, "apidescriptiondocument"))
			return v.offer(description{address: dom.Attr(n, "apidescriptionurl"), inline: inline, anchors: openapi.Elements{}})
		}
	}
	for _, n := range s.scripts {
		if dom.Attr(n, "id") == "api-reference" {
			config := tree.NewObject()
			config.Set("url", tree.NewString(dom.Attr(n, "data-url")))
			config.Set("content", tree.NewString(dom.Trim(inlineCode(n))))
			stated, _ := tree.Parse(dom.Attr(n, "data-configuration")) // if it is broken, the rest may do
			config.Assign(stated)
			return scalar(nil, config)
		}
	}
	return nil
}

func (s *shell) viewerInScripts(scope *script.Scope) (*viewer, error) {
	argument := func(function string, position int) *tree.Node {
		value, _ := scope.Argument(function, position)
		return value
	}
	for _, function := range []string{"SwaggerUIBundle", "SwaggerUI", "SwaggerUi"} {
		if config, called := scope.Argument(function, 0); called {
			return s.swaggerUI(config, scope.Variables.Get("customOptions")) // swagger-ui-express copies these in
		}
	}
	if given, called := scope.Argument("Redoc.init", 0); called {
		v := &viewer{mount: s.first(cmp.Or(argument("Redoc.init", 2).Text(), "redoc"))}
		if given.Kind() == tree.String {
			return v.offer(description{address: given.Text(), anchors: openapi.Redoc{}}), nil
		}
		return v.offer(description{inline: given, anchors: openapi.Redoc{}}), nil
	}
	if state := argument("Redoc.hydrate", 0); state != nil { // a prerendered page
		v := &viewer{mount: s.first(argument("Redoc.hydrate", 1).Text())}
		return v.offer(description{inline: state.Get("spec", "data"), anchors: openapi.Redoc{}}), nil
	}
	for _, function := range []string{"Scalar.createApiReference", "createApiReference"} {
		if mount, called := scope.Argument(function, 0); called {
			return scalar(s.first(mount.Text()), argument(function, 1)), nil
		}
	}
	return nil, nil
}

func (s *shell) swaggerUI(options ...*tree.Node) (*viewer, error) {
	config := tree.NewObject()
	for _, part := range options {
		config.Assign(part)
	}
	v := &viewer{mount: s.first(cmp.Or(config.Get("dom_id").Text(), config.Get("domNode").Text())), key: "urls.primaryName"}
	if address := config.Get("configUrl").Text(); address != "" {
		_, more, err := s.load(address)
		if err != nil {
			return v, err
		}
		config.Assign(more)
	}
	for _, item := range config.Get("urls").Items() {
		name := item.Get("name").Text()
		v.offer(description{
			address: item.Get("url").Text(), anchors: openapi.SwaggerUI{},
			name: name, label: name, preferred: name == config.Get(v.key).Text(),
		})
	}
	if v.descriptions == nil {
		v.offer(description{inline: config.Get("spec"), anchors: openapi.SwaggerUI{}})
	}
	if v.descriptions == nil {
		v.offer(description{address: config.Get("url").Text(), anchors: openapi.SwaggerUI{}})
	}
	return v, nil
}

// scalar reads a configuration or a list of them, each of which is one source or has a list of them.
func scalar(mount *html.Node, configs *tree.Node) *viewer {
	var sources []*tree.Node
	for _, config := range itemsOrSelf(configs) {
		sources = append(sources, itemsOrSelf(cmp.Or(config.Get("sources"), config.Get("spec"), config))...)
	}
	v := &viewer{mount: mount, key: "api"}
	for i, source := range sources {
		label := cmp.Or(source.Get("title").Text(), source.Get("slug").Text(), "API "+strconv.Itoa(i+1))
		d := description{
			address: source.Get("url").Text(), inline: source.Get("content"), anchors: openapi.Scalar{},
			name: openapi.ScalarSlug(cmp.Or(source.Get("slug").Text(), label)), label: label, preferred: source.Get("default").IsTrue(),
		}
		v.offer(d)
	}
	if len(v.descriptions) > 1 { // Scalar puts the name in the hash itself when the query has it.
		first := v.chosen("")
		first.anchors = openapi.Scalar{Prefix: first.name + "/"}
	}
	return v
}

func itemsOrSelf(n *tree.Node) []*tree.Node {
	if n.Kind() == tree.Array {
		return n.Items()
	}
	return []*tree.Node{n}
}
