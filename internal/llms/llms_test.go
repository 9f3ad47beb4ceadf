package llms

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const origin = "https://docs.test"

func build(base string, navigation nav.Navigation, pages ...page.Summary) *outline.Outline {
	crawled := make([]outline.Crawled, len(pages))
	digest := navigation.Digest()
	for i, p := range pages {
		if p.Lang == "" {
			p.Lang = "en"
		}
		if p.Kind == "" {
			p.Kind = page.Article
		}
		crawled[i] = outline.Crawled{Summary: &p, Order: i, Digest: digest}
	}
	return outline.Build(base, pages[0].Route, crawled, func(string) nav.Navigation { return navigation })
}

func index(o *outline.Outline, dir, origin string, partial bool) (string, bool) {
	files, options := New(o), Options{Origin: origin}
	if !files.Exists(dir) {
		return "", false
	} else if partial {
		options.Notice = "This listing is partial."
	}
	return files.Index(dir, options), true
}

func smallSite() *outline.Outline {
	sidebar := []nav.Item{{Text: "Home", Link: "/d/"}, {Text: "Guide", Items: []nav.Item{{Text: "B", Link: "/d/b (1).html"}, {Text: "A", Link: "/d/café"}}}}
	return build("/d/", nav.Navigation{SiteTitle: "Kit", Sidebar: sidebar},
		page.Summary{Route: "/d/", Title: "Welcome", Description: "A kit.", Version: "v2"},
		page.Summary{Route: "/d/café", Title: "a_b [x](y) <i>", Description: "One\n# two", Version: "v2"},
		page.Summary{Route: "/d/b (1).html", Title: "B", Kind: page.Shell, Version: "v2"},
		page.Summary{Route: "/d/zh/", Title: "首页", Lang: "zh", Version: "v2"},
		page.Summary{Route: "/d/v1/", Title: "Old", Version: "v1"},
		page.Summary{Route: "/d/index.ja.html", Title: "ホーム", Lang: "ja", Version: "v2"})
}

func TestIndex(t *testing.T) {
	const want = `# Kit

> A kit.

Links lead to Markdown. The text of all these pages in one file is at ` + "`https://docs.test/d/llms-full.txt`" + `.

## Start here

- [Welcome](https://docs.test/d/index.md): A kit.

## Guide

- [B](https://docs.test/d/b%20%281%29.html.md): This page has no text until its scripts run.
- [a_b \[x\](y) \<i>](https://docs.test/d/caf%C3%A9.md): One # two

## Other languages and versions

- [日本語, v2](https://docs.test/d/ja/llms.txt): Index of the pages in language ja, version v2
- [中文, v2](https://docs.test/d/zh/llms.txt): Index of the pages in language zh, version v2
- [English, v1](https://docs.test/d/v1/llms.txt): Index of the pages in language en, version v1
`
	o := smallSite()
	got, _ := index(o, "/d/", origin, false)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if got, _ := index(o, "/d/zh/", origin, true); !strings.Contains(got, "[首页]") || strings.Contains(got, "Welcome") || !strings.Contains(got, "partial") {
		t.Errorf("got %s", got)
	}
	if _, ok := index(o, "/d/nope/", origin, false); ok || New(o).Exists("/") || New(o).Pages("/d/nope/") != nil {
		t.Error("an unknown dir has files")
	}
}

func TestAHomePageWithoutItsSlashHasATwinUnderTheBase(t *testing.T) {
	o := build("/d/", nav.Navigation{}, page.Summary{Route: "/d", Title: "Home"})
	if text, _ := index(o, "/d/", origin, false); !strings.Contains(text, origin+"/d/index.md)") {
		t.Error(text)
	}
}

func TestFoldersAboveAnEditionHaveItsFiles(t *testing.T) {
	o := build("/", nav.Navigation{}, page.Summary{Route: "/en/2.0/", Title: "New", Version: "2.0"}, page.Summary{Route: "/en/2.0/a", Version: "2.0"},
		page.Summary{Route: "/en/1.0/", Title: "Old", Version: "1.0"})
	for _, dir := range []string{"/", "/en/", "/en/2.0/"} {
		if got, _ := index(o, dir, origin, false); !strings.Contains(got, "[New]") || strings.Contains(got, "[Old]") {
			t.Errorf("%s: got %s", dir, got)
		}
	}
}

