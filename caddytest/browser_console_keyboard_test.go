package caddytest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestBrowserConsoleByKeyboard(t *testing.T) {
	b := newTab(t)
	filler := strings.Repeat("<p>Some words that make the page long.</p>", 60)
	files := withFile(manual(), "reference.html", htmlPage("Reference", filler+`<h2 id="snuffer">Snuffer</h2><p>Puts out the flame.</p>`+filler+
		`<a href="/logo.png">Logo</a>`))
	files["logo.png"] = "\x89PNG\r\n\x1a\n"
	s := startSite(t, files, "public_origin https://docs.example.com")
	for _, width := range []int64{1280, 360} {
		act(b, chromedp.EmulateViewport(width, 740))
		b.visit(s.URL + "/_webmcp/")
		b.wantText("#index-state", "Ready")
		waitFor(b, `document.querySelector("#mcp-command").value`, "claude mcp add --transport http docs-example-com https://docs.example.com/_webmcp/mcp")
		b.enter("#search-query", "snuffer")
		b.wantText("#search-note", "in English")
		act(b, chromedp.KeyEvent(kb.Tab+kb.Tab+kb.Enter))
		waitFor(b, `document.activeElement.id`, "twin")
		b.wantText("#twin mark", "Puts out the flame.")
		waitFor(b, `Math.abs(document.querySelector("mark").getBoundingClientRect().top - twin.getBoundingClientRect().top) < 40`, true)
		waitFor(b, `Math.abs(frames[0].document.querySelector("#snuffer")?.getBoundingClientRect().top) < 40`, true)
		waitFor(b, `["compare-path", "twin"].map(id => document.getElementById(id).getBoundingClientRect().top).every(top => top >= 0 && top < innerHeight)`, true)
		waitFor(b, `document.documentElement.scrollWidth <= innerWidth`, true)
		act(b, chromedp.KeyEvent(kb.Tab+kb.Tab+kb.Enter))
		waitFor(b, `document.activeElement.id`, "tools-title")
	}

	b.visit(s.URL + "/_webmcp/?query=snuffer#/reference.html#snuffer")
	b.wantText("#search-results", "Snuffer")
	b.wantText("#twin mark", "Snuffer")
	b.enter("#compare-path", "/logo.png")
	b.wantText("#compare-note", "has no twin")
	b.run(`history.back()`)
	b.wantText("#twin mark", "Snuffer")

	s.kill()
	b.wantText("#index-state", "Unavailable")
}
