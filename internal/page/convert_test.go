package page

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html/charset"
)

var prose = "<p>" + strings.Repeat("This sentence is long enough to count as the prose of a real page. ", 8) + "</p>"

func TestKind(t *testing.T) {
	const password = `<form><label>Name <input></label><input type="password"><button>Go</button></form>`
	for _, c := range []struct {
		name, path, body string
		kind             Kind
		target           string
	}{
		{"short page", "/a", `<h1>Soon</h1><script src="app.js"></script>`, Article, ""},
		{"only an image", "/a", `<img src="a.png" alt="Map">`, Article, ""},
		{"list of links", "/a", `<h1>All</h1><ul>` + strings.Repeat(`<li><a href="/b">A chapter</a>`, 6), Contents, ""},
		{"meta refresh", "/a", `<META HTTP-EQUIV="Refresh" CONTENT="0; URL='../b.html#x'">` + prose, Redirect, "../b.html#x"},
		{"slow refresh of a stub", "/a", `<meta http-equiv="refresh" content="5;url=/b">Moved.`, Redirect, "/b"},
		{"page that reloads", "/a", `<meta http-equiv="refresh" content="0; url=/a"><h1>Status</h1>`, Article, ""},
		{"session timeout", "/a", `<meta http-equiv="refresh" content="900; url=/out">` + prose, Article, ""},
		{"script stub", "/a", `<script>location.replace("/b" + location.hash)</script>`, Redirect, "/b"},
		{"script in a handler", "/a", `<h1>Hi</h1><script>function go() { location.href = "/b" }</script>`, Article, ""},
		{"soft 404", "/a", `<h1>404 - Page not found</h1><p>Try the <a href="/">home page</a>.`, NotFound, ""},
		{"about 404", "/a", `<h1>404 Not Found</h1>` + prose, Article, ""},
		{"short and about 404", "/a", `<h1>404</h1><p>Sent for an unknown <code>id</code>.`, Article, ""},
		{"custom 404 pages", "/404", `<h1>Custom 404 pages</h1><p>Add a file.`, Article, ""},
		{"sign-in form", "/a", `<h1>Sign in</h1>` + password, Login, ""},
		{"about signing in", "/login", `<h1>Sign in</h1>` + prose + password, Article, ""},
		{"sign-in form in the header", "/a", `<header>` + password + `</header><h1>Soon</h1>`, Article, ""},
		{"search page", "/search.html", `<h1>Search</h1><form><input name="q"></form><div id="results"></div>`, Search, ""},
		{"about search", "/search", `<nav><input type="search"></nav><h1>Search</h1><p>Press the slash key.`, Article, ""},
		{"no tags", "/tags/", `<h1>Tags</h1>`, Taxonomy, ""},
		{"about tags", "/tags/", `<h1>Tags</h1><p>Label a job.`, Article, ""},
		{"print page", "/print.html", strings.Repeat(`<h1><a href="#c">Chapter</a></h1>`+prose, 3), Print, ""},
		{"about print", "/print.html", `<h1>print</h1>` + prose, Article, ""},
		{"shell", "/a", `<title>App</title><noscript>Enable it.</noscript><div id="app">Loading…</div><script src="a.js"></script>`, Shell, ""},
	} {
		if p := convert(t, c.path, c.body); p.Kind != c.kind || p.Target != c.target {
			t.Errorf("%s: got %s %q, want %s %q", c.name, p.Kind, p.Target, c.kind, c.target)
		}
	}
}

func TestTitle(t *testing.T) {
	for _, c := range []struct{ body, want string }{
		{`<title>Other</title><h1>Setup</h1>`, "# Setup\n"},
		{`<title>Setup | Harbour</title><h1>Setup</h1><main><p>Text.</p></main>`, "# Setup\n\nText.\n"},
		{`<title>Setup | Harbour</title><h1>Harbour</h1><main><p>Text.</p></main>`, "# Setup\n\nText.\n"},
		{`<title>Setup | Harbour</title><h1>Harbour</h1><h2>Setup</h2><h3>More</h3>`, "# Setup\n\n## More\n"},
		{`<title>Harbour | Setup</title><main><h1>Setup</h1></main>`, "# Setup\n"},
		{`<title>Setup</title><div class="big">Setup</div><p>Text.</p>`, "# Setup\n\nText.\n"},
		{`<title>ls</title><h1>NAME</h1><h2>Short</h2><h1>USAGE</h1>`, "# ls\n\n## NAME\n\n### Short\n\n## USAGE\n"},
		{`<title>Manual - setup(1)</title><p>Text.</p>`, "# Manual - setup(1)\n\nText.\n"},
		{`<title>Top (Harbour Manual)</title><h2>1 Setup</h2><h3>More</h3>`, "# 1 Setup\n\n## More\n"},
		{`<title>Dock (Harbour API)</title><h2>Class Dock</h2><h2>Dock</h2>`, "# Class Dock\n\n## Dock\n"},
		{`<title>Index (Harbour API)</title><h2>Q</h2><h2>Z</h2>`, "# Index\n\n## Q\n\n## Z\n"},
		{`<title>Setup (old)</title><p>Text.</p>`, "# Setup (old)\n\nText.\n"},
		{`<meta name="generator" content="Doxygen 1.9"><title>Harbour: Globals</title>`, "# Globals\n"},
		{`<title>Harbour (ref) - Chapter 4: Setup</title><h3>4 Setup</h3><h4>4.1 More</h4>`, "# 4 Setup\n\n## 4.1 More\n"},
		{`<div id="nav"><h1>Harbour</h1><a href="/b">Other pages</a></div><div id="content"><h1>Setup</h1></div>`, "# Setup\n"},
		{`<p>Text.</p>`, "# setup.1\n\nText.\n"},
	} {
		if got := convert(t, "/setup.1.html", c.body).Markdown; got != c.want {
			t.Errorf("%s: got %q, want %q", c.body, got, c.want)
		}
	}
}

