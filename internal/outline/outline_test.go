package outline

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func expect(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestEachRealPageOnce(t *testing.T) {
	o := build(
		doc{route: "/", text: "home"}, doc{route: "/index.html", text: "home, a second later"}, doc{route: "/nope", text: "home"},
		doc{route: "/g", kind: page.Redirect, target: "/g/"}, doc{route: "/g/"},
		doc{route: "/old/a.html", kind: page.Redirect, target: "../older.html#x"},
		doc{route: "/older.html", kind: page.Redirect, target: "https://docs.test/caf%C3%A9.html"}, doc{route: "/café.html"},
		doc{route: "/loop", kind: page.Redirect, target: "/loop"}, doc{route: "/away", kind: page.Redirect, target: "https://other.test/"},
		doc{route: "/print.html", kind: page.Print}, doc{route: "/search.html", kind: page.Search},
		doc{route: "/login", kind: page.Login}, doc{route: "/404.html", kind: page.NotFound}, doc{route: "/app", kind: page.Shell},
		doc{route: "/mirror.html", text: "same", canonical: "/real.html"}, doc{route: "/real.html", text: "same"},
		doc{route: "/x.html"}, doc{route: "/x/"},
	)
	expect(t, "pages", routes(o.All()...), "/ /g/ /café.html /app /real.html /x.html /x/")
	for path, want := range map[string]string{
		"/index.md": "/", "/index.html": "/", "/nope": "/", "/g": "/g/", "/g.md": "/g/", "/g/index.html.md": "/g/", "/old/a": "/café.html",
		"/café": "/café.html", "/mirror": "/real.html", "/x.md": "/x.html", "/x": "/x.html", "/x/index.md": "/x/",
		"/loop": "-", "/away": "-", "/print.html": "-", "/missing": "-", "": "-",
	} {
		found, _ := o.Find(path)
		expect(t, "Find "+path, routes(found), want)
	}
}

func TestBookInOnePage(t *testing.T) {
	site, book, overview := docs("/"), doc{route: "/all"}, doc{route: "/overview"}
	for i := range 6 {
		title := fmt.Sprint("Topic ", string(rune('A'+i)))
		site = append(site, doc{route: fmt.Sprint("/", i), title: title, headings: []string{"Why", "How"}})
		book.headings = append(book.headings, fmt.Sprint(i, ". ", title), "Why", "How")
		overview.headings = append(overview.headings, title)
	}
	expect(t, "pages", routes(build(append(site, book, overview)...).All()...), "/ /0 /1 /2 /3 /4 /5 /overview")
}

func TestEditions(t *testing.T) {
	for _, c := range []struct {
		name string
		site []doc
		want string
	}{
		{"untranslated copies", []doc{{route: "/en/"}, {route: "/fr/a", text: "a"}, {route: "/en/a", text: "a"}, {route: "/fr/", lang: "fr"},
			{route: "/fr/b", lang: "fr", text: "b"}, {route: "/en/b", text: "b"}},
			"en/ in /en/: /en/ /en/a /en/b; fr/ in /fr/: /fr/"},
		{"an unchanged page of another version", []doc{{route: "/", version: "2"}, {route: "/a", version: "2", text: "a"},
			{route: "/v1/a", version: "1", text: "a"}}, "en/2 in /: / /a; en/1 in /v1/: /v1/a"},
		{"a blog has no version", []doc{{route: "/"}, {route: "/d/a", version: "2.0"}, {route: "/d/b", version: "2.0"},
			{route: "/d/1.0/a", version: "1.0"}, {route: "/d/next/a"}, {route: "/d/next/b"}, {route: "/blog"}},
			"en/2.0 in /: / /d/a /d/b /blog; en/1.0 in /d/1.0/: / /d/1.0/a /blog; en/next in /d/next/: / /d/next/a /d/next/b /blog"},
		{"en beside en-US, and a stray page", []doc{{route: "/"}, {route: "/a", lang: "en-US"}, {route: "/b", lang: "en-US"},
			{route: "/lorem", lang: "la"}}, "en-US/ in /: / /a /b /lorem"},
		{"two kinds of Chinese", []doc{{route: "/", lang: "zh-CN"}, {route: "/a", lang: "zh-CN"}, {route: "/b", lang: "zh-CN"},
			{route: "/zh-tw/", lang: "zh-TW"}, {route: "/zh-tw/a", lang: "zh-TW"}, {route: "/zh-tw/b", lang: "zh-TW"}},
			"zh-CN/ in /: / /a /b; zh-TW/ in /zh-tw/: /zh-tw/ /zh-tw/a /zh-tw/b"},
		{"a language in file names", []doc{{route: "/a.en.html"}, {route: "/a.ja.html", lang: "ja"}}, "en/ in /: /a.en.html; ja/ in /: /a.ja.html"},
		{"version folders", docs("/", "/en/3.9/", "/en/3.9/a", "/en/3.10/", "/en/3.10/a", "/en/dev/", "/en/dev/a"),
			"en/3.10 in /en/3.10/: / /en/3.10/ /en/3.10/a; en/3.9 in /en/3.9/: / /en/3.9/ /en/3.9/a; en/dev in /en/dev/: / /en/dev/ /en/dev/a"},
		{"an old version beside unnamed pages", docs("/", "/a", "/b", "/v1/", "/v1/a"), "en/current in /: / /a /b; en/v1 in /v1/: /v1/ /v1/a"},
		{"parts numbered on their own", docs("/cli/2.0/a", "/cli/2.0/b", "/cli/1.0/a", "/cli/1.0/b", "/db/5.0/a", "/db/5.0/b", "/db/6.0/a", "/db/6.0/b"),
			"en/2.0 in /cli/2.0/: /cli/2.0/a /cli/2.0/b /db/6.0/a /db/6.0/b; en/6.0 in /db/6.0/: /cli/2.0/a /cli/2.0/b /db/6.0/a /db/6.0/b; " +
				"en/5.0 in /db/5.0/: /cli/2.0/a /cli/2.0/b /db/5.0/a /db/5.0/b; en/1.0 in /cli/1.0/: /cli/1.0/a /cli/1.0/b /db/6.0/a /db/6.0/b"},
		{"release notes are no versions", docs("/", "/a", "/b", "/c", "/d", "/r/1.0/", "/r/1.0/fixes", "/r/1.1/", "/r/1.1/fixes"),
			"en/ in /: / /a /b /c /d /r/1.0/ /r/1.0/fixes /r/1.1/ /r/1.1/fixes"},
		{"nor is a menu of them", []doc{{route: "/"}, {route: "/r/1.0", version: "1.0"}, {route: "/r/2.0", version: "2.0"}}, "en/ in /: / /r/1.0 /r/2.0"},
		{"one folder is no version", docs("/", "/api/v1/a", "/api/v1/b"), "en/ in /: / /api/v1/a /api/v1/b"},
	} {
		expect(t, c.name, showEditions(build(c.site...)), c.want)
	}
}

func TestChoosingAnEdition(t *testing.T) {
	offered := nav.Navigation{Versions: []string{"v1", "v2"}, Languages: []nav.Language{{Label: "简体中文", Route: "/zh/"}}}
	o := build(doc{route: "/", version: "v2", Navigation: offered}, doc{route: "/zh/", lang: "zh-CN", version: "v2"},
		doc{route: "/v1/", version: "v1"}, doc{route: "/de/", lang: "de", version: "v2"})
	expect(t, "choices", fmt.Sprint(o.Locales(), o.Versions(), " ", o.DefaultVersion()), "[{en English} {de Deutsch} {zh-CN 简体中文}] [v1 v2] v2")
	for _, c := range [][4]string{
		{"", "", "", "en/v2"}, {"/unknown", "", "", "en/v2"}, {"/zh/index.html", "", "", "zh-CN/v2"}, {"/v1/", "", "", "en/v1"},
		{"", "ZH", "", "zh-CN/v2"}, {"", "zh_cn", "", "zh-CN/v2"}, {"", "en-GB", "1", "en/v1"}, {"/zh/", "", "V1", "en/v1"}, {"/v1/", "zh", "", "zh-CN/v2"},
		{"", "fr", "", `this site has no language "fr"; leave lang out or use one of: en, de, zh-CN`},
		{"", "", "v3", `this site has no version "v3"; leave version out or use one of: v1, v2`},
	} {
		e, err := o.Edition(c[0], c[1], c[2])
		got := e.Key()
		if err != nil {
			got = err.Error()
		}
		expect(t, fmt.Sprint(c[:3]), got, c[3])
	}
}

func TestPartialSidebarsMerge(t *testing.T) {
	o := build(
		doc{route: "/", Navigation: sidebar("/ Guide=/a Ref=/r Code=https://code.test/")},
		doc{route: "/r/", Navigation: sidebar("/ Guide=/a Ref=/r{R=/r} Code=https://code.test/")},
		doc{route: "/c/", Navigation: sidebar("/ Guide=/a{A=/a Deep=/b{B=/b C=/c#top} D=/d} Ref=/r Code=https://code.test/")},
		doc{route: "/a/", Navigation: sidebar("/ Guide=/a{A=/a Deep=/b D=/d} Ref=/r Code=https://code.test/")},
		doc{route: "/b/"}, doc{route: "/d", kind: page.Redirect, target: "/100%25"}, doc{route: "/100%25"},
	)
	expect(t, "sidebar", show(o.Sidebar("/a")), "/ Guide{A=/a/ Deep{B=/b/ C=/c/#top} D=/100%25} Ref{R=/r/} Code=https://code.test/")
	expect(t, "order", routes(o.All()...), "/ /a/ /b/ /c/ /100%25 /r/")
	expect(t, "neighbours", routes(o.Neighbours("/b")), "/a/ /c/")
}

func TestEachPartKeepsItsSidebar(t *testing.T) {
	menu := tree("Guide=/g/a API=/api/a")
	guide, api := nav.Navigation{Menu: menu, Sidebar: tree("Basics{/g/a /g/b}")}, nav.Navigation{Menu: menu, Sidebar: tree("Basics{/api/a /api/b}")}
	o := build(doc{route: "/", Navigation: nav.Navigation{Menu: menu}}, doc{route: "/api/b", Navigation: api}, doc{route: "/api/a", Navigation: api},
		doc{route: "/g/a", Navigation: guide}, doc{route: "/g/b", Navigation: guide})
	expect(t, "sidebar", show(o.Sidebar("/g/b")), "Basics{/g/a /g/b}")
	expect(t, "menu", show(o.Menu("")), "Guide=/g/a API=/api/a")
	expect(t, "tree", showBranches(o.Tree(o.Editions()[0])), "/ Guide{Basics{/g/a /g/b}} API{Basics{/api/a /api/b}}")
}

func linked(route, previous, next, up string) doc {
	return doc{route: route, Navigation: nav.Navigation{Previous: previous, Next: next, Up: up}}
}

func TestOrderWithoutASidebar(t *testing.T) {
	contents := func(route, text string) doc {
		return doc{route: route, kind: page.Contents, Navigation: nav.Navigation{Contents: tree(text)}}
	}
	for _, c := range []struct {
		name string
		site []doc
		want string
	}{
		{"next and up", []doc{linked("/", "", "/1", ""), linked("/2", "/1.2", "", "/"), linked("/1.2", "/1.1", "/2", "/1"),
			linked("/1", "/", "/1.1", "/"), linked("/1.1", "/1", "/1.2", "/1"), linked("/stray", "", "/2", "")}, "/ /1{/1.1 /1.2} /2 /stray"},
		{"next among siblings only", []doc{linked("/", "", "/1", ""), linked("/1", "/", "/2", "/"), linked("/2", "/1", "", "/"),
			linked("/1.2", "/1.1", "", "/1"), linked("/1.1", "", "/1.2", "/1"), linked("/2.1", "", "", "/2")}, "/ /1{/1.1 /1.2} /2{/2.1}"},
		{"rings", []doc{{route: "/"}, linked("/a", "/b", "/b", "/b"), linked("/b", "/a", "/a", "/a")}, "/ /b{/a}"},
		{"a chain that a sidebar shows part of", []doc{{route: "/", Navigation: nav.Navigation{Sidebar: tree("/ G{/a /d}"), Next: "/a"}},
			linked("/c", "/b", "/d", ""), linked("/d", "/c", "", ""), linked("/a", "/", "/b", ""), linked("/b", "/a", "/c", "")}, "/ G{/a /b /c /d}"},
		{"a chain and a table of contents", []doc{linked("/", "", "/a", ""), contents("/toc", "/a{/b} /c"), linked("/a", "/", "/b", ""),
			linked("/b", "/a", "/c", ""), linked("/c", "/b", "", "")}, "/ /a{/b} /c /toc"},
		{"contents", append([]doc{contents("/", "Use{/b /a} /mod/")}, append(docs("/z", "/a", "/b", "/mod/x", "/mod/y"), contents("/mod/", "/mod/y /mod/x /a"))...),
			"/ Use{/b /a} /mod/{/mod/y /mod/x} /z"},
		{"a menu with submenus", []doc{{route: "/", Navigation: nav.Navigation{Menu: tree("/ G{/b /a}")}}, {route: "/a"}, {route: "/b"}}, "/ G{/b /a}"},
		{"folders", docs("/", "/p/a", "/q/a", "/p/b", "/q/", "/terms-A", "/terms"), "/ p{/p/a /p/b} /q/{/q/a} /terms{/terms-A}"},
	} {
		o := build(c.site...)
		expect(t, c.name, showBranches(o.Tree(o.Editions()[0])), c.want)
	}
}

func TestNeighboursAreTheSitesOwn(t *testing.T) {
	o := build(linked("/", "", "/b", ""), linked("/a", "/b.html", "/excluded", ""), linked("/b", "/", "/a", ""), doc{route: "/alone"})
	for path, want := range map[string]string{"/": "- /b", "/a": "/b -", "/alone": "- -", "/missing": "- -"} {
		expect(t, path, routes(o.Neighbours(path)), want)
	}
}

func TestMadeSidebarOpensAtThePage(t *testing.T) {
	o := build(docs("/", "/p/", "/p/a", "/q/", "/q/a")...)
	expect(t, "sidebar", show(o.Sidebar("/q/a")), "/ /p/ /q/{/q/a}")
}

func TestSharedDescriptionsAreTheSites(t *testing.T) {
	site := nav.Navigation{SiteTitle: "Kit"}
	o := build(doc{route: "/", description: "A kit."}, doc{route: "/a", description: "A kit.", lead: "All about A.", Navigation: site},
		doc{route: "/b", description: "A kit.", headings: []string{"Why", "How"}, Navigation: site}, doc{route: "/c", description: "Of C.", lead: "No."})
	got := []string{o.Title(), o.Description()}
	for _, p := range o.All() {
		got = append(got, p.Description)
	}
	expect(t, "descriptions", strings.Join(got, "|"), "Kit|A kit.|A kit.|All about A.|Why; How|Of C.")
}

func TestNearest(t *testing.T) {
	o := build(append(docs("/", "/guide/install.html", "/guide/migration.html", "/reference/config.html"), doc{route: "/p7", title: "Quick start"})...)
	for path, want := range map[string]string{"/docs/Installation": "/guide/install.html", "/guide/confg": "/reference/config.html", "/quick-start": "/p7"} {
		expect(t, path, routes(o.Nearest(path, 1)...), want)
	}
	if got := o.Nearest("", 99); len(got) != o.Len() {
		t.Errorf("got %d suggestions", len(got))
	}
}

func TestEmptySite(t *testing.T) {
	o := Build("/docs", "", nil, nil)
	_, err := o.Edition("/docs/", "", "")
	if err != nil || o.Len() != 0 || o.Title() != "" || slices.Contains([]bool{o.Locales() == nil, o.Versions() == nil, o.Menu("") == nil, o.Sidebar("") == nil}, true) {
		t.Errorf("got %s, %v", everything(o, nil), err)
	}
}

func TestSidebarGoesUnderItsMenuPage(t *testing.T) {
	menu := nav.Navigation{Menu: tree("/install /guide/ /faq")}
	inGuide := nav.Navigation{Menu: menu.Menu, Sidebar: tree("/guide/b /guide/a"), Up: "/guide/"}
	o := build(doc{route: "/", Navigation: menu}, doc{route: "/faq", Navigation: menu}, doc{route: "/guide/", Navigation: menu},
		doc{route: "/install", Navigation: menu}, doc{route: "/guide/a", Navigation: inGuide}, doc{route: "/guide/b", Navigation: inGuide})
	if got, want := showBranches(o.Tree(o.Editions()[0])), "/ /install /guide/{/guide/b /guide/a} /faq"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
