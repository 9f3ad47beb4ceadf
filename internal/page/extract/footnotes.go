package extract

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

// footnotes collects both ends of a page's footnotes, which are paired once all have been seen.
type footnotes struct {
	notes []*html.Node
	// marks holds the short links within the page, by fragment.
	marks map[string][]*html.Node
}

func (f *footnotes) noteLink(a *html.Node, fragment, label string) {
	if label == "" || len(label) > 6 && !strings.HasPrefix(label, "[") {
		return
	}
	if f.marks == nil {
		f.marks = map[string][]*html.Node{}
	}
	f.marks[fragment] = append(f.marks[fragment], a)
}

// noteFootnote reports whether n is the text of a footnote. Markdown has no place for one in a table.
func (t *tidier) noteFootnote(n *html.Node, f features) bool {
	if f.role == theme.Footnote {
		f.id = dom.InnerID(n)
		setAttr(n, "id", f.id)
	}
	if f.id == "" || t.cells > 0 {
		return f.hints&footnoteHint != 0
	}
	isNote := f.role == theme.Footnote || f.aria == "doc-footnote" || f.aria == "doc-endnote" || dom.HasWord(dom.Attr(n, "class"), "footnote") ||
		n.DataAtom == atom.Blockquote && strings.HasPrefix(f.id, "fn")
	if !isNote && n.DataAtom == atom.Li {
		isNote = above(n, 2, func(list *html.Node) bool {
			return t.classOf(list).hints&footnoteHint != 0 || dom.Attr(list, "role") == "doc-endnotes" || dom.Has(list, "data-footnotes")
		}) != nil
	}
	if isNote {
		t.footnotes.notes = append(t.footnotes.notes, n)
	}
	return isNote
}

// linkFootnotes numbers the footnotes that are referred to. Any other stays ordinary text, since renderers drop it.
func (t *tidier) linkFootnotes() {
	count := 0
	for _, note := range t.footnotes.notes {
		id := dom.ID(note)
		marks := slices.DeleteFunc(t.footnotes.marks[id], func(a *html.Node) bool { return childHolding(note, a) != nil })
		if delete(t.footnotes.marks, id); len(marks) == 0 {
			continue
		}
		if count++; count == 1 {
			removeRuleBefore(note)
		}
		removeNoteLabel(note, dom.Text(marks[0]))
		note.DataAtom, note.Data = dom.Note, strconv.Itoa(count)
		for _, mark := range marks {
			if sup := above(mark, 1, dom.Is(atom.Sup)); sup != nil {
				if label, short := shortText(sup, phrase); short && bare(label) == bare(dom.Text(mark)) {
					mark = sup
				}
			}
			become(mark, dom.NoteRef, note.Data)
		}
	}
}

// removeRuleBefore removes the line that sets footnotes apart, since renderers draw their own.
func removeRuleBefore(note *html.Node) {
	for n, steps := note, 0; n != nil && steps < 12; steps++ {
		switch previous := n.PrevSibling; {
		case previous == nil:
			n = n.Parent
		case previous.DataAtom == atom.Hr:
			remove(previous)
			return
		case dom.FirstShown(previous) != nil:
			return
		default:
			n = previous
		}
	}
}

func bare(label string) string { return strings.Trim(label, "[]() ") }

// removeNoteLabel removes the number with which a footnote's text begins, and what is left of its links back.
func removeNoteLabel(note *html.Node, mark string) {
	for range 2 {
		var label *html.Node
		for n := dom.FirstShown(note); n != nil && n != note; n = n.Parent {
			s, short := shortText(n, phrase)
			if s = strings.Trim(s, "[](), "); short && n.Type == html.ElementNode && (s == "" || s == bare(mark)) {
				label = n
			}
		}
		if label == nil {
			return
		}
		if next := label.NextSibling; next != nil && next.Type == html.TextNode {
			next.Data = strings.TrimPrefix(next.Data, ". ")
		}
		remove(label)
	}
}
