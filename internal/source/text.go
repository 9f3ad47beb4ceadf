package source

import (
	"bytes"
	"encoding/json"
	"mime"
	"net/url"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source/element"
)

// Text returns a file as a script would get it: in the charset that its type names, or else in UTF-8.
func (f File) Text() string {
	_, params, _ := mime.ParseMediaType(f.Type)
	encoding, _ := charset.Lookup(params["charset"])
	if encoding == nil {
		encoding = unicode.UTF8
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), f.Body) // decoders replace what they cannot read
	return string(bytes.ReplaceAll(text, []byte(page.Origin), nil))
}

var frontMatter = regexp.MustCompile(`(?s)\A---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|\z)[\r\n]*`)

// CutFrontMatter splits a Markdown file into its front matter and its text.
func CutFrontMatter(file string) (fields map[string]any, text string) {
	match := frontMatter.FindStringSubmatch(file)
	if match == nil || yaml.Unmarshal([]byte(match[1]), &fields) != nil {
		return nil, file // the dashes were a rule
	}
	if _, err := json.Marshal(fields); err != nil {
		return nil, file // YAML that JSON cannot hold stays in the text
	}
	return fields, file[len(match[0]):]
}

// IsText reports whether a route names a Markdown or a plain text document. The files that address crawlers are none.
func IsText(path string) bool {
	return textName.MatchString(route.Bare(path)) && !forCrawlers.MatchString(route.Bare(path))
}

// Namesake returns the route, in any URL variant, of the page that a text document would be the source of.
func Namesake(path string) string {
	return strings.Replace(sourceEndings.ReplaceAllString(route.Bare(path), ""), "/_sources/", "/", 1) // as Sphinx has them
}

var (
	sourceEndings = regexp.MustCompile(`(?i)(\.(md|markdown|txt|rst|ipynb|adoc))+$`)
	textName      = regexp.MustCompile(`(?i)\.(md|markdown|txt)$`)
	forCrawlers   = regexp.MustCompile(`(?i)/(robots|llms[^/]*)\.txt$`)
)

// ConvertText reads the Markdown or plain text file at pageURL.
func ConvertText(converter *page.Converter, file File, pageURL *url.URL) (*page.Page, error) {
	fields, text := CutFrontMatter(file.Text())
	read := element.Markdown
	if strings.EqualFold(path.Ext(pageURL.Path), ".txt") {
		read = plainText
	}
	content, err := read(text)
	if err != nil {
		return nil, err
	}
	title, _ := fields["title"].(string)
	head := element.New(atom.Head, element.New(atom.Title, element.Text(title)))
	doc := element.Append(&html.Node{Type: html.DocumentNode},
		element.New(atom.Html, head, element.New(atom.Body, element.MoveChildren(element.New(atom.Main), content))))
	return converter.ConvertDocument(doc, pageURL)
}

var (
	blankLines = regexp.MustCompile(`\n(?:[ \t\f]*\n)+`)
	// underlined matches a heading as reStructuredText, AsciiDoc and most people write one, and what follows it.
	underlined = regexp.MustCompile(`\A(?:[=*~^#-]{3,}\n)?[ \t]*(\S.*)\n[ \t]*([=*~^#-]){3,}[ \t]*(?:\n|\z)`)
	// laidOut matches the signs that the breaks and spaces of a block matter: indents, columns, lists and commands.
	laidOut = regexp.MustCompile(`(?m)^[ \t]|\S(?:\t| {3})|^(?:[-*+$#>|]|\d+[.)]) `)
)

// maxTitle is the length in bytes past which the first line of a text file is no title.
const maxTitle = 100

// plainText finds the headings and paragraphs of a text file, and keeps any other block as it is laid out.
func plainText(text string) (*html.Node, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	blocks := blankLines.Split(strings.Trim(text, "\n"), page.MaxTags/2)
	if len(blocks) == page.MaxTags/2 {
		return nil, page.ErrTooDense
	}
	content := element.New(atom.Div)
	for i, block := range blocks {
		rank := min(i+1, 2)
		if heading := underlined.FindStringSubmatch(block); heading != nil {
			element.Append(content, element.Heading(rank, heading[1]))
			block = block[len(heading[0]):]
		} else if i == 0 && len(block) <= maxTitle && len(blocks) > 1 && !strings.Contains(block, "\n") {
			element.Append(content, element.Heading(rank, block))
			block = ""
		}
		switch last := content.LastChild; {
		case block == "":
		case !laidOut.MatchString(block):
			element.Append(content, element.New(atom.P, element.Text(block)))
		case last != nil && last.DataAtom == atom.Pre:
			element.Append(last.FirstChild, element.Text("\n\n"+block))
		default:
			element.Append(content, element.CodeBlock(block, ""))
		}
	}
	return content, nil
}
