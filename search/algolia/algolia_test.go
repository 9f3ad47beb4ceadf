package algolia

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/search"
)

const key = "c2VjcmV0+a2V5=="

type parameters struct {
	Query          string
	Facets         []string
	FacetFilters   [][]string
	AdvancedSyntax *bool
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func provider(t *testing.T, timeout time.Duration, hosts ...string) *Provider {
	p, err := New(Config{AppID: "APP1", APIKey: key, Index: "my docs/v1", Endpoint: hosts[0], Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	p.hosts = append(p.hosts, hosts[1:]...)
	return p
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

const records = `{"hits": [
	{"type": "lvl1", "url": "https://docs.example/guide/caf%C3%A9#__docusaurus_skipToContent_fallback", "content": null,
	 "hierarchy": {"lvl0": "Guide", "lvl1": "Café", "lvl2": null}},
	{"type": "lvl1", "url": "https://blog.example/news", "hierarchy": {"lvl0": "Blog"}},
	{"type": "lvl3", "url": "https://docs.example/api?tab=1#vec", "content": null,
	 "hierarchy": {"lvl0": "API", "lvl1": "Types", "lvl2": "Lists", "lvl3": "Vec&lt;T&gt;\u200b"}},
	{"type": "content", "url": "https://docs.example/api?tab=1#vec", "content": "A repeat.", "hierarchy": {"lvl0": "API"}},
	{"type": "content", "url": "https://docs.example//other.example/", "hierarchy": {}},
	{"type": "content", "url": "/guide/run#flags", "content": "Much text.",
	 "hierarchy": {"lvl0": "Guide", "lvl1": "Run", "lvl2": "Flags"},
	 "_snippetResult": {"content": {"value": "… pass <mark>--save</mark>\r\n&amp; c2VjcmV0+<mark>a2V5</mark>==", "matchLevel": "full"}}},
	{"url": "https://docs.example", "content": "An old record.", "hierarchy": {"lvl0": "Home"}},
	{"type": "lvl1", "url": "https://docs.example/past-the-limit", "hierarchy": {"lvl0": "Guide"}}
]}`

func TestSearch(t *testing.T) {
	p := provider(t, 0, serve(t, func(w http.ResponseWriter, r *http.Request) {
		var sent parameters
		err := json.NewDecoder(r.Body).Decode(&sent)
		got := fmt.Sprint(err, " ", r.Method, " ", r.RequestURI, " ", r.Header.Get("X-Algolia-Application-Id"), " ", r.Header.Get("X-Algolia-API-Key"))
		if got != "<nil> POST /1/indexes/my%20docs%2Fv1/query APP1 "+key || r.Referer() != "http://localhost:8080/" ||
			sent.Facets == nil && (sent.Query != `"a&b --save` || *sent.AdvancedSyntax) {
			t.Errorf("the request was %s with %+v", got, sent)
		}
		_, _ = io.WriteString(w, records)
	}))
	got, err := p.Search(t.Context(), search.Query{Text: `"a&b --save`, Limit: 4, Origin: "http://localhost:8080"})
	want := []search.Group{
		{Group: "Guide", Results: []search.Result{
			{Type: "title", Title: "Café", Header: "Café", Link: "/guide/café", Statement: "Café"},
			{Type: "content", Title: "Run", Header: "Flags", Link: "/guide/run#flags", Statement: "… pass --save & [api_key]"},
		}},
		{Group: "API", Results: []search.Result{{Type: "header", Title: "Types", Header: "Vec<T>", Link: "/api?tab=1#vec", Statement: "Vec<T>"}}},
		{Group: "Home", Results: []search.Result{{Type: "content", Title: "Home", Header: "Home", Link: "/", Statement: "An old record."}}},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestFiltersUseTheIndexsOwnFacets(t *testing.T) {
	tags := []string{"default", "docs-default-current"}
	for _, c := range []struct {
		facets, lang, version string
		want                  [][]string
	}{
		{`{}`, "en", "v2", [][]string{}},
		{`{"lang": {"en-US": 1, "zh-CN": 1}}`, "en", "", [][]string{{"lang:en-US"}}},
		{`{"language": {"zh_CN": 1, "zh_TW": 1}}`, "zh-CN", "", [][]string{{"language:zh_CN"}}},
		{`{"lang": {"en": 1}, "version": {"1.0": 1, "2.0": 1}}`, "en", "v2.0", [][]string{{"lang:en"}, {"version:2.0"}}},
		{`{"lang": {"en": 1}, "version": {"current": 1}}`, "fr", "v2", [][]string{}},
		{`{"version": {"2.0": 1}, "docusaurus_tag": {"default": 1, "docs-default-1.0": 1, "docs-default-current": 1}}`, "", "2.0",
			[][]string{{"docusaurus_tag:default", "docusaurus_tag:docs-default-current"}}},
	} {
		var lookups atomic.Int32
		p := provider(t, 0, serve(t, func(w http.ResponseWriter, r *http.Request) {
			var sent parameters
			_ = json.NewDecoder(r.Body).Decode(&sent)
			if len(sent.Facets) > 0 {
				lookups.Add(1)
			} else if diff := cmp.Diff(c.want, sent.FacetFilters); diff != "" {
				t.Errorf("%+v:\n%s", c, diff)
			}
			fmt.Fprintf(w, `{"hits": [], "facets": %s}`, c.facets)
		}))
		for range 2 {
			if _, err := p.Search(t.Context(), search.Query{Text: "a", Limit: 1, Lang: c.lang, Version: c.version, Tags: tags}); err != nil {
				t.Error(err)
			}
		}
		if lookups.Load() != 1 {
			t.Errorf("facets were looked up %d times", lookups.Load())
		}
	}
}

func TestTheSitesOwnHostWinsOverACommonerOne(t *testing.T) {
	groups, err := provider(t, 0, serve(t, reply(200, records))).Search(t.Context(), search.Query{Text: "a", Limit: 1, Origin: "https://www.blog.example"})
	if err != nil || groups[0].Results[0].Link != "/news" {
		t.Errorf("got %v, %v", groups, err)
	}
}

func TestErrors(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") })
	for _, c := range []struct {
		want    string
		handler http.HandlerFunc
	}{
		{"403 from Algolia (Invalid key [api_key]): the site's app_id or api_key", reply(403, `{"message": "Invalid key `+key+`", "status": 403}`)},
		{"(bad c2V", reply(400, `{"message": "bad c2V c2VjcmV0%2Ba2V5%3D%3D"}`)},
		{"the site's index is wrong", reply(404, `{"message": "Index docs does not exist", "status": 404}`)},
		{"try again later", reply(429, `{"message": "Too many requests", "status": 429}`)},
		{"(Bad Gateway)", reply(502, "<html>"+key)},
		{"not a search result", reply(200, "<html>"+key)},
		{"no DocSearch records", reply(200, `{"hits": [{"objectID": "1"}]}`)},
		{"status 307", http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP},
		{"no connection", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }},
	} {
		_, err := provider(t, 0, serve(t, c.handler)).Search(t.Context(), search.Query{Text: "a", Limit: 1})
		if text := fmt.Sprint(err); !strings.Contains(text, c.want) || strings.Contains(text, "a2V5") || strings.Contains(text, "127.0.0.1") {
			t.Errorf("got %q, want %q", text, c.want)
		}
	}
	p := provider(t, 20*time.Millisecond, serve(t, hang))
	for text, want := range map[string]string{"a": "within 20ms", strings.Repeat("港", 171): "512 bytes"} {
		if _, err := p.Search(t.Context(), search.Query{Text: text, Limit: 1}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFallbackHosts(t *testing.T) {
	var failures atomic.Int32
	p := provider(t, 2*time.Second, serve(t, hang), serve(t, func(w http.ResponseWriter, _ *http.Request) {
		failures.Add(1)
		w.WriteHeader(http.StatusServiceUnavailable)
	}), serve(t, reply(200, records)))
	for range 2 {
		if groups, err := p.Search(t.Context(), search.Query{Text: "a", Limit: 1}); err != nil || len(groups) != 1 {
			t.Fatalf("got %v, %v", groups, err)
		}
	}
	if failures.Load() != 1 {
		t.Errorf("the failing host was asked %d times", failures.Load())
	}
}

func TestConfig(t *testing.T) {
	p, err := New(Config{AppID: "APP1", APIKey: key, Index: "docs"})
	if err != nil || p.hosts[0] != "https://APP1-dsn.algolia.net" || !slices.Contains(p.hosts, "https://APP1-3.algolianet.com") {
		t.Errorf("got %v, %v", p, err)
	}
	for want, config := range map[string]Config{
		"app_id":   {AppID: "other.example/", APIKey: key, Index: "docs"},
		"api_key":  {AppID: "A", APIKey: key + "\n", Index: "docs"},
		"index":    {AppID: "A", APIKey: key},
		"endpoint": {AppID: "A", APIKey: key, Index: "docs", Endpoint: "search.example"},
		"timeout":  {AppID: "A", APIKey: key, Index: "docs", Timeout: -1},
	} {
		if _, err := New(config); !strings.HasPrefix(fmt.Sprint(err), want) || strings.Contains(err.Error(), key) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}
