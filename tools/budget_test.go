package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func TestAListKeepsEveryRow(t *testing.T) {
	var pages []*page.Summary
	for i := range 100 {
		pages = append(pages, &page.Summary{
			Route: fmt.Sprintf("/guide/%d", i), Title: "Wicks", Description: strings.Repeat("🕯", 400), TOC: []page.Heading{{ID: "a", Text: "A", Depth: 2}},
		})
	}
	var list PageList
	list.fill(pages)
	last := list.Pages[len(list.Pages)-1]
	if size(list) > maxResult || len(list.Pages) != 100 || last.Title != "Wicks" || !strings.HasSuffix(last.Description, "🕯…") || list.Note == "" {
		t.Errorf("%d characters in %d rows, the last %+v, with the note %q", size(list), len(list.Pages), last, list.Note)
	}
}

func TestASidebarLosesItsDeepestLevelFirst(t *testing.T) {
	var menu func(depth int) []nav.Item
	menu = func(depth int) (items []nav.Item) {
		for i := 0; i < 12 && depth > 0; i++ {
			items = append(items, nav.Item{Text: "Trimming", Link: "/guide/trimming", Items: menu(depth - 1)})
		}
		return items
	}
	info := SiteInfo{Nav: menu(1), Sidebar: menu(3)}
	info.fit()
	if kept := len(depthsOf(info.Sidebar, 0)); size(info) > maxResult || kept != 12+12*12 || len(info.Nav) != 12 || !strings.Contains(info.Note, "sidebar") {
		t.Errorf("%d characters, %d sidebar items, and the note %q", size(info), kept, info.Note)
	}
}

func TestTheTOCGivesWayToTextThatFits(t *testing.T) {
	result := PageText{Frontmatter: map[string]any{"blob": strings.Repeat("x", maxResult)}}
	for i := range 1223 {
		result.TOC = append(result.TOC, page.Heading{ID: fmt.Sprint("operation-", i), Text: "An operation", Depth: 2})
	}
	markdown := strings.Repeat("\"Quoted\" text.\n\n", 1300)
	if err := result.fit(markdown, 0); err != nil || size(result) > maxResult || result.Markdown != markdown || len(result.TOC) < 10 ||
		!strings.Contains(result.Note, "front matter") || !strings.Contains(result.Note, "of 1223 headings") {
		t.Errorf("%v: %d characters, %d headings, and the note %q", err, size(result), len(result.TOC), result.Note)
	}
}
