package caddytest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// enter types into a field and presses Enter.
func (b *tab) enter(selector, text string) {
	b.t.Helper()
	b.run(`document.querySelector("` + selector + `").select()`)
	act(b, chromedp.SendKeys(chromedp.CSS(selector), text+"\r"))
}

func (b *tab) wantText(selector, text string) {
	b.t.Helper()
	b.eventually(func() string {
		got := evalAs[string](b, `(element => element?.checkVisibility() ? element.textContent : "")(document.querySelector("`+selector+`"))`)
		if strings.Contains(got, text) {
			return ""
		}
		return selector + " shows " + got + ", want " + text
	})
}

func TestBrowserConsole(t *testing.T) {
	b := newTab(t)
	files := harbor("")
	files["guide/install.html"] = strings.Replace(files["guide/install.html"], "anchor", "anchor &lt;img src=x&gt;", 1)
	site := serveFiles(t, files, "webmcp {\ntool home {\ndescription Reads.\nrequest GET /\n}\n}\nheader /guide/moor/ X-Frame-Options DENY")
	b.visit(site + "/_webmcp/")
	b.wantText("#index-state", "Ready: 4 pages")
	b.wantText("#browser-state", "Has WebMCP")
	b.wantText("#twin", "Harbor keeps boats safe.")
	waitFor(b, `document.querySelector("#mcp-url").value`, site+"/_webmcp/mcp")
	waitFor(b, `document.querySelectorAll("#tools form").length`, 8)

	b.enter("#search-query", "anchor")
	b.wantText("#search-results", "<img src=x>")
	act(b, chromedp.SendKeys(chromedp.CSS("#search-results a"), "\r"))
	b.wantText("#twin", "apt install harbor")
	b.wantText("#twin-size", "Markdown, ")
	waitFor(b, `frames[0].document.title`, "Install | Harbor")
	waitFor(b, `document.querySelector("#twin-link").pathname`, "/guide/install.md")

	b.run(`document.querySelectorAll("details").forEach(tool => tool.open = true)`)
	b.enter("#tool-get_current_page [name=section]", "linux")
	b.wantText("#tool-get_current_page pre", "On Linux")
	b.enter("#tool-list_pages [name=limit]", "0")
	b.wantText("#tool-list_pages .error", "limit")
	b.enter("#tool-list_pages [name=limit]", "2")
	b.wantText("#tool-list_pages pre", `"limit": 2`)
	act(b, chromedp.SendKeys(chromedp.CSS("#tool-home button"), "\r"))
	b.wantText("#tool-home pre", "boats")

	b.run(`frames[0].document.querySelector("a").click()`)
	b.wantText("#twin", "boats")
	b.enter("#tool-navigate [name=routePath]", "/guide/moor")
	b.wantText("#page-source", "<h1>Mooring</h1>")
	b.enter("#compare-path", "/nowhere")
	b.wantText("#compare-note", "404")
	b.enter("#compare-path", "https://other.example/")
	b.wantText("#compare-note", "Give a path under /")

	act(b, chromedp.EmulateViewport(360, 740))
	waitFor(b, `document.documentElement.scrollWidth <= innerWidth`, true)
	for _, url := range b.requested() {
		if strings.HasPrefix(url, "http") && !strings.HasPrefix(url, site+"/") {
			t.Errorf("the console asked for %s", url)
		}
	}
	b.wantQuiet()
}

func TestBrowserConsoleWithLittleSwitchedOn(t *testing.T) {
	b := newTab(t)
	b.beforeEachPage(`delete Document.prototype.modelContext`)
	b.visit(serveFiles(t, harbor(""), "webmcp {\ndisable mcp get_site_info search_docs list_pages\n}") + "/_webmcp/#/guide/moor/")
	b.wantText("#browser-lacking", "chrome://flags")
	b.wantText("#mcp-off", "off")
	b.wantText("#index-state", "Ready: 4 pages")
	b.wantText("#twin", "bowline")
	waitFor(b, `document.querySelector("#search").hidden && document.querySelector("#failure").hidden`, true)
	b.wantQuiet()
}
