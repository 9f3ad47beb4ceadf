package caddytest

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestAPageAndItsOwnMarkdownShareARoundTrip(t *testing.T) {
	t.Parallel()
	files := manual()
	for name := range manual() {
		files[strings.TrimSuffix(name, "html")+"md"] = "# " + name + "\n\nAs its author wrote it.\n"
	}
	u := startFiles(t, files)
	s := startProxy(t, u, "")
	s.waitReady()
	// Neither is answered until both have been requested.
	meet := make(chan struct{})
	u.handle(func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/reference.html" || r.URL.Path == "/reference.md" {
			select {
			case meet <- struct{}{}:
			case <-meet:
			case <-time.After(20 * time.Second):
				t.Errorf("%s was requested alone", r.URL.Path)
			}
		}
		return false
	})
	u.drain()
	s.call("get_page", `{"routePath": "/reference"}`).expect(t, 200, "As its author wrote it")
	s.get("/reference.html", "Accept: text/markdown").expect(t, 200, "As its author wrote it")
	if requests := u.drain(); len(requests) != 4 {
		t.Errorf("%d requests for two reads", len(requests))
	}
}
