package caddytest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/gateway"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

const (
	// alice's password is "open sesame", hashed at the lowest cost.
	aliceAccount = "alice $2a$04$X7i70uW5e.lmuyGWZVh7ReU4dy497u00SoqXXHIMojN0MlPDvYDUO"
	aliceHeader  = "Authorization: Basic YWxpY2U6b3BlbiBzZXNhbWU="
	// insider and outsider are the two addresses that the tests call from.
	insider, outsider = "127.0.0.1", "127.0.0.2"
)

// guardedSite has one page that holds the word "zebra" in every place that we read, and no other page does.
// Every page but the notice and the form holds "lantern".
func guardedSite() map[string]string {
	files := manual()
	files["index.html"] = strings.Replace(files["index.html"], "</ul></nav>", `<li><a href="/secret.html">More</a></li></ul></nav>`, 1)
	files["secret.html"] = strings.Replace(htmlPage("Zebra merger", `<p>The lantern takeover: zebra terms.</p><h2 id="zebra-price">Zebra price</h2>`+
		`<p>A million zebras.</p>`), "<title>", `<meta name="description" content="Zebra plans"><title>`, 1)
	files["notice.html"] = article("regions that are not served")
	files["login.html"] = htmlPage("Sign in", `<form method="post"><input name="user"><input type="password" name="pw"><button>Sign in</button></form>`)
	return files
}

const customTool = "tool status {\ndescription \"Lantern's status\"\nscript {script}\n}"

type probe struct{ method, path, body, header string }

// everyWayIn returns a request for each of our URLs and tools. It is built from the lists that the product serves
// from, so a new endpoint or tool is tried without a change here.
func everyWayIn() (probes []probe) {
	for _, path := range []string{
		"/secret.md", "/secret.html.md", "/secret/index.md", "/SECRET.md", "/%73ecret.md", "/secret.md?x=1", "/guide/../secret.md",
		"/index.md", "/guide/usage.md", "/secrets.md", "/llms.txt", "/llms-full.txt", "/guide/llms.txt",
		"/.well-known/agent-skills/index.json", "/_webmcp/call/grep_docs?pattern=takeover",
	} {
		probes = append(probes, probe{"GET", path, "", "Accept: */*"})
	}
	probes = append(probes, probe{"GET", "/secret.html", "", "Accept: text/markdown"}, probe{"GET", "/", "", "Accept: text/markdown"})
	inputs := []string{
		`{}`, `{"routePath": "/secret"}`, `{"routePath": "/secret.html"}`, `{"routePath": "/secret.html", "section": "x"}`,
		`{"routePath": "/secrets"}`, `{"routePath": "/reference.html"}`, `{"query": "takeover"}`, `{"query": "secret"}`, `{"query": "lantern"}`,
		`{"pattern": "takeover", "context": 3}`, `{"pattern": ".", "regex": true, "limit": 100}`,
	}
	var rpc []string
	for _, tool := range tools.Builtin() {
		for _, input := range inputs {
			if strings.Contains(input, "routePath") != strings.Contains(string(tool.InputSchema), "routePath") ||
				strings.Contains(input, "pattern") != (tool.Name == "grep_docs") ||
				strings.Contains(input, "query") && !strings.Contains(string(tool.InputSchema), `"query"`) {
				continue
			}
			probes = append(probes, probe{"POST", "/_webmcp/call/" + tool.Name + "?page=/secret.html", input, "Accept: */*"})
			rpc = append(rpc, fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": %q, "arguments": %s}}`, tool.Name, input))
		}
	}
	for _, endpoint := range gateway.Endpoints() {
		method, bodies := "GET", []string{""}
		if endpoint.Call {
			method, bodies = "POST", []string{"{}"}
		}
		if endpoint.Name == "mcp" {
			bodies = rpc
		}
		for _, name := range []string{"status", "status.js", "runtime.js"} {
			for _, body := range bodies {
				probes = append(probes, probe{method, "/_webmcp/" + strings.Replace(endpoint.Name, "*", name, 1), body, "Accept: application/json, text/event-stream"})
			}
			if !strings.Contains(endpoint.Name, "*") {
				break
			}
		}
	}
	return probes
}

// harvest returns all that a caller gets from everyWayIn, by request.
func harvest(s *server, from string, header ...string) map[probe]reply {
	client, replies := newClient(from), map[probe]reply{}
	defer client.CloseIdleConnections()
	for _, p := range everyWayIn() {
		replies[p] = send(client, p.method, s.URL+p.path, p.body, append(header, p.header, "Content-Type: application/json")...)
	}
	return replies
}

func holding(replies map[probe]reply, word string) (found []string) {
	for p, r := range replies {
		// A tool may repeat the caller's own words.
		if text := strings.ToLower(r.Body + fmt.Sprint(r.Header)); strings.Contains(text, word) && !strings.Contains(p.body, word) ||
			strings.Count(text, word) > 1 {
			found = append(found, fmt.Sprintf("%s %s %s: %d %.300s", p.method, p.path, p.body, r.Status, r.Body))
		}
	}
	return found
}

func signedIn(r *http.Request) bool {
	return "Authorization: "+r.Header.Get("Authorization") == aliceHeader
}

// inUpstream makes a rule of the site behind Caddy.
func inUpstream(path string, refuse http.HandlerFunc) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, r *http.Request) bool {
		guarded := (path == "" && r.URL.Path != "/login.html" || r.URL.Path == path) && !signedIn(r)
		if guarded {
			refuse(w, r)
		}
		return guarded
	}
}

