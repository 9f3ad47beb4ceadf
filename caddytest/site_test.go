package caddytest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// manual returns a small site in the shape of most generators' output.
func manual() map[string]string {
	const sidebar = `<nav class="sidebar"><ul><li><a href="/">Home</a></li><li><a href="/guide/">Guide</a><ul>
<li><a href="/guide/install.html">Install</a></li><li><a href="/guide/usage.html">Usage</a></li></ul></li>
<li><a href="/reference.html">Reference</a></li></ul></nav>`
	page := func(title, body string) string {
		return strings.Replace(htmlPage(title, body), "<main>", sidebar+"<main>", 1)
	}
	return map[string]string{
		"index.html":       page("Lantern", `<p>Lantern lights up the logs of any service that you run.</p>`),
		"guide/index.html": page("Guide", `<p>The guide takes you from nothing to a working lantern.</p>`),
		"guide/install.html": page("Install", `<p>Lantern is a single binary with no dependencies.</p>
<h2 id="linux">On Linux</h2><p>Unpack the tarball.</p><pre><code class="language-sh">tar xf lantern.tgz</code></pre>
<h3 id="systemd">With systemd</h3><p>Copy the unit file.</p>
<h2 id="macos">On macOS</h2><p>Then see <a href="usage.html#wick">the wick</a>.</p>`),
		"guide/usage.html": page("Usage", `<p>Everyday tasks.</p><h2 id="wick">Trimming the wick</h2><p>A trimmed wick burns paraffin evenly.</p>`),
		"reference.html":   page("Reference", `<p>Every flag that the program takes.</p>`),
	}
}

// upstream is a site behind reverse_proxy that a test can change and watch. It sends ETags and answers 304.
type upstream struct {
	Address string

	mu        sync.Mutex
	files     map[string]string
	intercept func(http.ResponseWriter, *http.Request) bool
	requests  []*http.Request
}

func startFiles(t *testing.T, files map[string]string) *upstream {
	u := &upstream{files: maps.Clone(files)}
	u.Address = startUpstream(t, u.ServeHTTP)
	return u
}

// startProxy fronts files with a webmcp directive with the given options. It does not wait for the crawl.
func startProxy(t *testing.T, u *upstream, options string) *server {
	t.Helper()
	return startCaddy(t, "http://localhost:{port} {\nwebmcp {\n"+options+"\n}\nreverse_proxy {upstream}\n}", "upstream", u.Address)
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.URL.Path[1:]
	if name == "" || strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	u.mu.Lock()
	text, exists := u.files[name]
	intercept := u.intercept
	u.requests = append(u.requests, r.Clone(r.Context()))
	u.mu.Unlock()
	switch {
	case intercept != nil && intercept(w, r):
	case !exists:
		http.NotFound(w, r)
	default:
		w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256([]byte(text))))
		http.ServeContent(w, r, name, time.Time{}, strings.NewReader(text))
	}
}

// set writes a file, or with no text removes it.
func (u *upstream) set(name, text string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.files[name] = text; text == "" {
		delete(u.files, name)
	}
}

// handle has intercept see each request first. It returns true for those that it has answered.
func (u *upstream) handle(intercept func(http.ResponseWriter, *http.Request) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.intercept = intercept
}

// drain returns the requests since the last call.
func (u *upstream) drain() []*http.Request {
	u.mu.Lock()
	defer u.mu.Unlock()
	requests := u.requests
	u.requests = nil
	return requests
}

func countRequests(requests []*http.Request, path string) (n int) {
	for _, r := range requests {
		if r.URL.Path == path {
			n++
		}
	}
	return n
}

func isCrawler(r *http.Request) bool { return r.UserAgent() == "caddy-webmcp" }

// routes returns the first hundred pages that list_pages gives, in its order.
func (s *server) routes(header ...string) (routes []string) {
	s.t.Helper()
	for _, page := range decode[tools.PageList](s.t, s.call("list_pages", `{"limit": 100}`, header...)).Pages {
		routes = append(routes, page.RoutePath)
	}
	return routes
}

// expectRoutes checks which pages are listed, in any order.
func (s *server) expectRoutes(want ...string) {
	s.t.Helper()
	if got := slices.Sorted(slices.Values(s.routes())); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		s.t.Errorf("listed %q, want %q", got, want)
	}
}

// metric returns the value of a series, such as caddy_webmcp_pages, from the admin API.
func (s *server) metric(series string) (value float64) {
	s.t.Helper()
	if _, rest, ok := strings.Cut(s.admin("GET", "/metrics", ""), "\n"+series+" "); ok {
		if _, err := fmt.Sscan(rest, &value); err != nil {
			s.t.Fatal(err)
		}
	}
	return value
}

func links(targets ...string) (html string) {
	for _, target := range targets {
		html += `<p>There is more to read in <a href="` + target + `">another page</a> of this site.</p>`
	}
	return html
}

func (r reply) expectHeader(t *testing.T, name, part string) reply {
	t.Helper()
	if got := strings.Join(r.Header.Values(name), ", "); !strings.Contains(got, part) {
		t.Errorf("%s is %q, want %q in it", name, got, part)
	}
	return r
}
