package caddytest

import (
	"maps"
	"strings"
	"testing"
)

func TestPlacementsThatWouldHalfWorkAreRefused(t *testing.T) {
	t.Parallel()
	staffAuth := "basic_auth {\n" + aliceAccount + "\n}\n"
	const twice, stripped = "webmcp is given twice for localhost/; keep one", "move that request_header after webmcp"
	for directives, want := range map[string]string{
		"webmcp\nwebmcp {\nagent_hint\n}":                                                twice,
		"webmcp\nhandle {\nwebmcp\n}":                                                    twice,
		staffAuth + "request_header -Authorization\nhandle {\nwebmcp\n}":                 stripped,
		"route {\nforward_auth :1 {\nuri /\n}\nrequest_header -authorization\nwebmcp\n}": stripped,
		staffAuth + "request_header -Authorization\nwebmcp":                              "Valid configuration",
		"request_header -Authorization\nhandle {\nwebmcp\n}":                             "Valid configuration",
	} {
		s := newServer(t)
		s.configure("http://localhost:{port} {\n" + directives + "\n}")
		if output, _ := s.command("validate", "--config", "Caddyfile").CombinedOutput(); !strings.Contains(string(output), want) {
			t.Errorf("%q: want %q in:\n%s", directives, want, output)
		}
	}
}

func TestASiteInsideASite(t *testing.T) {
	t.Parallel()
	files := manual()
	maps.Copy(files, map[string]string{
		"reference.html":     htmlPage("Reference", links("/django/")),
		"django/index.html":  htmlPage("Django", links("models.html")),
		"django/models.html": htmlPage("Models", "<p>A model maps to a table.</p>"),
	})
	const site = "http://localhost:{port2} {\nwebmcp\nwebmcp /django/*\nroot * {root}\nfile_server\n}\n"
	s := newServer(t, "root", writeFiles(t, files))
	s.configure(site)
	s.URL = s.expand("http://localhost:{port2}")
	s.start()
	s.waitReady()
	s.get("/django/models.html").expect(t, 200, `src="/django/_webmcp/bootstrap`, `!src="/_webmcp/`)
	s.get("/guide/").expect(t, 200, `src="/_webmcp/bootstrap`)
	s.get("/django/models.md").expect(t, 200, "maps to a table")
	s.get("/django/llms.txt").expect(t, 200, "Models", "!Usage")
	s.get("/llms.txt").expect(t, 200, "Usage", "!Models")

	// The Caddyfile numbers servers by port, so this one takes the name of the first.
	folders := func() map[string]bool {
		set := map[string]bool{}
		for _, status := range s.status() {
			set[status.CacheDir] = true
		}
		return set
	}
	before := folders()
	s.reload(site + "http://localhost:{port} {\nrespond hello\n}")
	s.waitReady()
	if after := folders(); len(before) != 2 || !maps.Equal(before, after) {
		t.Errorf("the caches moved from %v to %v", before, after)
	}
}
