package caddytest

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const inlineScript = "window.inline = true"

// scriptedPage has one inline script, which every policy below lets run, with the nonce abc.
func scriptedPage(head string) string {
	return strings.Replace(htmlPage("Tides", `<p>High water follows the moon.</p><script nonce="abc">`+inlineScript+"</script>"),
		"</title>", "</title>"+head, 1)
}

// startPages fronts an upstream with one handler for each path, and a home page.
func startPages(t *testing.T, pages map[string]http.HandlerFunc, options string) *server {
	return startCaddy(t, "http://localhost:{port} {\nwebmcp {\n"+options+"\n}\nreverse_proxy {upstream}\n}",
		"upstream", startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
			if page := pages[r.URL.Path]; page != nil {
				page(w, r)
			} else if r.URL.Path == "/" {
				sending(tidePage)(w, r)
			} else {
				http.NotFound(w, r)
			}
		}))
}

func TestBrowserUnderPolicies(t *testing.T) {
	newTab(t)
	sum := sha256.Sum256([]byte(inlineScript))
	hash := "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	pages := map[string]http.HandlerFunc{
		"/two-policies": sending(scriptedPage(""), "Content-Security-Policy: script-src 'nonce-abc' 'strict-dynamic'",
			"Content-Security-Policy: default-src 'unsafe-inline'"),
		"/header-and-meta": sending(scriptedPage(`<meta http-equiv="Content-Security-Policy" content="default-src `+hash+`">`),
			"Content-Security-Policy: default-src 'nonce-abc'"),
		"/report-only": sending(scriptedPage(""), "Content-Security-Policy-Report-Only: default-src 'unsafe-inline'; report-uri /report"),
	}
	for name, policy := range map[string]string{
		"self":          "default-src 'self' 'unsafe-inline'",
		"nonce":         "script-src 'nonce-abc'",
		"nonce-dynamic": "script-src 'nonce-abc' 'strict-dynamic' 'self'; connect-src https://api.example",
		"hash":          "script-src " + hash,
		"hash-dynamic":  "script-src " + hash + " 'strict-dynamic'",
		"unsafe-inline": "script-src 'unsafe-inline'",
		"none":          "default-src 'none'; script-src-elem 'unsafe-inline'",
		"trusted-types": "require-trusted-types-for 'script'; trusted-types 'none'",
	} {
		pages["/header-"+name] = sending(scriptedPage(""), "Content-Security-Policy: "+policy)
		pages["/meta-"+name] = sending(scriptedPage(`<meta http-equiv="Content-Security-Policy" content="` + policy + `">`))
	}
	module := filepath.Join(writeFiles(t, map[string]string{"moon.js": `export default () => "waxing"`}), "moon.js")
	for _, custom := range [][]string{nil, {"moon"}} {
		options := ""
		if custom != nil {
			options = "tool moon {\ndescription Tells the phase.\nscript " + module + "\n}"
		}
		s := startPages(t, pages, options)
		for path := range pages {
			t.Run(fmt.Sprint(path[1:], custom), func(t *testing.T) {
				b := openTab(t, s.URL+path)
				b.wantBuiltinsAnd(custom...)
				b.wantCall("get_current_page", "{}", "follows the moon")
				if custom != nil {
					b.wantCall("moon", "{}", "waxing")
				}
				waitFor(b, "window.inline", true)
				b.wantQuiet()
			})
		}
	}
}

func TestBrowserKeepsPolicyInForce(t *testing.T) {
	b := newTab(t)
	s := startPages(t, map[string]http.HandlerFunc{
		"/none":      sending(tidePage, "Content-Security-Policy: default-src 'none'"),
		"/integrity": sending(tidePage, "Integrity-Policy: blocked-destinations=(script)"),
		"/other.js":  sending("window.other = true", "Content-Type: text/javascript"),
	}, "agent_hint")
	for _, path := range []string{"/integrity", "/none"} {
		b.visit(s.URL + path)
		b.wantCall("get_current_page", "{}", "follows the moon")
		waitFor(b, `document.querySelector("a[href='/llms.txt']").checkVisibility()`, false)
		b.wantQuiet()
	}
	waitFor(b, `await fetch("/other.js").then(() => "fetched", () => "blocked")`, "blocked")
	waitFor(b, `await import("/other.js").then(() => "loaded", () => "blocked")`, "blocked")
}