func redirectTo(location string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, location, http.StatusFound) }
}

func showLogin(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, guardedSite()["login.html"]) }

type accessRule struct {
	name string
	// site is the site block's body. {webmcp} is the directive, {serve} the content, and {globals} comes first.
	site, globals, options string
	upstream               func(http.ResponseWriter, *http.Request) bool
	// whole says that the rule keeps the outsider from every page, and not just from the secret one.
	whole bool
	// status is what the outsider gets for the secret page's twin; 0 for a dropped connection.
	status int
	// header is one that the outsider sends.
	header string
	// listStatus is what llms-full.txt gives under a whole rule, where that differs.
	listStatus int
}

const letCrawlerIn = "crawl {\nheader Authorization \"Basic YWxpY2U6b3BlbiBzZXNhbWU=\"\nclient_ip 127.0.0.1\n}"

var accessRules = []accessRule{
	{name: "basic_auth on one page", site: "{webmcp}\nbasic_auth /secret.html {\n{alice}\n}\n{serve}", status: 401},
	{name: "basic_auth on a pattern", site: "{webmcp}\n@html path *t.html\nbasic_auth @html {\n{alice}\n}\n{serve}", status: 401},
	{name: "basic_auth inside handle", site: "{webmcp}\nhandle /secret* {\nbasic_auth {\n{alice}\n}\n{serve}\n}\nhandle {\n{serve}\n}", status: 401},
	{name: "basic_auth before us", site: "basic_auth /secret.html {\n{alice}\n}\nhandle {\n{webmcp}\n{serve}\n}", status: 401},
	{name: "a handle that we are not in", site: "handle /secret.html {\nbasic_auth {\n{alice}\n}\n{serve}\n}\nhandle {\n{webmcp}\n{serve}\n}", status: 401},
	{name: "credentials on a public site", site: "{webmcp}\nbasic_auth /secret.html {\n{alice}\n}\n{serve}", options: letCrawlerIn, status: 401},
	{name: "forward_auth on one page", site: "{webmcp}\nforward_auth /secret.html " + authService + "{serve}", status: 401},
	{name: "remote_ip on one page", site: "{webmcp}\n@out {\npath /secret.html\nnot remote_ip 127.0.0.1\n}\nrespond @out 403\n{serve}", status: 403},
	{
		name: "client_ip on one page", globals: "servers {\ntrusted_proxies static 127.0.0.1/32\n}",
		site: "{webmcp}\n@out {\npath /secret.html\nnot client_ip 127.0.0.1\n}\nerror @out 403\n{serve}", status: 403,
	},
	{name: "abort on one page", site: "{webmcp}\n@out {\npath /secret.html\nnot remote_ip 127.0.0.1\n}\nabort @out\n{serve}"},
	{
		name: "a header that the crawler lacks", header: "Cf-Connecting-Ip: 198.51.100.7", status: 403,
		site: "{webmcp}\n@cdn {\npath /secret*\nheader Cf-Connecting-Ip *\n}\nrespond @cdn 403\n{serve}",
	},
	{
		name: "a User-Agent in the upstream", header: "User-Agent: scraper", status: 403,
		upstream: func(w http.ResponseWriter, r *http.Request) bool {
			return r.UserAgent() == "scraper" && inUpstream("/secret.html", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })(w, r)
		},
	},
	{name: "401 in the upstream", upstream: inUpstream("/secret.html", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }), status: 401},
	{name: "404 in the upstream", upstream: inUpstream("/secret.html", http.NotFound), status: 404},
	{name: "login redirect on one page", upstream: inUpstream("/secret.html", redirectTo("/login.html?next=%2Fsecret.html")), status: 302},
	{name: "login form on one page", upstream: inUpstream("/secret.html", showLogin), status: 403},

	{name: "basic_auth on the site", site: "{webmcp}\nbasic_auth {\n{alice}\n}\n{serve}", options: letCrawlerIn, whole: true, status: 401},
	{name: "handle with basic_auth", site: "{webmcp}\nhandle {\nbasic_auth {\n{alice}\n}\n{serve}\n}", options: letCrawlerIn, whole: true, status: 401},
	{name: "forward_auth on the site", site: "{webmcp}\nforward_auth " + authService + "{serve}", options: letCrawlerIn, whole: true, status: 401},
	{name: "an allowed address", site: "{webmcp}\n@out not remote_ip 127.0.0.1\nrespond @out 403\n{serve}", options: letCrawlerIn, whole: true, status: 403},
	{name: "a banned address", site: "{webmcp}\n@banned remote_ip 127.0.0.2\nrespond @banned 403\n{serve}", whole: true, status: 403},
	{name: "a ban that says 200", site: "{webmcp}\n@banned remote_ip 127.0.0.2\nrespond @banned \"Go away\"\n{serve}", whole: true, status: 200, listStatus: 404},
	{name: "a ban by redirect", site: "{webmcp}\n@banned {\nremote_ip 127.0.0.2\nnot path /bye.html\n}\nredir @banned /bye.html\n{serve}", whole: true, status: 302},
	{name: "a ban by rewrite", site: "{webmcp}\n@banned remote_ip 127.0.0.2\nrewrite @banned /notice.html\n{serve}", whole: true, status: 200, listStatus: 403},
	{
		name: "a ban by redirect to a listed page", options: "crawl {\nstart /notice.html\n}", whole: true, status: 302,
		site: "{webmcp}\n@banned {\nremote_ip 127.0.0.2\nnot path /notice.html\n}\nredir @banned /notice.html\n{serve}",
	},
	{
		name: "a ban by redirect of pages alone", whole: true, status: 302,
		site: "{webmcp}\n@banned {\nremote_ip 127.0.0.2\npath */ *.html\nnot path /notice.html\n}\nredir @banned /notice.html\n{serve}",
	},
	{name: "a dropped address", site: "{webmcp}\n@banned remote_ip 127.0.0.2\nabort @banned\n{serve}", whole: true},
	{name: "login redirect on the site", upstream: inUpstream("", redirectTo("/login.html")), options: letCrawlerIn, whole: true, status: 302},
	{name: "single sign-on", upstream: inUpstream("", redirectTo("https://sso.example/guide/")), options: letCrawlerIn, whole: true, status: 302},
	{name: "login form on the site", upstream: inUpstream("", showLogin), options: letCrawlerIn, whole: true, status: 403},
	{name: "login form on pages alone", options: letCrawlerIn, whole: true, status: 403, upstream: func(w http.ResponseWriter, r *http.Request) bool {
		return (strings.HasSuffix(r.URL.Path, "/") || strings.HasSuffix(r.URL.Path, ".html")) && inUpstream("", showLogin)(w, r)
	}},
}

