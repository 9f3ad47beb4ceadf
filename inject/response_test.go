package inject

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

var codings = []coding.Coding{coding.Identity, coding.Gzip, coding.Brotli, coding.Zstd}

func TestEveryCodingToEveryOther(t *testing.T) {
	for _, from := range codings {
		f := newHarness(t, serve(encoded(plain, from), "Content-Encoding: "+string(from)))
		for _, to := range codings {
			r := f.get("/", "Accept-Encoding: "+string(to))
			same(t, fmt.Sprintf("%q to %q", from, to), r.text, tagged)
			r.has(t, "Content-Encoding: "+string(to), "Content-Length: "+strconv.Itoa(len(r.raw)))
		}
	}
}

func TestPageHeaders(t *testing.T) {
	f := newHarness(t, serve(plain, `Etag: "1"`, "Vary: accept-language", "Vary: Accept-Encoding", "Link: </a.css>; rel=preload",
		"Content-Digest: sha-256=:AAAA:"), func(c *Config) {
		c.ExposedTo, c.OriginTrial = []string{"https://agent.test"}, []string{"one", "two"}
	})
	etag := f.get("/").Header.Get("Etag")
	for _, r := range []reply{f.get("/"), f.get("/"), f.get("HEAD /"), f.get("/", "If-None-Match: "+etag)} {
		r.has(t, "Etag: "+etag, "Vary: Accept-Language, Accept-Encoding, Accept", "Link: </a.css>; rel=preload",
			`Link: </twin.md>; rel="alternate"; type="text/markdown", </llms.txt>; rel="describedby"`,
			`Permissions-Policy: tools=(self "https://agent.test")`, "Origin-Trial: one", "Origin-Trial: two", "Accept-Ranges:")
	}
	f.get("/").has(t, "Content-Digest:")
	f.get("HEAD /", "Accept-Encoding: gzip").has(t, "Content-Length:", "Content-Encoding: gzip")
}

func TestLeftAlone(t *testing.T) {
	gzipped := encoded(plain+strings.Repeat("<p>More.", 500), coding.Gzip)
	for _, c := range []struct {
		name, target, body string
		response, request  string
		want               Outcome
	}{
		{"another type", "/", plain, "Content-Type: text/plain", "", ""},
		{"a POST", "POST /", plain, "", "", ""},
		{"an image request", "/", plain, "", "Sec-Fetch-Dest: image", ""},
		{"htmx", "/", plain, "", "HX-Request: true", ""},
		{"a Turbo frame", "/", plain, "", "Turbo-Frame: main", ""},
		{"a fetched fragment", "/", "<p>One.</p>", "", "Sec-Fetch-Dest: empty", SkippedFragment},
		{"a jQuery fragment", "/", "<title>T</title><p>One.</p>", "", "X-Requested-With: XMLHttpRequest", SkippedFragment},
		{"JSON typed as HTML", "/", `{"html": "<p>One.</p>"}`, "", "Accept: text/html", SkippedFragment},
		{"a health check", "/", "OK", "", "", SkippedFragment},
		{"nothing", "/", "", "", "", SkippedFragment},
		{"no-transform", "/", plain, "Cache-Control: public, No-Transform", "", SkippedNoTransform},
		{"a download", "/", plain, `Content-Disposition: Attachment; filename="a.html"`, "", SkippedNoTransform},
		{"an unknown coding", "/", plain, "Content-Encoding: dcb", "", SkippedEncoding},
		{"two codings", "/", gzipped, "Content-Encoding: gzip, gzip", "", SkippedEncoding},
		{"a false coding", "/", plain, "Content-Encoding: br", "", SkippedEncoding},
		{"a cut coding", "/", gzipped[:len(gzipped)-5], "Content-Encoding: gzip", "", SkippedEncoding},
		{"an unstated coding", "/", gzipped, "", "Accept: text/html", SkippedEncoding},
		{"UTF-16 by mark", "/", "\xff\xfe<\x00p\x00>\x00", "", "", SkippedEncoding},
		{"UTF-16 by header", "/", "\x00<\x00p\x00>", "Content-Type: text/html; charset=UTF-16BE", "", SkippedEncoding},
		{"a sandbox", "/", plain, "Content-Security-Policy: sandbox allow-scripts", "", SkippedPolicy},
		{"no scripts", "/", plain, "Content-Security-Policy: script-src 'none'", "", SkippedPolicy},
		{"no tools", "/", plain, "Permissions-Policy: tools=()", "", SkippedPolicy},
		{"tagged upstream", "/", tagged, "", "", SkippedTagged},
		{"unreachable", "/excluded.html", plain, "", "", SkippedUnreachable},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newHarness(t, serve(c.body, `Etag: "1"`, c.response))
			for range 2 {
				r := f.get(c.target, "Accept-Encoding: gzip", c.request)
				same(t, "body", r.raw, c.body)
				same(t, "outcome", r.outcome, c.want)
				r.has(t, `Etag: "1"`, "Vary:", "Link:", c.response)
			}
		})
	}
}

