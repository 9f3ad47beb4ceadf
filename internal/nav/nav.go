// Package nav reads how a page says that its site is organised: menus, neighbours, languages and versions.
package nav

import "github.com/zeebo/xxh3"

// Item is an entry of a menu, a sidebar or a table of contents.
type Item struct {
	Text string `json:"text"`
	// Link is a [route.Link] for this site, an absolute URL for another, and empty for a mere group.
	Link  string `json:"link,omitempty"`
	Items []Item `json:"items,omitempty"`
}

// Language is an entry of a language switcher. It has a Lang, a Route or both.
type Language struct {
	Lang  string `json:",omitempty"`
	Label string `json:",omitempty"`
	Route string `json:",omitempty"`
}

// Navigation is what one page shows of its site's structure. Nothing in its trees marks the page itself.
type Navigation struct {
	// SiteTitle is the site's name as this page gives it.
	SiteTitle string `json:",omitempty"`
	// Version is the version of the documentation that this page belongs to; empty if it names none.
	Version string `json:",omitempty"`
	// Menu is the bar that leads to the site's main parts.
	Menu []Item `json:",omitempty"`
	// Sidebar is as much of the page tree as this page shows.
	Sidebar []Item `json:",omitempty"`
	// Contents holds the other pages that the page's content lists, grouped under its headings.
	Contents []Item `json:",omitempty"`
	// Languages and Versions are the choices that the page offers, in its order.
	Languages []Language `json:",omitempty"`
	Versions  []string   `json:",omitempty"`
	// Previous, Next and Up are routes.
	Previous, Next, Up string `json:",omitempty"`
}

// Digest is the part of a Navigation that is small enough to keep in memory for every page.
type Digest struct {
	SiteTitle, Previous, Next, Up string
	// Trees hashes the rest, so that a reader can skip what it has seen. It is never zero.
	Trees uint64
}

// Digest returns n's digest.
func (n Navigation) Digest() Digest {
	var buffer []byte
	add := func(text string) { buffer = append(append(buffer, text...), 0) }
	var addTree func([]Item)
	addTree = func(items []Item) {
		for _, item := range items {
			add(item.Text)
			add(item.Link)
			addTree(item.Items)
		}
		buffer = append(buffer, 1)
	}
	addTree(n.Menu)
	addTree(n.Sidebar)
	addTree(n.Contents)
	for _, language := range n.Languages {
		add(language.Lang)
		add(language.Label) // Route differs on every page, and any one will do.
	}
	for _, version := range n.Versions {
		add(version)
	}
	return Digest{n.SiteTitle, n.Previous, n.Next, n.Up, xxh3.Hash(buffer) | 1}
}
