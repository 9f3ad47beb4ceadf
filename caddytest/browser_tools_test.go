package caddytest

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"
)

// harbor is a small site. Head goes into the head of each page.
func harbor(head string) map[string]string {
	page := func(title, body string) string {
		return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>` + title + ` | Harbor</title>` + head + `</head><body>
			<nav><a href="/">Home</a> <a href="/guide/install.html">Install</a> <a href="/guide/moor/">Mooring</a></nav>
			<main><h1>` + title + `</h1>` + body + `</main></body></html>`
	}
	return map[string]string{
		"index.html":            page("Welcome", `<p>Harbor keeps boats safe.</p>`),
		"guide/install.html":    page("Install", `<p>Fetch the anchor first.</p><h2 id="linux">On Linux</h2><pre><code>apt install harbor</code></pre>`),
		"guide/moor/index.html": page("Mooring", `<p>Tie a bowline. See <a href="/guide/café.html">the café</a>.</p>`),
		"guide/café.html":       page("Café", `<p style="height: 200vh">Coffee is served.</p><h2 id="menu">Menu</h2><p>Espresso.</p>`),
	}
}

// serveFiles serves files behind the given directives, and returns the site's URL once it is crawled.
func serveFiles(t *testing.T, files map[string]string, directives string) string {
	t.Helper()
	s := startCaddy(t, "http://localhost:{port} {\n"+directives+"\nroot * {root}\nfile_server\n}", "root", writeFiles(t, files))
	s.waitReady()
	return s.URL
}

func fileText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestBrowserCallsEveryBuiltinTool(t *testing.T) {
	b := newTab(t)
	b.visit(serveFiles(t, harbor(""), "webmcp") + "/guide/install.html")
	b.wantBuiltinsAnd()

	waitFor(b, `(await document.modelContext.getTools()).map(({annotations: a}) => a.readOnlyHint + "/" + a.untrustedContentHint).join(" ")`,
		"true/true true/true true/true true/true true/true false/true true/true")
	b.wantCall("get_site_info", `{}`, `"lang":"en"`, `"pages":4`)
	b.wantCall("list_pages", `{"query": "linux"}`, `"total":1`, `"routePath":"/guide/install.html"`)
	b.wantCall("get_page", `{"routePath": "/guide/moor"}`, `"title":"Mooring"`, "Tie a bowline")
	b.wantCall("get_current_page", `{}`, `"title":"Install"`, "Fetch the anchor")
	b.wantCall("search_docs", `{"query": "espresso"}`, `[{"group":`, `.html#menu"`)
	b.wantCall("grep_docs", `{"pattern": "apt install"}`, `"total":1`, `"link":"/guide/install.html#linux"`)
	b.wantCall("navigate", `{"routePath": "/guide/install#linux"}`, `"routePath":"/guide/install.html#linux"`, `"title":"On Linux"`)

	for _, name := range builtinTools {
		b.wantFailure(name, `{"surprise": 1}`)
	}
	b.wantFailure("list_pages", `{"limit": 0}`, "limit")
	b.wantFailure("get_page", `{"routePath": "/guide/instal"}`, "/guide/install.html")
	b.wantFailure("get_current_page", `{"section": 7}`, "section")
	b.wantFailure("search_docs", `{}`, "query")
	for _, elsewhere := range []string{"https://other.example/", "//other.example/", `/\\other.example/`, "javascript:void 0", "/nowhere"} {
		b.wantFailure("navigate", `{"routePath": "`+elsewhere+`"}`)
	}
	waitFor(b, `location.pathname + location.hash`, "/guide/install.html#linux")
	b.wantOneResponseEach()
	b.wantQuiet()
}

func TestBrowserFollowsPrefixDisableAndBase(t *testing.T) {
	b := newTab(t)
	files := harbor("")
	files["guide/index.html"] = files["index.html"]
	b.visit(serveFiles(t, files, "webmcp /guide/* {\ntool_prefix docs_\ndisable grep_docs list_pages search_docs get_site_info\n}") + "/guide/moor/")
	b.wantTools("docs_get_current_page", "docs_get_page", "docs_navigate")
	b.wantCall("docs_get_current_page", `{}`, "bowline")
}

func TestBrowserExplainsTheSitesRefusal(t *testing.T) {
	b := newTab(t)
	b.visit(serveFiles(t, harbor(""), `webmcp
		@banned header Cookie state=banned
		respond @banned "<h1>Go away</h1>" 403
		@expired header Cookie state=expired
		redir @expired https://login.example/`))
	b.wantBuiltinsAnd()
	b.run(`document.cookie = "state=banned"`)
	b.wantFailure("search_docs", `{"query": "anchor"}`, "403")
	b.run(`document.cookie = "state=expired"`)
	b.wantFailure("search_docs", `{"query": "anchor"}`)
}

func TestBrowserExposesToolsOnlyToListedOrigins(t *testing.T) {
	b := newTab(t)
	// The agent's page answers each message with the tools that it sees, and what get_current_page gave.
	agent := func() string {
		return "http://" + startUpstream(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			fmt.Fprint(w, `<script>
				async function look(origin) {
					const tools = await document.modelContext.getTools({fromOrigins: [origin]}).catch(() => []);
					const tool = tools.find(tool => tool.name === "get_current_page");
					return tools.length + " " + (tool ? JSON.parse(await document.modelContext.executeTool(tool, {})).title : "none");
				}
				onmessage = async ({origin, source}) => source.postMessage(await look(origin), origin);
			</script>`)
		})
	}
	listed, forOneTool, stranger := agent(), agent(), agent()
	site := serveFiles(t, harbor(""), fmt.Sprintf("webmcp {\nexposed_to %s\ntool ping {\ndescription Pings.\nexposed_to %s\nrequest GET /\n}\n}", listed, forOneTool))
	const addFrame = `const frame = Object.assign(document.createElement("iframe"), {src: %q, allow: "tools"});
		await new Promise(loaded => { frame.onload = loaded; document.body.append(frame) });`

	for origin, want := range map[string]string{listed: "8 Welcome", forOneTool: "1 none", stranger: "0 none"} {
		b.visit(site)
		b.wantBuiltinsAnd("ping")
		b.run(fmt.Sprintf(addFrame, origin))
		waitFor(b, `await new Promise(resolve => { onmessage = event => resolve(event.data); frames[0].postMessage("", "*") })`, want)
	}

	// With the agent on top, the policy header has no say: exposedTo alone keeps the stranger out.
	for origin, want := range map[string]string{listed: "8 Welcome", stranger: "0 none"} {
		b.visit(origin)
		b.run(fmt.Sprintf(addFrame, site) + `await new Promise(resolve => setTimeout(resolve, 200))`)
		waitFor(b, fmt.Sprintf(`await look(%q)`, site), want)
	}
}

func TestBrowserLetsTheSitesToolWin(t *testing.T) {
	b := newTab(t)
	const own = `window.own = (name) => {
		const controller = new AbortController();
		const ready = document.modelContext.registerTool({name, description: "Own.", execute: () => ({own: true})}, {signal: controller.signal});
		return ready.then(() => () => controller.abort());
	};`
	b.beforeEachPage(own + `window.early = own("get_page")`)
	b.visit(serveFiles(t, harbor(""), "webmcp"))
	b.run(`window.removals = [await early, await own("search_docs")];
		document.body.insertAdjacentHTML("beforeend", '<form toolname="list_pages" tooldescription="Own."><button>List</button></form>')`)
	const owned = `(await document.modelContext.getTools()).filter(tool => tool.description === "Own.").map(tool => tool.name).join(" ")`
	waitFor(b, owned, "get_page list_pages search_docs")
	b.wantBuiltinsAnd()
	b.wantCall("get_page", `{}`, `{"own":true}`)
	b.wantCall("search_docs", `{}`, `{"own":true}`)

	b.run(`removals.forEach(remove => remove()); document.querySelector("form").remove()`)
	waitFor(b, owned, "")
	b.wantBuiltinsAnd()
	b.wantCall("get_page", `{"routePath": "/"}`, "boats")

	// A registration that the browser refuses takes nothing from us.
	waitFor(b, `await document.modelContext.registerTool({name: "navigate", description: "", execute() {}}).catch(error => error.name)`, "InvalidStateError")
	b.wantBuiltinsAnd()
	b.wantQuiet()
}

func TestBrowserReportsRefusedRegistrationsOnce(t *testing.T) {
	b := newTab(t)
	site := serveFiles(t, harbor(""), "webmcp")
	// Another origin's frame may not register tools unless it is allowed to. Both are on one site, and so in one process.
	other := startUpstream(t, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><iframe src=%q></iframe>`, site)
	})
	b.visit(strings.Replace("http://"+other, "127.0.0.1", "localhost", 1))
	time.Sleep(300 * time.Millisecond)
	b.eventually(func() string {
		if reports := strings.Count(strings.Join(b.logged(), "\n"), "webmcp: cannot register"); reports != len(builtinTools) {
			return fmt.Sprintf("%d refusals were reported", reports)
		}
		return ""
	})
}

func TestBrowserWithoutWebMCPThenWithAPolyfill(t *testing.T) {
	b := newTab(t)
	files := harbor("")
	files["polyfill.js"] = fileText(t, nodeModule(t, "@mcp-b/webmcp-polyfill/dist/index.iife.js"))
	b.beforeEachPage(`delete Document.prototype.modelContext; delete window.ModelContext`)
	b.visit(serveFiles(t, files, "webmcp {\nexposed_to https://agent.example\ntool home {\ndescription Reads.\nrequest GET /\n}\n}"))
	time.Sleep(300 * time.Millisecond)
	if requests := b.requested(); len(requests) != 2 {
		t.Errorf("want the page and the bootstrap alone, got %q", requests)
	}
	waitFor(b, `(await import("/_webmcp/runtime.js")).registerWebMcpTool({name: "a", description: "A.", execute() {}}) === undefined`, true)

	b.run(`document.head.append(Object.assign(document.createElement("script"), {src: "/polyfill.js"}))`)
	b.wantBuiltinsAnd("home")
	b.run(`window.call = async name => document.modelContext.executeTool((await document.modelContext.getTools()).find(tool => tool.name === name), "{}");
		const {registerWebMcpTool} = await import("/_webmcp/runtime.js");
		window.own = registerWebMcpTool({name: "get_page", description: "Own.", execute: (_, {signal}) => signal.aborted}, {exposedTo: ["https://agent.example"]});
		await own.ready`)
	waitFor(b, `JSON.parse(await call("get_current_page")).title`, "Welcome")
	waitFor(b, `(await call("home")).includes("boats")`, true)
	waitFor(b, `JSON.parse(await call("get_page")).content[0].text`, "false")
	b.run(`own.unregister()`)
	b.wantBuiltinsAnd("home")
	b.wantQuiet()
}

func TestBrowserIgnoresABaseOnAnotherOrigin(t *testing.T) {
	b := newTab(t)
	site := serveFiles(t, harbor(`<base href="https://cdn.example/" target="_blank">`), "webmcp")
	b.visit(site)
	b.wantBuiltinsAnd()
	b.wantCall("navigate", `{"routePath": "/guide/install.html"}`)
	waitFor(b, `location.href`, site+"/guide/install.html")
	b.wantBuiltinsAnd()
	b.wantCall("navigate", `{"routePath": "/guide/install.html#linux"}`)
	waitFor(b, `location.href`, site+"/guide/install.html#linux")
	b.wantCall("navigate", `{"routePath": "/guide/install.html"}`)
	waitFor(b, `location.href`, site+"/guide/install.html")
}
