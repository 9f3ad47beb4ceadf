package route

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestVariants(t *testing.T) {
	for path, want := range map[string][]string{
		"/a.md":            {"/a", "/a.html", "/a/"},
		"/a.html.md":       {"/a.html", "/a", "/a/"},
		"/a/index.md":      {"/a/", "/a/index.html"},
		"/a/index.html.md": {"/a/index.html", "/a/"},
		"/index.md":        {"/", "/index.html"},
		"/":                {"/", "/index.html"},
		"/a":               {"/a", "/a.html", "/a/"},
		"/a/":              {"/a/", "/a", "/a.html"},
		"/a.htm.md":        {"/a.htm", "/a", "/a.html", "/a/"},
		"/ch01.zh-cn.md":   {"/ch01.zh-cn", "/ch01.zh-cn.html", "/ch01.zh-cn/"},
	} {
		if got := Variants(path); !slices.Equal(got, want) {
			t.Errorf("Variants(%q) = %q, want %q", path, got, want)
		}
	}
}

func TestOf(t *testing.T) {
	for target, want := range map[string]bool{
		"/a.html": true, "/caf%C3%A9": true, "/术语表": true, "/a%20b": true, "/100%25": true, "/.well-known/x": true,
		"/a/../secret": false, "/%2e%2e/x": false, "/a%2fb": false, "/a%2Fb": false, "//other.example/": false, `/a%5Cb`: false,
		"/a/..;/x": false, "/%00": false, "/%0d%0a": false, "/%ff": false, "/" + strings.Repeat("a", 4096): false,
	} {
		u, err := url.ParseRequestURI(target)
		if err != nil {
			t.Fatal(err)
		}
		if _, ok := Of(u); ok != want {
			t.Errorf("Of(%.40q) = %v, want %v", target, ok, want)
		}
	}
}

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, s string
		want       bool
	}{
		{"/a", "/a", true}, {"/a", "/ab", false}, {"/a/*", "/a/b/c", true}, {"/a/*", "/a", false}, {"*.html", "/a/b.html", true},
		{"/a*a", "/a", false}, {"/*/x/*", "/a/b/x/c", true}, {"*", "", true}, {"/a**b", "/ab", true}, {"", "/", false},
	} {
		if got := Match(c.pattern, c.s); got != c.want {
			t.Errorf("Match(%q, %q) = %v", c.pattern, c.s, got)
		}
	}
}

func TestExcludesEveryVariant(t *testing.T) {
	scope := Scope{Base: "/docs/", Exclude: []string{"/docs/secret.html", "/internal/*", "/docs/plans"}}
	for _, path := range []string{
		"/docs/secret", "/docs/secret.md", "/docs/SECRET.html", "/docs/secret.html.md", "/docs/secret/", "/docs/secret/index.html",
		"/docs/internal", "/docs/internal/", "/docs/internal/a/b.md", "/docs/plans/index.html", "/docs/plans.html",
	} {
		if !scope.Excludes(path) {
			t.Errorf("%s is not excluded", path)
		}
	}
	for _, path := range []string{"/docs/", "/docs/secrets.html", "/docs/internals", "/docs/plans/public.html"} {
		if scope.Excludes(path) {
			t.Errorf("%s is excluded", path)
		}
	}
}

// FuzzPaths checks that no URL variant of a valid route leaves its folder, and that routes survive being written out.
func FuzzPaths(f *testing.F) {
	for _, seed := range []string{"/docs/a.md", "/docs/..md", "/docs/...md", "/docs/.md", "/docs/a%2fb", "/docs/a%3F%23%25", "/docs/术语表.html.md", "/docs/index", "/w?b=%ff+%2B&a%3D=<%23>;&c", "/w?a=100%"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, target string) {
		u, err := url.ParseRequestURI(target)
		if err != nil {
			return
		}
		route, ok := Of(u)
		if !ok {
			return
		}
		for _, written := range []string{Escape(route), Link(route, "")} {
			if back, err := url.Parse(written); err != nil || New(back.Path, back.RawQuery) != route || back.Host != "" {
				t.Errorf("%q is written as %q, which reads as %v (%v)", route, written, back, err)
			}
		}
		if strings.ContainsAny(Escape(route), " <>\"\r\n") {
			t.Errorf("%q cannot stand in a header", Escape(route))
		}
		folder := path.Dir(path.Clean(Path(route)))
		for _, variant := range Variants(route) {
			if !Valid(Path(variant)) || !strings.HasPrefix(path.Clean(Path(variant)), folder) {
				t.Errorf("%q may be read as %q", route, variant)
			}
		}
	})
}
