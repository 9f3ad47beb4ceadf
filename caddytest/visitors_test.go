package caddytest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestOneETagForEveryone(t *testing.T) {
	t.Parallel()
	var notModified atomic.Int64
	upstream := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/verify": // by token, or by address
			w.Header().Set("Remote-User", cmp.Or(r.Header.Get("X-Token"), map[string]string{"127.0.0.2": "office"}[r.Header.Get("X-Forwarded-For")]))
		case "/":
			if r.Header.Get("If-None-Match") == `"1"` {
				notModified.Add(1)
			}
			w.Header().Set("ETag", `"1"`)
			reader := cmp.Or(r.Header.Get("X-Forwarded-User"), r.Header.Get("X-Api-Key"), r.Header.Get("Remote-User"), "stranger")
			http.ServeContent(w, r, "index.html", time.Time{}, strings.NewReader(htmlPage("Account", "<p>Signed in as "+reader+".</p>")))
		default:
			http.NotFound(w, r)
		}
	})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nforward_auth {upstream} {\nuri /verify\ncopy_headers Remote-User\n}\nreverse_proxy {upstream}\n}",
		"upstream", upstream)
	s.waitReady()
	office := newClient("127.0.0.2")
	office.CheckRedirect = nil
	for _, path := range []string{"/", "/index.md"} {
		for _, name := range []string{"X-Forwarded-User", "X-Api-Key", "X-Token"} {
			for _, reader := range []string{"alice", "alice", "alice", "bob", "bob", "alice"} {
				s.get(path, name+": "+reader).expect(t, 200, "as "+reader)
			}
		}
		before := notModified.Load()
		for i := range 4 {
			s.get(path, fmt.Sprint("User-Agent: browser ", i), fmt.Sprint("Cookie: _ga=", i)).expect(t, 200, "as stranger")
		}
		if notModified.Load() == before {
			t.Errorf("%s: anonymous visitors share no 304", path)
		}
		send(office, "GET", s.URL+path, "").expect(t, 200, "as office")
	}
}

func TestPreferringMarkdownRunsARequestOnce(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	u.set("ticket", "%PDF-1.7 admit one")
	u.set("confirm", htmlPage("Confirmed", "<p>Your address is confirmed.</p>"))
	u.set("deep", htmlPage("Deep", strings.Repeat("<div>", 600)))
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/invite" {
			http.Redirect(w, r, "/guide/", http.StatusSeeOther)
		}
		return r.URL.Path == "/invite"
	})
	s := startProxy(t, u, "")
	s.waitReady()
	for _, c := range []struct {
		path, query string
		status      int
		want        string
	}{
		{"/ticket", "", 200, "admit one"},
		{"/invite", "", 303, ""},
		{"/gone", "", 404, ""},
		{"/confirm", "?token=1&utm_source=mail", 200, "# Confirmed"},
		{"/deep", "", 200, "/_webmcp/bootstrap"},
		{"/guide/usage.html", "", 200, "# Usage"},
	} {
		u.drain()
		s.get(c.path+c.query, "Accept: text/markdown").expect(t, c.status, c.want)
		if n := countRequests(u.drain(), c.path); n != 1 {
			t.Errorf("%s ran %d times", c.path, n)
		}
	}
}

func TestHeadersSuitAProxyInFront(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	u.handle(func(w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Content-Security-Policy", "default-src 'none'")
		return false
	})
	s := startProxy(t, u, samePlace)
	policy := s.get("/").expect(t, 200).Header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "connect-src docs.example.com/_webmcp/") || strings.Contains(policy, "localhost") {
		t.Errorf("the policy is %q", policy)
	}
	for _, accept := range []string{"text/html", "text/markdown"} {
		var written strings.Builder
		_ = s.get("/guide/?state="+strings.Repeat(":", 1900), "Accept: "+accept).expect(t, 200).Header.Write(&written)
		if written.Len() > 2048 {
			t.Errorf("%s: %d bytes of headers", accept, written.Len())
		}
	}
}

func TestBrowserFindsPagesInAServiceWorkersCache(t *testing.T) {
	b := newTab(t)
	s := startSite(t, manual(), "")
	b.visit(s.URL + "/")
	// A navigation's request has the Accept of this one.
	b.run(`const cache = await caches.open("offline"); await cache.addAll(["/guide/"])
		window.found = !!await caches.match(new Request("/guide/", {headers: {Accept: "text/html"}}))`)
	waitFor(b, "window.found", true)
	s.get("/guide/").expectHeader(t, "Vary", "Accept-Encoding, Accept")
}

func TestMCPBatchesAreSmall(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	s := startProxy(t, u, "")
	s.waitReady()
	batch := func(size int) reply {
		var calls []string
		for id := range size {
			calls = append(calls, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"get_page","arguments":{"routePath":"/guide/usage"}}}`, id))
		}
		return s.request("POST", "/_webmcp/mcp", " ["+strings.Join(calls, ",")+"]", "Content-Type: application/json", "Accept: application/json, text/event-stream")
	}
	if n := strings.Count(batch(10).expect(t, 200).Body, "paraffin"); n != 10 {
		t.Errorf("%d of 10 calls were answered", n)
	}
	for _, size := range []int{11, 2000} {
		u.drain()
		batch(size).expect(t, 413, "at most 10")
		if n := countRequests(u.drain(), "/guide/usage.html"); n > 0 {
			t.Errorf("a batch of %d made %d requests", size, n)
		}
	}
}
