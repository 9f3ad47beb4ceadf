package source_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
)

func TestDoxygenMenus(t *testing.T) {
	files := map[string]string{
		"/api/menudata.js": `var menudata={children:[{text:"Main Page",url:"index.html"},
			{text:"Classes",url:"annotated.html",children:[{text:"Index",url:"classes.html"}]},{text:"Code",url:"^https://code.test/"}]}`,
		"/api/navtreedata.js": `var NAVTREE = [["Harbour", "index.html", [["Boats &amp; docks", "topics.html", "topics"], ["Gone", null, "gone"]]]];`,
		"/api/topics.js":      `var topics = [["Mooring", "group__moor.html", null]];`,
	}
	convert := func(path, folder string) (p *page.Page, reads int) {
		body := fmt.Sprintf(`<script src="%smenudata.js"></script><script src="%[1]snavtreedata.js"></script><h1>Harbour</h1><p>Boats.</p>`, folder)
		p, err := source.Convert(new(page.Converter), source.File{Body: []byte(body), Type: "text/html"},
			&url.URL{Scheme: "https", Host: "docs.test", Path: path}, func(route string) (source.File, error) {
				if reads++; files[route] == "" {
					return source.File{}, fs.ErrNotExist
				}
				return source.File{Body: []byte(files[route]), Type: "text/javascript"}, nil
			})
		if err != nil {
			t.Fatal(err)
		}
		return p, reads
	}

	home, _ := convert("/api/", "")
	want := "[{Main Page /api/index.html []} {Classes /api/annotated.html [{Index /api/classes.html []}]} {Code https://code.test/ []}] " +
		"[{Harbour /api/index.html [{Boats & docks /api/topics.html [{Mooring /api/group__moor.html []}]}]}]"
	if got := fmt.Sprint(home.Navigation.Menu, home.Navigation.Sidebar); got != want || home.Markdown != "# Harbour\n\nBoats.\n" {
		t.Errorf("got %s and %q", got, home.Markdown)
	}
	if other, reads := convert("/api/d1/classDock.html", "../"); reads != 0 || !slices.Equal(other.Links, []string{"/api/index.html"}) {
		t.Errorf("another page read %d files and links to %q", reads, other.Links)
	}
}
