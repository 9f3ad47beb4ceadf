package extract

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

func extract(t *testing.T, body string) Content {
	t.Helper()
	doc, err := html.Parse(strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	links := href.NewResolver(doc, &url.URL{Scheme: "https", Host: "docs.test", Path: "/a"})
	return Extract(doc, Options{Route: "/a", Links: links})
}

const prose = "This sentence is long enough to count as the prose of a real page."

func TestRoot(t *testing.T) {
	for body, want := range map[string]string{
		`<div>Banner</div><main id="m"><h1>T</h1></main>`:                         "main#m",
		`<main hidden>Old</main><div role="main" class="x"><h1>T</h1></div>`:      "div.x",
		`<main></main><section data-pagefind-body><h1>T</h1></section>`:           "section",
		`<main><a href="/b">B</a><article><h1>T</h1></article></main>`:            "article",
		`<main><article><h1>T</h1></article><p>` + prose + `</p></main>`:          "main",
		`<div>Banner</div><div id="content"><h1>T</h1><p>` + prose + `</p></div>`: "div#content",
		`<h1>T</h1>`: "body",
	} {
		if got := extract(t, body).Element; got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

func TestWhatIsKept(t *testing.T) {
	const links = `<a href="/b">B</a> <a href="/c">C</a>`
	for markup, want := range map[string]string{
		`<nav>` + links + `</nav>`:                                       "",
		`<div class="pageBreadcrumbs">` + links + `</div>`:               "",
		`<div><a href="/b">« Previous</a> <a href="/c">Next »</a></div>`: "",
		`<div class="toc"><a href="#b">B</a> <a href="#c">C</a></div>`:   "",
		`<p>A<span class="sr-only"> (opens a window)</span></p>`:         "A",
		`<h2>A<a class="headerlink" href="#a">¶</a></h2>`:                "A",
		`<div class="has-sidebar">` + links + `</div>`:                   "B C",
		`<aside>See ` + links + `</aside>`:                               "See B C",
		`<div class="nav"><p>` + prose + `</p></div>`:                    prose,
		`<div class="footer"><pre>make</pre></div>`:                      "make",
	} {
		if got := strings.TrimSpace(strings.TrimPrefix(dom.Text(extract(t, `<main><h1>T</h1>`+markup).Root), "T")); got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}

func TestCode(t *testing.T) {
	for markup, want := range map[string]string{
		`<div class="highlight-python3"><pre>a</pre></div>`:                             "python:a",
		`<pre class="lang-en">a</pre>`:                                                  ":a",
		`<pre data-lang="Go"><span class="lineno">1</span>a<button>Copy</button></pre>`: "go:a",
		`<div class="code"><div class="line">a</div><div class="line"> b</div></div>`:   ":a\n b",
	} {
		fence := dom.Find(extract(t, markup).Root, dom.Is(dom.Fence))
		if fence == nil || dom.Attr(fence, "lang")+":"+fence.Data != want {
			t.Errorf("%s: got %+v, want %q", markup, fence, want)
		}
	}
}
