package href

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func resolver(t *testing.T, head string) *Resolver {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(head))
	if err != nil {
		t.Fatal(err)
	}
	return NewResolver(doc, &url.URL{Scheme: "https", Host: "docs.test", Path: "/a/b/page.html"})
}

func TestResolve(t *testing.T) {
	const canonical = `<link rel="Canonical" href="https://public.test/x">`
	for _, c := range []struct {
		head, href string
		want       Target
	}{
		{"", "", Target{Route: "/a/b/page.html"}},
		{"", "#top", Target{Route: "/a/b/page.html", Fragment: "top"}},
		{"", " next.html#x\n", Target{Route: "/a/b/next.html", Fragment: "x"}},
		{"", "../../../up/", Target{Route: "/up/"}},
		{"", `..\win.html`, Target{Route: "/a/win.html"}},
		{"", "caf%C3%A9?q=1#na%C3%AFve", Target{Route: "/a/b/café?q=1", Query: "q=1", Fragment: "naïve"}},
		{"", "100%.html#5%", Target{Route: "/a/b/100%25.html", Fragment: "5%"}},
		{"", "HTTPS://Docs.Test:443", Target{Route: "/"}},
		{"", "http://docs.test:8080/p", Target{Route: "/p", URL: "http://docs.test:8080/p"}},
		{"", "//other.test/p#f", Target{Fragment: "f", URL: "https://other.test/p#f"}},
		{"", "/a%2Fb", Target{URL: "https://docs.test/a%2Fb"}},
		{"", "mailto:a@docs.test", Target{URL: "mailto:a@docs.test"}},
		{"", "JavaScript:go()", Target{}},
		{"", "java\nscript:go()", Target{}},
		{"", "data:text/plain,x", Target{}},
		{canonical, "https://public.test/p", Target{Route: "/p", URL: "https://public.test/p"}},
		{`<base href="/v2/">`, "p", Target{Route: "/v2/p"}},
		{`<base href="https://cdn.test/v2/">`, "p", Target{URL: "https://cdn.test/v2/p"}},
	} {
		if got := resolver(t, c.head).Resolve(c.href); got != c.want {
			t.Errorf("%s %q: got %+v, want %+v", c.head, c.href, got, c.want)
		}
	}
}

func TestPlainLinksResolveAsParsedOnes(t *testing.T) {
	r, random := resolver(t, ""), rand.New(rand.NewPCG(1, 2))
	parts := []string{"/", "./", "../", ".", "..", "a", "b.html", "#", "_"}
	for range 20000 {
		var href string
		for range random.IntN(6) {
			href += parts[random.IntN(len(parts))]
		}
		if got, ok := r.resolvePlain(href); ok && got != r.parse(href) {
			t.Fatalf("%q: got %+v, want %+v", href, got, r.parse(href))
		}
	}
}
