package inject

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

const (
	tag    = `<script src="/_webmcp/bootstrap.1.js" defer=""></script>`
	plain  = "<!doctype html><html><head><title>Tides</title></head><body><p>High water.</p></body></html>"
	tagged = "<!doctype html><html><head><title>Tides</title>" + tag + "</head><body><p>High water.</p></body></html>"
)

func testConfig() Config {
	return Config{
		Script: "/_webmcp/bootstrap.1.js", Integrity: "sha256-AAAA", Endpoint: "/_webmcp/", Index: "/llms.txt",
		Memory: 32 << 20,
	}
}

// A harness is an Injector before an upstream, on a real connection.
type harness struct {
	*httptest.Server
	t  *testing.T
	in *Injector

	mu       sync.Mutex
	outcomes []Outcome
	received []http.Header // what the upstream was sent
	busy     sync.RWMutex  // read-locked by running handlers
}

func newHarness(t *testing.T, upstream http.HandlerFunc, adjust ...func(*Config)) *harness {
	f, config := &harness{t: t}, testConfig()
	config.Observe = func(o Outcome) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.outcomes = append(f.outcomes, o)
	}
	for _, change := range adjust {
		change(&config)
	}
	f.in = New(config)
	t.Cleanup(f.in.Close)
	f.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.busy.RLock()
		defer f.busy.RUnlock()
		page := Page{Twin: "/twin.md", Reachable: func() bool { return r.URL.Path != "/excluded.html" }}
		_ = f.in.Serve(w, r, page, func(w http.ResponseWriter, r *http.Request) error {
			f.mu.Lock()
			f.received = append(f.received, r.Header.Clone())
			f.mu.Unlock()
			upstream(w, r)
			return nil
		})
	}))
	f.Config.ErrorLog = log.New(io.Discard, "", 0)
	f.Start()
	f.Client().Transport.(*http.Transport).DisableCompression = true
	t.Cleanup(f.Close)
	return f
}

// headers makes a header of "Name: value" lines, skipping empty ones.
func headers(lines ...string) http.Header {
	h := http.Header{}
	for _, line := range lines {
		if name, value, ok := strings.Cut(line, ":"); ok {
			h.Add(name, strings.TrimSpace(value))
		}
	}
	return h
}

// open sends a request such as "HEAD /a.html". The method may be left out.
func (f *harness) open(target string, lines ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(target, "/")
	r, err := http.NewRequest(cmp.Or(strings.TrimSpace(method), http.MethodGet), f.URL+"/"+path, nil)
	if err != nil {
		f.t.Fatal(err)
	}
	r.Header = headers(lines...)
	r.Host = cmp.Or(r.Header.Get("Host"), "docs.test")
	return f.Client().Do(r)
}

type reply struct {
	*http.Response
	raw      string
	text     string // decoded, if it can be
	outcome  Outcome
	received http.Header
}

func (f *harness) get(target string, lines ...string) reply {
	f.t.Helper()
	f.outcomes = nil
	resp, err := f.open(target, lines...)
	if err != nil {
		f.t.Fatal(err)
	}
	defer resp.Body.Close()
	raw, err := io.ReadAll(resp.Body)
	if err != nil {
		f.t.Fatal(err)
	}
	f.busy.Lock()
	defer f.busy.Unlock()
	text, _ := coding.Decode(raw, resp.Header.Get("Content-Encoding"), 64<<20)
	r := reply{Response: resp, raw: string(raw), text: string(text), received: f.received[len(f.received)-1]}
	if len(f.outcomes) > 1 {
		f.t.Errorf("one response had the outcomes %q", f.outcomes)
	} else if len(f.outcomes) == 1 {
		r.outcome = f.outcomes[0]
	}
	return r
}

// serve returns an upstream that gives one body, as HTML unless the headers say otherwise, and knows conditions and ranges.
func serve(body string, lines ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		maps.Copy(w.Header(), headers(lines...))
		modified, _ := http.ParseTime(w.Header().Get("Last-Modified"))
		http.ServeContent(w, r, "", modified, strings.NewReader(body))
	}
}

func encoded(body string, c coding.Coding) string {
	return string(coding.Encode([]byte(body), c, coding.Fast))
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.400q, want %.400q", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func (r reply) has(t *testing.T, lines ...string) {
	t.Helper()
	for name, want := range headers(lines...) {
		same(t, name, strings.Join(r.Header[name], "\n"), strings.Join(want, "\n"))
	}
}
