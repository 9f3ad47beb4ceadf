package extract

import (
	"bytes"
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// isCodeBlock reports whether a div or code element is a block of code without being a pre.
func (t *tidier) isCodeBlock(n *html.Node, f features) bool {
	if n.DataAtom == atom.Code {
		// A style sheet that we do not read may keep the lines of code that has a div to itself.
		return isBrokenIntoLines(n) || n.Parent.DataAtom == atom.Div && standsAlone(n) && hasSeveralLines(n)
	}
	if dom.HasWord(dom.Attr(n, "class"), "mermaid") {
		return n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
	}
	if f.hints&codeHint == 0 {
		return false
	}
	if class := dom.Attr(n, "class"); (class == "code" || class == "codeblock" || class == "code-block") && dom.Find(n, dom.IsBlock) == nil {
		return hasSeveralLines(n)
	}
	// The first line may lie in a region that folds.
	for inner, depth := n, 0; depth < 2; depth++ {
		first := following(inner.FirstChild, 1)
		if len(first) == 0 || first[0].DataAtom != atom.Div {
			break
		}
		inner = first[0]
		if hints := t.classOf(inner).hints; hints&(lineHint|gutterHint) == lineHint {
			return dom.Find(n, dom.Is(atom.Pre)) == nil
		} else if hints != 0 {
			break
		}
	}
	return false
}

// isBrokenIntoLines reports whether a code element has several lines, no link and a paragraph to itself.
func isBrokenIntoLines(code *html.Node) bool {
	return standsAlone(code) && dom.Find(code, dom.Is(atom.Br)) != nil && dom.Find(code, dom.Is(atom.A)) == nil
}

func standsAlone(code *html.Node) bool {
	if parent := code.Parent.DataAtom; parent != atom.P && parent != atom.Div && parent != atom.Blockquote {
		return false
	}
	for _, s := range []*html.Node{code.PrevSibling, code.NextSibling} {
		if s != nil && (s.Type != html.TextNode || dom.Shows(s) || s != code.Parent.FirstChild && s != code.Parent.LastChild) {
			return false
		}
	}
	return true
}

// rewritePre makes a fence of n, or one of each alternative if it holds several.
func (t *tidier) rewritePre(n *html.Node) bool {
	var variants []*html.Node
	for c := range dom.Elements(n) {
		if c.DataAtom != atom.Code || !strings.Contains(dom.Attr(c, "class"), "language-") {
			break
		}
		variants = append(variants, c)
	}
	if len(variants) < 2 {
		return t.rewriteCode(n, false)
	}
	become(n, atom.Div, "div")
	for _, code := range variants {
		n.AppendChild(element(atom.Pre, code))
	}
	return true
}

// rewriteCode makes n a fence, and reports whether it holds any code. If flowing is set, its white space collapses.
func (t *tidier) rewriteCode(n *html.Node, flowing bool) bool {
	t.code = codeWriter{text: t.code.text[:0], flowing: flowing}
	t.writeCode(n)
	lang := t.languageOf(n)
	code := bytes.TrimRight(t.code.signed(lang), " \t\n")
	if first := bytes.IndexFunc(code, func(r rune) bool { return r != ' ' && r != '\t' && r != '\n' }); first > 0 {
		code = code[bytes.LastIndexByte(code[:first], '\n')+1:]
	}
	attributes := append([]html.Attribute{
		{Key: "lang", Val: lang},
		{Key: "title", Val: statedTitle(n)},
		{Key: "id", Val: dom.ID(n)},
	}, innerAnchors(n)...)
	become(n, dom.Fence, string(code))
	n.Attr, t.lastFence = attributes, n
	return len(code) > 0
}

func statedTitle(n *html.Node) string {
	return dom.Line(cmp.Or(dom.Attr(n, "data-title"), dom.Attr(n, "data-filename")))
}

type codeWriter struct {
	text []byte
	// flowing is set for code outside a pre, where only <br> ends a line.
	flowing bool
	// ended is set when an element has ended the line, so that a line end which follows it is the same one.
	ended bool
	// numbered is set just after a line number.
	numbered bool
	changes  []change
}

func (w *codeWriter) atLineStart() bool { return len(w.text) == 0 || w.text[len(w.text)-1] == '\n' }

var plainSpaces = strings.NewReplacer("\u00a0", " ", "\r\n", "\n", "\r", "\n")

func (w *codeWriter) write(s string) {
	if w.flowing {
		if s = collapse(s); w.atLineStart() {
			s = strings.TrimPrefix(s, " ")
		}
	}
	if w.ended {
		s = strings.TrimPrefix(s, "\n")
	}
	if w.numbered {
		s = strings.TrimPrefix(s, "\u00a0")
	}
	for i := range len(s) {
		if s[i] >= 0xc2 || s[i] == '\r' {
			s = plainSpaces.Replace(s)
			break
		}
	}
	w.text, w.ended, w.numbered = append(w.text, s...), false, false
}

// collapse makes each run of HTML's white space one space.
func collapse(s string) string {
	words := strings.FieldsFunc("."+s+".", func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
	s = strings.Join(words, " ")
	return s[1 : len(s)-1]
}

func (w *codeWriter) endLine() {
	if w.flowing {
		w.text = bytes.TrimRight(w.text, " ")
	}
	w.text = append(w.text, '\n')
}

// writeCode writes the code under n.
func (t *tidier) writeCode(n *html.Node) {
	w := &t.code
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.TextNode {
			if !isBetweenLines(c) {
				w.write(c.Data)
			}
			continue
		}
		f := t.featuresOf(c)
		switch {
		case f.role == theme.Clutter && (c.NextSibling == nil || strings.HasPrefix(c.NextSibling.Data, "\n")):
			w.text = bytes.TrimRight(w.text, " ")
		case c.Type != html.ElementNode, isNotCode(c, f):
		case c.DataAtom == atom.Br:
			if !w.ended {
				w.endLine()
			}
			w.ended = false
		case f.hints&gutterHint != 0 && isNumbering(c):
			w.numbered = true
		case c.DataAtom == atom.Div, c.DataAtom == atom.P, c.DataAtom == atom.Tr, c.DataAtom == atom.Li, f.role == theme.OwnLine,
			f.hints&lineHint != 0 && c.DataAtom == atom.Span && isLineSpan(c):
			t.writeLine(c, f)
		default:
			t.writeCode(c)
		}
	}
}

// writeLine writes an element that begins and ends a line.
func (t *tidier) writeLine(n *html.Node, f features) {
	w := &t.code
	if n.DataAtom != atom.Span && !w.atLineStart() {
		w.endLine()
	}
	start := len(w.text)
	w.ended = false
	w.noteChange(start, f.hints)
	t.writeCode(n)
	isBlank := len(w.text) == start && (f.hints&lineHint != 0 || n.DataAtom != atom.Div || len(n.Attr) == 0)
	if isBlank || !w.atLineStart() {
		w.endLine()
		w.ended = true
	}
}

// isLineSpan tells a span that is a line from one that only colours some, such as "highlight-line".
func isLineSpan(n *html.Node) bool {
	names := dom.Attr(n, "class")
	return dom.HasWord(names, "line") && !dom.HasWord(names, "token") || dom.HasWord(names, "code-line") || dom.HasWord(names, "token-line")
}

// isBetweenLines reports whether a text node only lays out the markup between two line elements.
func isBetweenLines(n *html.Node) bool {
	isLine := func(s *html.Node) bool {
		return s == nil || s.DataAtom == atom.Div || s.DataAtom == atom.Tr || s.DataAtom == atom.Td || s.DataAtom == atom.Tbody
	}
	return (n.PrevSibling != nil || n.NextSibling != nil) && isLine(n.PrevSibling) && isLine(n.NextSibling) &&
		strings.Trim(n.Data, " \t\n") == ""
}

func isNotCode(n *html.Node, f features) bool {
	switch n.DataAtom {
	case atom.Button, atom.Script, atom.Style, atom.Svg, atom.Input, atom.Template:
		return true
	}
	if f.hints&controlHint != 0 {
		_, short := shortText(n, 24)
		return short
	}
	return f.role == theme.Clutter || f.hints&(unseenHint|popupHint) != 0 || f.aria == "tooltip" || f.hidden && n.DataAtom != atom.Code
}

// isNumbering reports whether n holds nothing but line numbers. A name alone does not tell: "line-numbers" is also
// the class of code that has them.
func isNumbering(n *html.Node) bool {
	return n.DataAtom != atom.Code && dom.Find(n, func(c *html.Node) bool {
		return c.Type == html.TextNode && strings.Trim(c.Data, "0123456789 \t\n\u00a0.:|") != ""
	}) == nil
}

// isCodeFrame reports whether n, which holds one fence, is there to present it.
func (t *tidier) isCodeFrame(n *html.Node, f features) bool {
	if f.hints&codeHint != 0 || n.DataAtom == atom.Figure {
		return true
	}
	const codeTitle = codeHint | titleHint
	for first := range dom.Elements(n) {
		return t.classOf(first).hints&codeTitle == codeTitle && len(following(first, 3)) == 2
	}
	return false
}

// absorbCodeFrame takes the title from the frame around the last fence, and removes its line numbers and language label.
func (t *tidier) absorbCodeFrame(frame *html.Node) {
	fence := t.lastFence
	holder := childHolding(frame, fence)
	if holder == nil {
		return
	}
	if title := statedTitle(frame); title != "" && dom.Attr(fence, "title") == "" && title != dom.Attr(frame, "data-ext") {
		setAttr(fence, "title", title)
	}
	before := true
	for c := range dom.Elements(frame) {
		if c == holder {
			before = false
			continue
		}
		hints := t.classOf(c).hints
		label, short := shortText(c, 3*phrase)
		switch {
		case hints&gutterHint != 0 && isNumbering(c):
		case !short || label == "" || weigh(c).Links > 0 || dom.Rank(c) > 0 || c.DataAtom == atom.P && hints&titleHint == 0:
			continue
		case strings.EqualFold(label, dom.Attr(fence, "lang")), dom.HasWord(dom.Attr(c, "class"), "lang"):
		case before && (dom.Attr(fence, "title") == "" || dom.Attr(fence, "title") == label):
			setAttr(fence, "title", label)
		default:
			continue
		}
		remove(c)
	}
}
