package caddytest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

func TestResponsesFromFiles(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"index.html": tidePage, "index.html.gz": inCoding(tidePage, coding.Gzip),
		"index.html.br": inCoding(tidePage, coding.Brotli), "index.html.zst": inCoding(tidePage, coding.Zstd),
		"style.css": "p {}", "template.html": strings.Replace(tidePage, "Tides", `{{"Tides"}}`, 1),
	})
	for name, c := range map[string]struct{ directives, path string }{
		"file_server":       {"webmcp\nfile_server", "/"},
		"precompressed":     {"webmcp\nfile_server {\nprecompressed zstd br gzip\n}", "/"},
		"encode after":      {"webmcp\nencode\nfile_server", "/"},
		"encode before":     {"route {\nencode\nwebmcp\nfile_server\n}", "/"},
		"try_files":         {"webmcp\ntry_files {path} /index.html\nfile_server", "/some/route"},
		"overridden status": {"webmcp\nfile_server {\nstatus 200\n}", "/"},
		"templates after":   {"webmcp\ntemplates\nfile_server", "/template.html"},
		"templates before":  {"templates\nhandle {\nwebmcp\nfile_server\n}", "/template.html"},
	} {
		t.Run(name, func(t *testing.T) {
			s := startCaddy(t, "http://localhost:{port} {\nroot * {root}\n"+c.directives+"\n}", "root", root)
			for _, accepted := range slices.Repeat(allCodings, 3) {
				accept := "Accept-Encoding: " + string(accepted)
				page := s.get(c.path, accept, "Range: bytes=0-9")
				page.expectTagged(t, tidePage)
				if got := page.Header.Get("Content-Encoding"); got != "" && got != string(accepted) {
					t.Errorf("asked for %q, got %q", accepted, got)
				}
				if etag := page.Header.Get("Etag"); etag != "" {
					s.get(c.path, accept, "If-None-Match: "+etag).expect(t, http.StatusNotModified)
				}
			}
			if name != "overridden status" {
				s.get("/style.css", "If-None-Match: "+s.get("/style.css").Header.Get("Etag")).expect(t, http.StatusNotModified)
			}
		})
	}
}

func TestErrorPagesAreTheSites(t *testing.T) {
	s := startCaddy(t, `http://localhost:{port} {
		webmcp
		root * {root}
		encode
		reverse_proxy /down/* 127.0.0.1:{portClosed}
		file_server
		handle_errors {
			rewrite * /error.html
			file_server
		}
	}`, "root", writeFiles(t, map[string]string{"index.html": tidePage, "error.html": "<!doctype html><p>Sorry."}))
	for path, status := range map[string]int{"/missing": http.StatusNotFound, "/down/": http.StatusBadGateway} {
		if r := s.get(path, "Accept-Encoding: br").expect(t, status); r.Body != "<!doctype html><p>Sorry." || r.Header["Link"] != nil {
			t.Errorf("%s: %v %q", path, r.Header, r.Body)
		}
	}
}

func TestPoliciesFromADeferredHeaderBlock(t *testing.T) {
	s := startCaddy(t, `http://localhost:{port} {
		header {
			-Server
			Permissions-Policy camera=()
			Content-Security-Policy "default-src 'none'"
		}
		webmcp {
			exposed_to https://agent.example
		}
		root * {root}
		file_server
	}`, "root", writeFiles(t, map[string]string{"index.html": tidePage}))
	for _, r := range []reply{s.get("/"), s.get("/"), s.get("/", "If-None-Match: "+s.get("/").Header.Get("Etag"))} {
		r.expectHeader(t, "Permissions-Policy", `camera=(), tools=(self "https://agent.example")`)
		r.expectHeader(t, "Content-Security-Policy", s.expand("default-src 'none'; connect-src localhost:{port}/_webmcp/; script-src localhost:{port}/_webmcp/bootstrap."))
	}
}

func TestPagesCachedUnderAnotherConfig(t *testing.T) {
	const caddyfile = "http://localhost:{port} {\nwebmcp {\n%s\n}\nroot * {root}\nfile_server\n}"
	root := writeFiles(t, map[string]string{"index.html": tidePage})
	s := startCaddy(t, fmt.Sprintf(caddyfile, ""), "root", root)
	old := s.get("/")
	condition := "If-None-Match: " + old.Header.Get("Etag")
	startCaddy(t, fmt.Sprintf(caddyfile, ""), "root", root).get("/", condition).expect(t, http.StatusNotModified)

	s.reload(fmt.Sprintf(caddyfile, "tool_prefix tide_"))
	s.get("/", condition).expectTagged(t, tidePage)
	oldScript := strings.Split(injectedTag.FindString(old.Body), `"`)[1]
	s.get(oldScript).expect(t, http.StatusOK, "tide_")
}