func TestOtherStatusesPass(t *testing.T) {
	for _, status := range []int{http.StatusFound, http.StatusNotFound, http.StatusBadGateway} {
		r := newHarness(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, plain)
		}).get("/")
		same(t, "status", r.StatusCode, status)
		same(t, "body", r.raw, plain)
	}
}

func TestWholePageFetchedByAScriptHasTheTag(t *testing.T) {
	// Service workers and prefetches store what they get for a later visit.
	same(t, "body", newHarness(t, serve(plain)).get("/", "Sec-Fetch-Dest: empty").text, tagged)
}

func TestUntypedResponses(t *testing.T) {
	long := strings.Repeat("x", 600)
	for body, want := range map[string]string{plain: tagged, plain + long: tagged + long, long: long, "": ""} {
		f := newHarness(t, func(w http.ResponseWriter, _ *http.Request) {
			for i := range len(body) {
				_, _ = io.WriteString(w, body[i:i+1])
			}
		})
		same(t, "body", f.get("/").text, want)
	}
	f := newHarness(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Content-Type"] = nil
		_, _ = io.WriteString(w, plain)
	})
	same(t, "with sniffing turned off", f.get("/").text, plain)
}

func TestSecretsAreNotNewlyCompressedForOtherSites(t *testing.T) {
	f := newHarness(t, serve(plain, "Cache-Control: private"))
	f.get("/", "Accept-Encoding: gzip", "Sec-Fetch-Site: cross-site").has(t, "Content-Encoding:")
	f.get("/", "Accept-Encoding: gzip", "Sec-Fetch-Site: same-origin").has(t, "Content-Encoding: gzip")
}

// direct serves a request without a connection.
func direct(t testing.TB, config Config, w http.ResponseWriter, r *http.Request, next func(http.ResponseWriter, *http.Request) error) error {
	in := New(config)
	t.Cleanup(in.Close)
	return in.Serve(w, r, Page{}, next)
}

func infallible(h http.HandlerFunc) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		h(w, r)
		return nil
	}
}

func TestErrorLeavesACleanSlate(t *testing.T) {
	failure := errors.New("upstream is down")
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil)
	w.Code = 0
	w.Header().Set("Server", "Caddy")
	r.Header.Set("If-None-Match", `"old"`)
	err := direct(t, testConfig(), w, r, func(w http.ResponseWriter, r *http.Request) error {
		serve(plain, `Etag: "1"`)(w, r)
		return failure
	})
	same(t, "error", err, failure)
	same(t, "written", fmt.Sprint(w.Code, w.Body, w.Header()), "0  map[Server:[Caddy]]")
	same(t, "request", fmt.Sprint(r.Header), `map[If-None-Match:["old"]]`)
}

type wrapper struct{ http.ResponseWriter }

func (w wrapper) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func TestInnermostInjectorAloneActs(t *testing.T) {
	config := testConfig()
	config.Script = "/docs/inner.js"
	inner := New(config)
	defer inner.Close()
	f := newHarness(t, func(w http.ResponseWriter, r *http.Request) {
		_ = inner.Serve(wrapper{w}, r, Page{}, infallible(serve(plain, `Etag: "1"`)))
	})
	r := f.get("/")
	same(t, "body", r.text, strings.Replace(tagged, "/_webmcp/bootstrap.1.js", config.Script, 1))
	r.has(t, `Link: </llms.txt>; rel="describedby"`)
	same(t, "revalidation", f.get("/", "If-None-Match: "+r.Header.Get("Etag")).StatusCode, http.StatusNotModified)
}

type collector struct{ *httptest.ResponseRecorder }

func (c collector) Buffer() *bytes.Buffer { return c.Body }

func TestOuterHandlerThatReadsTheBodyGetsItPlain(t *testing.T) {
	w, r := collector{httptest.NewRecorder()}, httptest.NewRequest(http.MethodGet, "/", nil)
	r.Header.Set("Accept-Encoding", "gzip")
	_ = direct(t, testConfig(), wrapper{w}, r, infallible(serve(plain)))
	same(t, "body", w.Body.String(), tagged)
}

type sendfile struct {
	*httptest.ResponseRecorder
	source io.Reader
}

func (s *sendfile) ReadFrom(r io.Reader) (int64, error) {
	s.source = r
	return 0, nil
}

func TestFilesReachReadFrom(t *testing.T) {
	w, file := &sendfile{ResponseRecorder: httptest.NewRecorder()}, io.LimitReader(nil, 0)
	_ = direct(t, testConfig(), w, httptest.NewRequest(http.MethodGet, "/a.png", nil), func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Content-Type", "image/png")
		_, err := io.Copy(w, file)
		return err
	})
	same(t, "source", w.source, file)
}
