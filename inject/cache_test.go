package inject

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func (f *harness) expect(target string, lines []string, outcomes ...Outcome) {
	f.t.Helper()
	var got []Outcome
	for range outcomes {
		got = append(got, f.get(target, append(lines, "Accept-Encoding: br, gzip")...).outcome)
	}
	if !slices.Equal(got, outcomes) {
		f.t.Errorf("%s with %q: got %q, want %q", target, lines, got, outcomes)
	}
}

func TestWhatIsCached(t *testing.T) {
	const etag = `Etag: "1"`
	never := []Outcome{Rewritten, Rewritten, Rewritten}
	for name, c := range map[string]struct {
		response, request []string
		want              []Outcome
	}{
		"an ETag":           {[]string{etag}, nil, []Outcome{Rewritten, ByValidator, ByValidator}},
		"Vary":              {[]string{etag, "Vary: User-Agent"}, nil, []Outcome{Rewritten, ByHash, ByValidator}},
		"an unusual header": {[]string{etag, "X-Debug: 1"}, nil, []Outcome{Rewritten, ByHash, ByValidator}},
		"no validator":      {nil, nil, []Outcome{Rewritten, ByHash, ByHash}},
		"only a date":       {[]string{"Last-Modified: " + date}, nil, []Outcome{Rewritten, ByHash, ByHash}},
		"a forced reload":   {[]string{etag}, []string{"Cache-Control: no-cache"}, []Outcome{Rewritten, ByHash, ByHash}},
		"private":           {[]string{etag, `Cache-Control: Private="x"`}, nil, never},
		"no-store":          {[]string{etag, "Cache-Control: no-store"}, nil, never},
		"Set-Cookie":        {[]string{etag, "Set-Cookie: a=b"}, nil, never},
		"Vary on anything":  {[]string{etag, "Vary: *"}, nil, never},
		"Authorization":     {[]string{etag}, []string{"Authorization: Basic YTpi"}, never},
		"a nonce":           {[]string{etag, "Content-Security-Policy: style-src 'nonce-a'"}, nil, never},
	} {
		t.Run(name, func(t *testing.T) { newHarness(t, serve(plain, c.response...)).expect("/", c.request, c.want...) })
	}
	newHarness(t, serve(plain, etag), func(c *Config) { c.Memory = 0 }).expect("/", nil, never...)
	newHarness(t, serve(`<meta http-equiv="Content-Security-Policy" content="script-src 'nonce-a'">`, etag)).
		expect("/", nil, Rewritten, ByHash, ByHash)
}

func TestAnalyticsCookiesAreIgnored(t *testing.T) {
	f := newHarness(t, serve(plain, `Etag: "1"`))
	f.expect("/", []string{"Cookie: _ga=1; _ga_X=1"}, Rewritten)
	f.expect("/", []string{"Cookie: _ga=2; _pk_id.1=2"}, ByValidator)
	same(t, "the upstream got", f.get("/", "Cookie: _ga=3").received.Get("Cookie"), "_ga=3")
}

// The upstream in this test is careless: it gives one ETag to pages that differ.
func TestNobodyGetsAnothersPage(t *testing.T) {
	for name, c := range map[string]struct{ response, alice, bob, bobsURL string }{
		"session":         {"", "Cookie: _ga=1; session=alice", "Cookie: _ga=1; session=bob", "/"},
		"any header":      {"", "X-Api-Key: alice", "X-Api-Key: bob", "/"},
		"signed out":      {"", "Cookie: session=alice", "", "/"},
		"signed in":       {"", "", "Authorization: Bearer bob", "/"},
		"Vary":            {"Vary: User-Agent", "User-Agent: alice", "User-Agent: bob", "/"},
		"Vary on Accept":  {"Vary: Accept", "Accept: text/html;alice", "Accept: text/html;bob", "/"},
		"Vary on cookies": {"Vary: Cookie", "Cookie: _ga=alice", "Cookie: _ga=bob", "/"},
		"unusual header":  {"X-Debug: 1", "User-Agent: alice", "User-Agent: bob", "/"},
		"origin":          {"", "Origin: https://alice.test", "Origin: https://bob.test", "/"},
		"host":            {"", "Host: alice.test", "Host: bob.test", "/"},
		"query":           {"", "", "", "/?bob"},
		"path":            {"", "", "", "/bob"},
	} {
		t.Run(name, func(t *testing.T) {
			reader := "alice"
			f := newHarness(t, func(w http.ResponseWriter, r *http.Request) {
				serve("<p>"+reader, c.response, `Etag: "1"`)(w, r)
			})
			f.get("/", c.alice)
			f.get("/", c.alice)
			same(t, "alice", f.get("/", c.alice).outcome, ByValidator)
			reader = "bob"
			same(t, "bob", f.get(c.bobsURL, c.bob).text, tag+"<p>bob")
		})
	}
}

func TestIdentityAddedByALaterHandlerIsNotShared(t *testing.T) {
	for _, line := range []string{"X-User: alice", "Authorization: Bearer alice"} {
		name, value, _ := strings.Cut(line, ": ")
		f := newHarness(t, func(w http.ResponseWriter, r *http.Request) {
			r.Header.Set(name, value)
			serve(plain, `Etag: "1"`)(w, r)
		})
		for range 4 {
			same(t, line, f.get("/").received.Get("If-None-Match"), "")
		}
	}
}

