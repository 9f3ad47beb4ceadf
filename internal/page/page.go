// Package page turns an HTML document into a [Page]. It is pure: the same bytes at the same URL give the same Page.
package page

import (
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
)

// Page is all that agents, the crawler and the search index need of one HTML document.
type Page struct {
	Summary
	Content
	// Links holds each route of this site that the document links to or frames, once, in document order.
	Links      []string
	Navigation nav.Navigation
	// Extraction says which element was taken as the content, and why.
	Extraction Extraction
}

// Format is the version of this package's output. It goes up whenever a document would give another Page than before.
const Format = 6

// Extraction explains the choice of a page's content to a person.
type Extraction struct {
	// Element is written as a CSS selector, such as "div#content.body".
	Element string
	Reason  string
}

// Summary is the part of a page that stays in memory for the whole site.
type Summary struct {
	Route       string
	Title       string
	Description string
	// Lead is the page's first sentences. It can stand in for a Description that turns out to be the whole site's.
	Lead string
	// Lang is a BCP 47 tag; never empty.
	Lang string
	// Version is empty if the page names none.
	Version string
	// SearchTag is the tag under which DocSearch files the page; empty if it names none.
	SearchTag string
	Kind      Kind
	// NoIndex and NoFollow are set by a robots meta tag.
	NoIndex, NoFollow bool
	// Canonical is the route that the page names as its canonical one, whatever the host; or empty.
	Canonical string
	// CanonicalHost is the host name in the canonical URL, or empty.
	CanonicalHost string
	// Target is the URL that a Redirect leads to, as the page writes it.
	Target string
	// Problem says what a script would show here that could not be read, and why; or is empty.
	Problem string
	// Fingerprint hashes title and text, so copies share it wherever they are served.
	Fingerprint uint64
	// TOC lists the headings below the title.
	TOC []Heading
}

// Kind tells real pages from the other HTML that sites serve.
type Kind string

// The kinds of page.
const (
	Article  Kind = "article"   // a page to read
	Contents Kind = "contents"  // mostly links: a table of contents, an index of terms
	Print    Kind = "print"     // many pages in one, for printing
	Search   Kind = "search"    // a search form and room for its results
	Redirect Kind = "redirect"  // a stub that sends the browser to Target
	NotFound Kind = "not found" // an error page, whatever its status
	Login    Kind = "login"     // a sign-in form
	Shell    Kind = "shell"     // no text until scripts run
	Taxonomy Kind = "taxonomy"  // the list of tags or categories that a generator writes though there are none
)

// Heading is an entry of a page's table of contents.
type Heading struct {
	ID    string `json:"id"`
	Text  string `json:"text"`
	Depth int    `json:"depth"`
}

// Content is a page's main content.
type Content struct {
	// Markdown begins with the title as a heading. URLs on this site begin with [Origin].
	Markdown string
	// Sections covers Markdown in order, without gaps or overlap. The first is the one under the title.
	Sections []Section
	// Anchors holds the ids that [Content.Entry] cannot answer from Sections.
	Anchors []Anchor
}

// Section runs from one heading to the next, of any depth.
type Section struct {
	Heading
	// Unanchored is set if the HTML has no such anchor: ID is made up, and names the section only in the twin.
	Unanchored bool
	// Start is the byte offset of the section in Markdown.
	Start int
	// Text is the section's prose and code without markup and without the heading.
	Text string
	// Terms are the things that the section defines.
	Terms []Term
	// References are the section's links to places on this site.
	References []Reference
}

// Term is something that a page defines: a signature, an option, a glossary entry.
type Term struct {
	// ID is the term's own anchor, if it has one.
	ID   string
	Text string
	// Start is the byte offset in the section's Text at which the term and its definition begin.
	Start int
	// Entry is the term with its synonyms and its definition.
	Entry Span
}

// Reference is a link from a page's content to a place on the same site.
type Reference struct {
	Route, Fragment, Text string
}

// Origin stands for the site's origin in stored text, which must not depend on any request. HTML cannot carry it.
const Origin = "\x00"

// Absolute makes the URLs in stored text absolute.
func Absolute(text, origin string) string { return strings.ReplaceAll(text, Origin, origin) }
