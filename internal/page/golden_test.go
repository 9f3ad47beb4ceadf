package page

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const origin = "https://docs.test"

func tryConvert(path, body string) (*Page, error) {
	return new(Converter).Convert([]byte(body), "text/html", &url.URL{Scheme: "https", Host: "docs.test", Path: path})
}

func convert(t *testing.T, path, body string) *Page {
	t.Helper()
	p, err := tryConvert(path, body)
	if err != nil {
		t.Fatal(err)
	}
	checkPromises(t, p)
	return p
}

// checkPromises checks what Page's comments promise of any document.
func checkPromises(t *testing.T, p *Page) {
	t.Helper()
	if !strings.HasPrefix(p.Markdown, "# ") || !utf8.ValidString(p.Markdown) || p.Title == "" || p.Lang == "" {
		t.Fatalf("title %q, lang %q, Markdown %q", p.Title, p.Lang, p.Markdown)
	}
	if strings.ContainsAny(p.Title+p.Description, "\n"+Origin) {
		t.Errorf("title %q, description %q", p.Title, p.Description)
	}
	ids, last := map[string]bool{}, -1
	for i, s := range p.Sections {
		if s.Start <= last || s.Start >= len(p.Markdown) || i == 0 && s.Start != 0 || s.ID == "" || ids[s.ID] {
			t.Errorf("section %d is %+v in %q", i, s, p.Markdown)
		}
		ids[s.ID], last = true, s.Start
		for _, term := range s.Terms {
			if term.Start < 0 || term.Start > len(s.Text) {
				t.Errorf("term %+v lies outside %q", term, s.Text)
			}
		}
	}
	for heading, at := range p.entries {
		if at.Start >= at.End || int(at.End) > len(p.Markdown) || p.entryAt(heading.ID, at).Markdown == "" {
			t.Errorf("entry %+v is at %+v in %q", heading, at, p.Markdown)
		}
	}
	for _, link := range p.Links {
		if !route.Valid(link) {
			t.Errorf("link %q", link)
		}
	}
}

func fixtures(tb testing.TB) map[string]string {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/*.html")
	if len(paths) == 0 {
		tb.Fatal("no fixtures")
	}
	bodies := map[string]string{}
	for _, path := range paths {
		body, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		bodies[strings.TrimSuffix(filepath.Base(path), ".html")] = string(body)
	}
	return bodies
}

// report writes the twin, and then what search and the crawler get.
func report(p *Page) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s\n<!--\n%s in %s\nlinks %q\n", p.Twin(origin, "/llms.txt"), p.Kind, p.Extraction.Element, p.Links)
	for _, s := range p.Sections {
		fmt.Fprintf(&out, "h%d #%s anchored=%t\n", s.Depth, s.ID, !s.Unanchored)
		for _, term := range s.Terms {
			fmt.Fprintf(&out, "  term #%s %q at %.12q\n", term.ID, term.Text, s.Text[term.Start:])
		}
		for _, r := range s.References {
			fmt.Fprintf(&out, "  reference %s#%s %q\n", r.Route, r.Fragment, r.Text)
		}
	}
	return out.String() + "-->\n"
}

func TestGolden(t *testing.T) {
	for name, body := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			got, path := report(convert(t, "/guide/page.html", body)), "testdata/"+name+".md"
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("if this is intended, run with -update and raise Format (-want +got):\n%s", diff)
			}
			windows := "\ufeff" + strings.ReplaceAll(body, "\n", "\r\n")
			if diff := cmp.Diff(got, report(convert(t, "/guide/page.html", windows))); diff != "" {
				t.Errorf("with a byte-order mark and CRLF:\n%s", diff)
			}
		})
	}
}

func FuzzConvert(f *testing.F) {
	for _, body := range fixtures(f) {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		if p, err := tryConvert("/guide/page.html", body); err == nil {
			checkPromises(t, p)
		}
	})
}

func BenchmarkConvert(b *testing.B) {
	bodies := fixtures(b)
	var sidebar strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&sidebar, `<li><a href="../part/page-%d.html">Page %d</a></li>`, i, i)
	}
	reference := `<dl><dt class="sig" id="f"><span class="name">f</span>(<em>a</em>)<a class="headerlink" href="#f">¶</a></dt>
		<dd><p>Returns the <a href="types.html#int"><code>int</code></a> that <em>a</em> stands for, or raises an error.</p>
		<div class="highlight-python"><pre><span class="n">f</span>(<span class="s">"1"</span>)</pre></div></dd></dl>`
	for name, body := range map[string]string{
		"small":     bodies["structure"],
		"sidebar":   "<nav><ul>" + sidebar.String() + "</ul></nav>" + bodies["structure"],
		"reference": "<main><h1>API</h1>" + strings.Repeat(reference, 10_000),
	} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := tryConvert("/guide/page.html", body); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