func TestEmptyOutline(t *testing.T) {
	o := smallSite().Filter(func(string) bool { return false })
	if got, ok := index(o, "/d/", origin, true); !ok || strings.Contains(got, "Kit") || strings.Contains(got, "](") {
		t.Errorf("got %s", got)
	}
}

func TestWriteFull(t *testing.T) {
	const want = "# Kit\n\n> A kit.\n" +
		"\n---\n\n# Page\n\nSource: https://docs.test/d/\n\n[x](https://docs.test/x)\n" +
		"\n---\n\n# Page\n\nSource: https://docs.test/d/caf%C3%A9\n\n[x](https://docs.test/x)\n"
	var got strings.Builder
	err := New(smallSite()).WriteFull(&got, "/d/", Options{Origin: origin}, func(p *page.Summary) (string, error) {
		if p.Kind == page.Shell {
			return "", nil
		}
		return "# Page\n\n[x](" + page.Origin + "/x)\n", nil
	})
	if diff := cmp.Diff(want, got.String()); diff != "" || err != nil {
		t.Error(diff, err)
	}
	err = New(smallSite()).WriteFull(io.Discard, "/d/", Options{Origin: origin}, func(*page.Summary) (string, error) { return "", io.ErrUnexpectedEOF })
	if !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func largeSite(pages int, path func(int) string) *outline.Outline {
	summaries := []page.Summary{{Route: "/", Title: "Home"}}
	for i := range pages {
		summaries = append(summaries, page.Summary{Route: path(i), Title: fmt.Sprint(i, strings.Repeat(" title", 30)), Description: fmt.Sprint(i, strings.Repeat(" word", 80))})
	}
	return build("/", nav.Navigation{}, summaries...)
}

var link = regexp.MustCompile(`(?m)^- \[.*?\]\((.*?)\)`)

// follow returns the twins that the index at dir leads to, and the dirs on the way.
func follow(t *testing.T, o *outline.Outline, dir, origin string) (twins, dirs []string) {
	t.Helper()
	text, ok := index(o, dir, origin, true)
	if !ok || length(text) > Limit || !route.Valid(dir+"llms-full.txt") {
		t.Fatalf("%s: %v, %d characters", dir, ok, length(text))
	}
	dirs = []string{dir}
	for _, match := range link.FindAllStringSubmatch(text, -1) {
		u, err := url.Parse(match[1])
		if err != nil {
			t.Fatal(err)
		}
		if below, isIndex := strings.CutSuffix(u.Path, "llms.txt"); isIndex {
			moreTwins, moreDirs := follow(t, o, below, origin)
			twins, dirs = append(twins, moreTwins...), append(dirs, moreDirs...)
		} else {
			twins = append(twins, u.Path)
		}
	}
	return twins, dirs
}

func TestLongIndexesNest(t *testing.T) {
	for _, c := range []struct {
		name    string
		pages   int
		path    func(int) string
		someDir string
	}{
		{"flat", 250, func(i int) string { return fmt.Sprintf("/%d", i) }, "/part-2/"},
		{"folders", 300, func(i int) string { return fmt.Sprintf("/f%d/g%d/%d", i%2, i%7, i) }, "/f1/g3/"},
		{"long paths", 30, func(i int) string { return fmt.Sprintf("/%d%s", i, strings.Repeat("长", 660)) }, "/part-4/"},
	} {
		o := largeSite(c.pages, c.path)
		var want, full []string
		for _, p := range o.All() {
			want = append(want, route.Twin(p.Route))
		}
		for _, origin := range []string{origin, "https://" + strings.Repeat("long.", 48) + "test"} {
			if got, dirs := follow(t, o, "/", origin); !slices.Equal(got, want) || !slices.Contains(dirs, c.someDir) {
				t.Errorf("%s: got %d of %d pages in %v", c.name, len(got), len(want), dirs)
			}
		}
		err := New(o).WriteFull(io.Discard, "/", Options{Origin: origin}, func(p *page.Summary) (string, error) {
			full = append(full, route.Twin(p.Route))
			return "text", nil
		})
		if err != nil || !slices.Equal(full, want) {
			t.Errorf("%s: the full text has %d of %d pages, %v", c.name, len(full), len(want), err)
		}
	}
}

func TestPartsNestWhenTheirLinksDoNotFit(t *testing.T) {
	var entries []entry
	for _, p := range largeSite(250, func(i int) string { return fmt.Sprintf("/%d", i) }).All() {
		entries = append(entries, entry{page: p})
	}
	l, top := &layout{files: map[string]*file{}, taken: map[string]int{}}, &file{dir: "/"}
	links := l.paginate(top, entries, 600)
	top.sections = []section{{"Contents", links}}
	if pages := slices.Collect(top.pages()); len(links) != 1 || links[0].file.dir != "/part-1-2/" || len(pages) != len(entries) {
		t.Errorf("got %d pages under %+v", len(pages), links)
	}
}

func TestPagesAreEnoughForTheSameFiles(t *testing.T) {
	for _, o := range []*outline.Outline{smallSite(), largeSite(150, func(i int) string { return fmt.Sprintf("/f%d/%d", i%3, i) })} {
		_, dirs := follow(t, o, o.Base(), origin)
		for _, dir := range dirs {
			needed := map[string]bool{}
			for _, p := range New(o).Pages(dir) {
				needed[p.Route] = true
			}
			want, _ := index(o, dir, origin, false)
			if got, _ := index(o.Filter(func(route string) bool { return needed[route] }), dir, origin, false); got != want {
				t.Errorf("%s: %s", dir, cmp.Diff(want, got))
			}
		}
	}
}

func portal() *outline.Outline {
	var crawled []outline.Crawled
	for i, p := range [][3]string{{"/", "", "en"}, {"/db/", "DB", "en"}, {"/db/a", "DB", "en"}, {"/db/ja/", "DB", "ja"}, {"/cli/", "CLI", "en"}} {
		summary := &page.Summary{Route: p[0], Title: "Page " + p[0], Lang: p[2], Kind: page.Article}
		crawled = append(crawled, outline.Crawled{Summary: summary, Order: i, Digest: nav.Navigation{SiteTitle: p[1]}.Digest()})
	}
	return outline.Build("/", "/", crawled, func(string) nav.Navigation { return nav.Navigation{} })
}

func TestAPortalListsItsProducts(t *testing.T) {
	files := New(portal())
	options := Options{About: outline.About{Title: "Acme [docs]", Description: "All of\nAcme.", Instructions: "Cite `links`.\n## Never guess"}}
	const instructions = "\n\nCite `links`.\n\\## Never guess\n"
	for dir, parts := range map[string][]string{
		"/": {"# Acme \\[docs\\]\n\n> All of Acme." + instructions,
			"- [Page /](/index.md)\n\n## Products\n\n- [DB](/db/llms.txt): Index of 2 pages\n- [CLI](/cli/llms.txt): Index of 1 page\n"},
		"/db/":    {"# DB\n\n> The pages of DB." + instructions, "(/db/a.md)\n\n## Other languages and versions\n\n- [日本語](/db/ja/llms.txt)"},
		"/db/ja/": {"# DB (日本語)\n", "(/db/ja/index.md)"},
		"/cli/":   {"# CLI\n", "(/cli/index.md)"},
	} {
		for _, part := range parts {
			if got := files.Index(dir, options); !strings.Contains(got, part) {
				t.Errorf("%s lacks %q:\n%s", dir, part, got)
			}
		}
	}
	for path, want := range map[string]string{"/": "/", "/db/a.html": "/db/", "/db/ja/": "/db/ja/", "/db/unknown": "/"} {
		if got := files.DirOf(path); got != want {
			t.Errorf("%s is listed in %s, want %s", path, got, want)
		}
	}
	var full []string
	err := files.WriteFull(io.Discard, "/", options, func(p *page.Summary) (string, error) {
		full = append(full, p.Route)
		return "", nil
	})
	if want := []string{"/", "/db/", "/db/a", "/cli/"}; err != nil || !slices.Equal(full, want) {
		t.Errorf("the full text has %v, %v", full, err)
	}
}

func BenchmarkLayout(b *testing.B) {
	o := largeSite(50_000, func(i int) string { return fmt.Sprintf("/%d", i) })
	for b.Loop() {
		newLayout(o)
	}
}
