package page

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

type markupCase struct{ markup, want string }

// checkMarkup converts each case as the content of a page.
func checkMarkup(t *testing.T, cases []markupCase) {
	t.Helper()
	for _, c := range cases {
		got := Absolute(convert(t, "/a", `<main><h1>T</h1>`+c.markup).Markdown, "")
		if got = strings.TrimSpace(strings.TrimPrefix(got, "# T\n")); got != c.want {
			t.Errorf("%s:\ngot  %q\nwant %q", c.markup, got, c.want)
		}
	}
}

func TestFoldedPanels(t *testing.T) {
	checkMarkup(t, []markupCase{
		{`<h2><button aria-controls="a">Billing</button></h2><div><div id="a" hidden>Monthly.</div></div>`, "## Billing\n\nMonthly."},
		{`<button>Billing</button> <div style="DISPLAY : none">Monthly.</div>`, "**Billing**\n\nMonthly."},
		{`<p>Is it free?</p><ul hidden><li>Yes</ul>`, "Is it free?\n\n- Yes"},
		{`<dl><dt>Billing<dd aria-hidden="true">Monthly.</dl>`, "- **Billing**\n\n  Monthly."},
		{`<div class="faq-item"><div>Billing</div><p hidden>Monthly.</p></div>`, "Billing\n\nMonthly."},
		{`<p>It is <button aria-controls="more">free</button><span id="more" hidden> for now</span>.`, "It is free for now."},
		{`<h2>Billing</h2><div hidden>Monthly.</div>`, "## Billing\n\nMonthly."},
		{`<button>Yes</button><button>No</button><p hidden>Thank you.</p>`, ""},
		{`<pre>make</pre><pre hidden>make</pre>`, "```\nmake\n```"},
		{`<button>Copy</button><div hidden>Copied!</div><p>Text.</p><div hidden>No results</div>`, "Text."},
		{`<button aria-controls="m">Menu</button><div id="m" hidden><a href="/b">B</a></div>`, ""},
	})
}

func TestButtonsThatHoldContent(t *testing.T) {
	checkMarkup(t, []markupCase{
		{`<div><button><span>post</span><span>/docks</span><svg></svg></button></div>`, "post /docks"},
		{`<div><button><strong>201 </strong><div><p>Created</p></div></button></div>`, "**201**\n\nCreated"},
		{`<table><tr><th>Field<th>Type<tr><td><button>berth</button><td>object</table>`, "| Field | Type |\n| --- | --- |\n| berth | object |"},
		{`<div><button>Expand all</button></div>`, ""},
	})
}

func TestChildrenSetSideBySide(t *testing.T) {
	checkMarkup(t, []markupCase{
		{`<p class="md:flex"><b>depth</b><i>int</i>required</p>`, "**depth** *int* required"},
		{`<h2 style="display:inline-grid"><span>250</span><span>4K</span></h2>`, "## 250 4K"},
		{`<style>@media screen { a, p.row { display: flex } }</style><p class="row"><span>250</span><span>4K</span></p>`, "250 4K"},
		{`<div class="field"><span>depth</span><span>int</span></div>`, "depth int"},
		{`<h2><span class="name">depth</span><span class="type">int</span></h2>`, "## depth int"},
		{`<p><span>har</span><span>bour</span></p><div>un<span>moor</span><span>ed</span></div>`, "harbour\n\nunmoored"},
		{`<div><span>os</span><span>.</span><span>walk</span></div>`, "os.walk"},
	})
}

func TestIconsInCells(t *testing.T) {
	for cell, want := range map[string]string{
		`<td><svg class="lucide lucide-check" aria-hidden="true"></svg>`:  "✓",
		`<td><svg class="translate-x-1 lucide-circle-x"></svg>`:           "✗",
		`<td><span><svg><use href="#icon-xmark"></use></svg></span>`:      "✗",
		`<td><i class="fa fa-check"></i> up to 5`:                         "✓ up to 5",
		`<td><img src="/img/tick.png" width="16">`:                        "✓",
		`<td><span aria-hidden="true">✔</span>`:                           "✔",
		`<td class="no">&nbsp;`:                                           "✗",
		`<td><input type="checkbox" disabled checked>`:                    "✓",
		`<td><i class="icon" title="Planned"></i>`:                        "Planned",
		`<td><svg><title>Beta</title></svg>`:                              "Beta",
		`<td><svg class="check"></svg><span class="sr-only">Yes</span>`:   "Yes",
		`<td><span class="twemoji"><svg><path d="M0 0"/></svg></span>`:    "(icon 1)",
		`<td><span class="no-underline space-x-2"></span><svg></svg>Text`: "Text",
	} {
		checkMarkup(t, []markupCase{{`<table><tr><th>A<th>B<tr><td>a` + cell + `</table>`, "| A | B |\n| --- | --- |\n| a | " + want + " |"}})
	}
}

func TestARIATables(t *testing.T) {
	checkMarkup(t, []markupCase{{
		`<div role="grid"><p>Docks</p><div role="row"><span role="columnheader">A</span><span role="columnheader">B</span></div>
		<ul role="rowgroup"><li role="row"><b role="rowheader">a</b><div><code role="gridcell">b</code></div></ul>
		<div role="row"><div role="cell" aria-colspan="2">c</div></div></div>`,
		"Docks\n\n| A | B |\n| --- | --- |\n| **a** | `b` |\n| c | |",
	}})
}

