package caddytest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/caddywebmcp/caddy-webmcp/search"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// referenceManual adds to the manual a page of settings, one of 1,223 operations, and a Japanese edition.
func referenceManual() map[string]string {
	files := manual()
	var operations strings.Builder
	for i := range 1223 {
		if i%100 == 0 {
			fmt.Fprintf(&operations, `<h2 id="group-%d">Group %[1]d</h2>`, i/100)
		}
		fmt.Fprintf(&operations, `<h3 id="operation-%d">Fetch "lamp" number %[1]d</h3><p>Returns it.</p>`, i)
	}
	files["reference.html"] = strings.Replace(files["reference.html"], "</main>", links("/ref/settings.html", "/ref/api.html", "/ja/")+"</main>", 1)
	files["ref/api.html"] = htmlPage("Operations", operations.String())
	files["ref/settings.html"] = htmlPage("Settings", `<p>Set flame_height before all else.</p><h2 id="burner">Burner</h2><dl>
		<dt id="height">flame_height (integer)</dt><dd><p>How tall it burns.</p><p>See <a href="#colour">the colour</a> too.</p></dd>
		<dt id="colour">flame_colour (string)</dt><dd><p>Its tint, which __init__ sets.</p></dd></dl>`)
	files["ja/index.html"] = strings.Replace(htmlPage("ランタン", "<p>灯油を補充します。</p>"), `lang="en"`, `lang="ja"`, 1)
	return files
}

