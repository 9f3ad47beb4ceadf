package page

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// A rowSpan is a cell that reaches into the rows below it.
type rowSpan struct {
	text string
	rows int
}

// maxCells bounds a table whose spans make much of little.
const maxCells = 4 << 20

// repeatedLength is the longest cell that is repeated in each row that it spans, so that a row can be read alone.
const repeatedLength = 100

func (r *renderer) table(n *html.Node) {
	for c := range dom.Elements(n) {
		if c.DataAtom == atom.Caption {
			r.node(c)
		}
	}
	rows := dom.Rows(n)
	if r.InCell() {
		r.tableInCell(rows)
		return
	}
	grid, width := [][]string{nil}, 0
	var spans []rowSpan
	// firstTargets holds the index of the first target in each row of grid.
	start, firstTargets := r.offset(), []int{len(r.targets)}
	for i, row := range rows {
		if i > 0 && row.Parent != rows[i-1].Parent {
			clear(spans)
		}
		first := len(r.targets)
		r.noteAnchors(row)
		r.noteRow(row)
		cells := r.row(row, &spans)
		if width = max(width, len(cells)); len(spans)*i > maxCells {
			r.err = ErrTooLarge
		}
		switch {
		case r.stopped():
			return
		case i == 0 && isHeader(row):
			grid[0] = cells
		case slices.ContainsFunc(cells, func(text string) bool { return text != "" }):
			grid, firstTargets = append(grid, cells), append(firstTargets, first)
		}
	}
	if len(grid) > 1 || strings.Join(grid[0], "") != "" {
		grid[0] = append(grid[0], make([]string, width-len(grid[0]))...)
		r.Table(grid)
		r.endItem(start)
		// Only now is it known where each row lies.
		end, blocks := len(r.targets), r.Blocks()
		for row := len(grid) - 1; row > 0 && !r.stopped(); row-- {
			moveTargets(r.targets[firstTargets[row]:end], blocks[len(blocks)-len(grid)+row].Start)
			end = firstTargets[row]
		}
	}
}

// row returns a row's cells by column, up to the last that begins or has text in it.
func (r *renderer) row(row *html.Node, spans *[]rowSpan) []string {
	var cells []string
	fillSpanned := func() {
		for len(cells) < len(*spans) && (*spans)[len(cells)].rows > 0 {
			span := &(*spans)[len(cells)]
			cells, span.rows = append(cells, span.text), span.rows-1
		}
	}
	width := 0
	for cell := range dom.Elements(row) {
		fillSpanned()
		columns := spanOf(cell, "colspan")
		if len(cells) >= MaxColumns {
			r.err = ErrTooWide
			return nil
		}
		r.noteAnchors(cell)
		text := r.Cell(func() { r.children(cell) })
		span := rowSpan{rows: spanOf(cell, "rowspan") - 1}
		if len(text) <= repeatedLength {
			span.text = text
		}
		width = len(cells) + 1
		for range columns {
			if len(*spans) == len(cells) {
				*spans = append(*spans, rowSpan{})
			}
			(*spans)[len(cells)] = span
			cells, text, span.text = append(cells, text), "", ""
		}
	}
	for len(cells) < len(*spans) {
		if fillSpanned(); len(cells) < len(*spans) {
			cells = append(cells, "")
		}
	}
	// Authors write colspan="100" to mean the rest of the row.
	for len(cells) > width && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return slices.Clone(cells)
}

// spanOf reads a colspan or rowspan. Like a browser, it caps one that is out of all proportion.
func spanOf(cell *html.Node, attribute string) int {
	value := dom.Attr(cell, attribute)
	if value == "" {
		return 1
	}
	span, _ := strconv.Atoi(strings.TrimSpace(value))
	return min(max(span, 1), MaxColumns)
}

func isHeader(row *html.Node) bool {
	for cell := range dom.Elements(row) {
		if cell.DataAtom != atom.Th && row.Parent.DataAtom != atom.Thead && dom.FirstShown(cell) != nil {
			return false
		}
	}
	return true
}

// tableInCell writes a table that lies in another as a line for each row.
func (r *renderer) tableInCell(rows []*html.Node) {
	for _, row := range rows {
		r.noteAnchors(row)
		separator := ""
		for cell := range dom.Elements(row) {
			r.noteAnchors(cell)
			if dom.FirstShown(cell) != nil {
				r.Text(separator)
				r.children(cell)
				separator = " – "
			}
		}
		r.EndParagraph()
	}
}