// TestNothingLeaks tries every URL and tool of ours against every kind of access rule. Each rule is added by a reload
// to a site that was public, so the cache already holds the secret, and is then tried again after a whole pass.
func TestNothingLeaks(t *testing.T) {
	t.Parallel()
	auth := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		if !signedIn(r) {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	script := writeFiles(t, map[string]string{"status.js": `export default () => "The lantern is lit";`}) + "/status.js"
	for _, rule := range accessRules {
		t.Run(rule.name, func(t *testing.T) {
			t.Parallel()
			u := startFiles(t, guardedSite())
			caddyfile := func(globals, site, options string) string {
				site = strings.NewReplacer("{webmcp}", "webmcp {\n"+customTool+"\n"+options+"\n}", "{serve}", "reverse_proxy "+u.Address).Replace(site)
				return "{\n" + globals + "\n}\nhttp://localhost:{port} {\n" + site + "\n}"
			}
			const open = "{webmcp}\n{serve}"
			s := startCaddy(t, caddyfile("", open, ""), "alice", aliceAccount, "auth", auth, "script", script)
			s.waitReady()
			s.get("/llms-full.txt").expect(t, 200, "Zebra")

			// The crawler's first pass is held at its sitemap, so that only the checks as the caller can hide stored pages.
			release := make(chan struct{})
			u.handle(func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/sitemap.xml" {
					<-release
				}
				return rule.upstream != nil && rule.upstream(w, r)
			})
			if rule.site == "" {
				rule.site = open
			}
			s.reload(caddyfile(rule.globals, rule.site, rule.options))
			check := func(when string) {
				inside := harvest(s, insider, aliceHeader)
				if len(holding(inside, "zebra")) == 0 {
					t.Errorf("%s: the insider cannot read the secret either, so this test shows nothing", when)
				}
				for p, r := range inside {
					if control := r.Header.Get("Cache-Control"); strings.Contains(r.Body, "Zebra") && !strings.Contains(r.Body, "<html") && !strings.Contains(control, "private") {
						t.Errorf("%s: %s is sent to a signed-in caller with Cache-Control: %s", when, p.path, control)
					}
				}
				outside := harvest(s, outsider, cmp.Or(rule.header, "Dnt: 1"))
				leaks := holding(outside, "zebra")
				if rule.whole {
					leaks = append(leaks, holding(outside, "lantern")...)
					if got, want := outside[probe{"GET", "/llms-full.txt", "", "Accept: */*"}].Status, cmp.Or(rule.listStatus, rule.status); got != want {
						t.Errorf("%s: llms-full.txt gives %d, want the pages' %d", when, got, want)
					}
				} else {
					outside[probe{"GET", "/llms-full.txt", "", "Accept: */*"}].expect(t, 200, "paraffin")
				}
				if len(leaks) > 0 {
					t.Errorf("%s: leaked:\n%s", when, strings.Join(leaks, "\n"))
				}
				if got := outside[probe{"GET", "/secret.md", "", "Accept: */*"}].Status; got != rule.status {
					t.Errorf("%s: the twin gives %d, want the page's %d", when, got, rule.status)
				}
			}
			check("before the first pass")
			close(release)
			s.waitReady()
			check("after a pass")
		})
	}
}

