package caddytest

import "testing"

// The viewers here are stand-ins that keep only what the bootstrap relies on.
func TestViewersFollowOurLinks(t *testing.T) {
	t.Parallel()
	const api = `{"openapi": "3.1.0", "info": {"title": "Canal API"}, "paths": {"/boats": {"get": {"tags": ["all boats"], "operationId": "boats/list"}}}}`
	s := startSite(t, map[string]string{
		"index.html": htmlPage("Canal", links("/swagger.html", "/elements.html", "/scalar.html", "/book/")),
		"canal.json": api,
		"river.json": `{"openapi": "3.1.0", "info": {"title": "River API"}, "paths": {"/weirs": {"get": {}}}}`,
		"swagger.html": `<!doctype html><div id="swagger-ui"><h3 class="opblock-tag"></h3></div><script>
			window.shown = [];
			function SwaggerUIBundle() {
				document.querySelector("h3").__reactFiber$a = { return: { memoizedProps: {
					specSelectors: { taggedOperations: () => ({ keySeq: () => ["all", "all boats"] }) },
					layoutActions: { show: (key) => shown.push(key.join()) },
				} } };
			}
			SwaggerUIBundle({ url: "canal.json" })</script>`,
		"elements.html": `<!doctype html><elements-api apiDescriptionUrl="canal.json" basePath="/api/"></elements-api>`,
		"scalar.html": `<!doctype html><div class="scalar-app"><div class="document-selector"></div></div><script>
			function createApiReference() {
				const name = new URLSearchParams(location.search).get("api");
				if (name) history.replaceState(null, "", location.pathname + "#" + name + "/" + location.hash.slice(1));
				window.chosen = location.hash.split("/")[0];
			}
			createApiReference("#app", [{ slug: "canal", url: "canal.json" }, { slug: "river", url: "river.json" }])</script>`,
		"book/index.html": `<!doctype html><script>window.$docsify = { routerMode: "history" }</script>`,
		"book/README.md":  "# The book\n\nCome in slowly.\n\n## Knots\n\nUse a hitch.",
	}, "")
	b := openTab(t, s.URL+"/")
	goTo := func(link, expression, want, title string) {
		t.Helper()
		b.wantBuiltinsAnd()
		b.wantCall("navigate", `{"routePath": "`+link+`"}`, title)
		waitFor(b, expression, want)
		b.wantBuiltinsAnd()
		b.wantCall("get_current_page", `{}`, `"title":"`+title+`"`)
	}
	goTo("/swagger.html#/all boats/boats/list", `String(window.shown?.at(-1))`, "operations,all boats,boats/list", "Canal API")
	goTo("/elements.html#/operations/boats/list", `location.pathname`, "/api/operations/boats/list", "Canal API")
	goTo("/scalar.html?api=river#GET/weirs", `String(window.chosen)`, "#river", "River API")
	goTo("/scalar.html#canal/tag/all-boats/GET/boats", `String(window.chosen)`, "#canal", "Canal API")
	goTo("/book/#knots", `location.search + location.hash`, "?id=knots", "The book")
}
