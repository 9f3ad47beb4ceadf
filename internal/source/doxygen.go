package source

import (
	"path"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/script"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/tree"
)

var (
	menuData    = regexp.MustCompile(`(?:^|/)menudata\.js(?:$|\?)`)
	navTreeData = regexp.MustCompile(`(?:^|/)navtreedata\.js(?:$|\?)`)
)

const (
	// maxMenuEntries and maxMenuDepth bound a menu, whose data may refer to itself.
	maxMenuEntries = 20_000
	maxMenuDepth   = 8
)

// buildDoxygenMenus adds the menu bar and the tree that Doxygen's scripts draw. Only the main page gets them, since
// each file that a page draws on is checked whenever the page is read. Other pages get a link to it.
func buildDoxygenMenus(s *shell) error {
	for _, pattern := range []*regexp.Regexp{menuData, navTreeData} {
		src := s.loads(pattern)
		if src == "" {
			continue
		}
		body := s.first("body")
		if body == nil {
			return nil
		}
		folder, file := path.Split(src)
		menu := doxygenMenu{shell: s, folder: folder}
		home, err := s.resolve(folder + "index.html")
		switch {
		case err != nil:
		case strings.TrimSuffix(home.Path, "index.html") != strings.TrimSuffix(s.url.Path, "index.html"):
			element.Append(body, element.Set(element.New(atom.Area), "href", folder+"index.html"))
		case pattern == menuData:
			bar := menu.bar(menu.read(file).Get("menudata"), 0)
			element.Append(body, element.Set(element.New(atom.Nav, bar), "class", "navbar"))
		default:
			pages := menu.tree(menu.read(file).Get("NAVTREE"), 0)
			element.Append(body, element.Set(element.New(atom.Nav, pages), "class", "sidebar"))
		}
	}
	return nil
}

// A doxygenMenu writes the data of one menu as nested lists.
type doxygenMenu struct {
	*shell
	// folder is what the files and the links are relative to.
	folder         string
	files, entries int
}

// read returns the variables that a script sets. The page is whole without its menu, so a failure only leaves it empty.
func (m *doxygenMenu) read(file string) *tree.Node {
	scope := script.NewScope(m.url.Path)
	if u, err := m.resolve(m.folder + file); err == nil && m.files < maxScripts {
		m.files++
		code, _ := m.text(u)
		scope.Read(code)
	}
	return scope.Variables
}

// bar writes the children of an entry of the form {text, url, children}.
func (m *doxygenMenu) bar(parent *tree.Node, depth int) *html.Node {
	return m.list(parent.Get("children").Items(), depth, func(entry *tree.Node) *html.Node {
		return m.item(entry.Get("text"), entry.Get("url"), m.bar(entry, depth+1))
	})
}

// tree writes entries of the form [text, url, children]. The children may be the name of a script that sets them.
func (m *doxygenMenu) tree(entries *tree.Node, depth int) *html.Node {
	if name := entries.Text(); entries.Kind() == tree.String && depth <= 3 {
		entries = m.read(name + ".js").Get(path.Base(name))
	}
	return m.list(entries.Items(), depth, func(entry *tree.Node) *html.Node {
		fields := entry.Items()
		if len(fields) < 3 {
			return nil
		}
		return m.item(fields[0], fields[1], m.tree(fields[2], depth+1))
	})
}

func (m *doxygenMenu) list(entries []*tree.Node, depth int, write func(*tree.Node) *html.Node) *html.Node {
	if m.entries += len(entries); len(entries) == 0 || depth > maxMenuDepth || m.entries > maxMenuEntries {
		return nil
	}
	list := element.New(atom.Ul)
	for _, entry := range entries {
		element.Append(list, write(entry))
	}
	return list
}

func (m *doxygenMenu) item(text, address *tree.Node, children *html.Node) *html.Node {
	label := html.UnescapeString(text.Text())
	if address.Text() == "" {
		return element.New(atom.Li, element.Text(label), children)
	}
	link, isAbsolute := strings.CutPrefix(address.Text(), "^")
	if !isAbsolute {
		link = m.folder + link
	}
	return element.New(atom.Li, element.Link(link, label), children)
}
