// Package theme holds what is particular to each documentation generator: how to recognise its pages, and which of
// their elements no general rule could interpret.
package theme

import "regexp"

// Theme is the record of one generator, or of one theme of it. A page may be of several, such as Hugo and Docsy.
type Theme struct {
	// Name is also that of the record's fixture in testdata.
	Name string

	// A page is of this theme if its generator meta tag contains Generator, in any case, or if it has one of Markers:
	// classes (".name") and ids ("#name") that no other theme writes, on any element but a span.
	Generator, Markers string

	// Selectors gives a CSS selector for each role. One that names a tag is the quickest to match.
	Selectors map[Role]string

	// SharesDescription is set if a page without a meta description of its own gets the site's.
	SharesDescription bool
	// StockDescription matches the meta description that is made up for a page without one.
	StockDescription *regexp.Regexp
	// SiteNameFirst is set if <title> reads "Site: Page".
	SiteNameFirst bool
}

// Role is what an element is.
type Role uint8

// The roles. If an element matches two, the later one holds.
const (
	Title     Role = iota + 1 // the page's title, though not a heading
	Captioned                 // a box whose heading only labels it
	Signature                 // a declaration, laid out in cells or spans
	Term                      // a declaration that the siblings after it define, up to the next
	Member                    // a declaration that opens a section, which the id before it names
	Submember                 // likewise, within a Member's section
	Footnote                  // the text of a footnote
	Grid                      // a table made of sibling divs
	OwnLine                   // inline, but set on a line of its own
	Qualifier                 // set apart from the term before it by a colon
	Badge                     // set apart from the words around it by a margin
	Layout                    // a list that only stacks blocks

	Sidebar     // holds the tree of pages
	MenuBar     // leads to the site's main parts
	Submenu     // holds the children of the entry before it
	Breadcrumbs // leads from the home page down to this one

	Clutter // neither content nor part of a menu
)