// outcomes returns a function that serves a request without a connection and tells what became of it.
func outcomes(t *testing.T, upstream http.HandlerFunc) (*Injector, func(*http.Request) (Outcome, int)) {
	var last Outcome
	config := testConfig()
	config.Observe = func(o Outcome) { last = o }
	in := New(config)
	t.Cleanup(in.Close)
	return in, func(r *http.Request) (Outcome, int) {
		w := httptest.NewRecorder()
		r.Header.Set("Accept-Encoding", "br")
		_ = in.Serve(w, r, Page{}, infallible(upstream))
		return last, w.Body.Len()
	}
}

func TestClientCertificateIsACredential(t *testing.T) {
	_, get := outcomes(t, serve(plain, `Etag: "1"`))
	for range 2 {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.TLS = &tls.ConnectionState{PeerCertificates: []*x509.Certificate{{}}}
		outcome, _ := get(r)
		same(t, "outcome", outcome, Rewritten)
	}
}

func TestEntriesExpireAndPagesAreRecompressed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var page strings.Builder
		for i := range 2000 {
			fmt.Fprintf(&page, "<p>High water is at %d minutes past the hour.", i*i%61)
		}
		_, get := outcomes(t, serve(page.String(), `Etag: "1"`))
		var sizes []int
		for _, want := range []Outcome{Rewritten, ByValidator, ByValidator, ByHash, ByValidator} {
			outcome, size := get(httptest.NewRequest(http.MethodGet, "/", nil))
			same(t, "outcome", outcome, want)
			sizes = append(sizes, size)
			time.Sleep(entryLifetime * 2 / 5)
		}
		if sizes[0] != sizes[1] || sizes[2] >= sizes[1] {
			t.Errorf("sizes are %d; want them to fall after the second", sizes)
		}
	})
}

func TestTheUpstreamDecidesEachRequest(t *testing.T) {
	upstream := serve(plain, `Etag: "1"`, "Cache-Control: max-age=1", "X-Frame-Options: DENY")
	f := newHarness(t, func(w http.ResponseWriter, r *http.Request) { upstream(w, r) })
	f.get("/")

	upstream = bare(nil)
	r := f.get("/")
	same(t, "after a bare 304", r.text, tagged)
	r.has(t, "Content-Type: text/html", "Cache-Control: max-age=1", "X-Frame-Options: DENY")

	upstream = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Etag", `"1"`)
		w.WriteHeader(http.StatusOK)
	}
	same(t, "after a 304 turned into a 200", f.get("/").text, tagged)

	upstream = serve(plain, `Etag: "1"`, "Cache-Control: private")
	f.get("/").has(t, "Cache-Control: private")
	same(t, "once private", f.get("/").outcome, Rewritten)

	upstream = serve("<p>New", `Etag: "2"`)
	same(t, "after a change", f.get("/").text, tag+"<p>New")
	f.get("/")

	upstream = func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "No.", http.StatusForbidden) }
	same(t, "after a refusal", f.get("/").raw, "No.\n")
}

func TestPageThatAlwaysDiffersIsNotKept(t *testing.T) {
	n := 0
	f := newHarness(t, func(w http.ResponseWriter, r *http.Request) {
		n++
		serve(fmt.Sprint("<p>", min(n, 20)))(w, r)
	})
	f.expect("/", nil, slices.Repeat([]Outcome{Rewritten}, 20)...)
	same(t, "variants", f.in.cache.variants.EstimatedSize(), 2)
	f.expect("/", nil, Rewritten, Rewritten, ByHash)
}

func TestBodyOfUnstatedLengthMustComeTwice(t *testing.T) {
	newHarness(t, bare(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Etag", `"1"`)
		_, _ = io.WriteString(w, plain)
	})).expect("/", nil, Rewritten, ByHash, ByValidator)
}

func TestConcurrentFirstRequestsRenderOnce(t *testing.T) {
	var rendered atomic.Int32
	config := testConfig()
	config.Observe = func(o Outcome) {
		if o == Rewritten {
			rendered.Add(1)
		}
	}
	synctest.Test(t, func(t *testing.T) {
		in := New(config)
		defer in.Close()
		upstream := infallible(serve(plain + strings.Repeat("<p>More.", 100_000)))
		var wg sync.WaitGroup
		for range 16 {
			wg.Go(func() {
				r := httptest.NewRequest(http.MethodGet, "/", nil)
				r.Header.Set("Accept-Encoding", "gzip")
				_ = in.Serve(httptest.NewRecorder(), r, Page{}, upstream)
			})
		}
		wg.Wait()
	})
	same(t, "renderings", rendered.Load(), 1)
}

func TestMemoryIsBounded(t *testing.T) {
	const limit = 1 << 20
	f := newHarness(t, serve(plain+strings.Repeat("x", 50_000), `Etag: "1"`), func(c *Config) { c.Memory = limit })
	for i := range 100 {
		f.get(fmt.Sprint("/", i))
	}
	f.in.cache.variants.CleanUp()
	buffer := 0
	for page := range f.in.cache.variants.Values() {
		buffer += len(page.body)
	}
	if buffer > limit || buffer < limit/2 {
		t.Errorf("%d bytes are held under a limit of %d", buffer, limit)
	}
}