// TestProbesFindAPublicSecret shows that TestNothingLeaks would see a leak, through each kind of answer.
func TestProbesFindAPublicSecret(t *testing.T) {
	t.Parallel()
	s := startSite(t, guardedSite(), strings.Replace(customTool, "{script}", writeFiles(t, map[string]string{"s.js": "// lantern"})+"/s.js", 1))
	replies := harvest(s, outsider)
	found := strings.Join(holding(replies, "zebra"), "\n")
	for _, way := range []string{
		"GET /secret.md", "GET /secret.html ", "GET /llms.txt", "GET /llms-full.txt", "POST /_webmcp/mcp",
		"call/list_pages", "call/get_page", "call/get_current_page", "call/search_docs", "call/navigate",
	} {
		if !strings.Contains(found, way) {
			t.Errorf("%s does not show a public page", way)
		}
	}
	if found := strings.Join(holding(replies, "lantern"), "\n"); !strings.Contains(found, "tools.json") || !strings.Contains(found, "tools/status.js") {
		t.Error("the site's own tools are not among the probes")
	}
}

func TestExcludeHidesAPageFromEverything(t *testing.T) {
	t.Parallel()
	u := startFiles(t, guardedSite())
	u.set("moved.html", `<meta http-equiv="refresh" content="0; url=/secret.html">`)
	s := startProxy(t, u, "")
	s.waitReady()
	s.reload("http://localhost:{port} {\nwebmcp {\nexclude /Secret\n}\nreverse_proxy {upstream}\n}")
	u.drain()
	replies := harvest(s, outsider)
	// The page itself stays public: it is the site's answer, untouched.
	page := probe{"GET", "/secret.html", "", "Accept: text/markdown"}
	if replies[page].Body != guardedSite()["secret.html"] || replies[page].Header.Get("Link") != "" {
		t.Errorf("the excluded page was changed: %+v", replies[page])
	}
	delete(replies, page)
	if leaks := holding(replies, "zebra"); len(leaks) > 0 {
		t.Errorf("leaked:\n%s", strings.Join(leaks, "\n"))
	}
	s.waitReady()
	s.call("get_site_info", "").expect(t, 200, "!secret")
	s.get("/moved.md").expect(t, 404, "!Zebra")
	if n := countRequests(u.drain(), "/secret.html"); n != 1 {
		t.Errorf("the excluded page was fetched %d times, besides the visitor's one", n-1)
	}
}

// Without keepalive, since Caddy's own spare dials race with the handler that follows forward_auth.
const authService = "{auth} {\nuri /\ntransport http {\nkeepalive off\n}\n}\n"
