package extract

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// rewriteMath reports whether n is a formula, and if so replaces it with its TeX.
func (t *tidier) rewriteMath(n *html.Node, f features) bool {
	var tex string
	var display bool
	switch {
	case n.DataAtom == atom.Math:
		tex, display = texOf(n), dom.Attr(n, "display") == "block"
	case n.DataAtom == atom.Script && strings.HasPrefix(dom.Attr(n, "type"), "math/tex"):
		tex, display = dom.Text(n), strings.Contains(dom.Attr(n, "type"), "display")
	case t.typesetsTeX && n.DataAtom == atom.P && isBrokenFormula(n):
		tex, display, _ = cutDelimiters(dom.Text(n))
	case f.hints&mathHint == 0 && n.Data != "mjx-container", f.hints&codeHint != 0:
		return false
	case n.DataAtom == atom.Img:
		tex, _, _ = cutDelimiters(dom.Attr(n, "alt"))
	default:
		tex, display = wrappedFormula(n)
	}
	if tex = dom.Line(tex); tex == "" {
		return false
	}
	if become(n, dom.Formula, tex); display {
		n.DataAtom = dom.BlockFormula
	}
	return true
}

// wrappedFormula reads an element that is named as maths: MathML beside its rendering, or TeX that awaits a script.
func wrappedFormula(n *html.Node) (tex string, display bool) {
	first := dom.Find(n, func(c *html.Node) bool { return c.DataAtom == atom.Math || dom.Shows(c) })
	switch {
	case first == nil:
		return "", false
	case first.DataAtom == atom.Math && (n.DataAtom == atom.Span || n.DataAtom == 0):
		return texOf(first), dom.Attr(first, "display") == "block" || strings.Contains(dom.Attr(n, "class"), "display")
	case dom.HasWord(dom.Attr(first.Parent, "class"), "eqno"): // an equation's number comes before it
		first = n.LastChild
	case first != n.FirstChild || first != n.LastChild:
		return "", false
	}
	tex, display, delimited := cutDelimiters(first.Data)
	if !delimited && !strings.HasPrefix(tex, `\begin`) {
		return "", false
	}
	return tex, display || !delimited
}

// delimiters holds those of display maths, then those of maths within a line.
var delimiters = [...][2]string{{`\[`, `\]`}, {"$$", "$$"}, {`\(`, `\)`}, {"$", "$"}}

// loadsTypesetter reports whether a script is or configures MathJax or KaTeX.
func loadsTypesetter(script *html.Node) bool {
	name := strings.ToLower(dom.Attr(script, "src") + dom.Attr(script, "id") + dom.Attr(script, "type"))
	if code := script.FirstChild; code != nil {
		name += strings.ToLower(code.Data[:min(len(code.Data), 200)])
	}
	return strings.Contains(name, "mathjax") || strings.Contains(name, "katex")
}

// isBrokenFormula reports whether a paragraph is one displayed formula with <br> between its lines.
func isBrokenFormula(p *html.Node) bool {
	if first := p.FirstChild; first == nil || first.NextSibling == nil || first.NextSibling.DataAtom != atom.Br {
		return false
	}
	tex, display, _ := cutDelimiters(dom.Text(p))
	return display && !strings.Contains(tex, "$$") && !strings.Contains(tex, `\]`)
}

var texCommand = regexp.MustCompile(`\\[a-zA-Z]{2}|[_^]\{`)

// rewriteBareTeX moves each formula in a text node, and the text before it, to nodes of their own before that node.
func (t *tidier) rewriteBareTeX(n *html.Node) {
	s := n.Data
	if strings.IndexByte(s, '\\') < 0 && strings.IndexByte(s, '$') < 0 || above(n, 3, dom.IsCode) != nil {
		return
	}
	copied := 0
	// unclosed marks the delimiters of which no closing one is left, so that none is looked for twice.
	var unclosed [len(delimiters)]bool
	for i := 0; i < len(s); i++ {
		kind := slices.IndexFunc(delimiters[:], func(d [2]string) bool { return strings.HasPrefix(s[i:], d[0]) })
		if kind < 0 || unclosed[kind] {
			continue
		}
		opener, closer := delimiters[kind][0], delimiters[kind][1]
		tex, _, closed := strings.Cut(s[i+len(opener):], closer)
		unclosed[kind] = !closed
		isTeX := closed && (t.typesetsTeX || texCommand.MatchString(tex)) && dom.Trim(tex) != ""
		if opener == "$" { // as likely a price or a variable
			isTeX = isTeX && t.typesetsTeX && strings.ContainsAny(tex, `\_^`) && strings.TrimSpace(tex) == tex
		}
		if !isTeX {
			unclosed[kind] = unclosed[kind] || opener != "$" && len(tex) > 10*phrase
			continue
		}
		formula := &html.Node{Type: html.ElementNode, DataAtom: dom.Formula, Data: dom.Line(tex)}
		if kind < 2 {
			formula.DataAtom = dom.BlockFormula
		}
		n.Parent.InsertBefore(text(s[copied:i]), n)
		n.Parent.InsertBefore(formula, n)
		copied = i + len(opener) + len(tex) + len(closer)
		i = copied - 1
	}
	n.Data = s[copied:]
}

func cutDelimiters(s string) (tex string, display, found bool) {
	s = strings.TrimSpace(s)
	for i, pair := range delimiters {
		if inner, ok := strings.CutPrefix(s, pair[0]); ok && strings.HasSuffix(inner, pair[1]) {
			return strings.TrimSuffix(inner, pair[1]), i < 2, true
		}
	}
	return s, false, false
}

// texOf returns the TeX that MathML was made from, or else writes its structure as TeX.
func texOf(math *html.Node) string {
	source := dom.Find(math, func(n *html.Node) bool {
		return n.Data == "annotation" && strings.HasSuffix(dom.Attr(n, "encoding"), "tex")
	})
	if source != nil {
		return dom.Text(source)
	}
	var tex strings.Builder
	writeTeX(&tex, math)
	return cmp.Or(dom.Attr(math, "alttext"), tex.String())
}

// texForms gives what goes before each child of a MathML element, and last what goes after them.
var texForms = map[string][]string{
	"mfrac": {`\frac{`, "}{", "}"}, "msqrt": {`\sqrt{`, "}"}, "mroot": {"{", "}^{1/", "}"},
	"msup": {"", "^{", "}"}, "mover": {"", "^{", "}"}, "msub": {"", "_{", "}"}, "munder": {"", "_{", "}"},
	"msubsup": {"", "_{", "}^{", "}"}, "munderover": {"", "_{", "}^{", "}"},
	"mtable": {`\begin{matrix}`, `\end{matrix}`}, "mtr": {"", ` \\ `}, "mtd": {"", " & "},
}

func writeTeX(tex *strings.Builder, n *html.Node) {
	if n.Type == html.TextNode {
		tex.WriteString(strings.TrimSpace(n.Data))
		return
	}
	if strings.HasPrefix(n.Data, "annotation") {
		return
	}
	form, i := texForms[n.Data], 0
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		if c.Type == html.ElementNode && i < len(form)-1 {
			tex.WriteString(form[i])
			i++
		}
		writeTeX(tex, c)
	}
	if i > 0 {
		tex.WriteString(form[len(form)-1])
	}
}
