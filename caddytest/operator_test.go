package caddytest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func withFile(files map[string]string, name, text string) map[string]string {
	files[name] = text
	return files
}

func disallowed() map[string]string {
	return withFile(manual(), "robots.txt", "User-agent: *\nDisallow: /\n")
}

func scriptBuilt() map[string]string {
	return map[string]string{"index.html": `<!doctype html><title>App</title><div id="app"></div><script src="/app.js"></script>`}
}

func TestCheck(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	broken := writeFiles(t, withFile(manual(), "reference.html", htmlPage("Reference", links("/a.html", "/b.html", "/c.html", "/d.html"))))
	s.run("check", broken).expect(t, 0, ": 5 pages\n", "4 URLs: linked but missing", "/c.html: ", "!/d.html", "and 1 more", "!problem")
	s.run("check", "http://"+startFiles(t, disallowed()).Address).expect(t, 1, ": 0 pages\n", "robots.txt disallows", "User-agent: caddy-webmcp")
	s.run("check", writeFiles(t, scriptBuilt())).expect(t, 1, "scripts", "prerendering")
	s.run("check", s.expand("http://127.0.0.1:{portClosed}")).expect(t, 1, "could not finish", "502")

	homeless := writeFiles(t, map[string]string{"intro.html": article("first steps")})
	s.run("check", "--start", "/intro.html", homeless).expect(t, 0, ": 1 pages\n")
	var result struct {
		OK      bool
		Problem string
	}
	output, err := s.command("webmcp", "check", "--json", homeless).Output()
	if json.Unmarshal(output, &result) != nil || err == nil || result.OK || !strings.Contains(result.Problem, "no home page") {
		t.Errorf("got %s, %v", output, err)
	}
}

func TestServeShowsTheProblem(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.launch("webmcp", "serve", writeFiles(t, disallowed()), "--listen", fmt.Sprintf("localhost:%d", s.Port))
	eventually(t, "it names the cause and the fix", func() bool { return strings.Contains(s.log.String(), "User-agent: caddy-webmcp") })
	if log := s.log.String(); strings.Contains(log, "ready") || strings.Contains(log, "status") {
		t.Error(log)
	}
}

func TestOneSitesProblemIsToldToAllAndSparesTheOthers(t *testing.T) {
	t.Parallel()
	const cause = "robots.txt disallows"
	site := func(host, upstream string) string {
		return "http://" + host + ":{port} {\nwebmcp {\ncache_dir {notAFolder}/cache\n}\nreverse_proxy " + upstream + "\n}\n"
	}
	s := startCaddy(t, site("localhost", startFiles(t, disallowed()).Address)+site("good.localhost", startFiles(t, manual()).Address)+
		site("down.localhost", "127.0.0.1:{portClosed}"), "notAFolder", filepath.Join(writeFiles(t, manual()), "index.html"))
	eventually(t, "each site has had a pass", func() bool {
		statuses := s.status()
		return len(statuses) == 3 && statuses[0].Problem != "" && statuses[2].Problem != "" &&
			strings.Contains(s.log.String(), "site is ready") && strings.Contains(s.log.String(), cause)
	})
	s.get("/llms.txt").expect(t, 200, cause)
	s.call("get_site_info", `{}`).expect(t, 200, cause)
	s.call("list_pages", `{}`).expect(t, 200, cause)
	s.call("search_docs", `{"query": "wick"}`).expect(t, 200, cause, "!not be covered")
	s.call("grep_docs", `{"pattern": "wick"}`).expect(t, 200, cause)
	if log := s.log.String(); strings.Count(log, "site is ready") != 1 {
		t.Errorf("want one site ready:\n%s", log)
	}

	address := s.expand("--address=127.0.0.1:{portAdmin}")
	s.run("status", address, "--site", s.URL).expect(t, 0, "needs attention, 0 pages", cause, "1 URL: disallowed by robots.txt", "cannot use the cache folder", "!ready", "!good.localhost")
	s.run("refresh", address, "--wait", "--site", "Good.localhost").expect(t, 0, "ready, 5 pages", "!down.localhost")
	s.run("refresh", address, "--wait").expect(t, 1, "down.localhost")
	s.run("status", address, "--site", "good.localhost/other/").expect(t, 1, "no site matches", "down.localhost")
}

func TestReportAndAccessLog(t *testing.T) {
	t.Parallel()
	accessLog := filepath.Join(t.TempDir(), "access.log")
	s := startCaddy(t, "http://localhost:{port} {\nlog {\noutput file {log}\nformat json\n}\nwebmcp\nroot * {root}\nfile_server\n}",
		"log", accessLog, "root", writeFiles(t, manual()))
	s.waitReady()
	mcp := func(method, params string) {
		s.request("POST", "/_webmcp/mcp", `{"jsonrpc": "2.0", "id": 1, "method": "`+method+`", "params": `+params+`}`,
			"Content-Type: application/json", "Accept: application/json, text/event-stream").expect(t, 200, `"result"`)
	}
	mcp("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "heron\u001b[2J", "version": "1"}}`)
	mcp("tools/call", `{"name": "search_docs", "arguments": {"query": "Wick", "limit": 1}}`)
	s.call("search_docs", `{"query": "wick"}`, "User-Agent: otter/2").expect(t, 200)
	s.call("search_docs", `{"query": "kubernetes \u001b]0;zzz\u0007"}`).expect(t, 200)
	s.call("get_page", `{"routePath": "/guide/install"}`).expect(t, 200)
	s.get("/guide/install.md").expect(t, 200)
	s.call("get_page", `{"routePath": "/pricing"}`).expect(t, 404)
	s.get("/pricing.md").expect(t, 404)
	s.get("/_sidebar.md", "Sec-Fetch-Site: same-origin").expect(t, 404)
	s.reload("")

	s.run("report", s.expand("--address=127.0.0.1:{portAdmin}"), "--site", "localhost").expect(t, 0,
		"Top queries\n         2  wick\n", "no good result\n         1  kubernetes", "Missing pages\n         2  /pricing\n",
		"Most read pages\n         2  /guide/install.html\n", "heron", "otter/2", "!_sidebar", "!\x1b", "!\a")
	for _, path := range []string{"/webmcp/report", "/_webmcp/report"} {
		s.get(path).expect(t, 404)
	}
	const want = `"webmcp":{"tool":"search_docs","client":"heron` + "\ufffd" + `[2J","query":"Wick","results":1}`
	eventually(t, "the access log has "+want, func() bool {
		text, _ := os.ReadFile(accessLog) // It is not there until the first line.
		return strings.Contains(string(text), want)
	})
}
