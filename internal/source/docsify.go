package source

import (
	"cmp"
	"errors"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/docsify"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

var (
	docsifyScript = regexp.MustCompile(`(?i)(^|/)docsify(@[^/]*/?|(\.\w+)*\.js)?(\?.*)?$`)
	docsify4      = regexp.MustCompile(`(?i)docsify[@/]v?[1-4]|lib/docsify`)
	// languageFolder matches the folders that hold a translation, and none that could be a topic, such as /io/ or /id/.
	languageFolder = regexp.MustCompile(`(?i)^/((?:ar|de|en|es|fa|fr|he|it|ja|ko|nl|pl|pt|ru|sv|th|tr|uk|vi|zh)(?:[-_][a-z]{2,4})?)/`)
)

// A docsifyPage is a docsify shell on its way to showing one path.
type docsifyPage struct {
	*shell
	docsify.Compiler
	config *tree.Node
}

// buildDocsify fills a docsify shell with the page that its URL names, and with that page's menus.
func buildDocsify(s *shell) error {
	src := s.loads(docsifyScript)
	if src == "" && !s.mentions("$docsify") {
		return nil
	}
	config := s.evaluate(false).Variables.Get("$docsify")
	if config == nil && src == "" {
		return nil
	} else if config == nil {
		config = s.evaluate(true).Variables.Get("$docsify")
	}
	d := docsifyPage{shell: s, config: config}
	d.Compiler = docsify.Compiler{Router: docsify.NewRouter(config, s.url.Path), Version4: docsify4.MatchString(src), Read: s.text}
	switch {
	case !d.Router.UsesHash():
		d.Path = strings.TrimSuffix(s.url.Path, "index.html")
	case s.hash == "":
		s.target = "#/"
		return nil
	default:
		d.Path, s.url.Fragment = s.hash, s.hash
	}
	return d.build()
}

func (d docsifyPage) build() error {
	content, err := d.compile(d.Router.File(d.Path))
	if errors.Is(err, ErrRefused) || err != nil && d.Path != "/" {
		return err
	}
	cover, _ := d.compile(d.Router.Cover(d.Path)) // a page does without its cover and its menus
	if err != nil && cover == nil {
		d.problem, d.unfilled = "its Markdown is left out: "+err.Error(), true
	} else if err != nil || d.config.Get("onlyCover").IsTrue() && cover != nil {
		content, cover = cover, nil
	}
	sidebar, navbar := d.menu("loadSidebar", "_sidebar"), d.menu("loadNavbar", "_navbar")
	d.describe(content, sidebar)

	d.remove("main, " + cmp.Or(d.config.Get("el").Text(), "#app"))
	body := d.first("body, frameset")
	if navbar != nil {
		d.remove("body > nav")
		element.Append(body, element.Set(element.New(atom.Nav, navbar), "class", "navbar"))
	}
	element.Append(body,
		element.Set(element.New(atom.Aside, sidebar), "class", "sidebar"),
		element.New(atom.Div, cover),
		element.New(atom.Main, content))
	return nil
}

// compile returns the HTML of a Markdown file, or nil if there is no file.
func (d docsifyPage) compile(file *url.URL) (content *html.Node, err error) {
	if file == nil {
		return nil, nil
	}
	text, err := d.text(file)
	if err == nil {
		_, text = CutFrontMatter(text)
		content, err = d.Compile(text)
	}
	if err != nil {
		return nil, d.unreadable(file, err)
	}
	return content, nil
}

// menu returns the nearest menu that can be read, or nil.
func (d docsifyPage) menu(option, defaultName string) *html.Node {
	for _, file := range d.Router.Menus(option, defaultName, d.Path) {
		if menu, err := d.compile(file); err == nil {
			return menu
		}
	}
	return nil
}

// describe replaces what the shell's head says of the whole site by what holds for this page.
func (d docsifyPage) describe(content, sidebar *html.Node) {
	site := d.config.Get("name").Text()
	if title := d.first("head > title"); title != nil && (site == "" || strings.Contains(site, "<")) {
		site = dom.Text(title)
	}
	element.Append(d.first("head"), element.Set(element.Set(element.New(atom.Meta), "property", "og:site_name"), "content", site))
	d.setTitle(cmp.Or(d.title(content, sidebar), site))
	d.remove(`link[rel=canonical], meta[name=description][content=Description]`) // as docsify's template has it
	if d.Path != "/" {
		d.remove(`meta[name=description], meta[property="og:description"]`)
	}
	root := d.first("html")
	if folder := languageFolder.FindStringSubmatch(d.Path); folder != nil {
		element.Set(root, "lang", folder[1])
	} else if dom.Attr(root, "lang") == "en" { // the template's again, so the text tells better
		element.Set(root, "lang", "")
	}
}

// title returns the page's first heading, or else what the sidebar or its path calls it.
func (d docsifyPage) title(content, sidebar *html.Node) string {
	if content != nil {
		if heading := dom.Find(content, dom.Is(atom.H1)); heading != nil {
			return dom.Text(heading)
		}
	}
	self := d.Router.Link(d.Path, "")
	if sidebar != nil {
		if link := dom.Find(sidebar, func(n *html.Node) bool { return dom.Attr(n, "href") == self }); link != nil {
			return dom.Text(link)
		}
	}
	return strings.Trim(path.Base(d.Path), "/")
}
