package docsify

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
)

// Compiler turns the Markdown that is shown on one page into HTML.
type Compiler struct {
	Router *Router
	// Path is the page's.
	Path string
	// Version4 selects the anchors of docsify 4.
	Version4 bool
	// Read returns a file that the page includes.
	Read func(*url.URL) (string, error)
}

// Compile returns a <div> with docsify's links, anchors, callouts and included files.
func (c Compiler) Compile(markdown string) (*html.Node, error) {
	div, err := element.Markdown(markdown)
	if err != nil {
		return nil, err
	}
	for _, link := range element.Select(div, `a[title*=":include"]`) {
		c.include(link)
	}
	for _, link := range element.Select(div, `a[href]:not([title*=":ignore"])`) {
		element.Set(link, "href", c.Router.Link(c.Path, dom.Attr(link, "href")))
	}
	for _, image := range element.Select(div, "img[src]") {
		element.Set(image, "src", c.asset(dom.Attr(image, "src")).String())
	}
	for _, p := range element.Select(div, "p") {
		markCallout(p)
	}
	uses := map[string]int{}
	for _, heading := range element.Select(div, "h1, h2, h3, h4, h5, h6") {
		id := c.slug(takeHeadingOptions(heading))
		if uses[id]++; uses[id] > 1 {
			id += "-" + strconv.Itoa(uses[id]-1)
		}
		element.Set(heading, "id", id)
	}
	return div, nil
}

// asset returns the URL of an image or an included file.
func (c Compiler) asset(address string) *url.URL {
	u, err := url.Parse(address)
	switch {
	case err != nil:
		return new(url.URL)
	case isAbsolute(address):
		return u
	}
	return c.Router.asset(c.Path, u.Path)
}

// option returns the value of an option such as ":type=code" in a link's title.
func option(title, name string) string {
	for word := range strings.FieldsSeq(title) {
		if value, ok := strings.CutPrefix(word, ":"+name+"="); ok {
			return value
		}
	}
	return ""
}

var embeddedTypes = map[string]string{
	".md": "markdown", ".markdown": "markdown", ".html": "iframe", ".htm": "iframe", ".mp4": "video", ".ogg": "video", ".mp3": "audio",
}

// include puts the Markdown or code that a link names in its place. Anything else stays a link to the file.
func (c Compiler) include(link *html.Node) {
	file, title := c.asset(dom.Attr(link, "href")), dom.Attr(link, "title")
	element.Set(element.Set(link, "href", file.String()), "title", ":ignore")
	extension := path.Ext(file.Path)
	kind := cmp.Or(option(title, "type"), embeddedTypes[extension], "code")
	if kind != "markdown" && kind != "code" && kind != "mermaid" {
		return
	}
	text, err := c.Read(file)
	if err != nil {
		return
	}
	if name := option(title, "fragment"); name != "" {
		text = fragment(text, name)
	}
	if kind != "markdown" {
		element.Replace(link, element.CodeBlock(text, strings.TrimPrefix(extension, ".")))
	} else if div, err := element.Markdown(text); err == nil {
		element.Replace(link, div)
	}
}

// fragment returns the lines between two that are marked "/// [name]" or "### [name]".
func fragment(text, name string) string {
	var kept strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		if before, _, found := strings.Cut(line, "["+name+"]"); found && (strings.Contains(before, "///") || strings.Contains(before, "###")) {
			inside = !inside
		} else if inside {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func markCallout(p *html.Node) {
	if first := p.FirstChild; first != nil && first.Type == html.TextNode {
		for mark, kind := range map[string]string{"!>": "important", "?>": "tip"} {
			if rest, ok := strings.CutPrefix(first.Data, mark); ok {
				first.Data, p.DataAtom, p.Data = rest, atom.Div, "div"
				element.MakeCallout(p, kind)
				return
			}
		}
	}
}

var headingOption = regexp.MustCompile(`\s:id=([\w%-]+)|\{docsify-ignore(?:-all)?\}`)

// takeHeadingOptions removes the options from a heading's text, and returns what its anchor is made of.
func takeHeadingOptions(heading *html.Node) (name string) {
	if last := heading.LastChild; last != nil && last.Type == html.TextNode {
		for _, match := range headingOption.FindAllStringSubmatch(last.Data, -1) {
			name = cmp.Or(name, match[1])
		}
		last.Data = headingOption.ReplaceAllString(last.Data, "")
	}
	return cmp.Or(name, dom.Text(heading))
}

var (
	punctuation = regexp.MustCompile("[\u2000-\u206F\u2E00-\u2E7F\\\\'!\"#$%&()*+,./:;<=>?@[\\]^`{|}~]")
	emoji       = regexp.MustCompile(`[\x{2600}-\x{27BF}\x{2B50}\x{FE0F}\x{1F000}-\x{1FAFF}]`)
	hyphens     = regexp.MustCompile(`-+`)
	// docsify 4 makes an anchor of the heading's HTML.
	asHTML = strings.NewReplacer("&", "amp", "<", "lt", ">", "gt", `"`, "quot", "'", "39")
)

func (c Compiler) slug(name string) string {
	if c.Version4 {
		name = asHTML.Replace(name)
	} else {
		name = emoji.ReplaceAllString(name, "")
	}
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case 'A' <= r && r <= 'Z':
			return r + 'a' - 'A'
		}
		return r
	}, punctuation.ReplaceAllString(name, ""))
	if c.Version4 {
		slug = hyphens.ReplaceAllString(slug, "-")
	}
	if slug != "" && '0' <= slug[0] && slug[0] <= '9' {
		return "_" + slug
	}
	return slug
}
