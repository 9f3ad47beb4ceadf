package caddytest

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

// searchLinks returns the links that a search gives, across groups.
func (s *server) searchLinks(query string) (found []string) {
	s.t.Helper()
	input, _ := json.Marshal(map[string]string{"query": query})
	for _, group := range decode[[]search.Group](s.t, s.call("search_docs", string(input))) {
		for _, result := range group.Results {
			found = append(found, result.Link)
		}
	}
	return found
}

func (s *server) expectFirstResult(query, want string) {
	s.t.Helper()
	if got := s.searchLinks(query); len(got) == 0 || got[0] != want {
		s.t.Errorf("%q gave %q, want %s first", query, got, want)
	}
}

// searchSegments lists the files of the local search index.
func (s *server) searchSegments() (files []string) {
	_ = filepath.WalkDir(s.Dir, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(path) == ".segment" {
			files = append(files, path)
		}
		return nil
	})
	return files
}

func TestLocalSearch(t *testing.T) {
	files := manual()
	files["reference.html"] = strings.Replace(files["reference.html"], "</main>", `<dl>
<dt id="lantern.Wick.trim"><code>Wick.trim(length)</code></dt><dd>Cuts it back.</dd>
<dt id="no-smoke"><code>--no-smoke</code></dt><dd>Keeps the glass clean.</dd></dl></main>`, 1)
	u := startFiles(t, files)
	s := startProxy(t, u, "")
	s.waitReady()

	groups := decode[[]search.Group](t, s.call("search_docs", `{"query": "paraffin"}`))
	want := search.Result{Type: "content", Title: "Usage", Header: "Trimming the wick", Link: "/guide/usage.html#wick",
		Statement: "A trimmed wick burns paraffin evenly."}
	if len(groups) != 1 || groups[0].Group != "Lantern" || !slices.Equal(groups[0].Results, []search.Result{want}) {
		t.Errorf("got %+v", groups)
	}
	s.expectFirstResult("How do I install it on Linux?", "/guide/install.html#linux")
	s.expectFirstResult("lantern.Wick.trim", "/reference.html#lantern.Wick.trim")
	s.expectFirstResult("--no-smoke", "/reference.html#no-smoke")
	s.expectFirstResult(`"sytsemd`, "/guide/install.html#systemd")
	s.call("search_docs", `{"query": "`+strings.Repeat("a", index.MaxQueryLength+1)+`"}`).expect(t, http.StatusBadRequest, "query")

	u.set("guide/usage.html", strings.Replace(files["guide/usage.html"], "paraffin", "kerosene", 1))
	u.set("reference.html", "")
	s.refresh()
	s.expectFirstResult("kerosene", "/guide/usage.html#wick")
	if got := s.searchLinks("paraffin glass"); len(got) > 0 {
		t.Errorf("old text is still found: %q", got)
	}

	segments := s.searchSegments()
	if len(segments) == 0 {
		t.Fatal("no index on disk")
	}
	for _, file := range segments {
		if err := os.Truncate(file, 10); err != nil {
			t.Fatal(err)
		}
	}
	s.expectFirstResult("kerosene", "/guide/usage.html#wick")
	s.kill()
	s.start()
	s.waitReady()
	s.expectFirstResult("kerosene", "/guide/usage.html#wick")
}

