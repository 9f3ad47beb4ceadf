package caddytest

import (
	"os/exec"
	"strings"
	"testing"
)

// countRegistrations records each definition that reaches the browser under the name "probe".
const countRegistrations = `window.registrations = [];
	ModelContext.prototype.registerTool = new Proxy(ModelContext.prototype.registerTool, {apply(real, context, args) {
		if (args[0].name === "probe") registrations.push(args[0]);
		return real.apply(context, args);
	}})`

func TestBrowserReactHooks(t *testing.T) {
	needBrowser(t)
	files := harbor("")
	files["polyfill.js"] = fileText(t, nodeModule(t, "@mcp-b/webmcp-polyfill/dist/index.iife.js"))
	versions := map[string][]string{"18": {"--alias:react=react-18", "--alias:react-dom=react-dom-18"}, "19": nil}
	for version, aliases := range versions {
		esbuild := exec.Command(nodeModule(t, ".bin/esbuild"), append(aliases, "--bundle", "--jsx=automatic", "testdata/browser/react-app.js")...)
		esbuild.Stderr = t.Output()
		bundle, err := esbuild.Output()
		if err != nil {
			t.Fatal(err)
		}
		files[version+".js"] = string(bundle)
		files[version+".html"] = harbor(`<script defer src="/` + version + `.js"></script>`)["index.html"]
	}
	site := serveFiles(t, files, "webmcp\nheader /*.html Permissions-Policy {query.policy}")

	for version := range versions {
		open := func(t *testing.T, query, prelude string) *tab {
			b := newTab(t)
			b.beforeEachPage(prelude)
			b.visit(site + "/" + version + ".html" + query)
			if got := evalAs[string](b, "version"); !strings.HasPrefix(got, version) {
				t.Fatalf("the page has React %s", got)
			}
			return b
		}
		t.Run(version+"/lifecycle", func(t *testing.T) {
			b := open(t, "", countRegistrations)
			testHookLifecycle(b, "useWebMCP", "true true none", "true false SecurityError")
			testHookLifecycle(b, "useWebMcpTool", "registered none", "error SecurityError")
			testHookOptions(b)
		})
		t.Run(version+"/forbidden", func(t *testing.T) {
			b := open(t, "?policy=tools%3D()", "")
			b.run(`render({hook: "useWebMCP"})`)
			waitFor(b, `state()`, "true false NotAllowedError")
			b.run(`render({hook: "useWebMcpTool"})`)
			waitFor(b, `state()`, "error NotAllowedError")
		})
		t.Run(version+"/late polyfill", func(t *testing.T) {
			b := open(t, "", `delete Document.prototype.modelContext; delete window.ModelContext`)
			b.run(`render({hook: "useWebMCP"})`)
			waitFor(b, `state()`, "false false none")
			b.run(`render({hook: "useWebMcpTool", exposedTo: ["https://agent.example"]})`)
			waitFor(b, `state()`, "unsupported none")
			b.run(`document.head.append(Object.assign(document.createElement("script"), {src: "/polyfill.js"}))`)
			waitFor(b, `state()`, "registered none")
			b.wantBuiltinsAnd("probe")
			b.wantQuiet()
		})
	}
}

// rerender renders the probe with props, and wants it to settle in a state after so many registrations.
func (b *tab) rerender(props, state string, registrations int) {
	b.t.Helper()
	b.run(`registrations.length = 0; render({` + props + `})`)
	waitFor(b, `state()`, state)
	if got := evalAs[int](b, `registrations.length`); got != registrations {
		b.t.Errorf("{%s}: %d registrations, want %d", props, got, registrations)
	}
}

// testHookLifecycle checks the rules that both hooks follow.
func testHookLifecycle(b *tab, hook, registered, refused string) {
	props := `hook: "` + hook + `"`
	b.rerender(props, registered, 2) // StrictMode mounts twice.
	b.wantBuiltinsAnd("probe")
	b.wantCall("probe", `{}`, `{"content":[{"type":"text","text":"first"}]}`)
	b.wantFailure("probe", `{"fail": true}`, "broken")

	b.rerender(props+`, answer: "second", reversed: true, exposedTo: []`, registered, 0)
	b.wantCall("probe", `{}`, "second")
	for _, change := range []string{
		`description: "Other."`, `title: "Probe"`, `annotations: {readOnlyHint: true}`, `inputSchema: {type: "object"}`,
		`exposedTo: ["https://agent.example"]`, `outputSchema: {type: "string"}`,
	} {
		props += ", " + change
		b.rerender(props, registered, 1)
		b.rerender(props, registered, 0)
	}
	b.rerender(props+`, exposedTo: ["*"]`, refused, 1)
	b.wantBuiltinsAnd()
	b.rerender(props, registered, 1)
	waitFor(b, `registrations[0].title + " " + registrations[0].outputSchema.type`, "Probe string")
	b.rerender(props+`, name: "renamed"`, registered, 0)
	b.wantBuiltinsAnd("renamed")

	b.rerender(props+`, name: "get_page"`, registered, 0)
	b.wantCall("get_page", `{}`, "first")
	b.run(`render(null)`)
	b.wantBuiltinsAnd()
	b.wantCall("get_page", `{"routePath": "/"}`, "boats")
	b.wantQuiet()
}

// testHookOptions checks what only one hook has, and the rest of the package.
func testHookOptions(b *tab) {
	b.rerender(`hook: "useWebMcpTool", deps: [1]`, "registered none", 2)
	waitFor(b, `states.slice(-2).join()`, "registering none,registered none")
	b.rerender(`hook: "useWebMcpTool", deps: [1]`, "registered none", 0)
	b.rerender(`hook: "useWebMcpTool", deps: [3]`, "registered none", 1)
	b.rerender(`hook: "useWebMcpTool", deps: [3], inputSchema: {default: 1n}`, "error TypeError", 1)

	b.rerender(`hook: "useWebMCP", enabled: false`, "true false none", 0)
	b.wantBuiltinsAnd()
	b.rerender(`hook: "useWebMCP"`, "true true none", 1)
	b.rerender(`hook: "useWebMCP", formatOutput: (result, {mark}) => result + mark, onError: error => { window.seen = error.message }`, "true true none", 0)
	b.wantCall("probe", `{"mark": "!"}`, `"first!"`)
	b.wantFailure("probe", `{"fail": true}`, "broken")
	waitFor(b, `window.seen`, "broken")
	b.rerender(`hook: "useWebMCP", enabled: false`, "true false none", 0)
	b.wantBuiltinsAnd()

	b.run(`renderExample()`)
	b.wantBuiltinsAnd("increment")
	b.wantCall("increment", `{}`, `{\"count\":1}`)
	waitFor(b, `state()`, "1")
	b.wantCall("increment", `{}`, `{\"count\":2}`)

	// The bundled package and the served runtime keep one stack of providers.
	b.run(`const provider = group => ({search: () => [{group, result: []}]});
		registerSearchProvider(provider("bundled"));
		window.remove = (await import("/_webmcp/runtime.js")).registerSearchProvider(provider("served"))`)
	b.wantCall("search_docs", `{"query": "a"}`, "served")
	b.run(`remove()`)
	b.wantCall("search_docs", `{"query": "a"}`, "bundled")
	b.wantQuiet()
}
