package extract

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// rewriteTable leaves a table of data as it is. One that numbers the lines of code, or only lays things out, is undone.
func (t *tidier) rewriteTable(table *html.Node, f features) {
	rows := dom.Rows(table)
	if len(rows) == 0 {
		unwrapTable(table, rows)
		return
	}
	first := slices.Collect(dom.Elements(rows[0]))
	if len(rows) == 2 && len(first) == 1 && f.hints&codeHint != 0 { // the first row names a file
		if pre := dom.Find(rows[1], func(n *html.Node) bool { return n.DataAtom == atom.Pre && !isNumbering(n) }); pre != nil {
			setAttr(pre, "data-title", dom.Text(rows[0]))
			remove(rows[0])
			rows, first = rows[1:], slices.Collect(dom.Elements(rows[1]))
		}
	}
	if len(first) == 2 && first[0].DataAtom == atom.Td && isNumbering(first[0]) {
		around := f.hints | t.classOf(table.Parent).hints | t.classOf(first[1]).hints
		switch {
		case len(rows) == 1 && (dom.Find(first[1], dom.Is(atom.Pre)) != nil || around&codeHint != 0):
			remove(first[0])
		case around&codeHint != 0 && t.classOf(first[0]).hints&gutterHint != 0:
			t.rewriteCode(table, false)
			return
		}
	}
	inCallout := (f.hints|t.classOf(table.Parent).hints)&calloutHint != 0
	if inCallout && len(rows) <= 2 && len(first) <= 2 && len(first) > 0 && isIconCell(first[0]) {
		for _, icon := range outermost(first[0], dom.Is(atom.Img)) {
			remove(icon)
		}
		unwrapTable(table, rows)
	} else if f.aria == "presentation" || f.aria == "none" || isLayout(table, rows) {
		unwrapTable(table, rows)
	}
}

func isIconCell(cell *html.Node) bool {
	label, short := shortText(cell, phrase)
	return short && label == "" && cell.DataAtom == atom.Td
}

// isLayout reports whether a table has no header, and either one column or cells that hold parts of a page.
func isLayout(table *html.Node, rows []*html.Node) bool {
	width := 0
	for _, row := range rows {
		cells := 0
		for cell := range dom.Elements(row) {
			if cell.DataAtom == atom.Th && len(rows) > 1 || row.Parent.DataAtom == atom.Thead {
				return false
			}
			cells++
		}
		width = max(width, cells)
	}
	if len(rows) == 1 && !holdsValues(rows[0]) {
		return true
	}
	return width < 2 || dom.Find(table, func(n *html.Node) bool {
		return dom.Rank(n) > 0 || n.DataAtom == atom.Table || n.DataAtom == atom.Pre
	}) != nil
}

// holdsValues reports whether each cell of a row is a short line of text.
func holdsValues(row *html.Node) bool {
	for cell := range dom.Elements(row) {
		if value, short := shortText(cell, 4*phrase); !short || value == "" || dom.Find(cell, dom.IsBlock) != nil {
			return false
		}
	}
	return true
}

// unwrapTable makes each row a block in which the cells follow one another.
func unwrapTable(table *html.Node, rows []*html.Node) {
	table.DataAtom = atom.Center // a plain block, which may still be judged as a table
	for _, row := range rows {
		row.DataAtom = atom.Div
		for cell := range dom.Elements(row) {
			switch cell.DataAtom {
			case atom.Th:
				makeLabel(cell)
			case atom.Td:
				cell.DataAtom = atom.Span
				cell.AppendChild(text(" "))
			}
		}
	}
}

// rewriteGrid makes a table of cells that are all siblings. The header's cells tell its width.
func (t *tidier) rewriteGrid(n *html.Node) {
	cells := slices.Collect(dom.Elements(n))
	width := slices.IndexFunc(cells, func(c *html.Node) bool { return t.classOf(c).hints&headerHint == 0 })
	if width < 1 {
		return
	}
	for i, cell := range cells {
		if cell.DataAtom = atom.Td; i < width {
			cell.DataAtom = atom.Th
		}
	}
	body := element(atom.Tbody)
	for row := range slices.Chunk(cells, width) {
		body.AppendChild(element(atom.Tr, row...))
	}
	n.DataAtom = atom.Table
	n.AppendChild(body)
}

// rewriteARIATable puts a real table in an element that has only the role of one.
func rewriteARIATable(n *html.Node) {
	if n.Data == "table" {
		return
	}
	tags := map[string]atom.Atom{"cell": atom.Td, "gridcell": atom.Td, "rowheader": atom.Th, "columnheader": atom.Th}
	body := element(atom.Tbody)
	for _, row := range outermost(n, func(c *html.Node) bool { return dom.Attr(c, "role") == "row" }) {
		tr := element(atom.Tr)
		setAttr(tr, "id", dom.ID(row))
		for _, content := range outermost(row, func(c *html.Node) bool { return tags[dom.Attr(c, "role")] != 0 }) {
			cell := element(tags[dom.Attr(content, "role")], content)
			setAttr(cell, "colspan", dom.Attr(content, "aria-colspan"))
			setAttr(cell, "rowspan", dom.Attr(content, "aria-rowspan"))
			tr.AppendChild(cell)
		}
		body.AppendChild(tr)
	}
	n.AppendChild(element(atom.Table, body))
}
