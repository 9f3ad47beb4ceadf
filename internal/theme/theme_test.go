package theme_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func convert(t *testing.T, body string) string {
	t.Helper()
	p, err := new(page.Converter).Convert([]byte(body), "text/html", &url.URL{Scheme: "https", Host: "docs.test", Path: "/guide/page.html"})
	if err != nil {
		t.Fatal(err)
	}
	navigation, _ := json.Marshal(p.Navigation)
	return fmt.Sprintf("%s\n<!--\n%s: %s\n%s\n-->\n", page.Absolute(p.Markdown, ""), p.Kind, p.Description, navigation)
}

// Each record has a fixture, which it recognises, in which each of its selectors matches, and whose result is known.
func TestFixtures(t *testing.T) {
	for _, record := range theme.All {
		t.Run(record.Name, func(t *testing.T) {
			path := "testdata/" + record.Name
			body, err := os.ReadFile(path + ".html")
			if err != nil {
				t.Fatal(err)
			}
			doc, _ := goquery.NewDocumentFromReader(strings.NewReader(string(body)))
			if !theme.Detect(doc.Get(0)).Any(func(found *theme.Theme) bool { return found.Name == record.Name }) {
				t.Error("the fixture is not recognised")
			}
			for _, selectors := range record.Selectors {
				for selector := range strings.SplitSeq(selectors, ", ") {
					if doc.Find(selector).Length() == 0 {
						t.Errorf("%q matches nothing in the fixture", selector)
					}
				}
			}
			got := convert(t, string(body))
			if *update {
				if err := os.WriteFile(path+".md", []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, _ := os.ReadFile(path + ".md")
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("if this is intended, run with -update and raise page.Format (-want +got):\n%s", diff)
			}
		})
	}
}

func TestEachMarkerNamesOneTheme(t *testing.T) {
	var seen []string
	for _, record := range theme.All {
		for marker := range strings.FieldsSeq(record.Markers) {
			if slices.Contains(seen, marker) || strings.LastIndexAny(marker, ".#") != 0 {
				t.Errorf("%s: %q is taken, or is not one class or id", record.Name, marker)
			}
			seen = append(seen, marker)
		}
	}
}

func TestRecordsLeaveOtherPagesAlone(t *testing.T) {
	got := convert(t, `<nav class="sidebar"><div class="related"><a href="page.html">Tides</a><a href="winds.html">Winds</a></div></nav>
		<main><h1>Tides</h1><p><code><span class="boring">slack water</span></code></p></main>`)
	if !strings.Contains(got, "slack water") || !strings.Contains(got, "Winds") {
		t.Errorf("mdBook's or Sphinx's selectors were applied:\n%s", got)
	}
}
