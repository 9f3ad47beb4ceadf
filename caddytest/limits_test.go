package caddytest

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
)

func TestPagesPastALimitStillPassThrough(t *testing.T) {
	t.Parallel()
	huge := htmlPage("Huge", strings.Repeat(" ", fetch.MaxBody))
	u := startFiles(t, map[string]string{
		"index.html": htmlPage("Home", links("huge.html", "deep.html", "bomb.html", "endless.html", "spans.html", "video")),
		"huge.html":  huge,
		"deep.html":  htmlPage("Deep", strings.Repeat("<div>", 20_000)+"The bottom."),
		"spans.html": htmlPage("Spans", `<p>A wide table.</p><table><tr><th>a<th>b<tr><td colspan="1000000000" rowspan="1000000000">c</table>`),
	})
	bomb := coding.Encode([]byte(huge), coding.Zstd, coding.Fast)
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		switch r.URL.Path {
		case "/bomb.html":
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "zstd")
			_, _ = w.Write(bomb)
		case "/endless.html", "/video", "/sitemap.xml":
			w.Header().Set("Content-Type", map[string]string{"/endless.html": "text/html", "/video": "video/mp4", "/sitemap.xml": "text/xml"}[r.URL.Path])
			for block := []byte(strings.Repeat(" ", 1<<20)); r.Context().Err() == nil; {
				_, _ = w.Write(block)
			}
		default:
			return false
		}
		return true
	})
	s := startProxy(t, u, "")
	s.waitReady()
	for path, reason := range map[string]string{"/huge": "size limit", "/bomb": "size limit", "/endless": "size limit", "/deep": "nest"} {
		s.get(path+".md").expect(t, 422, reason)
		s.call("get_page", fmt.Sprintf(`{"routePath": %q}`, path)).expect(t, 422, reason)
		if got := reasonFor(s.status()[0], path+".html"); !strings.Contains(got, reason) {
			t.Errorf("%s is skipped because %q", path, got)
		}
	}
	if got := reasonFor(s.status()[0], "/sitemap.xml"); !strings.Contains(got, "size limit") {
		t.Errorf("the sitemap is skipped because %q", got)
	}
	if r := s.get("/spans.md"); len(r.Body) > 100_000 {
		t.Errorf("a table's spans gave %d bytes", len(r.Body))
	}
	s.get("/deep.html").expect(t, 200, "The bottom.", "bootstrap.")
	if r := s.get("/huge.html"); len(r.Body) < len(huge) || !strings.HasSuffix(r.Body, "</html>") {
		t.Errorf("the huge page came out as %d bytes", len(r.Body))
	}
}

func TestFloodsLeaveNothingBehind(t *testing.T) {
	t.Parallel()
	caddyfile := ":{port} {\nwebmcp {\nmax_sites 3\n}\n@vacant host *.vacant\nrespond @vacant 404\nroot * {root}\nfile_server\n}"
	s := startCaddy(t, caddyfile, "root", writeFiles(t, manual()))
	s.get("/")
	s.waitReady()
	stored := len(cacheFiles(t, s, "pages"))
	for i := range 30 {
		s.get(fmt.Sprintf("/nope%d.md", i)).expect(t, 404)
		s.get(fmt.Sprintf("/guide/usage.md?v=%d", i)).expect(t, 200, "paraffin")
		s.get("/llms.txt", fmt.Sprintf("Host: LOCALHOST:%d", i+1)).expect(t, 200, "Usage")
	}
	if now := len(cacheFiles(t, s, "pages")); now != stored || len(s.status()) != 1 {
		t.Errorf("%d stored pages became %d, in %d sites", stored, now, len(s.status()))
	}

	// Hosts that have no site do not keep a real one out.
	for i := range 5 {
		s.get("/", fmt.Sprintf("Host: h%d.vacant", i))
	}
	eventually(t, "a real site takes their place", func() bool { return s.get("/llms.txt", "Host: real.example").Status == 200 })

	for i := range 30 {
		host := fmt.Sprintf("Host: h%d.example", i)
		s.get("/", host).expect(t, 200, "bootstrap.")
		s.get("/guide/usage.md", host).expect(t, 200, "paraffin")
		s.get("/llms.txt", host)
	}
	s.get("/llms.txt", "Host: late.example").expect(t, 503, "max_sites")
	s.call("get_page", `{"routePath": "/"}`, "Host: late.example").expect(t, 200)
	s.get("/llms.txt").expect(t, 200, "Usage")

	// Nor do the folders of earlier runs pile up.
	s.stop()
	s.start()
	for i := range 3 {
		s.get("/", fmt.Sprintf("Host: next%d.example", i))
	}
	s.waitReady()
	if folders, err := os.ReadDir(filepath.Dir(s.status()[0].CacheDir)); err != nil || len(folders) != 3 {
		t.Errorf("%d folders for 3 sites (%v)", len(folders), err)
	}
}