func TestWhiteSpaceThatCSSKeeps(t *testing.T) {
	const fence = "```\nup\n  down\n```"
	checkMarkup(t, []markupCase{
		{"<p><code style='white-space:pre-wrap'>up\n  down</code></p>", fence},
		{"<div class='whitespace-pre'><span>up</span>\n  down</div>", fence},
		{"<div style='white-space: pre'><div>up</div><div>  down</div></div>", fence},
		{"<style>.cmd{white-space:pre-wrap;font-family:monospace}</style><p class='cmd'>up\n  down</p>", fence},
		{"<div class='code'>up\n  down</div>", fence},
		{"<table><tr><th>A<th>B<tr><td>a<td style='white-space:pre'>up\ndown</table>", "| A | B |\n| --- | --- |\n| a | `up`<br>`down` |"},
		{"<div><code>up\n  down</code></div>", fence},
		{"<p style='white-space:pre-line'>up\n  down</p>", "up  \ndown"},
		{"<p>Run <code style='white-space:pre'>up</code> or <code>go\ndown</code>.</p>", "Run `up` or `go down`."},
	})
}

func TestBareTeX(t *testing.T) {
	const script = `<script src="/js/MathJax.js"></script>`
	checkMarkup(t, []markupCase{
		{script + `<p>Let \(a_i\) or $b_j$ be $$c*d$$ here.`, "Let $a_i$ or $b_j$ be\n\n$$c*d$$\n\nhere."},
		{script + `<p>$$<br>a_i<br>$$</p>`, "$$a_i$$"},
		{script + `<p>From $5 to $6, with <code>\(a\)</code>.`, "From $5 to $6, with `\\(a\\)`."},
		{`<p>Let \(\alpha_i\) match \(a\).`, `Let $\alpha_i$ match \\(a\\).`},
	})
}

func TestLazyImages(t *testing.T) {
	const want = "![Map](/map.png)"
	checkMarkup(t, []markupCase{
		{`<img alt="Map" src="/blank.gif" data-original="/map.png">`, want},
		{`<img alt="Map" src="data:," data-srcset="/map.png 1x, /big.png 2x">`, want},
		{`<picture> <source data-srcset="/map.png"><img alt="Map"></picture>`, want},
		{`<img alt="Map" src="/blank.gif"><noscript><img alt="Map" src="/map.png"></noscript>`, want},
		{`<noscript><img alt="Map" src="/map.png"></noscript><noscript><img src="/pixel.gif"></noscript>`, want},
	})
}

func TestIDsThatNameATopic(t *testing.T) {
	checkMarkup(t, []markupCase{
		{`<p id="feedback">Write to us.</p><div id="pagination"><p>Pass a cursor.</p></div>`, "Write to us.\n\nPass a cursor."},
		{`<table class="pagination-options"><tr><th>A<th>B<tr><td>a<td>b</table>`, "| A | B |\n| --- | --- |\n| a | b |"},
		{`<div id="feedback">Was it useful? <button>Yes</button></div><div id="pagination"><a href="/b">B</a></div>`, ""},
	})
}

func TestChangesOnLoad(t *testing.T) {
	checkMarkup(t, []markupCase{
		{`<!--$?--><template id="B:0"></template><!--$--><p>Wait</p><!--/$--><p>Loading</p><!--/$--><p>Last.</p></main>
			<div hidden id="S:0"><p>First.</p><table><tr><th>A<th>B</tr><template id="P:a"></template></table></div>
			<table hidden><tbody id="S:a"><tr><td>a<td>b</table>`, "First.\n\n| A | B |\n| --- | --- |\n| a | b |\n\nLast."},
		{`<template id="B:0"></template>…<!--/$--><template id="B:1"></template>…<!--/$--><div hidden id="S:1"><p>First.</p></div>
			<div hidden id="S:2"><p>Last.</p></div><script>$RC("B:0","S:1");$RC("B:1","S:2")</script>`, "First.\n\nLast."},
		{`<!--$?--><template id="B:0"></template><p>Never finished.</p><!--/$-->`, "Never finished."},
		{`<x-card><p>Body.</p><template shadowrootmode="open"><h2><slot name="title">None</slot></h2><slot></slot><slot name="end">End.</slot></template>
			<span slot="title">Card</span></x-card><template><p>Unused.</p></template>`, "## Card\n\nBody.\n\nEnd."},
		{`<p><a href="/cdn-cgi/l/email-protection#10715072"><span data-cfemail="10715072">[email protected]</span></a>`, "[a@b](mailto:a@b)"},
	})
	var chain strings.Builder
	for i := range 600 {
		fmt.Fprintf(&chain, `<div hidden id="S:%x"><div><template id="P:%x"></template></div></div>`, i, i+1)
	}
	if _, err := tryConvert("/a", `<body><template id="P:0"></template>`+chain.String()); !errors.Is(err, ErrTooDeep) {
		t.Errorf("a chain of segments: got %v", err)
	}
}
