package caddytest

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/webmcp"
)

func TestBrowserRunsRequestTools(t *testing.T) {
	b := newTab(t)
	echo := "http://" + startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.URL.Path == "/api/down" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprintf(w, "[%s %s %s]", r.Method, r.RequestURI, strings.ReplaceAll(string(body), `"`, "'"))
	})
	b.visit(serveFiles(t, harbor(""), `webmcp {
			tool find {
				description Finds.
				title Find
				read_only
				param path string "Where." required
				param query string "What."
				param tags array "More."
				request GET /api/{path}?v=1&q={query}
			}
			tool report {
				description Reports.
				consequential
				untrusted_content
				input_schema `+"`"+`{"type": "object", "properties": {"id": {"type": "integer"}, "text": {"maxLength": 9}}, "required": ["id"]}`+"`"+`
				request POST /api/reports/{id}
			}
			tool leave {
				description Leaves.
				request GET /away
			}
		}
		redir /away `+echo+`
		reverse_proxy /api/* `+echo))
	b.wantBuiltinsAnd("find", "report", "leave")
	waitFor(b, `(await document.modelContext.getTools()).filter(tool => /find|report/.test(tool.name))
		.map(({title, annotations: a}) => [title, a.readOnlyHint, a.consequentialHint, a.untrustedContentHint]).join(" ")`,
		"Find,true,false,false ,false,true,true")

	b.wantCall("find", `{"path": "a"}`, `[GET /api/a?v=1 ]`)
	b.wantCall("find", `{"path": "a/b?c#é", "query": "{env.HOME}&x={path} $&", "tags": ["x y", 2]}`,
		`[GET /api/a%2Fb%3Fc%23%C3%A9?v=1&q=%7Benv.HOME%7D%26x%3D%7Bpath%7D%20%24%26&tags=x%20y&tags=2 ]`)
	b.wantCall("report", `{"id": 7, "text": "{host}"}`, `[POST /api/reports/7 {'text':'{host}'}]`)
	b.wantFailure("find", `{"path": "down"}`, "HTTP 503", "[GET /api/down")
	b.wantFailure("leave", `{}`, "redirects elsewhere")

	before := len(b.requested())
	b.wantFailure("find", `{"path": ".."}`, "part of a path")
	b.wantFailure("find", `{"path": "a", "surprise": 1}`, "surprise")
	b.wantFailure("report", `{"id": 7, "text": "far too long"}`, "text must be a value with a length of at most 9")
	for _, url := range b.requested()[before:] {
		if !strings.Contains(url, "/_webmcp/check/") {
			t.Errorf("invalid input led to a request for %s", url)
		}
	}
}

func TestBrowserRunsScriptToolsUnderStrictPolicies(t *testing.T) {
	needBrowser(t)
	const inline = "window.ownScriptRan = true"
	digest := sha256.Sum256([]byte(inline))
	hash := "'sha256-" + base64.StdEncoding.EncodeToString(digest[:]) + "'"
	policies := map[string]string{
		"self":           "default-src 'none'; script-src 'self' 'nonce-abc123'",
		"strict-dynamic": "default-src 'none'; script-src 'nonce-abc123' 'strict-dynamic'; require-trusted-types-for 'script'",
		"nonce":          "default-src 'none'; script-src 'nonce-abc123'",
		"hashes":         "default-src 'none'; script-src " + hash,
		"hashes-dynamic": "default-src 'none'; script-src " + hash + " 'strict-dynamic'; require-trusted-types-for 'script'",
	}
	files := harbor("")
	files["tool.js"] = `export default ({n}, {signal}) => signal.aborted || {twice: 2 * n}`
	directives := "webmcp {\ntool double {\ndescription Doubles.\nparam n integer N. required\nscript {root}/tool.js\n}\n}"
	for name, policy := range policies {
		files[name+".html"] = harbor(`<script nonce="abc123">` + inline + `</script>`)["index.html"]
		directives += fmt.Sprintf("\nheader /%s.html Content-Security-Policy %q", name, policy)
	}
	site := serveFiles(t, files, directives)
	for name := range policies {
		t.Run(name, func(t *testing.T) {
			b := openTab(t, site+"/"+name+".html")
			b.wantBuiltinsAnd("double")
			b.wantFailure("double", `{"n": "2"}`, "integer")
			if slices.ContainsFunc(b.requested(), func(url string) bool { return strings.HasSuffix(url, "double.js") }) {
				t.Error("the script was loaded before it was needed")
			}
			b.wantCall("double", `{"n": 2}`, `{"content":[{"type":"text","text":"{\"twice\":4}"}]}`)
			b.wantCall("double", `{"n": 3}`, `:6}`)
			b.wantCall("navigate", `{"routePath": "/guide/café"}`)
			waitFor(b, `document.title`, "Café | Harbor")
			b.wantQuiet()
		})
	}
}