func TestDescription(t *testing.T) {
	const page = `<h1>Retries</h1><p>Jobs run again.</p>`
	meta := func(generator, description string) string {
		return fmt.Sprintf(`<meta name="generator" content="%s"><meta name="Description" content="%s">`, generator, description)
	}
	for _, c := range []struct{ body, want string }{
		{meta("", "Never lose\n work.") + page, "Never lose work."},
		{meta("Hugo", "How to tune retries") + page, "How to tune retries"},
		{meta("Hugo", "The toolkit for everyone") + page, "Jobs run again."},
		{meta("", "Retries") + page, "Jobs run again."},
		{`<h1>ls</h1><h2>NAME</h2><p>ls - list directory contents</p>` + prose, "ls - list directory contents"},
		{`<h1>CLI</h1><h2>Flags</h2><pre>-a</pre><h2>Exit codes</h2>`, "Flags, Exit codes"},
		{`<h1>CLI</h1><h2>Exit codes</h2><table><tr><th>Code<th>Meaning<tr><td>1<td>Another process holds the lock.</table>`, "Exit codes"},
		{`<h1>Book</h1><h3>The Authors</h3><ul><li><a href="/b">Preface</a><li><a href="/c">Tutorial</a></ul>`, "Preface, Tutorial"},
		{meta("", "Jobs run again.1 Retries wait 1 2 sleep()") + page + `<h2>Retries wait</h2><pre>sleep()</pre>`, "Jobs run again."},
		{meta("", "Options for every queue") + `<h1>Setup</h1><h2>Options</h2><p>Jobs run again.</p>`, "Options for every queue"},
	} {
		if got := convert(t, "/a", c.body).Description; got != c.want {
			t.Errorf("%s: got %q, want %q", c.body, got, c.want)
		}
	}
}

