package caddytest

import "testing"

const doubleTool = "webmcp {\ntool double {\ndescription Doubles.\nparam n integer N. required\nparam unit string Unit.\nscript {root}/tool.js\n}\n}\n"

// TestBrowserVariants covers browsers and policies that differ from plain Chromium on a plain page.
func TestBrowserVariants(t *testing.T) {
	needBrowser(t)
	files := harbor("")
	files["tool.js"] = `export default (input) => Object.keys(input) + "=" + 2 * input.n`
	site := serveFiles(t, files, doubleTool+`header /guide/install.html Integrity-Policy "blocked-destinations=(script)"`)

	t.Run("a frozen modelContext that waits for late tools", func(t *testing.T) {
		b := newTab(t)
		b.beforeEachPage(`const native = document.modelContext;
			Object.defineProperty(document, "modelContext", {value: Object.freeze({
				registerTool: (...args) => native.registerTool(...args),
				getTools: () => native.getTools(),
				waitForToolsUntil(promise) { window.settled = promise.then(() => native.getTools()) },
			})})`)
		b.visit(site)
		waitFor(b, `(await settled).some(tool => tool.name === "double")`, true)
		b.wantBuiltinsAnd("double")
		b.wantCall("get_current_page", `{}`, "boats")
		b.wantQuiet()
	})

	t.Run("Integrity-Policy", func(t *testing.T) {
		b := openTab(t, site+"/guide/install.html")
		b.wantBuiltinsAnd("double")
		b.wantCall("double", `{"n": 2, "unit": null}`, `"text":"n=4"`)
		b.wantQuiet()
	})

	t.Run("outputSchema", func(t *testing.T) {
		b := openTab(t, site)
		b.run(`const {registerWebMcpTool} = await import("/_webmcp/runtime.js");
			await registerWebMcpTool({name: "count", description: "Counts.", outputSchema: {type: "object"},
				execute: ({fail}) => fail ? new Error("broken") : {count: 1}}).ready`)
		if got := b.call("count", `{}`); got != `{"count":1}` {
			t.Errorf("got %s, want the value unwrapped", got)
		}
		b.wantFailure("count", `{"fail": true}`, "broken")
	})

	t.Run("no WebMCP until a late script brings it", func(t *testing.T) {
		b := newTab(t)
		// Timeouts run a hundred times as fast.
		b.beforeEachPage(`window.native = document.modelContext;
			delete Document.prototype.modelContext;
			const {setTimeout: later, setInterval: start, clearInterval: stop} = window;
			window.polls = new Set();
			window.setTimeout = (run, delay) => later(run, delay / 100);
			window.setInterval = (...args) => { const id = start(...args); polls.add(id); window.polled = true; return id };
			window.clearInterval = id => { polls.delete(id); stop(id) }`)
		b.visit(site)
		waitFor(b, `window.polled && polls.size === 0`, true)
		b.run(`document.head.append(Object.assign(document.createElement("script"), {src: "data:text/javascript,document.modelContext = native"}))`)
		b.wantBuiltinsAnd("double")
	})
}
