package inject

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
)

const date = "Tue, 01 Sep 2026 10:00:00 GMT"

func TestAColdReplicaRevalidates(t *testing.T) {
	for sent, received := range map[string]string{
		`Etag: "a,1"`:            `If-None-Match: "a,1"`,
		`Etag: W/"a"`:            `If-None-Match: W/"a"`,
		"Etag: a":                "If-None-Match: a",
		"Last-Modified: " + date: "If-Modified-Since: " + date,
	} {
		upstream := func(w http.ResponseWriter, r *http.Request) {
			if name, value, _ := strings.Cut(received, ": "); r.Header.Get(name) == value {
				w.WriteHeader(http.StatusNotModified)
				return
			}
			serve(plain, sent)(w, r)
		}
		page := newHarness(t, upstream).get("/a.b", "Accept-Encoding: br")
		etag := page.Header.Get("Etag")
		r := newHarness(t, upstream).get("/a.b", `If-None-Match: "other", `+etag, "If-Modified-Since: "+date)
		same(t, sent, r.StatusCode, http.StatusNotModified)
		r.has(t, "Etag: "+etag, "Vary: "+page.Header.Get("Vary"), "Link: "+page.Header.Get("Link"))
	}
}

func TestEarlierCopiesAreNotRevalidated(t *testing.T) {
	upstream := serve(plain, `Etag: "1"`, "Last-Modified: "+date)
	earlier := newHarness(t, upstream, func(c *Config) { c.Hint = true }).get("/").Header.Get("Etag")
	for _, condition := range []string{`If-None-Match: "1"`, "If-Modified-Since: " + date, "If-None-Match: " + earlier} {
		for _, path := range []string{"/", "/a.html", "/guide/v1.2"} {
			same(t, condition, newHarness(t, upstream).get(path, condition).text, tagged)
		}
		same(t, condition, newHarness(t, upstream).get("/index.php", condition, "Accept: text/html").text, tagged)
	}
}

func TestBare304KeepsTheUpstreamsHalfOfAHeader(t *testing.T) {
	f := newHarness(t, bare(serve(plain, `Etag: "1"`, "Permissions-Policy: camera=()", "Link: </a.css>; rel=preload", "Vary: Cookie")),
		func(c *Config) { c.ExposedTo = []string{"https://agent.test"} })
	r := f.get("/", "If-None-Match: "+f.get("/").Header.Get("Etag"))
	same(t, "status", r.StatusCode, http.StatusNotModified)
	r.has(t, "Permissions-Policy:", "Link:", "Vary:")
}

// bare makes an upstream whose ETag is "1" send its 304s with no headers.
func bare(upstream http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		upstream(w, r)
	}
}

func TestAPageIsAlwaysSentWhole(t *testing.T) {
	f := newHarness(t, serve(plain, `Etag: "1"`, "Last-Modified: "+date))
	for _, ifRange := range []string{"", "If-Range: " + date, `If-Range: "1"`, ""} {
		r := f.get("/guide", "Range: bytes=10-19", ifRange)
		same(t, "status", r.StatusCode, http.StatusOK)
		same(t, "body", r.text, tagged)
	}
}

func TestFilesKeepTheirConditions(t *testing.T) {
	file := strings.Repeat("0123456789", maxBuffered/2)
	origin := httptest.NewServer(serve(file, "Content-Type: application/zip", `Etag: "1"`, "Last-Modified: "+date))
	defer origin.Close()
	target, _ := url.Parse(origin.URL)
	proxy := httputil.NewSingleHostReverseProxy(target)
	for _, c := range []struct {
		request []string
		status  int
		body    string
	}{
		{[]string{`If-None-Match: "1"`}, http.StatusNotModified, ""},
		{[]string{"If-Modified-Since: " + date}, http.StatusNotModified, ""},
		{[]string{`If-None-Match: "0"`}, http.StatusOK, file},
		{[]string{"Range: bytes=40002-40004", `If-Range: "1"`}, http.StatusPartialContent, "234"},
		{[]string{"Range: bytes=-2"}, http.StatusPartialContent, "89"},
		{[]string{"Range: bytes=2-4", `If-Range: "0"`}, http.StatusOK, file},
		{[]string{"Range: bytes=2000000-"}, http.StatusRequestedRangeNotSatisfiable, ""},
	} {
		f := newHarness(t, proxy.ServeHTTP)
		name, _, _ := strings.Cut(c.request[0], ":")
		// Only the first request for a file that looks like a page is kept from the upstream.
		for i, path := range []string{"/download", "/download", "/a.zip"} {
			r := f.get(path, c.request...)
			same(t, c.request[0], r.StatusCode, c.status)
			same(t, "the upstream was asked", r.received.Get(name) != "", i > 0)
			if c.status != http.StatusRequestedRangeNotSatisfiable {
				same(t, c.request[0], r.raw, c.body)
			}
		}
	}
}

func TestResumedDownloadGoesToTheUpstream(t *testing.T) {
	f := newHarness(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.Header.Get("Range")) })
	same(t, "Range", f.get("/download", "Range: bytes=900000000-").raw, "bytes=900000000-")
}
