// Package docsify knows how docsify 4 and 5 map routes to files, and how they read Markdown.
package docsify

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

// maxAliases is the length of the longest chain of aliases.
const maxAliases = 10

// Router maps docsify's own paths, such as /guide/install, to files and to links.
type Router struct {
	config *tree.Node
	// shell is the path of the HTML document, and base is what the addresses of files begin with.
	shell, base string
	extension   string
	aliases     []alias
}

type alias struct {
	pattern     *regexp.Regexp
	replacement string
}

var groupReference = regexp.MustCompile(`\$(\d+)`)

// NewRouter returns the router that config, the value of $docsify, sets up in the document at a path.
func NewRouter(config *tree.Node, shell string) *Router {
	r := &Router{config: config, shell: shell, base: config.Get("basePath").Text(), extension: cmp.Or(config.Get("ext").Text(), ".md")}
	if folder := shell; r.UsesHash() && !strings.HasPrefix(r.base, "/") && !isAbsolute(r.base) {
		if strings.HasSuffix(shell, ".html") {
			folder = path.Dir(shell)
		}
		r.base = path.Join(folder, r.base)
	}
	for key, value := range config.Get("alias").Fields() {
		if pattern, err := regexp.Compile("^" + key + "$"); err == nil { // Go has no look-around
			r.aliases = append(r.aliases, alias{pattern, groupReference.ReplaceAllString(value.Text(), "$${$1}")})
		}
	}
	return r
}

// UsesHash reports whether the path is in the URL's hash. Otherwise it is the URL's own.
func (r *Router) UsesHash() bool { return r.config.Get("routerMode").Text() != "history" }

// isAbsolute is docsify's test for an address that it leaves alone.
func isAbsolute(address string) bool {
	return strings.Contains(address, ":") || strings.Contains(address, "//")
}

// File returns the URL of the Markdown file for a path.
func (r *Router) File(p string) *url.URL {
	for range maxAliases {
		p = r.unalias(p)
	}
	if strings.HasSuffix(p, "/") {
		p += "README"
	}
	if p = strings.TrimSuffix(p, r.extension) + r.extension; p == "/README"+r.extension {
		p = cmp.Or(r.config.Get("homepage").Text(), p)
	}
	return r.asset("/", p)
}

func (r *Router) unalias(p string) string {
	for _, a := range r.aliases {
		if a.pattern.MatchString(p) {
			return a.pattern.ReplaceAllString(p, a.replacement)
		}
	}
	return p
}

// asset returns the URL of a file that the page at from names, such as an image. The address is decoded.
func (r *Router) asset(from, address string) *url.URL {
	if u, err := url.Parse(address); err == nil && u.Host != "" {
		return u
	}
	u, err := url.Parse(r.base)
	if err != nil {
		u = new(url.URL)
	}
	u.Path, u.RawPath = path.Join("/", u.Path, parent(from), address), ""
	return u
}

func parent(p string) string { return p[:strings.LastIndexByte(p, '/')+1] }

// Menus lists the files that may hold the menu of an option such as "loadSidebar" on the page at p, nearest first.
func (r *Router) Menus(option, defaultName, p string) []*url.URL {
	name := fileOption(r.config.Get(option), defaultName+r.extension)
	var files []*url.URL
	for folder := parent(p); name != "" && folder != ""; folder = parent(strings.TrimSuffix(folder, "/")) {
		files = append(files, r.File(folder+name))
	}
	return files
}

// Cover returns the file of the cover of the page at p, or nil.
func (r *Router) Cover(p string) *url.URL {
	option := r.config.Get("coverpage")
	if p != "/" || option.Kind() == tree.Object {
		option = option.Get(p)
	}
	name := fileOption(option, "_coverpage")
	if covered := r.config.Get("coverpage"); covered.Kind() == tree.Array && slices.Contains(covered.Texts(), p) {
		name = "_coverpage"
	}
	if name == "" {
		return nil
	}
	return r.File(parent(p) + name)
}

// fileOption reads an option that is a file's name, or true for the default one.
func fileOption(option *tree.Node, defaultName string) string {
	switch {
	case option.IsTrue():
		return defaultName
	case option.Kind() == tree.String:
		return option.Text()
	}
	return ""
}

// Link returns the URL that a link in the Markdown of the page at from leads to.
func (r *Router) Link(from, address string) string {
	target, err := url.Parse(strings.TrimPrefix(address, "#/"))
	if err != nil || isAbsolute(address) {
		return address
	}
	p := strings.TrimSuffix(target.Path, r.extension)
	switch {
	case strings.HasPrefix(address, "#/"): // written for the browser, in HTML
		p = "/" + p
	case p == "":
		p = from
	case r.config.Get("relativePath").IsTrue() && !strings.HasPrefix(p, "/"):
		p = parent(from) + p
	}
	p = (&url.URL{Path: "/"}).ResolveReference(&url.URL{Path: p}).Path
	if strings.HasSuffix(p, ".html") { // docsify would show it as it is
		return r.asset("/", p).String()
	}
	// A page has one route, however it is linked.
	if path.Base(p) == "README" {
		p = parent(p)
	} else if *r.File(p) == *r.File("/") {
		p = "/"
	}
	anchor := cmp.Or(target.Fragment, target.Query().Get("id"))
	if !r.UsesHash() {
		return (&url.URL{Path: p, Fragment: anchor}).String()
	}
	if anchor != "" {
		p += "?id=" + anchor
	}
	return (&url.URL{Path: r.shell, Fragment: p}).String()
}
