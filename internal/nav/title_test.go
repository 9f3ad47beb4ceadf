package nav

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

func TestSiteTitleAmongBracketsAndTooltips(t *testing.T) {
	for markup, want := range map[string]string{
		`<title>Usage (Kit - the manual)</title>`:                                            "Kit - the manual",
		`<title>Usage (Kit (version 2))</title>`:                                             "Kit (version 2)",
		`<title>Usage | Kit (2.0 - beta)</title>`:                                            "Kit (2.0 - beta)",
		`<title>open( | Kit</title>`:                                                         "Kit",
		`<title>open()</title>`:                                                              "",
		`<title>start [Ops Wiki]</title><a href="/" accesskey="h" title="Home [h]">W</a>`:    "Ops Wiki",
		`<title>Usage | Kit</title><a href="/" rel="home" title="Go to the home page">K</a>`: "Kit",
		`<title>ls - list</title><link rel="home" href="/" title="Kit Manual">`:              "Kit Manual",
	} {
		doc, err := html.Parse(strings.NewReader(markup))
		if err != nil {
			t.Fatal(err)
		}
		if got := Read(doc, &url.URL{Path: "/a"}, theme.Detect(doc)).SiteTitle; got != want {
			t.Errorf("%s: got %q, want %q", markup, got, want)
		}
	}
}
