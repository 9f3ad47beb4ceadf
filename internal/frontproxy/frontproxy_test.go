package frontproxy

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch/fetchtest"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

func TestOrigins(t *testing.T) {
	s := &Site{Listener: &url.URL{Scheme: "http", Host: "docs.example:8080"}}
	for _, c := range []struct {
		host, proto string
		minor       int
		want        string
	}{
		{"docs.example", "", 1, "https://docs.example http://docs.example"},
		{"docs.example", "https", 1, "https://docs.example"}, // cookies must not go out in the clear
		{"other.example:8080", "", 1, "http://docs.example:8080"},
		{"docs.example:8080", "", 0, ""},
		{"docs.example:9090", "", 1, ""},
	} {
		r := &http.Request{Host: c.host, ProtoMajor: 1, ProtoMinor: c.minor, Header: http.Header{"X-Forwarded-Proto": {c.proto}}}
		if got := strings.Join(s.origins(r), " "); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestOnlyOurOwnAnswerCounts(t *testing.T) {
	token, upstream := NewToken(), fetchtest.New(map[string]string{"/api.json": "{}", "/other.json": "{}"})
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Via", "1.1 proxy")
		switch path := r.URL.Path; {
		case path == "/open", path == "/staff" && r.Header.Get("Cookie") == "staff=1":
			token.Answer(w, r, path)
		case path == "/rewritten":
			token.Answer(w, r, "/open")
		case path == "/echoed":
			w.Header().Set("Etag", r.Header.Get("If-None-Match"))
			w.WriteHeader(http.StatusNotModified)
		case path == "/redirected":
			http.Redirect(w, r, "/open", http.StatusFound)
		case path == "/cached", path == "/login":
			w.Header().Set("Link", `</cached.md>; rel="alternate"; type="text/markdown"`)
		case path == "/api.json":
			fmt.Fprint(w, "{}")
		case path == "/other.json":
			fmt.Fprint(w, "Please sign in")
		case path == "/limited":
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer proxy.Close()
	public, _ := url.Parse(proxy.URL)
	s := &Site{PublicOrigin: public, Scope: route.Scope{Base: "/"}, Token: token, Context: t.Context()}
	check := func(path, cookie string) error {
		r := httptest.NewRequest(http.MethodGet, "/llms.txt", nil)
		r.Header = http.Header{"Via": {"1.1 proxy"}, "Cookie": {cookie}}
		return s.For(r, upstream).Check(t.Context(), path, Fresh)
	}
	if err := check("/staff", "staff=1"); err != nil {
		t.Errorf("with the caller's cookie: %v", err)
	}
	for path, want := range map[string]error{
		"/open": nil, "/cached": nil, "/api.json": nil, "/limited": fetch.StatusError(http.StatusTooManyRequests),
		"/staff": ErrRefused, "/rewritten": ErrRefused, "/echoed": ErrRefused, "/redirected": ErrRefused,
		"/login": ErrRefused, "/other.json": ErrRefused,
	} {
		if err := check(path, "guest=1"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}