func TestSearchStaysInTheOpenPagesLanguage(t *testing.T) {
	german := func(title, body string) string { return strings.Replace(htmlPage(title, body), `"en"`, `"de"`, 1) }
	s := startSite(t, map[string]string{
		"index.html":    htmlPage("Lantern", links("/wick.html", "/de/")),
		"wick.html":     htmlPage("Wick", "<p>A wick burns paraffin evenly when it has been trimmed.</p>"),
		"de/index.html": german("Laterne", `<p>Die Laterne beleuchtet jeden Dienst, siehe <a href="wick.html">Docht</a> und <a href="glas.html">Glas</a>.</p>`),
		"de/glas.html":  german("Glas", "<p>Das Glas schützt die Flamme vor dem Wind.</p>"),
		"de/wick.html":  german("Docht", "<p>Ein Docht verbrennt das Paraffin in den Häusern gleichmäßig.</p>"),
	}, "")
	s.call("search_docs", `{"query": "paraffin"}`).expect(t, 200, `"/wick.html"`, "!/de/")
	s.call("search_docs?page=/de/", `{"query": "paraffin"}`).expect(t, 200, `"/de/wick.html"`, `!"/wick.html"`)
	s.call("search_docs", `{"query": "Haus", "lang": "de"}`).expect(t, 200, `"/de/wick.html"`)
}

func TestDisabledSearchBuildsNoIndex(t *testing.T) {
	s := startSite(t, manual(), "disable search_docs")
	s.call("search_docs", `{"query": "wick"}`).expect(t, http.StatusNotFound)
	s.call("list_pages", `{"query": "wick"}`).expect(t, 200, "/guide/usage.html")
	if files := s.searchSegments(); len(files) > 0 {
		t.Errorf("an index was built: %q", files)
	}
}

func TestAlgoliaSearch(t *testing.T) {
	const key = "0123456789abcdef0123456789abcdef"
	t.Setenv("DOCSEARCH_KEY", key)
	standIn := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if sent := r.Header.Get("X-Algolia-API-Key"); sent != key || r.URL.Path != "/1/indexes/lantern/query" || strings.Contains(string(body), "refuse") {
			w.WriteHeader(http.StatusForbidden)
			fmt.Fprintf(w, `{"message": "Invalid Application-ID or API key %s", "status": 403}`, sent)
			return
		}
		if !strings.HasPrefix(r.Referer(), "http://localhost:") ||
			strings.Contains(string(body), "facetFilters") && !strings.Contains(string(body), `[["docusaurus_tag:docs-current"]]`) {
			t.Errorf("sent %s from %q", body, r.Referer())
		}
		_, _ = io.WriteString(w, `{"facets": {"docusaurus_tag": {"docs-current": 3, "docs-v1": 3}}, "hits": [
			{"type": "lvl1", "url": "https://blog.example/", "hierarchy": {"lvl0": "Blog"}},
			{"type": "lvl1", "url": "https://lantern.example/reference.html", "hierarchy": {"lvl0": "API", "lvl1": "Reference"}},
			{"type": "content", "url": "https://lantern.example/guide/usage.html#wick", "content": "Burns evenly.",
			 "hierarchy": {"lvl0": "Guide", "lvl1": "Usage", "lvl2": "Trimming the wick"}}]}`)
	})
	files := manual()
	files["index.html"] = strings.Replace(files["index.html"], "<title>", `<meta name="docsearch:docusaurus_tag" content="docs-current"><title>`, 1)
	s := startSite(t, files, `exclude /reference.html
		search algolia {
			app_id   APP1
			api_key  {env.DOCSEARCH_KEY}
			index    lantern
			endpoint http://`+standIn+`
		}`)

	groups := decode[[]search.Group](t, s.call("search_docs", `{"query": "wick"}`))
	want := search.Result{Type: "content", Title: "Usage", Header: "Trimming the wick", Link: "/guide/usage.html#wick", Statement: "Burns evenly."}
	if len(groups) != 1 || groups[0].Group != "Guide" || !slices.Equal(groups[0].Results, []search.Result{want}) {
		t.Errorf("got %+v", groups)
	}
	s.call("search_docs", `{"query": "refuse"}`).expect(t, http.StatusBadGateway, "api_key is wrong", "!"+key)
	if strings.Contains(s.log.String()+s.admin("GET", "/config/", ""), key) {
		t.Error("the key is in the log or the config")
	}
	if files := s.searchSegments(); len(files) > 0 {
		t.Errorf("a local index was built too: %q", files)
	}
}
