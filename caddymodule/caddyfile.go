package caddymodule

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
	"github.com/caddyserver/caddy/v2/caddyconfig/httpcaddyfile"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"github.com/dustin/go-humanize"
)

func init() {
	httpcaddyfile.RegisterHandlerDirective("webmcp", func(h httpcaddyfile.Helper) (caddyhttp.MiddlewareHandler, error) {
		handler := new(Handler)
		return handler, handler.UnmarshalCaddyfile(h.Dispenser)
	})
	// From any later place a deferred header block would hide its CSP from us, and overwrite our Permissions-Policy.
	httpcaddyfile.RegisterDirectiveOrder("webmcp", httpcaddyfile.Before, "header")
}

const (
	count    = "<a number above 0>"
	size     = "<a size, such as 500MB>"
	selector = `"<css selector>" (in quotes, or # begins a comment)`
)

var handlerOptions = map[string]option[Config]{
	"title":         phrase("<text>", func(c *Config) *string { return &c.Title }),
	"description":   phrase("<text>", func(c *Config) *string { return &c.Description }),
	"instructions":  phrase("<text>", func(c *Config) *string { return &c.Instructions }),
	"base":          one("<path>", func(c *Config) *string { return &c.Base }),
	"public_origin": one("<origin>", func(c *Config) *string { return &c.PublicOrigin }),
	"front_proxy":   one("open", func(c *Config) *string { return &c.FrontProxy }),
	"exposed_to":    list("<origin>", func(c *Config) *[]string { return &c.ExposedTo }),
	"origin_trial":  list("<token>", func(c *Config) *[]string { return &c.OriginTrial }),
	"tool_prefix":   one("<prefix>", func(c *Config) *string { return &c.ToolPrefix }),
	"disable":       list("<built-in tool>|mcp|console", func(c *Config) *[]string { return &c.Disable }),
	"cache_dir":     one("<path>", func(c *Config) *string { return &c.CacheDir }),
	"cache_size":    positive(size, humanize.ParseBytes, func(c *Config) *int64 { return &c.CacheSize }),
	"memory":        positive(size, humanize.ParseBytes, func(c *Config) *int64 { return &c.Memory }),
	"max_sites":     positive(count, strconv.Atoi, func(c *Config) *int { return &c.MaxSites }),
	"content":       phrase(selector, func(c *Config) *string { return &c.Content }),
	"ignore":        list(selector, func(c *Config) *[]string { return &c.Ignore }),
	"agent_hint":    flag(func(c *Config) *bool { return &c.AgentHint }),
	"exclude":       list("<path glob>", func(c *Config) *[]string { return &c.Exclude }),
	"crawl":         {block: parseCrawl},
	"search":        {block: parseSearch},
	"tool":          {repeats: true, block: addTool},
}

var crawlOptions = map[string]option[Crawl]{
	"start":       list("<path>", func(c *Crawl) *[]string { return &c.Start }),
	"refresh":     positive("<a duration, such as 10m>", caddy.ParseDuration, func(c *Crawl) *caddy.Duration { return &c.Refresh }),
	"concurrency": positive(count, strconv.Atoi, func(c *Crawl) *int { return &c.Concurrency }),
	"rate": {usage: "<requests a second, such as 5 or 0.5>", min: 1, max: 1, apply: func(c *Crawl, args []string) (err error) {
		if c.Rate, err = strconv.ParseFloat(args[0], 64); err != nil || !(c.Rate > 0) || math.IsInf(c.Rate, 0) {
			return errUsage
		}
		return nil
	}},
	"max_pages": positive(count, strconv.Atoi, func(c *Crawl) *int { return &c.MaxPages }),
	"client_ip": one("<address>", func(c *Crawl) *string { return &c.ClientIP }),
	"header": {usage: `<name> "<value>"`, min: 2, max: 2, repeats: true, apply: func(c *Crawl, args []string) error {
		if c.Header == nil {
			c.Header = map[string][]string{}
		}
		name := strings.TrimSuffix(args[0], ":")
		c.Header[name] = append(c.Header[name], args[1])
		return nil
	}},
}

// UnmarshalCaddyfile reads the webmcp directive; docs/configuration.md has its syntax.
func (h *Handler) UnmarshalCaddyfile(d *caddyfile.Dispenser) error {
	d.Next() // the directive's name
	if d.NextArg() {
		return d.Errf("webmcp takes only a matcher, such as /docs/*; put %q in a block: webmcp { ... }", d.Val())
	}
	return parseBlock(d, "webmcp", handlerOptions, &h.Config, h.check)
}

var placeholder = regexp.MustCompile(`\{[^{}\s]+\}`)

// check leaves placeholders unread: a config may be adapted on a machine that lacks their values.
func (c *Config) check() error {
	_, err := c.resolve(func(s string) string { return placeholder.ReplaceAllString(s, "x") })
	return err
}

func parseCrawl(c *Config, d *caddyfile.Dispenser) error {
	if d.NextArg() {
		return d.Err("crawl takes its options in a block: crawl { ... }")
	}
	return parseBlock(d, "crawl", crawlOptions, &c.Crawl, c.check)
}

func parseSearch(c *Config, d *caddyfile.Dispenser) error {
	if !d.NextArg() {
		return d.Err("write: search <provider> { ... }")
	}
	name, namespace := d.Val(), "http.handlers.webmcp.search"
	if _, err := caddy.GetModule(namespace + "." + name); err != nil {
		var names []string
		for _, module := range caddy.GetModules(namespace) {
			names = append(names, module.ID.Name())
		}
		return d.Errf("unknown search provider %q; use one of %s, or build it in with xcaddy", name, strings.Join(names, ", "))
	}
	provider, err := caddyfile.UnmarshalModule(d, namespace+"."+name)
	if err == nil {
		c.SearchRaw = caddyconfig.JSONModuleObject(provider, "provider", name, nil)
	}
	return err
}

func addTool(c *Config, d *caddyfile.Dispenser) error {
	tool, err := parseTool(d)
	c.Tools = append(c.Tools, tool)
	return err
}
