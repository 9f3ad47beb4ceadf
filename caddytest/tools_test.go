package caddytest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/search"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

func TestToolsOverHTTP(t *testing.T) {
	t.Parallel()
	files := manual()
	var long strings.Builder
	for i := range 900 {
		fmt.Fprintf(&long, "<p>Paragraph %d of the café's ledger, which goes on and on.</p><pre>line %d\n\nafter a blank line</pre>", i, i)
	}
	files["long.html"] = htmlPage("Ledger", long.String())
	s := startSite(t, files, "")

	t.Run("get_site_info", func(t *testing.T) {
		info := decode[tools.SiteInfo](t, s.call("get_site_info", ""))
		if info.Title != "Lantern" || info.Base != "/" || info.SiteOrigin != s.URL || info.Lang != "en" ||
			info.Index != (tools.Progress{State: "ready", Pages: 5}) || len(info.Sidebar) != 3 || len(info.Sidebar[1].Items) != 2 {
			t.Errorf("got %+v", info)
		}
		s.call("get_site_info", "{}").expect(t, 200, "!null")
	})

	t.Run("list_pages", func(t *testing.T) {
		if got, want := s.routes(), []string{"/", "/guide/", "/guide/install.html", "/guide/usage.html", "/reference.html"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		list := decode[tools.PageList](t, s.call("list_pages", `{"limit": 2.0, "offset": 4}`))
		if list.Total != 5 || list.Offset != 4 || list.Limit != 2 || len(list.Pages) != 1 {
			t.Errorf("got %+v", list)
		}
		s.call("list_pages", `{"query": "GUIDE systemd"}`).expect(t, 200, `"total":1`, `"limit":50`, `{"id":"systemd","text":"With systemd","depth":3}`)
		s.call("list_pages", `{"query": "systemd wick"}`).expect(t, 200, `"pages":[]`)
		s.call("list_pages", `{"offset": 99}`).expect(t, 200, `"pages":[]`)
		s.call("list_pages", `{"lang": "fr"}`).expect(t, 400, "en")
	})

	t.Run("get_page takes any URL variant", func(t *testing.T) {
		for _, variant := range []string{
			"/guide/install", "/guide/install.html", "/guide/install.md", "/guide/install/", "guide/install", "/guide/%69nstall.html?x=1",
			s.URL + "/guide/install.html",
		} {
			page := decode[tools.PageText](t, s.call("get_page", fmt.Sprintf(`{"routePath": %q}`, variant)))
			if page.RoutePath != "/guide/install.html" || !strings.Contains(page.Markdown, "[the wick]("+s.URL+"/guide/usage.html#wick)") {
				t.Errorf("%s gave %+v", variant, page)
			}
		}
		for _, variant := range []string{"/guide", "/guide/", "/guide/index", "/guide/index.html", "/guide/index.md"} {
			s.call("get_page", fmt.Sprintf(`{"routePath": %q}`, variant)).expect(t, 200, `"routePath":"/guide/"`)
		}
	})

	t.Run("get_page by section", func(t *testing.T) {
		s.call("get_page", `{"routePath": "/guide/install", "section": "linux"}`).expect(t, 200, "Unpack", "unit file", "!Then see", "!# Install")
		s.call("get_page", `{"routePath": "/guide/install", "section": "bsd"}`).expect(t, 404, "linux, systemd, macos")
	})

	t.Run("get_page in parts", func(t *testing.T) {
		var whole string
		for offset, parts := 0, 1; ; parts++ {
			page := decode[tools.PageText](t, s.call("get_page", fmt.Sprintf(`{"routePath": "/long", "offset": %d}`, offset)))
			if n := len([]rune(page.Markdown)); n > 30_000 || strings.Count(page.Markdown, "```")%2 != 0 {
				t.Fatalf("part %d has %d characters, or ends inside a fence", parts, n)
			}
			if whole, offset = whole+page.Markdown, page.NextOffset; offset == 0 {
				if parts != 4 || !strings.HasSuffix(s.get("/long.md").Body, whole) {
					t.Errorf("the %d parts do not add up to the twin", parts)
				}
				break
			}
		}
		s.call("get_page", `{"routePath": "/long", "offset": 9999999}`).expect(t, 400, "past the end")
	})

	t.Run("get_current_page", func(t *testing.T) {
		s.call("get_current_page?page=%2Fguide%2Fusage.html", "{}").expect(t, 200, `"title":"Usage"`, "paraffin")
		s.call("get_current_page", "{}").expect(t, 400, "get_page")
	})

	t.Run("search_docs", func(t *testing.T) {
		groups := decode[[]search.Group](t, s.call("search_docs", `{"query": "paraffin"}`))
		if len(groups) != 1 || groups[0].Group != "Lantern" || groups[0].Results[0].Link != "/guide/usage.html#wick" {
			t.Errorf("got %+v", groups)
		}
		s.call("search_docs", `{"query": "zzzzqqqq"}`).expect(t, 200, `"results":[]`)
	})

	t.Run("navigate", func(t *testing.T) {
		want := tools.Destination{
			RoutePath:    "/guide/usage.html?a=1#wick",
			Sections:     []tools.Place{{Title: "Trimming the wick", Depth: 2, RoutePath: "/guide/usage.html#wick"}},
			PreviousPage: &tools.Place{Title: "Install", RoutePath: "/guide/install.html"},
			NextPage:     &tools.Place{Title: "Reference", RoutePath: "/reference.html"},
		}
		want.Page.Title, want.Page.Lang = "Usage", "en"
		got := decode[tools.Destination](t, s.call("navigate", `{"routePath": "/guide/usage?a=1#wick"}`))
		got.Page.Description = ""
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
		s.call("navigate", `{"routePath": "/"}`).expect(t, 200, `"previousPage":null`)
	})

	t.Run("bad input", func(t *testing.T) {
		for _, c := range []struct {
			tool, input string
			status      int
			says        string
		}{
			{"get_page", `{}`, 400, "routePath"},
			{"get_page", `{"routePath": 7}`, 400, "string"},
			{"get_page", `{"routePath": "/", "extra": 1}`, 400, "extra"},
			{"get_page", `{"routePath": "/guide/instal"}`, 404, "/guide/install.html"},
			{"get_page", `{"routePath": "/guide/../../etc/passwd"}`, 400, "not a page's path"},
			{"get_site_info", `[]`, 400, "JSON object"},
			{"get_site_info", `{"a`, 400, "JSON object"},
			{"list_pages", `{"limit": 101}`, 400, "limit"},
			{"list_pages", `{"offset": 1e30}`, 400, "Invalid input"},
			{"search_docs", `{"query": " "}`, 400, "query"},
			{"search_docs", `{"query": "` + strings.Repeat("a ", 600) + `"}`, 400, "1000"},
			{"search_docs", `{"query": "` + strings.Repeat("a", 1<<20) + `"}`, 413, "1 MiB"},
			{"navigate", `{"routePath": "https://other.example/"}`, 400, "not on this site"},
			{"navigate", `{"routePath": "//other.example/"}`, 400, "not on this site"},
			{"navigate", `{"routePath": "/\\other.example/"}`, 400, "not a page's path"},
			{"navigate", `{"routePath": "javascript:alert(1)"}`, 400, "not on this site"},
			{"teleport", `{}`, 404, "get_page"},
		} {
			s.call(c.tool, c.input).expect(t, c.status, `{"error":"`, c.says)
		}
		s.call("list_pages", `{"limit": 101}`).expect(t, 400, `"Invalid input for list_pages: limit must be an integer from 1 to 100."`)
		s.call("list_pages", `{"query": null, "limit": null}`).expect(t, 200, `"limit":50`)
	})

	t.Run("by GET", func(t *testing.T) {
		if got, want := s.get("/_webmcp/call/search_docs?query=trim+wick&limit=1"), s.call("search_docs", `{"query": "trim wick", "limit": 1}`); got.Body != want.Body {
			t.Errorf("got %s, want %s", got.Body, want.Body)
		}
		s.get("/_webmcp/call/get_current_page?page=/guide/usage.html").expect(t, 200, "paraffin").expectHeader(t, "Cache-Control", "no-store")
		s.get("/_webmcp/call/list_pages?limit=all").expect(t, 400, "limit must be an integer")
		s.get("/_webmcp/call/list_pages?query=100%").expect(t, 400, "Percent-encode")
		s.get("/_webmcp/call/list_pages", "Sec-Fetch-Site: cross-site").expect(t, 403)
		s.get("/_webmcp/call/navigate?routePath=/").expect(t, 405).expectHeader(t, "Allow", "POST")
	})
}

func TestPrefixAndDisable(t *testing.T) {
	t.Parallel()
	s := startSite(t, manual(), "tool_prefix rspress_\ndisable navigate mcp console")
	script := s.get(scriptOf(t, s.get("/"))).expect(t, 200, "rspress_", `"get_page"`, `!"name":"navigate"`)
	script.expectHeader(t, "Cache-Control", "immutable")
	s.call("get_page", `{"routePath": "/"}`).expect(t, 200)
	s.call("navigate", `{"routePath": "/"}`).expect(t, 404)
	s.request("POST", "/_webmcp/mcp", "{}").expect(t, 404)
	s.get("/_webmcp/").expect(t, 404)
	s.get("/_webmcp/console.json").expect(t, 404)
}

func TestBootstrapIsSmallAndOutlivesItsURL(t *testing.T) {
	t.Parallel()
	s := startSite(t, manual(), "")
	url := scriptOf(t, s.get("/"))
	if sent := s.get(url, "Accept-Encoding: br").expectHeader(t, "Content-Encoding", "br"); len(sent.Body) > 4000 {
		t.Errorf("the bootstrap is %d bytes in Brotli", len(sent.Body))
	}
	old := s.get("/_webmcp/bootstrap.0123456789ab.js").expectHeader(t, "Cache-Control", "no-cache")
	if old.Body != s.get(url).Body {
		t.Error("an earlier release's URL does not give today's script")
	}
}

func scriptOf(t *testing.T, page reply) string {
	t.Helper()
	before, after, found := strings.Cut(page.Body, "_webmcp/bootstrap.")
	if !found {
		t.Fatalf("no tag in %.500s", page.Body)
	}
	return before[strings.LastIndexByte(before, '"')+1:] + "_webmcp/bootstrap." + after[:strings.IndexByte(after, '"')]
}

func TestOriginCheck(t *testing.T) {
	t.Parallel()
	s := startSite(t, manual(), "exposed_to https://agent.example\npublic_origin https://docs.example.com\norigin_trial QUJD")
	s.get("/").expectHeader(t, "Permissions-Policy", `tools=(self "https://agent.example")`).expectHeader(t, "Origin-Trial", "QUJD")
	for _, path := range []string{"/_webmcp/call/get_site_info", "/_webmcp/mcp"} {
		for _, c := range []struct {
			header  []string
			allowed bool
		}{
			{nil, true},
			{[]string{"Origin: " + s.URL}, true},
			{[]string{"Origin: https://docs.example.com"}, true},
			{[]string{"Origin: https://behind-a-terminator.example", "Sec-Fetch-Site: same-origin"}, true},
			{[]string{"Origin: https://agent.example", "Sec-Fetch-Site: cross-site"}, true},
			{[]string{"Origin: https://other.example"}, false},
			{[]string{"Origin: null"}, false},
			{[]string{"Origin: https://agent.example:8443", "Sec-Fetch-Site: cross-site"}, false},
			{[]string{"Origin: https://blog.example.com", "Sec-Fetch-Site: same-site"}, false},
		} {
			for _, method := range []string{"POST", "OPTIONS"} {
				if r := s.request(method, path, "{}", c.header...); (r.Status != 403) != c.allowed {
					t.Errorf("%s %s with %q: %d", method, path, c.header, r.Status)
				}
			}
		}
	}
	s.call("get_site_info", "", "Origin: https://agent.example").
		expect(t, 200, `"siteOrigin":"https://docs.example.com"`).expectHeader(t, "Access-Control-Allow-Origin", "https://agent.example")
}
