package caddytest

import (
	"slices"
	"strings"
	"testing"
)

func TestBrowserOnAWiki(t *testing.T) {
	t.Parallel()
	s := startProxy(t, startWiki(t), "")
	s.waitReady()
	b := openTab(t, s.expand("http://localhost:{port}/wiki.php?id=delete"))
	b.wantBuiltinsAnd()
	b.wantCall("get_current_page", `{}`, `"routePath":"/wiki.php?id=delete"`, "mooring")
	b.wantCall("search_docs", `{"query": "soup"}`, `/wiki.php?id=café+menu`)
	b.wantFailure("navigate", `{"routePath": "/wiki.php?id=nothing"}`, "no page")
	b.wantCall("navigate", `{"routePath": "/wiki.php?id=café+menu#more"}`, `"title":"Café"`)
	waitFor(b, arrival, "/wiki.php?id=café+menu#more Café false")
	b.wantBuiltinsAnd()
	b.wantCall("get_current_page", `{}`, `"routePath":"/wiki.php?id=café+menu"`, "Soup")
	if slices.ContainsFunc(b.requested(), func(url string) bool { return strings.Contains(url, "input=") }) {
		t.Error("the browser sent a document that the server already had")
	}
}

func TestBrowserOnAScriptBuiltPage(t *testing.T) {
	t.Parallel()
	const shell = `<!doctype html><html lang="de"><head><title>App</title></head><body><div id="app"></div><script src="/app.js"></script></body></html>`
	root := writeFiles(t, map[string]string{
		"index.html":  shell,
		"status.html": htmlPage("Status", `<p>The state of our services.</p><div id="app"></div><script src="/app.js"></script>`),
		"app.js": `const app = document.querySelector("#app");
			const views = {
				"/": "<main><h1>Tides</h1><p>High water is at noon.</p></main>",
				"/#/fuel": "<main><h1>Fuel</h1><p>Diesel is sold at the north pier.</p><h2 id=hours>Hours</h2><p>From dawn.</p></main>",
				"/status.html": "<p>The crane is out of order until Friday.</p>",
				"/boats/7": "<boat-card></boat-card>",
			};
			customElements.define("boat-card", class extends HTMLElement {
				connectedCallback() { this.attachShadow({mode: "open"}).innerHTML = "<h1>Petrel</h1><p>A ketch of twelve metres.</p>" }
			});
			(onhashchange = () => setTimeout(() => app.innerHTML = views[location.pathname + location.hash.replace(/^#\/$/, "")], 20))();`,
	})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nroot * {root}\nheader Content-Security-Policy \"script-src localhost:{port}/app.js\"\ntry_files {path} /index.html\nfile_server\n}", "root", root)
	b := newTab(t)
	for _, c := range []struct{ path, text string }{{"/status.html", "crane"}, {"/boats/7", "ketch"}, {"/", "High water"}} {
		b.visit(s.expand("http://localhost:{port}") + c.path)
		b.wantBuiltinsAnd()
		waitFor(b, `app.childElementCount`, 1)
		b.wantCall("get_current_page", `{}`, `"routePath":"`+c.path+`"`, c.text)
	}
	b.wantCall("navigate", `{"routePath": "/#/fuel"}`, `"routePath":"/#/fuel"`)
	waitFor(b, `document.querySelector("h1").textContent`, "Fuel")
	b.wantCall("get_current_page", `{}`, `"routePath":"/#/fuel"`, `"title":"Fuel"`, `"lang":"de"`, "Diesel")
	b.wantCall("get_current_page", `{"section": "hours"}`, `"markdown":"## Hours`)
	b.wantCall("navigate", `{"routePath": "/"}`, `"routePath":"/"`)
	waitFor(b, `document.querySelector("h1").textContent`, "Tides")

	// What a browser sends is for that caller alone, and has a limit.
	sendDocument := func(html string) reply {
		return s.request("POST", "/_webmcp/call/get_current_page?page=/&input=%7B%7D", html, "Content-Type: text/html")
	}
	sendDocument(article("forgery")).expect(t, 200, "forgery").expectHeader(t, "Cache-Control", "private")
	s.call("get_page", `{"routePath": "/"}`).expect(t, 200, "!forgery", "!High water")
	s.get("/index.md").expect(t, 200, "!forgery")
	b.run(`app.innerHTML = "<p>" + "wave ".repeat(1 << 20)`)
	b.wantFailure("get_current_page", `{}`, "4 MiB")
}
