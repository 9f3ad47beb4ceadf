package caddytest

import (
	"net/http"
	"strings"
	"testing"
)

func TestBrowserConsoleNamesTheProblem(t *testing.T) {
	b := newTab(t)
	site := func(host, root, more string) string {
		return "http://" + host + ".localhost:{port} {\nwebmcp\n" + more + "\nroot * " + root + "\nfile_server\n}\n"
	}
	s := startCaddy(t, site("robots", writeFiles(t, disallowed()), "")+site("scripts", writeFiles(t, scriptBuilt()), "")+
		site("homeless", t.TempDir(), "")+site("down", t.TempDir(), "reverse_proxy 127.0.0.1:{portClosed}")+
		site("private", writeFiles(t, manual()), "@crawler header User-Agent caddy-webmcp\nrespond @crawler 401"))
	for host, want := range map[string][3]string{
		"robots":   {"Needs attention: 0 pages", "Allow: /", "disallowed by robots.txt: 1 URL"},
		"scripts":  {"Needs attention: 1 page", "prerendering", "empty until scripts run: 1 URL"},
		"private":  {"Needs attention: 0 pages", "client_ip"},
		"homeless": {"Unavailable", "no home page"},
		"down":     {"Unavailable", "upstream fails"},
	} {
		b.visit(s.expand("http://" + host + ".localhost:{port}/_webmcp/"))
		b.wantText("#index-state", want[0])
		b.wantText("#problem", want[1])
		b.wantText("#left-out", want[2])
	}
}

func TestConsoleCountsNoPageThatTheCallerMayNotSee(t *testing.T) {
	t.Parallel()
	files := withFile(manual(), "reference.html", htmlPage("Reference", links("/staff/app.html", "/staff/index.html", "/vault/a.html", "/app.html")))
	files["app.html"], files["staff/app.html"] = scriptBuilt()["index.html"], strings.Replace(scriptBuilt()["index.html"], "App", "Payroll", 1)
	files["staff/index.html"], files["robots.txt"] = htmlPage("Staff", links("/staff/pay.html")), "User-agent: *\nDisallow: /staff/pay"
	u := startFiles(t, files)
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		refused := strings.HasPrefix(r.URL.Path, "/vault/") || strings.HasPrefix(r.URL.Path, "/staff/") && r.Header.Get("Cookie") == "guest=1"
		if refused {
			w.WriteHeader(http.StatusForbidden)
		}
		return refused
	})
	s := startProxy(t, u, "")
	eventually(t, "a pass has been reported", func() bool { return strings.Contains(s.log.String(), "site is ready") })
	s.get("/_webmcp/console.json").expect(t, 200, `"pages":8`, `scripts run","count":2`, `robots.txt","count":1`, "!refused", "!vault", "!staff")
	s.get("/_webmcp/console.json", "Cookie: guest=1").expect(t, 200, `"pages":6`, `scripts run","count":1`, "!robots", "!staff")
}
