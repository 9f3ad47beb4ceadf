package caddytest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

// run returns a command's output as a reply, with its exit code as the status.
func (s *server) run(args ...string) reply {
	cmd := s.command(append([]string{"webmcp"}, args...)...)
	output, _ := cmd.CombinedOutput()
	return reply{Status: cmd.ProcessState.ExitCode(), Body: string(output)}
}

func TestStatusRefreshAndMetrics(t *testing.T) {
	t.Parallel()
	files := manual()
	files["reference.html"] = htmlPage("Reference", links("/missing.html"))
	u := startFiles(t, files)
	s := startProxy(t, u, "")
	s.waitReady()
	address := s.expand("--address=127.0.0.1:{portAdmin}")
	s.run("status", "--config", "Caddyfile").expect(t, 0, s.URL+"/\n", "ready, 5 pages", "/missing.html: the site answered 404", "kB in ")

	u.set("missing.html", article("late arrivals"))
	s.run("refresh", "--wait", address).expect(t, 0, "ready, 6 pages")
	var statuses []site.Status
	if output := s.run("status", "--json", address).Body; json.Unmarshal([]byte(output), &statuses) != nil || statuses[0].Pages != 6 {
		t.Errorf("got %s", output)
	}
	s.run("status", s.expand("--address=127.0.0.1:{portClosed}")).expect(t, 1, "asking Caddy at")
	for _, path := range []string{"/webmcp/status", "/_webmcp/status"} {
		s.get(path).expect(t, 404)
	}

	s.get("/")
	s.call("search_docs", `{"query": "wick"}`)
	s.call("search_docs", `{}`)
	for series, want := range map[string]float64{
		`caddy_webmcp_pages`: 6, `caddy_webmcp_sites{state="ready"}`: 1, `caddy_webmcp_crawl_passes_total{outcome="finished"}`: 2,
		`caddy_webmcp_responses_total{outcome="rewritten"}`:                               1,
		`caddy_webmcp_tool_call_duration_seconds_count{outcome="ok",tool="search_docs"}`:  1,
		`caddy_webmcp_tool_call_duration_seconds_count{outcome="4xx",tool="search_docs"}`: 1,
	} {
		if got := s.metric(series); got != want {
			t.Errorf("%s is %v, want %v", series, got, want)
		}
	}
	if n := strings.Count(s.log.String(), `"logger":"http.handlers.webmcp"`); n != 1 {
		t.Errorf("%d log lines while all is well, want the one that says so:\n%s", n, s.log.String())
	}
}

func TestServe(t *testing.T) {
	t.Parallel()
	root := writeFiles(t, portable("otter"))
	under := map[string]string{}
	for name, text := range portable("otter") {
		under["docs/"+name] = text
	}
	for target, base := range map[string]string{root: "/", "http://" + startFiles(t, under).Address + "/docs/index.html": "/docs/"} {
		s := newServer(t)
		s.launch("webmcp", "serve", target, "--listen", fmt.Sprintf("localhost:%d", s.Port))
		eventually(t, "it reports the finished crawl", func() bool { return strings.Contains(s.log.String(), "ready, ") })
		if !strings.Contains(s.log.String(), s.URL+base+"_webmcp/mcp") {
			t.Errorf("no URLs to try in:\n%s", s.log.String())
		}
		s.get(base, "Host: rebound.example").expect(t, 403, "--listen")
		s.get(base, "Host: 127.0.0.1").expect(t, 200)
		if base == "/" {
			expectMainJob(t, loopback, s.URL+base, "otter")
		} else {
			s.get("/docs/llms.txt").expect(t, 200, "Home of otter")
		}
	}
	newServer(t).run("serve", root+"/index.html").expect(t, 1, "is not a folder")
}

func TestConvert(t *testing.T) {
	t.Parallel()
	s, file := newServer(t), writeFiles(t, manual())+"/guide/install.html"
	url := "http://" + startFiles(t, manual()).Address
	s.run("convert", file).expect(t, 0, "Content: main", "```sh\ntar xf", "!Reference")
	s.run("convert", "--ignore", "pre", url+"/guide/install.html").expect(t, 0, "]("+url+"/guide/usage.html#wick)", "!tar xf")
	s.run("convert", url+"/nope").expect(t, 1, "404")
	s.run("convert", "--content", "main[", file).expect(t, 1, "main[")
}