func TestBrowserOffersToolsWhereTheyApply(t *testing.T) {
	b := newTab(t)
	files := harbor(`<script defer src="/routers.js" data-kind="delegated"></script>`)
	files["routers.js"] = fileText(t, "testdata/browser/routers.js")
	tool := func(name, condition string) string {
		return fmt.Sprintf("tool %s {\ndescription Any.\n%s\nrequest GET /\n}\n", name, condition)
	}
	b.visit(serveFiles(t, files, "webmcp {\n"+tool("guide", "paths /guide/*")+tool("two", "paths /guide/moor /guide/café.html")+
		tool("code", "when pre > code")+tool("dark", "when html.dark")+tool("broken", "when a:no-such-class")+"}"))
	b.wantBuiltinsAnd()
	b.wantCall("navigate", `{"routePath": "/guide/install"}`)
	b.wantBuiltinsAnd("guide", "code")
	b.run(`document.querySelector("a[href='/guide/moor/']").click()`)
	b.wantBuiltinsAnd("guide", "two")
	b.run(`history.pushState(null, "", "/elsewhere"); document.documentElement.className = "dark"`)
	b.wantBuiltinsAnd("dark")
	b.run(`history.pushState(null, "", "/guide/café.html")`)
	b.wantBuiltinsAnd("guide", "two", "dark")
	if logged := b.logged(); len(logged) != 1 || !strings.Contains(logged[0], "cannot register broken") {
		t.Errorf("want one report, of the bad selector; got %q", logged)
	}
}

func TestBrowserRuntime(t *testing.T) {
	b := newTab(t)
	b.visit(serveFiles(t, harbor(""), "webmcp"))
	b.run(`Object.assign(window, await import("/_webmcp/runtime.js"));
		const outcomes = {
			content: () => ({content: [{type: "text", text: "as is"}]}), nothing() {}, empty: () => "", number: () => 42,
			thrown() { throw new Error("broken") }, returned: () => new Error("returned"), bigint: () => 1n,
			slow: signal => new Promise(resolve => { window.waiting = true; signal.onabort = () => resolve(window.cancelled = true) }),
		};
		window.handle = registerWebMcpTool({
			name: "give", title: "Give", description: "Gives.", annotations: {readOnlyHint: true},
			execute: ({what}, {signal}) => outcomes[what](signal),
		});
		await handle.ready`)
	waitFor(b, `(await document.modelContext.getTools()).filter(tool => tool.title === "Give" && tool.annotations.readOnlyHint).length`, 1)
	b.wantCall("give", `{"what": "content"}`, `{"content":[{"type":"text","text":"as is"}]}`)
	b.wantCall("give", `{"what": "nothing"}`, `{"content":[]}`)
	b.wantCall("give", `{"what": "empty"}`, `{"content":[{"type":"text","text":""}]}`)
	b.wantCall("give", `{"what": "number"}`, `{"content":[{"type":"text","text":"42"}]}`)
	b.wantFailure("give", `{"what": "thrown"}`, `"broken"`)
	b.wantFailure("give", `{"what": "returned"}`, `"returned"`)
	b.wantFailure("give", `{"what": "bigint"}`, "BigInt")

	id := b.invoke("give", `{"what": "slow"}`)
	waitFor(b, `window.waiting`, true)
	command(b, webmcp.CancelInvocation, webmcp.CancelInvocationParams{InvocationID: id})
	waitFor(b, `window.cancelled`, true)

	b.run(`handle.unregister(); registerWebMcpTool({name: "brief", description: "Goes at once.", execute() {}}).unregister()`)
	waitFor(b, `handle.signal.aborted`, true)
	b.wantBuiltinsAnd()
	b.wantQuiet()

	waitFor(b, `await registerWebMcpTool({name: "a", description: "A.", execute() {}}, {exposedTo: ["*"]}).ready.catch(error => error.name)`, "SecurityError")
	if logged := b.logged(); len(logged) != 1 || !strings.Contains(logged[0], "cannot register a") {
		t.Errorf("want one report of the refusal, got %q", logged)
	}
	b.wantBuiltinsAnd()
}

func TestBrowserSearchProviders(t *testing.T) {
	b := newTab(t)
	b.visit(serveFiles(t, harbor(""), "webmcp"))
	b.wantBuiltinsAnd()
	b.run(`const {registerSearchProvider} = await import("/_webmcp/runtime.js");
		window.asked = 0;
		window.remove = ["first", "second", "third"].map(group => registerSearchProvider({async search(query, limit) {
			asked++;
			if (query === "fail") throw new Error("the index is down");
			return [{group, result: [query, limit]}];
		}}))`)
	b.wantFailure("search_docs", `{"query": "a", "limit": 21}`, "limit")
	b.wantFailure("search_docs", `{"query": 1}`, "query")
	waitFor(b, `asked`, 0)
	b.wantFailure("search_docs", `{"query": "fail"}`, "the index is down")
	b.wantCall("search_docs", `{"query": "anchor"}`, `[{"group":"third","results":["anchor",10]}]`)
	b.run(`remove[1](); remove[1]()`)
	b.wantCall("search_docs", `{"query": "anchor", "limit": 3}`, `[{"group":"third","results":["anchor",3]}]`)
	b.run(`remove[2]()`)
	b.wantCall("search_docs", `{"query": "anchor"}`, `"group":"first"`)
	b.run(`remove[0]()`)
	b.wantCall("search_docs", `{"query": "anchor"}`, "/guide/install.html")
}

func TestBrowserRunsTheCustomToolsExample(t *testing.T) {
	b := newTab(t)
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	relocate := strings.NewReplacer(":8080", ":{port}", " examples/", " "+root+"/examples/")
	b.visit(startCaddy(t, relocate.Replace(fileText(t, "../examples/custom-tools/Caddyfile"))).URL)
	b.wantBuiltinsAnd("service_status", "get_example", "set_theme")
	b.wantCall("service_status", `{"service": "billing"}`, "maintenance")
	b.wantCall("get_example", `{"number": 1}`, "curl http")
	b.wantFailure("get_example", `{"number": 2}`, "from 1 to 1")
	b.wantCall("set_theme", `{"theme": "dark"}`, "now dark")
	b.wantQuiet()
}
