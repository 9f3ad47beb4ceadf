package source

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/script"
)

// maxScripts is how many of a page's script files are read in search of its configuration.
const maxScripts = 4

var errOtherHost = errors.New("it is on another host")

// A shell is an HTML document that scripts may have yet to fill.
type shell struct {
	doc *html.Node
	// url is the page's. Its fragment stays empty, unless a builder finds that the document routes by hash.
	url url.URL
	// hash is the hash route that was asked for, and base is what relative URLs resolve against.
	hash string
	base *url.URL
	read ReadFunc
	// scripts are the <script> elements, and custom the elements that HTML does not define.
	scripts, custom []*html.Node
	// problem says what could not be read, and unfilled that the page has nothing without it.
	problem  string
	unfilled bool
	// target is where the script sends the browser at once, if anywhere.
	target string
}

func newShell(doc *html.Node, pageURL *url.URL, read ReadFunc) *shell {
	s := &shell{doc: doc, url: *pageURL, hash: pageURL.Fragment, read: read}
	s.url.Fragment = ""
	for n := doc; n != nil; n = dom.Next(n, doc) {
		switch {
		case n.DataAtom == atom.Script:
			s.scripts = append(s.scripts, n)
		case n.DataAtom == 0 && n.Type == html.ElementNode:
			s.custom = append(s.custom, n)
		case n.DataAtom == atom.Base && s.base == nil:
			s.base, _ = s.url.Parse(dom.Attr(n, "href")) // an invalid one counts for nothing
		}
	}
	if s.base == nil {
		s.base = s.url.ResolveReference(&url.URL{})
	}
	return s
}

// resolve returns the URL that the document means by address.
func (s *shell) resolve(address string) (*url.URL, error) {
	return s.base.Parse(strings.TrimSpace(address))
}

// text returns the text of a file of this site.
func (s *shell) text(u *url.URL) (string, error) {
	if u.Host != "" && !strings.EqualFold(u.Hostname(), s.url.Hostname()) {
		return "", errOtherHost
	}
	path, ok := route.Of(u)
	if !ok {
		return "", errors.New("its path is not valid")
	}
	file, err := s.read(path)
	return file.Text(), err
}

// unreadable says which file could not be read, and why.
func (s *shell) unreadable(u *url.URL, err error) error {
	name := u.Redacted()
	if !errors.Is(err, errOtherHost) {
		name = u.RequestURI()
	}
	return fmt.Errorf("%s could not be read: %w", name, err)
}

// loads returns the URL of the first script that pattern matches, or nothing.
func (s *shell) loads(pattern *regexp.Regexp) string {
	for _, n := range s.scripts {
		if src := dom.Attr(n, "src"); src != "" && pattern.MatchString(src) {
			return src
		}
	}
	return ""
}

// mentions reports whether an inline script has any of the names, which spares parsing the scripts of other pages.
func (s *shell) mentions(names ...string) bool {
	return slices.ContainsFunc(s.scripts, func(n *html.Node) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(inlineCode(n), name) })
	})
}

func inlineCode(script *html.Node) string {
	if script.FirstChild == nil {
		return ""
	}
	return script.FirstChild.Data
}

// library matches the names of scripts that are a viewer's or a plugin's own code, and hold no site's configuration.
var library = regexp.MustCompile(`(?i)[.-](min|bundle|standalone|preset)\b|^(standalone|docsify|swagger-ui|jquery.*)\.js$`)

// evaluate reads the inline scripts and, with files, those of the site's own script files, in the document's order.
func (s *shell) evaluate(files bool) *script.Scope {
	scope, read := script.NewScope(s.url.Path), 0
	for _, n := range s.scripts {
		if !dom.Has(n, "src") {
			scope.Read(inlineCode(n))
			continue
		}
		if u, err := s.resolve(dom.Attr(n, "src")); err == nil && files && read < maxScripts && !library.MatchString(path.Base(u.Path)) {
			code, err := s.text(u)
			if scope.Read(code); !errors.Is(err, errOtherHost) {
				read++
			}
		}
	}
	return scope
}

// first returns the first element that a CSS selector matches, or nil.
func (s *shell) first(selector string) *html.Node {
	if found := element.Select(s.doc, selector); len(found) > 0 {
		return found[0]
	}
	return nil
}

// remove takes out what a CSS selector matches.
func (s *shell) remove(selector string) {
	for _, n := range element.Select(s.doc, selector) {
		n.Parent.RemoveChild(n)
	}
}

// setTitle replaces the document's <title>.
func (s *shell) setTitle(title string) {
	s.remove("head > title")
	element.Append(s.first("head"), element.New(atom.Title, element.Text(title)))
}

// isBare reports whether the document has no heading of its own, and no more text than a notice or a footer.
func (s *shell) isBare() bool {
	const notice = 200 // bytes
	size := 0
	for n := s.doc; n != nil && size < notice; {
		switch n.DataAtom {
		case atom.H1:
			return false
		case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Nav, atom.Header, atom.Footer, atom.A:
			n = dom.Skip(n, s.doc)
			continue
		}
		if n.Type == html.TextNode {
			size += len(strings.TrimSpace(n.Data))
		}
		n = dom.Next(n, s.doc)
	}
	return size < notice
}
