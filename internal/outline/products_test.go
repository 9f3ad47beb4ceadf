package outline

import (
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
)

// manual returns pages that give name as their site's.
func manual(name string, routes ...string) []doc {
	site := docs(routes...)
	for i := range site {
		site[i].SiteTitle = name
	}
	return site
}

func with(site []doc, change func(*doc)) []doc {
	for i := range site {
		change(&site[i])
	}
	return site
}

func showProducts(o *Outline) string {
	shown := []string{o.Title()}
	for _, p := range o.Products() {
		shown = append(shown, p.Title()+" in "+p.Base())
	}
	return strings.Join(shown, "; ")
}

func TestProducts(t *testing.T) {
	landing := []doc{{route: "/", title: "Acme"}}
	menu := func(text string) func(*doc) { return func(d *doc) { d.Menu = tree(text) } }
	for _, c := range []struct {
		name  string
		parts [][]doc
		want  string
	}{
		{"named manuals, however small", [][]doc{landing, manual("DB", "/db/", "/db/a", "/db/b/c"), manual("CLI", "/cli/"), docs("/about/")},
			"Acme; DB in /db/; CLI in /cli/"},
		{"one without a name", [][]doc{landing, manual("DB", "/db/", "/db/a"), {{route: "/git/", title: "git(1) Manual Page"}, {route: "/git/add"}}},
			"Acme; DB in /db/; git in /git/"},
		{"no names, but menus of their own", [][]doc{landing, with(docs("/a/", "/a/1"), menu("/ /a/1")), with(docs("/b/", "/b/1"), menu("/b/1"))},
			"Acme; /a/ in /a/; /b/ in /b/"},
		{"under a common folder", [][]doc{landing, manual("A", "/docs/a/", "/docs/a/1"), manual("B", "/docs/b/", "/docs/b/1")},
			"Acme; A in /docs/a/; B in /docs/b/"},
		{"no landing page", [][]doc{manual("A", "/a/", "/a/1"), manual("B", "/b/", "/b/1")}, "; A in /a/; B in /b/"},
		{"sections share a name", [][]doc{landing, manual("Kit", "/a/", "/a/1", "/b/", "/b/1")}, "Kit"},
		{"sections share a menu", [][]doc{landing, with(docs("/a/", "/a/1", "/b/", "/b/1"), menu("/a/ /b/"))}, "Acme"},
		{"plain folders", [][]doc{landing, docs("/a/", "/a/1", "/b/", "/b/1")}, "Acme"},
		{"one manual", [][]doc{landing, manual("Kit", "/a/", "/a/1")}, "Kit"},
		{"versions", [][]doc{manual("Kit 2", "/2.0/", "/2.0/a"), manual("Kit 1", "/1.0/", "/1.0/a")}, "Kit 2"},
		{"languages", [][]doc{manual("Kit", "/en/", "/en/a"), with(manual("Trousse", "/fr/", "/fr/a"), func(d *doc) { d.lang = "fr" })}, "Kit"},
	} {
		expect(t, c.name, showProducts(build(slices.Concat(c.parts...)...)), c.want)
	}
}

func portal() *Outline {
	version := func(v string) func(*doc) { return func(d *doc) { d.version = v } }
	return build(slices.Concat([]doc{{route: "/", title: "Acme"}},
		with(manual("DB", "/db/b", "/db/", "/db/a"), func(d *doc) { d.Sidebar, d.Menu, d.version = tree("/db/a /db/b"), tree("/db/"), "15" }),
		with(manual("CLI", "/cli/", "/cli/a"), version("2.0")), with(manual("CLI", "/cli/1.0/", "/cli/1.0/a"), version("1.0")),
		with(manual("SDK", "/sdk/", "/sdk/a"), version("7.0")), with(manual("SDK", "/sdk/6.0/", "/sdk/6.0/a"), version("6.0")),
		with(manual("手册", "/shouce/a", "/shouce/b", "/shouce/c"), func(d *doc) { d.lang = "zh" }))...)
}

func TestEachProductHasItsOwnOrderMenusAndEditions(t *testing.T) {
	o := portal()
	expect(t, "default edition", routes(o.Pages(o.Editions()[0])...), "/ /db/ /db/a /db/b /cli/ /cli/a /sdk/ /sdk/a")
	expect(t, "DB", showEditions(o.ProductOf("/db")), "en/ in /db/: /db/ /db/a /db/b")
	expect(t, "SDK", showEditions(o.ProductOf("/sdk/a")), "en/7.0 in /sdk/: /sdk/ /sdk/a; en/6.0 in /sdk/6.0/: /sdk/6.0/ /sdk/6.0/a")
	expect(t, "menus", show(o.Menu("/db/a"))+"|"+show(o.Menu("/cli/a"))+"|"+show(o.Menu("/")), "/db/||")
	expect(t, "sidebars", show(o.Sidebar("/db/a"))+"|"+show(o.Sidebar("/cli/a")), "/db/a /db/b|/cli/ /cli/a")
	if e, _ := o.Edition("/shouce/", "", ""); e.Lang != "zh" {
		t.Errorf("a Chinese product's folder gives the edition %v", e)
	}
}

func TestAHiddenProductLeavesNoTrace(t *testing.T) {
	o := portal().Filter(func(route string) bool { return !strings.HasPrefix(route, "/sdk/") })
	told := everything(o, []string{"/", "/sdk/", "/sdk/a", "/db/a"})
	for _, secret := range []string{"SDK", "sdk", "7.0", "6.0"} {
		if strings.Contains(told, secret) {
			t.Errorf("%s is in %s", secret, told)
		}
	}
	expect(t, "products", showProducts(o), "Acme; DB in /db/; CLI in /cli/; 手册 in /shouce/")
}

func TestATranslatedTitleIsNoLanguageLabel(t *testing.T) {
	offered := nav.Navigation{Languages: []nav.Language{{Lang: "fr", Label: "Bien démarrer"}, {Lang: "pt-BR", Label: "Português (Brasil)"}, {Lang: "ja", Label: "Japanese"}}}
	o := build(doc{route: "/", Navigation: offered}, doc{route: "/fr/", lang: "fr"}, doc{route: "/pt/", lang: "pt-BR"}, doc{route: "/ja/", lang: "ja"})
	var labels []string
	for _, l := range o.Locales() {
		labels = append(labels, l.Label)
	}
	expect(t, "labels", strings.Join(labels, ", "), "English, français, Japanese, Português (Brasil)")
}
