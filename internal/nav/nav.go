// Package nav reads how a page says that its site is organised: menus, neighbours, languages and versions.
package nav

// Item is an entry of a menu, a sidebar or a table of contents.
type Item struct {
	Text string `json:"text"`
	// Link is a [route.Link] for this site, an absolute URL for another, and empty for a mere group.
	Link  string `json:"link,omitempty"`
	Items []Item `json:"items,omitempty"`
}

// Navigation is what one page shows of its site's structure.
type Navigation struct {
	// SiteTitle is the site's name as this page gives it.
	SiteTitle string
	// Version is the version of the documentation that this page belongs to; empty if it names none.
	Version string
	// Menu is the bar that leads to the site's main parts.
	Menu []Item
	// Sidebar is as much of the page tree as this page shows.
	Sidebar []Item
	// Previous and Next are routes.
	Previous, Next string
}
