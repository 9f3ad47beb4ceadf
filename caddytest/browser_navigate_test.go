package caddytest

import (
	"testing"
)

// arrival describes the open page. Its last word tells whether the document is the one that the test marked.
const arrival = `[decodeURI(location.href.slice(location.origin.length)), document.querySelector("h1").textContent, window.marked ?? false].join(" ")`

func TestBrowserNavigatesAMultiPageSite(t *testing.T) {
	b := newTab(t)
	b.visit(serveFiles(t, harbor(`<script type="application/ld+json">{"decoy": true}</script>`), "webmcp"))
	b.wantBuiltinsAnd()
	b.run(`window.marked = true`)

	b.wantCall("navigate", `{"routePath": "/guide/install"}`, `"title":"Install"`)
	waitFor(b, arrival, "/guide/install.html Install false")
	b.wantBuiltinsAnd()
	b.wantCall("get_current_page", `{}`, "Fetch the anchor")

	b.run(`setTimeout(() => history.back(), 50)`)
	waitFor(b, arrival, "/ Welcome true") // From the back/forward cache.
	b.wantBuiltinsAnd()
	b.wantCall("get_current_page", `{}`, "boats")

	// No link here leads to this page. An agent that asks before the load has begun hears of the new page too.
	waitFor(b, `await (async () => {
		const tools = Object.fromEntries((await document.modelContext.getTools()).map(tool => [tool.name, tool]));
		const fetched = new Promise(resolve => window.fetch = new Proxy(fetch, {apply: (real, _, args) => {
			if (args[0].includes("get_current_page")) resolve(new URL(args[0]).searchParams.get("page"));
			return real(...args);
		}}));
		await document.modelContext.executeTool(tools.navigate, {routePath: "/guide/café?a=1#menu"});
		document.modelContext.executeTool(tools.get_current_page, {}).catch(() => {});
		return fetched;
	})()`, "/guide/caf%C3%A9.html?a=1")
	waitFor(b, arrival, "/guide/café.html?a=1#menu Café false")
	waitFor(b, `scrollY > 0`, true)
	b.wantQuiet()
}

func TestBrowserNavigatesThroughRouters(t *testing.T) {
	needBrowser(t)
	files := harbor("")
	files["routers.js"] = fileText(t, "testdata/browser/routers.js")
	kinds := map[string]bool{
		"delegated": true, "address-last": true, "reads-event-state": true, "keeps-state": true, "navigation-api": true, "next": true,
		"none": false, "gives-up": false, "not-found": false, "analytics": false,
	}
	for kind := range kinds {
		files[kind+".html"] = harbor(`<script defer src="/routers.js" data-kind="` + kind + `"></script>`)["index.html"]
	}
	site := serveFiles(t, files, "webmcp")

	for kind, inPlace := range kinds {
		t.Run(kind, func(t *testing.T) {
			b := openTab(t, site+"/"+kind+".html")
			b.wantBuiltinsAnd()
			b.run(`window.marked = true`)
			if !inPlace {
				b.wantCall("navigate", `{"routePath": "/guide/café#menu"}`, `"title":"Café"`)
				waitFor(b, arrival, "/guide/café.html#menu Café false")
				b.wantOneResponseEach()
				b.run(`setTimeout(() => history.back(), 50)`)
				waitFor(b, `location.pathname + " " + document.title`, "/"+kind+".html Welcome | Harbor")
				b.wantQuiet()
				return
			}
			// The first and last have a link in the page; the second has none.
			for _, step := range []struct{ route, want, text string }{
				{"/guide/install#linux", "/guide/install.html#linux Install true", "anchor"},
				{"/guide/café?a=1#menu", "/guide/café.html?a=1#menu Café true", "Coffee"},
				{"/guide/moor", "/guide/moor/ Mooring true", "bowline"},
			} {
				b.wantCall("navigate", `{"routePath": "`+step.route+`"}`, `"sections"`)
				if got := evalAs[string](b, arrival); got != step.want {
					t.Errorf("when navigate answered, the page was %q, want %q", got, step.want)
				}
				b.wantCall("get_current_page", `{}`, step.text)
			}
			b.wantOneResponseEach()
			b.wantQuiet()
		})
	}
}
