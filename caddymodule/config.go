// Package caddymodule is the glue between Caddy and the rest of this module: config, lifecycle, admin API and commands.
package caddymodule

import (
	"encoding/json"

	"github.com/caddyserver/caddy/v2"

	"github.com/caddywebmcp/caddy-webmcp/internal/custom"
)

// Config holds the options of the webmcp handler. All are optional.
type Config struct {
	// The site's name. Default: the one that its pages give.
	Title string `json:"title,omitempty"`

	// What the site is about, in a sentence or two. Default: what its pages say.
	Description string `json:"description,omitempty"`

	// Advice for agents, in Markdown. It goes into llms.txt, the skill and MCP's instructions.
	Instructions string `json:"instructions,omitempty"`

	// The path under which the site lives. Default: that of the enclosing /prefix/* matcher, else /.
	Base string `json:"base,omitempty"`

	// The origin in the URLs that we print, such as https://docs.example.com. Default: that of each request.
	// Behind a proxy, it is also where pages are checked. Default: the host name in the site's address.
	PublicOrigin string `json:"public_origin,omitempty"`

	// "open" vouches that a proxy in front of Caddy restricts no path, or that exclude repeats its rules.
	// Default: each page is checked at the site's public address before it is shown to a caller behind a proxy.
	FrontProxy string `json:"front_proxy,omitempty"`

	// Other origins whose frames and scripts may call the tools.
	ExposedTo []string `json:"exposed_to,omitempty"`

	// Tokens of Chrome's WebMCP origin trial, sent as Origin-Trial headers. They may hold global placeholders.
	OriginTrial []string `json:"origin_trial,omitempty"`

	// Text to put before the name of each built-in tool.
	ToolPrefix string `json:"tool_prefix,omitempty"`

	// What not to offer: built-in tools by their names without the prefix, "mcp" and "console".
	Disable []string `json:"disable,omitempty"`

	// The folder for converted pages and search indexes. It may hold global placeholders.
	// Default: webmcp in Caddy's data directory.
	CacheDir string `json:"cache_dir,omitempty"`

	// The most bytes of converted pages that one site keeps on disk. Default: 4 GiB.
	CacheSize int64 `json:"cache_size,omitempty"`

	// The most bytes of pages and twins that this handler keeps in memory. Default: 128 MiB, or an eighth of the
	// process's memory limit if that is less.
	Memory int64 `json:"memory,omitempty"`

	// How many hosts that the config does not name get an index, on a wildcard or hostless site. Default: 16.
	MaxSites int `json:"max_sites,omitempty"`

	// A CSS selector for the main content, in place of detection.
	Content string `json:"content,omitempty"`

	// CSS selectors for elements to leave out of twins and search.
	Ignore []string `json:"ignore,omitempty"`

	// Adds a visually hidden pointer to llms.txt to the body of each page.
	AgentHint bool `json:"agent_hint,omitempty"`

	// Pages that get no tag, twin, listing or tool result. "*" matches any characters, slashes too.
	Exclude []string `json:"exclude,omitempty"`

	// How the site's pages are found.
	Crawl Crawl `json:"crawl,omitzero"`

	// What answers search_docs. Default: a local index.
	SearchRaw json.RawMessage `json:"search,omitempty" caddy:"namespace=http.handlers.webmcp.search inline_key=provider"`

	// The site's own tools.
	Tools []custom.Tool `json:"tools,omitempty"`
}

// Crawl holds the crawler's options.
type Crawl struct {
	// Pages to begin at, besides the home page. The first stands in for a home page that is missing.
	Start []string `json:"start,omitempty"`

	// The least pause between passes. Default: 10m.
	Refresh caddy.Duration `json:"refresh,omitempty"`

	// How many pages are fetched at once. Default: 4.
	Concurrency int `json:"concurrency,omitempty"`

	// The most requests a second that the crawler sends to one site. Default: as many as the upstream takes without
	// answering 429 or 503.
	Rate float64 `json:"rate,omitempty"`

	// How many URLs a pass visits at most. Default: 100000.
	MaxPages int `json:"max_pages,omitempty"`

	// Request headers that let the crawler into a private site. They are sent only while an anonymous visitor is
	// refused the home page. Their values may hold global placeholders.
	Header map[string][]string `json:"header,omitempty"`

	// The address that the crawler seems to come from, on the same terms as the headers.
	ClientIP string `json:"client_ip,omitempty"`
}
