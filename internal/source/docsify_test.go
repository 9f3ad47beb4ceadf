package source

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

func docsifyShell(config string) string {
	return `<html lang="en"><title>Document</title><meta name="description" content="Description"><link rel="canonical" href="/">
		<div id="app">Loading…</div><script>window.$docsify = ` + config + `</script><script src="//cdn.test/npm/docsify@5"></script>`
}

func TestDocsifyFindsTheFileOfARoute(t *testing.T) {
	for _, c := range []struct{ config, address, file string }{
		{`{}`, "/#/", "/README.md"},
		{`{}`, "/docs/#/guide/", "/docs/guide/README.md"},
		{`{homepage: "start.md"}`, "/docs/index.html#/", "/docs/start.md"},
		{`{basePath: "text", ext: ".txt"}`, "/docs/app.html#/café", "/docs/text/café.txt"},
		{`{basePath: "/text/"}`, "/docs/#/a", "/text/a.md"},
		{`{alias: {"/old/(.*)": "/new/$1_v2", "/new/a_v2": "/b.md"}}`, "/#/old/a", "/b.md"},
		{`{routerMode: "history"}`, "/guide/install", "/guide/install.md"},
	} {
		p, err := files{c.file: "# Wick\n\nTrim it."}.convert(docsifyShell(c.config), c.address)
		if err != nil || p.Title != "Wick" || p.Route != c.address || p.Description == "Description" || p.Canonical != "" {
			t.Errorf("%s at %s gives %+v, %v", c.config, c.address, p, err)
		}
	}
}

func TestDocsifyWithoutItsFile(t *testing.T) {
	site := files{"/staff.md": refused, "/_sidebar.md": "- [A](a.md)"}
	for address, want := range map[string]error{"/#/gone": errAbsent, "/#/staff": ErrRefused} {
		if _, err := site.convert(docsifyShell(`{}`), address); !errors.Is(err, want) {
			t.Errorf("%s gives %v", address, err)
		}
	}
	if p := site.page(t, docsifyShell(`{loadSidebar: true}`), "/#/"); p.Kind != page.Shell || !slices.Contains(p.Links, "/#/a") {
		t.Errorf("a home page without a file is a %s with links %q", p.Kind, p.Links)
	}
	expect(t, site.page(t, docsifyShell(`{basePath: "https://raw.test/docs/"}`), "/#/").Problem, "https://raw.test/docs/README.md", "another host")
}

func TestDocsifyMarkdown(t *testing.T) {
	site := files{
		"/guide/wick.md": "# Wick\n\n[up](../README.md) [oil](oil.md#kinds) [below](#care) [raw](a.md ':ignore') ![flame](img/f.png)\n\n" +
			"!> It is hot.\n\n## Care & use\n\n## 2 tips {docsify-ignore}\n\n## Tips :id=more\n\n## Care & use\n\n" +
			"[part](part.md ':include')\n\n[code](trim.py ':include :fragment=cut')",
		"/guide/part.md": "Included *text*.",
		"/guide/trim.py": "import wick\n### [cut]\nwick.trim()\n### [cut]\n",
	}
	p := site.page(t, docsifyShell(`{relativePath: true}`), "/#/guide/wick")
	expect(t, p.Markdown, "[up](https://docs.test/#/)", "[oil](https://docs.test/#/guide/oil?id=kinds)", "[below](https://docs.test/#/guide/wick?id=care)",
		"[raw](https://docs.test/a.md)", "![flame](https://docs.test/guide/img/f.png)", "> [!IMPORTANT]\n> It is hot.",
		"Included *text*.", "\nwick.trim()\n```", "not import wick")
	if got := fmt.Sprint(p.TOC); got != "[{care--use Care & use 2} {_2-tips 2 tips 2} {more Tips 2} {care--use-1 Care & use 2}]" {
		t.Errorf("the headings are %s", got)
	}
	expect(t, site.page(t, docsifyShell(`{}`), "/#/guide/wick").Markdown, "[oil](https://docs.test/#/oil?id=kinds)")
	if p := site.page(t, `<script src="//cdn.test/npm/docsify/lib/docsify.min.js"></script>`, "/#/guide/wick"); p.TOC[0].ID != "care-amp-use" {
		t.Errorf("docsify 4 has the anchor %s", p.TOC[0].ID)
	}
}

func TestDocsifyMenus(t *testing.T) {
	site := files{
		"/_navbar.md":        "- [English](/)\n- [Deutsch](/de/)",
		"/_sidebar.md":       "- [Start](/)",
		"/de/_sidebar.md":    "- [Start](/de/)\n- Pflege\n  - [Der Docht](de/teile/docht.md)\n  - [Öl](de/teile/oel.md)",
		"/de/teile/docht.md": "Schneiden Sie ihn kurz.",
	}
	p := site.page(t, docsifyShell(`{name: "Lamp", loadSidebar: true, loadNavbar: true}`), "/#/de/teile/docht")
	if p.Title != "Der Docht" || p.Lang != "de" || p.Navigation.SiteTitle != "Lamp" || len(p.Navigation.Languages) != 2 {
		t.Errorf("got %+v with %+v", p.Summary, p.Navigation)
	}
	if got := fmt.Sprint(p.Navigation.Sidebar); got != "[{Start /#/de/ []} {Pflege  [{Der Docht /#/de/teile/docht []} {Öl /#/de/teile/oel []}]}]" {
		t.Errorf("the sidebar is %s", got)
	}
}
