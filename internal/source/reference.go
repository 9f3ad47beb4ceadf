package source

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/openapi"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

var errNoAddress = errors.New("only running the page's scripts would tell where it is")

// buildAPIReference puts the description that an API viewer shows in the viewer's place.
func buildAPIReference(s *shell) error {
	v, err := s.findViewer()
	if v == nil {
		return nil
	}
	var shown description
	var reference openapi.Reference
	if err == nil && v.descriptions == nil {
		err = errNoAddress
	} else if err == nil {
		shown = *v.chosen(s.url.Query().Get(v.key))
		reference, err = s.render(shown)
	}
	if v.mount != nil && err == nil {
		element.MoveChildren(element.New(atom.Div), v.mount) // a placeholder, or the same description prerendered
	}
	bare, others := s.isBare(), v.others(s.url, shown)
	content := element.New(atom.Div)
	switch {
	case errors.Is(err, ErrRefused) && bare && others == nil:
		return err
	case err != nil:
		s.problem, s.unfilled = "its API description is left out: "+err.Error(), bare
		if shown.address != "" {
			element.Append(content, element.New(atom.P,
				element.Text("This page shows an API description that could not be read here: "), element.Link(shown.address, shown.address)))
		}
	case reference.Incomplete != nil:
		s.problem = "a part of its API description is left out: " + reference.Incomplete.Error()
	}
	if bare && reference.Title != "" {
		s.setTitle(reference.Title)
		element.Append(content, element.Heading(1, reference.Title))
	}
	s.insert(element.Append(content, others, reference.Body), v.mount, bare)
	return nil
}

// chosen returns the description of that name, or else the one that the viewer starts with.
func (v *viewer) chosen(name string) *description {
	i := slices.IndexFunc(v.descriptions, func(d description) bool { return name != "" && d.name == name })
	if i < 0 {
		i = max(0, slices.IndexFunc(v.descriptions, func(d description) bool { return d.preferred }))
	}
	return &v.descriptions[i]
}

// others links the viewer's other descriptions, each of which is a page of its own. It returns nil if there are none.
func (v *viewer) others(pageURL url.URL, shown description) *html.Node {
	if len(v.descriptions) < 2 {
		return nil
	}
	line, first := element.New(atom.P, element.Text("Other APIs:")), v.chosen("")
	for _, d := range v.descriptions {
		if pageURL.RawQuery = ""; d.name != first.name {
			pageURL.RawQuery = url.Values{v.key: {d.name}}.Encode()
		}
		if d.name != shown.name {
			element.Append(line, element.Text(" "), element.Link(pageURL.RequestURI(), d.label))
		}
	}
	return line
}

func (s *shell) render(d description) (reference openapi.Reference, err error) {
	whole := openapi.Description{Root: d.inline, URL: s.base, Load: s.parse, Anchors: d.anchors}
	if text := d.inline.Text(); text != "" {
		whole.Root, err = tree.Parse(text)
	} else if d.inline.Kind() != tree.Object {
		whole.URL, whole.Root, err = s.load(d.address)
	}
	if err != nil {
		return reference, err
	}
	if reference, err = openapi.Render(whole); err != nil {
		return openapi.Reference{}, s.unreadable(whole.URL, err)
	}
	return reference, nil
}

// load returns the JSON or YAML file that the document names by address.
func (s *shell) load(address string) (*url.URL, *tree.Node, error) {
	u, err := s.resolve(address)
	if err != nil {
		return nil, nil, fmt.Errorf("%q is not a URL", address)
	}
	root, err := s.parse(u)
	return u, root, err
}

func (s *shell) parse(u *url.URL) (root *tree.Node, err error) {
	text, err := s.text(u)
	if err == nil {
		root, err = tree.Parse(text)
	}
	if err != nil {
		return nil, s.unreadable(u, err)
	}
	return root, nil
}

// insert puts content in the mount. The page's main content must include it, wherever the viewer is.
func (s *shell) insert(content, mount *html.Node, bare bool) {
	main := s.first("main, [role=main]")
	if main == nil && bare {
		content = element.New(atom.Main, content)
	} else if main != nil && (mount == nil || !slices.Contains(slices.Collect(mount.Ancestors()), main)) {
		mount = main
	}
	element.Append(cmp.Or(mount, s.first("body, frameset")), content)
}
