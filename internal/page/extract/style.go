package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// styleHints returns what CSS declarations say of an element's layout.
func styleHints(declarations string) (hints hint) {
	for declaration := range strings.SplitSeq(declarations, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		switch strings.ToLower(strings.TrimSpace(property)) {
		case "display":
			hints |= displayHints[strings.ToLower(strings.TrimSpace(value))]
		case "white-space":
			hints |= whiteSpaceHints[strings.ToLower(strings.TrimSpace(value))]
		case "font-family":
			if strings.Contains(strings.ToLower(value), "mono") {
				hints |= monospaceHint
			}
		case "visibility":
			if strings.Contains(value, "hidden") {
				hints |= invisibleHint
			}
		case "user-select", "-webkit-user-select":
			if strings.Contains(value, "none") {
				hints |= gutterHint
			}
		}
	}
	return hints
}

var (
	displayHints = map[string]hint{
		"none": hiddenHint, "flex": flexHint, "inline-flex": flexHint, "grid": flexHint, "inline-grid": flexHint, "block": apartHint,
	}
	whiteSpaceHints = map[string]hint{
		"pre": lineBreaksHint | monospaceHint, "pre-wrap": lineBreaksHint, "pre-line": lineBreaksHint, "break-spaces": lineBreaksHint,
	}
)

// utilityHints returns what a utility class says of an element's layout, as "md:flex" and "whitespace-pre" do.
func utilityHints(name string) hint {
	name = strings.TrimPrefix(name[strings.LastIndexByte(name, ':')+1:], "tw-")
	if name == "font-mono" {
		return monospaceHint
	}
	if value, ok := strings.CutPrefix(name, "whitespace-"); ok {
		return whiteSpaceHints[value]
	}
	return displayHints[strings.TrimPrefix(name, "d-")] &^ hiddenHint
}

// readStyleSheet notes the layout that a <style> gives to classes. Only the rules for one class are read, and none
// that hides, since those mostly hold in some state or at some width.
func (t *tidier) readStyleSheet(css string) {
	for rule := range strings.SplitSeq(css, "}") {
		brace := strings.LastIndexByte(rule, '{')
		hints := styleHints(rule[brace+1:]) & (flexHint | apartHint | lineBreaksHint | monospaceHint)
		if brace < 0 || hints == 0 {
			continue
		}
		for selector := range strings.SplitSeq(rule[strings.LastIndexAny(rule[:brace], "{;/")+1:brace], ",") {
			if tag, class, ok := strings.Cut(strings.TrimSpace(selector), "."); ok && !strings.ContainsAny(tag, " >+~") {
				t.styled[class] |= hints
			}
		}
	}
}

// isPreformatted reports whether CSS makes n a block of code.
func isPreformatted(n *html.Node, f features) bool {
	return keepsLineBreaks(n, f) && (f.hints&(monospaceHint|codeHint) != 0 || dom.IsCode(n) || n.FirstChild == n.LastChild && dom.IsCode(n.FirstChild)) &&
		dom.Find(n, func(c *html.Node) bool { return dom.IsBlock(c) && c.DataAtom != atom.Div }) == nil
}

// keepsLineBreaks reports whether n has several lines of text, and CSS that shows them as such.
func keepsLineBreaks(n *html.Node, f features) bool {
	return f.hints&lineBreaksHint != 0 && hasSeveralLines(n)
}

func hasSeveralLines(n *html.Node) bool {
	hasText, hasBreak := false, false
	return dom.Find(n, func(c *html.Node) bool {
		if c.Type != html.TextNode {
			hasBreak = hasBreak || hasText && (c.DataAtom == atom.Div || c.DataAtom == atom.Br)
			return false
		}
		for line := range strings.Lines(c.Data) {
			if hasText = hasText || dom.Trim(line) != ""; hasBreak && dom.Trim(line) != "" {
				return true
			}
			hasBreak = hasBreak || hasText && strings.HasSuffix(line, "\n")
		}
		return false
	}) != nil
}

// breakLines puts a <br> at each line end in the text of n itself.
func breakLines(n *html.Node) {
	for c := n.FirstChild; c != nil; c = c.NextSibling {
		for c.Type == html.TextNode && strings.Contains(c.Data, "\n") {
			line, rest, _ := strings.Cut(c.Data, "\n")
			n.InsertBefore(text(line), c)
			n.InsertBefore(element(atom.Br), c)
			c.Data = rest
		}
	}
}

// spaceChildren puts a space between the children of n where only its layout parts them.
func spaceChildren(n *html.Node, f features) {
	if n.FirstChild == n.LastChild || dom.IsCode(n) {
		return
	}
	isFlex := f.hints&flexHint != 0 || n.DataAtom == atom.Button
	if !isFlex && !mayBeRow(n) {
		return
	}
	for c := n.FirstChild; c.NextSibling != nil; c = c.NextSibling {
		next := c.NextSibling
		if !dom.IsBlock(c) && !dom.IsBlock(next) && (isFlex && (c.Type != html.TextNode || next.Type != html.TextNode) || areLabels(c, next) && wordsTouch(c, next)) {
			n.InsertBefore(text(" "), next)
			c = c.NextSibling
		}
	}
}

// mayBeRow reports whether n holds only elements, which a style sheet that we do not read may set side by side.
func mayBeRow(n *html.Node) bool {
	if above(n, 2, dom.IsCode) != nil {
		return false
	}
	for c := range n.ChildNodes() {
		if c.Type == html.TextNode && dom.Shows(c) {
			return false
		}
	}
	return true
}

// areLabels reports whether two neighbours may be separate labels. In running text, editors split even a word into
// spans, but of one class.
func areLabels(left, right *html.Node) bool {
	if p := left.Parent; p.DataAtom == atom.P || dom.Rank(p) > 0 {
		a, b := dom.Attr(left, "class"), dom.Attr(right, "class")
		return a != "" && b != "" && a != b && isLabel(right)
	}
	return isLabel(left) || isLabel(right)
}

func isLabel(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Span, atom.A, atom.Label, atom.Small, atom.Time, atom.Button:
		return true
	}
	return false
}

// wordsTouch reports whether a word or a number ends one element and another begins the next.
func wordsTouch(left, right *html.Node) bool {
	for left.LastChild != nil {
		left = left.LastChild
	}
	for right.FirstChild != nil {
		right = right.FirstChild
	}
	last, _ := utf8.DecodeLastRuneInString(left.Data)
	first, _ := utf8.DecodeRuneInString(right.Data)
	// One letter is an initial or an ending.
	isAffix := len(left.Data) == 1 && unicode.IsLetter(last) || len(right.Data) == 1 && unicode.IsLetter(first)
	return left.Type == html.TextNode && right.Type == html.TextNode && !isAffix &&
		unicode.In(last, unicode.Letter, unicode.Digit) && unicode.In(first, unicode.Letter, unicode.Digit)
}
