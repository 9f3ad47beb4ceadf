package element

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	renderer "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// The HTML in Markdown is kept, since the result is only ever converted and never sent to a browser.
var commonMark = goldmark.New(
	goldmark.WithExtensions(extension.Strikethrough, extension.TaskList, extension.Footnote,
		extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
	goldmark.WithRendererOptions(renderer.WithUnsafe()),
)

// Markdown returns a <div> of GitHub's Markdown. A tag that the text leaves open ends with it.
func Markdown(text string) (*html.Node, error) {
	markup := bytes.NewBufferString("<body>")
	if err := commonMark.Convert([]byte(text), markup); err != nil {
		return nil, err
	}
	doc, err := page.Parse(markup.Bytes(), "text/html; charset=utf-8")
	if err != nil {
		return nil, err
	}
	div := MoveChildren(New(atom.Div), dom.Find(doc, dom.Is(atom.Body)))
	for quote := range div.Descendants() {
		if quote.DataAtom != atom.Blockquote {
			continue
		}
		if first := dom.FirstShown(quote); first != nil && first.Type == html.TextNode {
			if mark := alert.FindStringSubmatch(first.Data); mark != nil {
				first.Data = first.Data[len(mark[0]):]
				MakeCallout(quote, strings.ToLower(mark[1]))
			}
		}
	}
	return div, nil
}

// alert matches the mark that makes a quotation a callout, such as "[!TIP]".
var alert = regexp.MustCompile(`^\s*\[!(\w+)[^\]]*\]\s*`)

// MakeCallout marks n as a callout of a kind such as "tip".
func MakeCallout(n *html.Node, kind string) { Set(n, "class", "callout "+kind) }

// Select returns the elements under root that a CSS selector matches. An invalid one matches none.
func Select(root *html.Node, selector string) []*html.Node {
	return goquery.NewDocumentFromNode(root).Find(selector).Nodes
}
