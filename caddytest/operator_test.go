package caddytest

import (
	"encoding/json"
	"fmt"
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
