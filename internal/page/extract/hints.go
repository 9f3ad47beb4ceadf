package extract

import (
	"strings"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// A hint is what an element's names suggest about it. Names mislead, so each is checked against what the element holds.
type hint uint64

const (
	contentHint hint = 1 << iota
	chromeHint
	menuHint
	sidebarHint
	headerHint
	footerHint
	tocHint
	unseenHint
	controlHint
	popupHint
	permalinkHint
	codeHint
	lineHint
	gutterHint
	titleHint
	iconHint
	calloutHint
	tabsHint
	panelHint
	mathHint
	footnoteHint
	signatureHint
	sectionHint
	apartHint
	addedHint
	removedHint
	tintHint

	// These come from CSS.
	hiddenHint
	invisibleHint
	flexHint
	lineBreaksHint
	monospaceHint
)

// vocabulary maps the words of class names, and pairs of adjacent words run together, to hints.
var vocabulary = index(map[hint]string{
	contentHint: "content contents main body article document doc markdown prose",
	chromeHint: "breadcrumb breadcrumbs pagination pager prevnext nextprev navheader navfooter navbar topbar masthead " +
		"feedback skiplink skipto backto editlink editthis editpage pageedit pagemeta lastupdated lastmod toolbar " +
		"cookiebanner cookieconsent languageswitcher langswitcher versionbadge dropdownmenu onthispage",
	menuHint:      "nav navigation navlinks printnone noprint",
	sidebarHint:   "sidebar sidenav",
	headerHint:    "header",
	footerHint:    "footer",
	tocHint:       "toc ofcontents tableofcontents contents outline thispage",
	unseenHint:    "sronly visuallyhidden screenreader assistive materialicons materialsymbols onlyprint printonly",
	controlHint:   "copy copybtn copybutton clipboard",
	popupHint:     "tooltiptext tooltipcontent popup",
	permalinkHint: "permalink headerlink anchor anchorjs hashlink",
	codeHint:      "code codeblock codehilite highlight highlighter highlighttable fragment listing language hljs shiki chroma",
	lineHint:      "line",
	gutterHint:    "gutter lineno linenos linenum linenumber linenumbers ln lnt blobnum",
	titleHint:     "title heading caption filename rubric",
	iconHint:      "icon indicator",
	calloutHint:   "admonition admonitionblock callout alert notice customblock starlightaside blockquotetag hintcontainer bookhint",
	tabsHint:      "tabs tablist tabbed tabset tabbar",
	panelHint:     "tab tabs tabpanel tabbed tabcontent panel pane collapse collapsible accordion spoiler answer faq expandable disclosure",
	mathHint:      "math katex arithmatex",
	footnoteHint:  "footnote footnotes endnotes",
	signatureHint: "sig signature",
	apartHint:     "description subtitle badge sep divider spacer",
	sectionHint:   "section sect chapter",
	addedHint:     "ins add added inserted",
	removedHint:   "del remove removed deleted",
})

// calloutKinds maps the names of admonitions to the kinds that Markdown's alerts know.
var calloutKinds = map[string]string{
	"note": "note", "info": "info", "tip": "tip", "hint": "tip", "important": "important", "attention": "important",
	"warning": "warning", "warn": "warning", "caution": "caution", "danger": "danger",
}

func index(words map[hint]string) map[string]hint {
	hints := map[string]hint{}
	for h, list := range words {
		for word := range strings.FieldsSeq(list) {
			hints[word] |= h
		}
	}
	return hints
}

// A class is what one class attribute means. A page repeats few of them many times.
type class struct {
	hints hint
	// kind is that of a callout, should the element be one.
	kind string
	// kindYields is set while only "hint" names the kind, as some themes call every callout that.
	kindYields bool
}

var noClass = &class{}

func (t *tidier) classOf(n *html.Node) *class { return t.class(dom.Attr(n, "class")) }

func (t *tidier) class(names string) *class {
	if names == "" {
		return noClass
	}
	c := t.classes[names]
	if c == nil {
		c = &class{}
		for name := range strings.FieldsSeq(names) {
			c.read(name)
			c.hints |= utilityHints(name) | t.styled[name]
		}
		c.readTint(names)
		t.classes[names] = c
	}
	return c
}

// read adds the hints of one name, such as "theme-doc-toc" or "codeBlockTitle_x1".
func (c *class) read(name string) {
	if strings.ContainsAny(name, ":[(") { // a utility that mostly applies only in some state
		switch prefix, utility, _ := strings.Cut(name, ":"); {
		case strings.HasSuffix(name, "print:hidden"): // links that are no use on paper lead around the site
			c.hints |= menuHint
		case utility == "sr-only" && len(prefix) <= 2: // a theme's namespace, or any screen from some width up
			c.hints |= unseenHint
		}
		return
	}
	if kind := calloutKinds[strings.ToLower(name)]; kind != "" && name != "info" {
		c.hints |= calloutHint
	}
	previous := ""
	for word := range dom.NameWords(name) {
		switch word {
		case "has", "with", "no", "not", "without": // what follows is not what the element is
			return
		}
		c.hints |= vocabulary[word] | vocabulary[previous+word]
		if kind := calloutKinds[word]; kind != "" {
			c.noteKind(kind, word == "hint")
		}
		previous = word
	}
}

func (c *class) noteKind(kind string, yields bool) {
	if c.kind == "" || c.kindYields {
		c.kind, c.kindYields = kind, yields
	}
}

// tints maps the colours of utility classes, which are all that some themes say of a callout, to its kind.
var tints = map[string]string{
	"blue": "note", "green": "tip", "purple": "important", "yellow": "warning", "amber": "warning", "orange": "warning", "red": "danger",
}

// readTint notes the colour of a box from names such as "bg-red-100 border-red-200".
func (c *class) readTint(names string) {
	for _, rest, found := strings.Cut(names, "bg-"); found && c.kind == ""; _, rest, found = strings.Cut(rest, "bg-") {
		colour, _, _ := strings.Cut(rest, "-")
		if c.kind = tints[colour]; c.kind != "" && strings.Contains(names, "border-"+colour) {
			c.hints |= tintHint
		}
	}
}

// idHints returns what an id suggests.
func idHints(id string) hint {
	var c class
	c.read(id)
	return c.hints
}
