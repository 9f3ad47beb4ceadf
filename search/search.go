// Package search is the contract between the search_docs tool and whatever answers it.
//
// To add a provider, register a Caddy module in the namespace http.handlers.webmcp.search that implements [Provider].
package search

import "context"

// Provider answers searches. It must be safe for concurrent use.
type Provider interface {
	// Search returns the best matches first. The error's text is shown to the caller.
	Search(ctx context.Context, query Query) ([]Group, error)
}

// Query is one search.
type Query struct {
	// Text is what the agent typed: plain text, never syntax.
	Text string
	// Limit is the most results to return, over all groups.
	Limit int
	// Lang and Version narrow the search; empty means that the site has no such distinction.
	Lang, Version string
	// Tags are the docsearch:docusaurus_tag values of the pages in that language and version, if they have any.
	Tags []string
	// Origin is the site's, such as https://docs.example.com.
	Origin string
}

// Group is a run of results under one name.
type Group struct {
	Group   string   `json:"group"`
	Results []Result `json:"results"`
	// Note tells the agent what the results do not show, such as a word that the site lacks.
	Note string `json:"note,omitempty"`
	// Partial says that matches may be missing.
	Partial bool `json:"partial,omitempty"`
}

// Result is one match.
type Result struct {
	// Type says where the match is: "title", "header" or "content".
	Type string `json:"type"`
	// Product names the manual that the page is in, on a site with several. Providers may leave it out.
	Product string `json:"product,omitempty"`
	// Title is the page's title.
	Title string `json:"title"`
	// Header is the section's heading.
	Header string `json:"header"`
	// Link is the page's path on this site, with the section's #anchor.
	Link string `json:"link"`
	// Statement is a snippet that shows the match.
	Statement string `json:"statement"`
}