func TestAgentsPayForWhatTheyAskFor(t *testing.T) {
	t.Parallel()
	s := startSite(t, referenceManual(), `instructions "Prefer the guide."`)
	grep := func(t *testing.T, input string) (links []string, result tools.Matches) {
		result = decode[tools.Matches](t, s.call("grep_docs", input))
		for _, match := range result.Matches {
			links = append(links, match.Link)
		}
		return links, result
	}

	t.Run("entries", func(t *testing.T) {
		for _, input := range []string{`"/ref/settings.html#colour"`, `"/ref/settings", "section": "flame_colour"`, `"/ref/settings#height", "section": "colour"`} {
			s.call("get_page", `{"routePath": `+input+`}`).expect(t, 200, "Its tint", "!How tall", `"trail":["Settings","Burner"]`, `"toc":[]`)
		}
		s.call("get_page", `{"routePath": "/guide/install#linux"}`).expect(t, 200, `"toc":[{"id":"systemd"`, "!macos")
		s.call("get_page", `{"routePath": "/ref/settings#heig"}`).expect(t, 404, "such as height")
		s.call("get_current_page?page=/guide/install.html%23linux", `{}`).expect(t, 200, "On macOS")
	})

	t.Run("budget", func(t *testing.T) {
		for _, c := range [][3]string{
			{"get_page", `{"routePath": "/ref/api"}`, "shortened to 13 of 1236 headings"},
			{"get_page", `{"routePath": "/ref/api", "offset": 100}`, `"toc":[]`},
			{"get_page", `{"routePath": "/ref/api#group-12"}`, `"id":"operation-1222"`},
			{"navigate", `{"routePath": "/ref/api"}`, "Only 13 of the 1236"},
			{"list_pages", `{}`, "tocs were shortened"},
			{"grep_docs", `{"pattern": "lamp", "limit": 100, "context": 10}`, `#operation-99"`},
		} {
			if n := utf8.RuneCountInString(s.call(c[0], c[1]).expect(t, 200, c[2]).Body); n > 30_000 {
				t.Errorf("%s %s gave %d characters", c[0], c[1], n)
			}
		}
		s.call("list_pages", `{}`).expect(t, 200, `"id":"systemd"`, `"id":"group-12"`, `"total":7`)
	})

	t.Run("grep", func(t *testing.T) {
		links, result := grep(t, `{"pattern": "FLAME_"}`)
		if want := []string{"/ref/settings.html#height", "/ref/settings.html#colour", "/ref/settings.html#settings"}; !slices.Equal(links, want) ||
			result.Total != 3 || result.Partial || result.Matches[1].Header != "flame_colour (string)" {
			t.Errorf("got %+v, want %q", result, want)
		}
		if links, result = grep(t, `{"pattern": "number \\d*7$", "regex": true, "offset": 121, "limit": 5}`); result.Total != 122 ||
			!slices.Equal(links, []string{"/ref/api.html#operation-1217"}) {
			t.Errorf("got %+v", result)
		}
		s.call("grep_docs", `{"pattern": "FLAME_", "case_sensitive": true}`).expect(t, 200, `"matches":[],"total":0`)
		s.call("grep_docs", `{"pattern": "__init__"}`).expect(t, 200, `"total":1`)
		s.call("grep_docs", `{"pattern": "how tall", "context": 1}`).expect(t, 200, `(integer)**\n`, `burns.\n`, "See the colour too.")
		s.call("grep_docs", `{"pattern": "wick|tint"}`).expect(t, 200, "set regex")
		s.call("grep_docs", `{"pattern": "(", "regex": true}`).expect(t, 400, "missing closing )")
	})

	t.Run("path", func(t *testing.T) {
		s.call("list_pages", `{"path": "guide/"}`).expect(t, 200, `"total":3`)
		s.call("grep_docs", `{"pattern": "wick", "path": "/guide/install"}`).expect(t, 200, `"total":1`)
		s.call("search_docs", `{"query": "wick", "path": "/guide/install"}`).expect(t, 200, "#macos", "!usage.html")
		s.call("search_docs", `{"query": "灯油", "path": "/ja/"}`).expect(t, 200, `"link":"/ja/"`)
		s.call("list_pages", `{"path": "/nowhere/"}`).expect(t, 200, `"total":0`, "try without path")
	})

	t.Run("notes", func(t *testing.T) {
		for query, want := range map[string]string{
			"wick":            "",
			"trim Excel wick": `No page has "Excel", so the topic may not be covered.`,
			"parafin":         `No page has "parafin", so "paraffin" was searched for.`,
			"灯油":              `No page has "灯油". More of the words are found with lang "ja".`,
		} {
			if got := decode[[]search.Group](t, s.call("search_docs", `{"query": "`+query+`"}`))[0].Note; got != want {
				t.Errorf("%s: the note is %q, want %q", query, got, want)
			}
		}
	})

	t.Run("MCP names the site", func(t *testing.T) {
		const initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}}`
		parts := []string{"Lantern, the documentation at " + s.URL, "en, ja", "Prefer the guide.", "`grep_docs`"}
		s.request("POST", "/_webmcp/mcp", initialize, mcpHeaders...).expect(t, 200, append(parts, `"title":"Lantern"`, "!navigate")...)
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).
			Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: s.URL + "/_webmcp/mcp", HTTPClient: loopback}, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer session.Close()
		reply{Status: 200, Body: session.InitializeResult().Instructions}.expect(t, 200, parts...)
	})

	t.Run("llms.txt", func(t *testing.T) {
		s.get("/llms.txt").expect(t, 200, s.URL+"/_webmcp/call/search_docs?query=", s.URL+"/_webmcp/mcp")
		for path, index := range map[string]string{"/ja/": "/ja/llms.txt", "/ja/index.md": "/ja/llms.txt", "/guide/": "/llms.txt"} {
			s.get(path).expectHeader(t, "Link", "<"+index+`>; rel="describedby"`)
		}
	})

	t.Run("skill", func(t *testing.T) {
		index := decode[struct{ Skills []map[string]string }](t, s.get("/.well-known/agent-skills/index.json"))
		skill := s.get(index.Skills[0]["url"]).expect(t, 200, "\nname: lantern-docs\n", "Prefer the guide.", "get_page?routePath=", "/llms.txt")
		if got := index.Skills[0]; got["name"] != "lantern-docs" || got["digest"] != fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(skill.Body))) {
			t.Errorf("the index has %v", got)
		}
	})
}

var mcpHeaders = []string{"Content-Type: application/json", "Accept: application/json, text/event-stream"}

func TestAgentsOnALiveUpstream(t *testing.T) {
	t.Parallel()
	files, targets := manual(), []string{"/staff/pay.html"}
	for i := range 60 {
		targets = append(targets, fmt.Sprintf("/log/%d.html", i))
		files[targets[i+1][1:]] = htmlPage(fmt.Sprint("Night ", i), fmt.Sprintf("<p>The beacon burned for %d hours.</p>", i))
	}
	files["staff/pay.html"] = htmlPage("Pay", "<p>The beacon keeper earns 900.</p>")
	files["reference.html"] = htmlPage("Reference", links(targets...))
	u := startFiles(t, files)
	s := startProxy(t, u, "")
	s.waitReady()

	t.Run("grep counts only what the caller may read", func(t *testing.T) {
		u.handle(func(w http.ResponseWriter, r *http.Request) bool {
			refused := strings.HasPrefix(r.URL.Path, "/staff/") && strings.HasPrefix(r.UserAgent(), "guest")
			if refused {
				w.WriteHeader(http.StatusForbidden)
			}
			return refused
		})
		s.call("grep_docs", `{"pattern": "earns 9"}`).expect(t, 200, `"total":1`)
		s.call("grep_docs", `{"pattern": "beacon"}`).expect(t, 200, `"total":61`, "!partial")
		for i, c := range [][2]string{
			{`{"pattern": "earns 9"}`, `"total":0}`},
			{`{"pattern": "earns 9", "offset": 5}`, `"total":0}`},
			{`{"pattern": "beacon", "limit": 1}`, `"total":60}`},
			{`{"pattern": "burned|earns 9", "regex": true}`, `"total":40,"partial":true`},
			{`{"pattern": "burned", "limit": 100}`, `"total":60,"partial":true`},
		} {
			u.drain()
			s.call("grep_docs", c[0], fmt.Sprint("User-Agent: guest", i)).expect(t, 200, c[1], "!keeper")
			if requests := slices.DeleteFunc(u.drain(), isCrawler); len(requests) > 52 {
				t.Errorf("%s made %d requests", c[0], len(requests))
			}
		}
	})

	t.Run("a disconnect cancels an MCP call", func(t *testing.T) {
		ctx, disconnect := context.WithCancel(t.Context())
		cancelled := make(chan struct{})
		u.handle(func(_ http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path == "/slow.html" {
				disconnect()
				<-r.Context().Done()
				close(cancelled)
			}
			return false
		})
		const call = `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_page", "arguments": {"routePath": "/slow.html"}}}`
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/_webmcp/mcp", strings.NewReader(call))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		if response, err := loopback.Do(request); err == nil {
			response.Body.Close()
			t.Fatal("the call was answered")
		}
		select {
		case <-cancelled:
		case <-time.After(15 * time.Second): // a fetch times out by itself only after longer
			t.Error("the upstream's request was not cancelled")
		}
	})

	t.Run("the site's own skills win", func(t *testing.T) {
		u.set(".well-known/agent-skills/index.json", `{"skills": ["own"]}`)
		s.get("/.well-known/agent-skills/index.json").expect(t, 200, `["own"]`)
	})
}
