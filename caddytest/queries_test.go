package caddytest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// startWiki serves pages at /wiki.php?id=NAME, and its home page for any other name or path. Each page has the links
// that wikis have: to actions, to special pages and to other views of itself.
func startWiki(t *testing.T) *upstream {
	t.Helper()
	pages := map[string][2]string{
		"start":        {"Team wiki", "Welcome to the notes of the harbour crew."},
		"ops:failover": {"Failover", "Promote the standby, then repoint the pooler."},
		"delete":       {"The delete command", "It takes a mooring off the chart."},
		"café menu":    {"Café", "Soup is served from noon."},
		"hr:pay":       {"Pay", "Wages are confidential."},
		"private":      {"Private", "The safe is behind the barometer."},
	}
	const menu = `<nav><a href="/wiki.php?id=start">Start</a> <a href="/wiki.php?id=ops%3Afailover&utm_source=menu">Failover</a>
		<a href="/wiki.php?id=delete">Delete</a> <a href="/wiki.php?id=caf%C3%A9+menu">Café</a> <a href="/wiki.php?id=hr:pay">Pay</a>
		<a href="/wiki.php?id=private">Private</a> <a href="/?id=delete">Delete</a></nav>`
	u := startFiles(t, map[string]string{"robots.txt": "User-agent: *\nDisallow: /*id=private\n", "index.md": "# The home page's own Markdown\n"})
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, ".") && r.URL.Path != "/wiki.php" {
			return false
		}
		id := r.FormValue("id")
		if _, ok := pages[id]; !ok {
			id = "start"
		}
		var footer string
		for _, query := range []string{"do=edit", "action=history", "oldid=4", "do=export_raw", "sort=name", "do=login", "remove=1", "from=footer"} {
			footer += fmt.Sprintf(`<a href="/wiki.php?id=%s&amp;%s">more</a> `, id, query)
		}
		footer += `<a href="/wiki.php?id=Special:Random">Random</a>`
		fmt.Fprintf(w, `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s</title></head><body>%s<main><h1>%[1]s</h1><p>%[3]s</p>
			<h2 id="more">More on %[1]s</h2><p>Ask the crew.</p></main><footer>%[4]s</footer></body></html>`, pages[id][0], menu, pages[id][1], footer)
		return true
	})
	return u
}

func TestPagesNamedByAQuery(t *testing.T) {
	t.Parallel()
	u := startWiki(t)
	s := startProxy(t, u, "exclude /wiki.php?id=hr:*")
	s.waitReady()

	for _, r := range u.drain() {
		for _, part := range []string{"do=", "action=", "oldid=", "sort=", "remove=", "utm_", "Special", "hr:", "private"} {
			if strings.Contains(r.URL.RawQuery, part) {
				t.Errorf("the crawler fetched %s", r.URL)
			}
		}
	}
	want := []string{"/", "/wiki.php?id=café+menu", "/wiki.php?id=delete", "/wiki.php?id=ops:failover"}
	if got := slices.Sorted(slices.Values(s.routes())); !slices.Equal(got, want) {
		t.Errorf("the pages are %q, want %q", got, want)
	}
	s.call("search_docs", `{"query": "standby"}`).expect(t, 200, `"link":"/wiki.php?id=ops:failover"`)
	s.get("/llms.txt").expect(t, 200, "/wiki.php.md?id=ops:failover)", "/wiki.php.md?id=caf%C3%A9+menu)")
	s.get("/wiki.php?id=ops:failover").expectHeader(t, "Link", "</wiki.php.md?id=ops:failover>")
	s.get("/wiki.php.md?id=caf%C3%A9%20menu").expect(t, 200, "Soup")
	s.get("/wiki.php?id=delete", "Accept: text/markdown").expect(t, 200, "mooring").expectHeader(t, "Content-Location", "/wiki.php.md?id=delete")

	getPage := func(route string) reply { return s.call("get_page", fmt.Sprintf(`{"routePath": %q}`, route)) }
	for _, route := range []string{"/wiki.php?id=ops:failover", "wiki.php?utm_source=x&id=ops%3Afailover&z=1", "/wiki.php.md?id=ops:failover"} {
		getPage(route).expect(t, 200, `"routePath":"/wiki.php?id=ops:failover"`, "standby")
	}
	getPage("/wiki.php?id=ops:failover#more").expect(t, 200, "Ask the crew", `!"markdown":"# Failover`)
	getPage("/wiki.php?id=start").expect(t, 200, "Welcome")
	getPage("/?id=delete").expect(t, 200, "mooring", "!own Markdown")
	getPage("/?utm_source=x").expect(t, 200, `"routePath":"/"`)
	for _, route := range []string{"/wiki.php?id=nothing", "/wiki.php?id=hr:pay", "/wiki.php?a=1&id=HR:pay", "/nothing?x=1"} {
		getPage(route).expect(t, 404, "!Welcome", "!Wages")
	}
	s.get("/wiki.php.md?id=nothing").expect(t, 404)
	s.get("/index.md?id=delete").expect(t, 200, "mooring", "!own Markdown")
}

func TestKeysThatNameNoPageAreGivenUp(t *testing.T) {
	t.Parallel()
	files, home := map[string]string{}, ""
	for i := range 40 {
		files[fmt.Sprintf("p%d.html", i)] = article(fmt.Sprint("topic", string(rune('a'+i%26)), string(rune('a'+i/26))))
		home += links(fmt.Sprintf("/p%d.html?from=home", i))
	}
	files["index.html"] = htmlPage("Home", home)
	u := startFiles(t, files)
	s := startProxy(t, u, "")
	s.waitReady()
	tried := slices.DeleteFunc(u.drain(), func(r *http.Request) bool { return r.URL.RawQuery == "" })
	if routes := s.routes(); len(routes) != 41 || strings.Contains(strings.Join(routes, " "), "?") || len(tried) > 12 {
		t.Errorf("%d requests had a query, and the pages are %q", len(tried), routes)
	}
}
