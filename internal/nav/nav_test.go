package nav

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

func parse(t testing.TB, source string) *html.Node {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func read(t testing.TB, path, source string) Navigation {
	t.Helper()
	doc := parse(t, source)
	return Read(doc, &url.URL{Scheme: "https", Host: "docs.test", Path: path}, theme.Detect(doc))
}

// show writes a tree as "Text=link{children}".
func show(items []Item) string {
	var parts []string
	for _, item := range items {
		part := item.Text
		if item.Link != "" {
			part += "=" + item.Link
		}
		if item.Items != nil {
			part += "{" + show(item.Items) + "}"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

// shown is a Navigation in a form that is short to write.
type shown struct {
	Site, Version, Versions, Languages, Menu, Sidebar, Contents, Previous, Next, Up string
}

func showAll(n Navigation) shown {
	var languages []string
	for _, l := range n.Languages {
		languages = append(languages, l.Lang+":"+l.Label+":"+l.Route)
	}
	return shown{n.SiteTitle, n.Version, strings.Join(n.Versions, " "), strings.Join(languages, " "),
		show(n.Menu), show(n.Sidebar), show(n.Contents), n.Previous, n.Next, n.Up}
}

func TestRead(t *testing.T) {
	for _, c := range themes {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, showAll(read(t, c.path, c.source))); diff != "" {
				t.Error(diff)
			}
			crlf := strings.ReplaceAll(c.source, "\n", "\r\n")
			if diff := cmp.Diff(c.want, showAll(read(t, c.path, crlf))); diff != "" {
				t.Errorf("with CRLF: %s", diff)
			}
		})
	}
}

func TestReadLeavesTheDocumentAlone(t *testing.T) {
	for _, c := range themes {
		doc := parse(t, c.source)
		var before, after strings.Builder
		_ = html.Render(&before, doc)
		Read(doc, &url.URL{Scheme: "https", Host: "docs.test", Path: c.path}, theme.Detect(doc))
		_ = html.Render(&after, doc)
		if before.String() != after.String() {
			t.Errorf("%s changed", c.name)
		}
	}
}

func TestNavigationSurvivesJSON(t *testing.T) {
	for _, c := range themes {
		want := read(t, c.path, c.source)
		encoded, _ := json.Marshal(want)
		var got Navigation
		if err := json.Unmarshal(encoded, &got); err != nil || got.Digest() != want.Digest() || showAll(got) != showAll(want) {
			t.Errorf("%s: got %+v, %v", c.name, got, err)
		}
	}
}

func TestEqualSidebarsHaveEqualDigests(t *testing.T) {
	a := read(t, "/a.html", `<nav class=sidebar><ul><li class=current><a class=current href="#">A</a><ul><li><a href="#x">X</a></ul>
		<li><a href=b.html>B</a></ul></nav><link rel=next href=b.html>`).Digest()
	b := read(t, "/b.html", `<nav class=sidebar><ul><li><a href=a.html>A</a><li class=active><span>B</span></ul></nav>`).Digest()
	c := read(t, "/b.html", `<nav class=sidebar><ul><li><a href=a.html>A</a><ul><li><a href=b.html>B</a></ul></ul></nav>`).Digest()
	if a.Trees != b.Trees || a.Trees == c.Trees || a.Next != "/b.html" {
		t.Errorf("got %+v, %+v and %+v", a, b, c)
	}
}

func TestLabelsAreBounded(t *testing.T) {
	n := read(t, "/a", `<nav class=sidebar><a href=/a>`+strings.Repeat("长", 10000)+`</a><a href=/b>B</a></nav>`)
	if got := n.Sidebar[0].Text; got != strings.Repeat("长", maxText/3)+"…" {
		t.Errorf("got %q", got)
	}
}

func TestIsVersion(t *testing.T) {
	for name, want := range map[string]bool{
		"v2": true, "3.11": true, "1.x": true, "v1.2.3-rc.1": true, "Latest": true, "version 4": true,
		"2023": false, "1": false, "vue": false, "guide": false, "": false, "1.2 Installing": false,
	} {
		if IsVersion(name) != want {
			t.Errorf("IsVersion(%q) is not %v", name, want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, entries := range []int{100, 1000, 100_000} {
		var source strings.Builder
		source.WriteString(`<nav class=sidebar><ul>`)
		for i := range entries {
			fmt.Fprintf(&source, `<li class="item"><a class="link" href="../p/%d.html"><span>Page %[1]d</span></a></li>`, i)
		}
		doc := parse(b, source.String())
		b.Run(fmt.Sprint(entries), func(b *testing.B) {
			for b.Loop() {
				Read(doc, &url.URL{Scheme: "https", Host: "docs.test", Path: "/p/1.html"}, theme.Match{})
			}
		})
	}
}
