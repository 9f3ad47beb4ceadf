package route

import (
	"net/url"
	"slices"
	"testing"
)

func TestARouteHasOneForm(t *testing.T) {
	for _, c := range []struct{ target, route, escaped string }{
		{"/doku.php?id=ops%3Afailover", "/doku.php?id=ops:failover", "/doku.php?id=ops:failover"},
		{"/w?title=Caf%C3%A9%20noir&&a=1", "/w?a=1&title=Café+noir", "/w?a=1&title=Caf%C3%A9+noir"},
		{"/w?title=C%2B%2B%26%23", "/w?title=C%2B%2B%26%23", "/w?title=C%2B%2B%26%23"},
		{"/?FrontPage", "/?FrontPage", "/?FrontPage"},
		{"/?%a4%a2=<%0a>", "/?%A4%A2=<%0A>", "/?%A4%A2=%3C%0A%3E"},
		{"/c%23/why%3F?", "/c%23/why%3F", "/c%23/why%3F"},
	} {
		u, _ := url.ParseRequestURI(c.target)
		if got, ok := Of(u); !ok || got != c.route || Escape(got) != c.escaped {
			t.Errorf("%s is the route %q, escaped %q", c.target, got, Escape(got))
		}
	}
}

func TestFragments(t *testing.T) {
	for _, c := range []struct{ from, fragment, route, anchor, link string }{
		{"/", "/guide/a", "/#/guide/a", "", "/#/guide/a"},
		{"/#/b", "/a?id=usage", "/#/a", "usage", "/#/a?id=usage"},
		{"/#/b", "usage", "/#/b", "usage", "/#/b?id=usage"},
		{"/docs/#/b", "/?id=top", "/docs/#/", "top", "/docs/#/?id=top"},
		{"/w?id=a", "top", "/w?id=a", "top", "/w?id=a#top"},
		{"/", "/../secret", "/", "/../secret", "/#/../secret"},
	} {
		route, anchor := WithFragment(c.from, c.fragment)
		if route != c.route || anchor != c.anchor || Link(route, anchor) != c.link {
			t.Errorf("#%s on %s: route %q, anchor %q, link %q", c.fragment, c.from, route, anchor, Link(route, anchor))
		}
	}
}

func TestATwinLeadsBackToItsPage(t *testing.T) {
	scope := Scope{Base: "/docs/"}
	for page, want := range map[string]string{
		"/docs/doku.php?id=a/b.html": "/docs/doku.php.md?id=a/b.html",
		"/docs/?p=17":                "/docs/index.md?p=17",
		"/docs/#/guide/install":      "/docs/guide/install.md",
		"/docs/index.html#/guide/":   "/docs/guide/index.md",
		"/docs/#/":                   "/docs/index.md",
		"/docs/app.html#/a":          "/docs/app/a.md",
	} {
		twin := scope.Twin(page)
		if twin != want || scope.TwinLink(page) != want || Key(twin) != Key(page) {
			t.Errorf("%s has the twin %s, linked as %s, with the key %s", page, twin, scope.TwinLink(page), Key(twin))
		}
		if !slices.Contains(slices.AppendSeq(Variants(twin), RareVariants(twin)), page) {
			t.Errorf("%s does not lead back to %s", twin, page)
		}
	}
}

func TestExcludesByQueryAndHash(t *testing.T) {
	scope := Scope{Base: "/", Exclude: []string{"/doku.php?id=hr:*", "/admin.php", "/#/drafts/*"}}
	for route, want := range map[string]bool{
		"/doku.php?id=hr:pay": true, "/doku.php.md?a=1&id=HR:pay": true, "/admin.php?id=1": true, "/#/drafts/a": true,
		"/doku.php?id=ops:hr:x": false, "/doku.php": false, "/#/guide": false,
	} {
		if scope.Excludes(route) != want {
			t.Errorf("Excludes(%q) = %v", route, !want)
		}
	}
}