func TestBrowserReadsOddPagesAsBefore(t *testing.T) {
	b := newTab(t)
	const text = "<main><h1>Tides</h1><p>High water follows the moon: "
	padding := "<!-- " + strings.Repeat("x", 900) + " -->"
	cases := map[string]struct{ page, contentType, word string }{
		"/shift-jis":  {"<!doctype html><head>" + padding + `<meta charset="Shift_JIS"></head>` + text + "\x92\xaa\x8e\xac", "", "潮汐"},
		"/euc-kr":     {`<!doctype html><base href="http://cdn.invalid/">` + padding + `<meta charset="euc-kr">` + text + "\xc1\xb6\xbc\xae", "", "조석"},
		"/in-body":    {"<!doctype html><div></div>" + padding + `<meta charset="iso-8859-2">` + text + "p\xf8\xedliv", "", "příliv"},
		"/latin":      {"<!doctype html>" + text + "mar\xe9e", "text/html; charset=ISO-8859-1", "marée"},
		"/mark":       {"\ufeff<!doctype html>" + text + "marée", "", "marée"},
		"/quirks":     {text + "neap", "", "neap"},
		"/prolog":     {`<?xml version="1.0"?>` + "\n<!DOCTYPE html><html><head></head><body>" + text + "neap", "", "neap"},
		"/nul":        {"\x00<!doctype html><head>\x00</head>" + text + "neap", "", "neap"},
		"/base":       {`<!doctype html><head><base href="http://cdn.invalid/"></head>` + text + "neap", "", "neap"},
		"/page.xhtml": {`<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><head><title>Tides</title></head><body>` + text + "marée</p></main></body></html>", "application/xhtml+xml", "marée"},
	}
	pages := map[string]http.HandlerFunc{}
	for path, c := range cases {
		pages[path] = sending(c.page, "Content-Type: "+cmp.Or(c.contentType, "text/html"))
	}
	s := startPages(t, pages, "agent_hint")
	const rendering = `[document.characterSet, document.compatMode, document.body.innerText].join()`
	for path, c := range cases {
		b.visit("http://" + s.vars["upstream"] + path)
		before := evalAs[string](b, rendering)
		b.visit(s.URL + path)
		if after := evalAs[string](b, rendering); after != before || !strings.Contains(after, c.word) {
			t.Errorf("%s reads %q, and %q without us", path, after, before)
		}
		b.wantBuiltinsAnd()
		b.wantCall("get_current_page", "{}", "follows the moon")
		s.get(path, "Accept: text/markdown").expect(t, http.StatusOK, c.word)
	}
	b.wantQuiet()
}

func TestBrowserHydratesTheWholeDocument(t *testing.T) {
	newTab(t)
	pages := map[string]http.HandlerFunc{}
	versions := map[string][]string{"18": {"--alias:react=react-18", "--alias:react-dom=react-dom-18"}, "19": nil}
	for version, aliases := range versions {
		esbuild := exec.Command(nodeModule(t, ".bin/esbuild"), append(aliases, "--bundle", "testdata/browser/hydrate-document.js")...)
		esbuild.Stderr = t.Output()
		bundle, err := esbuild.Output()
		if err != nil {
			t.Fatal(err)
		}
		pages["/"+version+".js"] = sending(string(bundle), "Content-Type: text/javascript")
		for _, timing := range []string{"blocking", "defer"} {
			pages["/"+version+"-"+timing] = sending(`<!doctype html><html lang="en"><head><meta charSet="utf-8"/><title>Tides</title></head>` +
				`<body><div id="app">High water.</div><script ` + timing + ` src="/` + version + `.js"></script></body></html>`)
		}
	}
	for _, options := range []string{"", "agent_hint"} {
		s := startPages(t, pages, options)
		for _, path := range []string{"/18-blocking", "/18-defer", "/19-blocking", "/19-defer"} {
			t.Run(path[1:]+options, func(t *testing.T) {
				b := openTab(t, s.URL+path)
				waitFor(b, "document.documentElement.dataset.hydrated", "yes")
				b.wantBuiltinsAnd()
				b.wantQuiet()
				waitFor(b, `document.querySelector("body > webmcp-hint") !== null`, options != "")
			})
		}
	}
}