func TestLang(t *testing.T) {
	for body, want := range map[string]string{
		`<html lang="zh_cn">`: "zh-CN", `<html xml:lang="fr">`: "fr", `<html lang="{{ lang }}">`: "en",
		`<meta http-equiv="Content-Language" content="de, en">`: "de",
		`<p>运行 make install 来安装。`:                               "zh", `<p>設定を変更します。`: "ja", `<p>설정을 바꿉니다.`: "ko",
		`<p>The word 茶 means tea, and is written much the same everywhere.`: "en",
	} {
		if got := convert(t, "/a", body).Lang; got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestCharsets(t *testing.T) {
	padding := "<!--" + strings.Repeat("x", 940) + "-->"
	for _, c := range []struct{ encoding, contentType, head, title string }{
		{"shift_jis", "text/html", padding + `<meta charset="Shift_JIS">`, "設定"},
		{"euc-kr", "text/html", `<meta http-equiv="Content-Type" content="text/html; charset=EUC-KR">`, "설정"},
		{"iso-8859-1", "text/html; charset=ISO-8859-1", `<meta charset="utf-8">`, "Café"},
		{"utf-8", "text/html", padding + padding, "Café"},
		{"utf-16le", "text/html", "\ufeff", "Café"},
	} {
		encoding, _ := charset.Lookup(c.encoding)
		body, err := encoding.NewEncoder().Bytes([]byte(c.head + "<h1>" + c.title + "</h1>"))
		if err != nil {
			t.Fatal(err)
		}
		p, err := new(Converter).Convert(body, c.contentType, &url.URL{Scheme: "http", Host: "docs.test", Path: "/"})
		if err != nil || p.Markdown != "# "+c.title+"\n" {
			t.Errorf("%s: got %+v, %v", c.encoding, p, err)
		}
	}
}

func TestLinksAndRobots(t *testing.T) {
	p := convert(t, "/a/b", `<link rel="canonical" href="https://public.test/v2/b"><link rel="next" href="c">
		<link rel="alternate" hreflang="fr" href="/fr/b"><link rel="stylesheet" href="s.css"><meta name="ROBOTS" content="follow,NOINDEX">
		<nav><a href="c?x=1#y">C</a> <a href="http://docs.test:8080/d">D</a> <a href="https://public.test/e">E</a></nav>
		<a href="https://other.test/f">F</a> <a href="g" rel="nofollow">G</a> <a href="h.zip" download>H</a> <a href="i%2Fj">I</a>
		<a href="#top">Top</a> <map><area href="caf%C3%A9"></map> <iframe src="/k"></iframe>`)
	if want := []string{"/a/c", "/fr/b", "/a/c?x=1", "/d", "/e", "/a/café", "/k"}; !slices.Equal(p.Links, want) || p.Canonical != "/v2/b" || !p.NoIndex {
		t.Errorf("got %q, canonical %q, noindex %t", p.Links, p.Canonical, p.NoIndex)
	}
	p = convert(t, "/", `<link rel="canonical" href="file:///doc/a.html"><frameset><frame src="menu.html" name="Menu"></frameset>`)
	if !slices.Equal(p.Links, []string{"/menu.html"}) || p.Canonical != "/doc/a.html" {
		t.Errorf("got %q, canonical %q", p.Links, p.Canonical)
	}
}

func TestFingerprint(t *testing.T) {
	page := func(lang, text string) string {
		return `<div><a rel="alternate" hreflang="` + lang + `" href="/` + lang + `/a">` + lang + `</a></div><p>See <a href="b">` + text + `</a>.</p>` + prose
	}
	original := convert(t, "/en/a", page("fr", "this")).Fingerprint
	if convert(t, "/da/other", page("de", "this")).Fingerprint != original {
		t.Error("a copy has another fingerprint")
	}
	if convert(t, "/en/a", page("fr", "that")).Fingerprint == original {
		t.Error("another text has the same fingerprint")
	}
}

func TestSelectors(t *testing.T) {
	const body = `<h1>Title</h1><main><p>Main.</p><p class="ad">Ad.</p></main><div class="x"><p>One.</p></div><pre class="x">two</pre>`
	for _, c := range []struct {
		content string
		ignore  []string
		want    string
	}{
		{".x", nil, "# Title\n\nOne.\n\n```\ntwo\n```\n"},
		{"#absent", []string{".ad"}, "# Title\n\nMain.\n"},
		{"", []string{"h1, .ad", "main"}, "# a\n\nOne.\n\n```\ntwo\n```\n"},
		{"html", []string{"main, .x"}, "# Title\n"},
		{"", []string{"html"}, "# a\n"},
	} {
		converter, err := NewConverter(c.content, c.ignore)
		if err != nil {
			t.Fatal(err)
		}
		p, err := converter.Convert([]byte(body), "", &url.URL{Scheme: "http", Host: "docs.test", Path: "/a"})
		if err != nil || p.Markdown != c.want {
			t.Errorf("%q %q: got %+v, %v", c.content, c.ignore, p, err)
		}
	}
	if _, err := NewConverter("", []string{"div["}); err == nil || !strings.HasPrefix(err.Error(), `ignore: "div["`) {
		t.Errorf("got %v", err)
	}
}

func TestPageTextStaysText(t *testing.T) {
	p := convert(t, "/a b", "<h1>a: \"b\"\n---\\</h1><p><a href=\"https://other.test/\x00x) &amp;copy;\">c\x00&#0;</a>")
	want := `---
title: "a: \"b\" ---\\"
url: "https://docs.test/a%20b"
lang: "en"
---

> [llms.txt](https://docs.test/llms.txt) ` + aboutIndex + `

# a: "b" ---\\

[c` + "\ufffd" + `](https://other.test/x\)%20\&copy;)
`
	if got := p.Twin(origin, "/llms.txt"); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLimits(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		want error
	}{
		"size":    {strings.Repeat("a", MaxSize+1), ErrTooLarge},
		"tags":    {strings.Repeat("<p>", MaxTags+1), ErrTooDense},
		"depth":   {strings.Repeat("<ul><li>", 300), ErrTooDeep},
		"columns": {`<table><tr><th colspan="1000000000">a<th>b<tr><td>c`, ErrTooWide},
		"indents": {strings.Repeat("<blockquote>", 500) + "<pre>" + strings.Repeat("a\n", 40_000), ErrTooLarge},
		"links":   {`<base href="https://other.test/` + strings.Repeat("a", 100_000) + `/">` + strings.Repeat(`<a href="b">c</a> `, 400), ErrTooLarge},
	} {
		if _, err := tryConvert("/a", c.body); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// The rewrites of different idioms meet only in markup that no generator writes.
func TestShuffledMarkup(t *testing.T) {
	var tags []string
	for _, body := range fixtures(t) {
		for piece := range strings.SplitSeq(body, "<") {
			tags = append(tags, "<"+piece)
		}
	}
	slices.Sort(tags)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var body strings.Builder
		for range 1 + random.IntN(30) {
			body.WriteString(tags[random.IntN(len(tags))])
		}
		convert(t, "/a", body.String())
	}
}
