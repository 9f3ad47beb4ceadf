package page

import (
	"fmt"
	"strings"
	"testing"
)

func TestEntry(t *testing.T) {
	const (
		signatures = `<span id="index-1"></span><dl><dt class="sig" id="Dock">class Dock(<a id="arg">depth</a>)</dt><dd><p>Holds boats.</p>
			<dl><dt class="sig" id="Dock.moor">moor(a)</dt><dt class="sig">moor(a, b)</dt><dd><p>Ties up.</p><pre>a</pre></dd></dl>
			<dl><dt class="sig" id="Dock.cast">cast()</dt><dd>Unties.</dd></dl></dd></dl>`
		options = `<dl><dt>-n &lt;n&gt;, --max-count=&lt;n&gt;<dd>Limits.<dt>push.defaults<dd>Wrong.<dt>push.default<dd></dd><dt>push.mode<a id="tail"></a><dd>Right.</dl>`
		table   = `<a name="all"></a><table><tr><th>Name<th>Use<tr><td><code>ebb</code><td>Out<tr><td><td><tr id="f"><td>flow<td><p id="in">In</table><p>After.`
		header  = "| Name | Use |\n| --- | --- |\n"
	)
	for _, c := range []struct{ markup, name, want string }{
		{signatures, "Dock.moor", "- `moor(a)`  \n  `moor(a, b)`\n\n  Ties up.\n\n  ```\n  a\n  ```"},
		{signatures, "#dock.cast", "- `cast()`\n\n  Unties."},
		{signatures, "index-1", "- `class Dock(depth)`…Unties."},
		{signatures, "arg", "- `class Dock(depth)`…Unties."},
		{options, "--max-count", "- **-n…Limits."},
		{options, "push.default", "- **push.default**\n\n  **push.mode**\n\n  Right."},
		{options, "tail", "- **push.default**…Right."},
		{options, "#%2Dn", "- **-n…Limits."},
		{options, "--max", ""},
		{options, "", ""},
		{table, "ebb", header + "| `ebb` | Out |"},
		{table, "f", header + "| flow | In |"},
		{table, "in", header + "| flow | In |"},
		{table, "all", header + "| `ebb` | Out |\n| flow | In |"},
		{`<ul><li>One<li><p><a name="two"></a>Two</p><p>More.</p><li>Three</ul>`, "two", "- Two\n\n  More."},
		{`<ul id="list"><li id="one">One<li>Two</ul><p>After.`, "list", "- One\n- Two"},
		{`<p>Before.<p>A <dfn id="café">tide</dfn> turns<p>After.`, "caf%C3%A9", "A *tide* turns"},
		{`Before.<br><br><a name="x"></a>Loose text.<br><br>After.`, "x", "Loose text."},
		{`<div class="note" id="n"><p>Mind.</p><p>The gap.</p></div><p>After.`, "n", "> [!NOTE]\n> Mind.\n>\n> The gap."},
		{`<pre id="x">make</pre><p>After.`, "x", "```\nmake\n```"},
		{`<pre><span id="x">val a</span></pre><p>Does a.</p><pre><span id="y">val b</span></pre>`, "x", "```\nval a\n```\n\nDoes a."},
		{`<p><a name="x"><b>ebb</b></a><p>Goes out.<p>Slowly.<p><a name="y"><b>flow</b></a>`, "x", "**ebb**\n\nGoes out.\n\nSlowly."},
		{`<div><p id="x"><code>ebb</code></p><p>Goes out.</p></div><p>After.`, "x", "`ebb`\n\nGoes out."},
		{`<h2>A</h2><p>Before.<a name="b"></a><h2>B</h2><p>Text.<h3>C</h3><h2>D</h2>`, "b", "## B\n\nText.\n\n### C"},
		{`<h2 id="a"><span id="inner">A</span></h2><p>Text.<h2>B</h2>`, "inner", "## A\n\nText."},
		{`<h2>Slack water</h2><p>Text.<h2>B</h2>`, "slack Water", "## Slack water\n\nText."},
		{`<section id="m"><p>Since 1.0</p><h4>moor</h4></section><p>Ties up.<h4>cast</h4>`, "m", "#### moor\n\nSince 1.0\n\nTies up."},
		{`<ul><li><section id="moor(int)"><h3>moor</h3><p>Ties up.</section><li><section><h3>cast</h3></section></ul>`, "moor(int)", "### moor\n\nTies up."},
		{`<h3 id="f-1">f(a)</h3><h3>f(a, b)</h3><p>Text.<h3>g()</h3>`, "f-1", "### f(a)\n\n### f(a, b)\n\nText."},
		{`<p>Before.</p><span id="x"></span><hr><h2>A</h2><p>Text.`, "x", "## A\n\nText."},
		{`<p>Before.<a name="x"></a><hr><p>ebb<p>Goes out.<a name="y"></a><hr><p>flow`, "x", "ebb\n\nGoes out."},
		{`<p>Before.<a name="x"></a><p>This.<p>After.`, "x", "This."},
		{`<p>Text.`, "top", "# T\n\nText."},
	} {
		entry, found := convert(t, "/a", `<main><span id="top"></span><h1 id="t">T</h1>`+c.markup).Entry(c.name)
		got := strings.TrimSpace(entry.Markdown)
		if start, end, cut := strings.Cut(c.want, "…"); found != (c.want != "") || got != c.want && (!cut || !strings.HasPrefix(got, start) || !strings.HasSuffix(got, end)) {
			t.Errorf("%q in %s:\ngot  %q\nwant %q", c.name, c.markup, got, c.want)
		}
	}
}

func TestEntryHeadings(t *testing.T) {
	p := convert(t, "/a", `<h1>T</h1><h2>A</h2><h3>A1</h3><h2 id="b">B</h2><h3>B1</h3><dl><dt id="x">X<dd>Outer<dl><dt>Y<dd>Inner</dl>Again</dl><h4>B2</h4><h2>C</h2>`)
	for name, want := range map[string]string{
		"b": "{b B 2} [{t T 1}] [{b1 B1 3} {b2 B2 4}]",
		"x": "{x X 0} [{t T 1} {b B 2} {b1 B1 3}] []",
	} {
		if e, _ := p.Entry(name); fmt.Sprint(e.Heading, e.Trail, e.TOC) != want {
			t.Errorf("%s: got %+v, want %s", name, e, want)
		}
	}
	for word, want := range map[string]string{"Outer": "{x X 0}", "Inner": "{b1 Y 0}", "Again": "{x X 0}", "B2": "{b2 B2 4}"} {
		if got := fmt.Sprint(p.HeadingAt(strings.Index(p.Markdown, word))); got != want {
			t.Errorf("at %s: got %s, want %s", word, got, want)
		}
	}
	if loose := convert(t, "/a", `<h1>T</h1><p>A.<p id="x">Word.`); loose.HeadingAt(strings.Index(loose.Markdown, "Word")).ID != "x" {
		t.Error("the section's id is preferred to an anchor's")
	}
	if len(p.Anchors) > 0 {
		t.Errorf("ids are kept twice: %+v", p.Anchors)
	}
}
