package caddymodule

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/netip"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/caddyserver/caddy/v2"
	"golang.org/x/net/http/httpguts"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/custom"
	"github.com/caddywebmcp/caddy-webmcp/internal/gateway"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/publish"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

const maxConcurrency = 64

var (
	toolPrefix = regexp.MustCompile(`^[A-Za-z0-9_.-]{0,100}$`)
	trialToken = regexp.MustCompile(`^[A-Za-z0-9+/=_-]+$`)
)

// settings is a checked Config with its defaults, in the form that the other packages take.
// What depends on the handler's place in the server is added when the server starts.
type settings struct {
	base    string
	exclude []string
	sites   site.Config
	gateway gateway.Config
}

// resolve is the one place that judges options, for JSON and Caddyfile alike. It touches no file.
// Expand replaces placeholders.
func (c *Config) resolve(expand func(string) string) (settings, error) {
	s := settings{
		sites: site.Config{
			CacheDir: cmp.Or(expand(c.CacheDir), filepath.Join(caddy.AppDataDir(), "webmcp")),
			MaxSites: cmp.Or(c.MaxSites, 16),
			Crawl: crawl.Config{
				CacheSize:   cmp.Or(c.CacheSize, 4<<30),
				Refresh:     cmp.Or(time.Duration(c.Crawl.Refresh), 10*time.Minute),
				Concurrency: cmp.Or(c.Crawl.Concurrency, 4),
				Rate:        c.Crawl.Rate,
				MaxPages:    cmp.Or(c.Crawl.MaxPages, 100_000),
			},
		},
		gateway: gateway.Config{Prefix: c.ToolPrefix, Hint: c.AgentHint, Memory: cmp.Or(c.Memory, int64(min(128<<20, budget.MemoryLimit()/8)))},
	}
	_, selectorErr := page.NewConverter(c.Content, c.Ignore)
	return s, cmp.Or(c.resolvePaths(&s), c.resolveOrigins(&s, expand), c.resolveTools(&s), c.resolveCredentials(&s, expand),
		c.resolveAbout(&s), c.checkNumbers(), selectorErr)
}

func (c *Config) resolveAbout(s *settings) error {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	about := outline.About{
		Title: oneLine(c.Title), Description: oneLine(c.Description),
		Instructions: strings.TrimSpace(strings.ReplaceAll(c.Instructions, "\r\n", "\n")),
	}
	s.gateway.About = about
	return cmp.Or(checkLength("title", about.Title, outline.MaxTitle), checkLength("description", about.Description, outline.MaxDescription),
		checkLength("instructions", about.Instructions, outline.MaxInstructions))
}

func checkLength(option, text string, limit int) error {
	if n := utf8.RuneCountInString(text); n > limit {
		return fmt.Errorf("%s has %d characters; shorten it to %d, and put the rest on a page", option, n, limit)
	}
	return nil
}

func (c *Config) checkNumbers() error {
	for name, value := range map[string]int64{
		"cache_size": c.CacheSize, "memory": c.Memory, "max_sites": int64(c.MaxSites),
		"refresh": int64(c.Crawl.Refresh), "concurrency": int64(c.Crawl.Concurrency), "max_pages": int64(c.Crawl.MaxPages),
		"rate": int64(math.Floor(c.Crawl.Rate)),
	} {
		if value < 0 {
			return fmt.Errorf("%s is negative; give a positive value, or leave it out for the default", name)
		}
	}
	if c.Crawl.Concurrency > maxConcurrency {
		return fmt.Errorf("concurrency %d would flood the site; use at most %d", c.Crawl.Concurrency, maxConcurrency)
	}
	return nil
}

func parsePath(option, value, example string) (string, error) {
	path, err := url.PathUnescape(value)
	if err != nil || strings.ContainsAny(value, "*?#{") || !route.Valid(path) {
		return "", fmt.Errorf("%s %q is not a plain path; write it like %s", option, value, example)
	}
	return path, nil
}

func (c *Config) resolvePaths(s *settings) (err error) {
	if c.Base != "" {
		if s.base, err = parsePath("base", strings.TrimSuffix(c.Base, "/")+"/", "/docs/"); err != nil {
			return err
		}
	}
	for _, start := range c.Crawl.Start {
		path, err := parsePath("start", start, "/guide/intro.html")
		if err != nil {
			return err
		}
		s.sites.Crawl.Start = append(s.sites.Crawl.Start, path)
	}
	for _, pattern := range c.Exclude {
		if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "*") {
			return fmt.Errorf("exclude %q can match no path; begin it with / or *, as in /internal/*", pattern)
		}
		if decoded, err := url.PathUnescape(pattern); err == nil {
			pattern = decoded
		}
		if pattern != "/" && strings.HasSuffix(pattern, "/") { // a folder; "/" alone is the home page
			pattern += "*"
		}
		s.exclude = append(s.exclude, strings.ToLower(pattern))
	}
	return nil
}

func (c *Config) resolveOrigins(s *settings, expand func(string) string) error {
	if c.PublicOrigin != "" {
		u, err := url.Parse(strings.TrimSuffix(c.PublicOrigin, "/"))
		if err != nil || u.Scheme != "http" && u.Scheme != "https" || !gateway.ValidHost(u.Host) ||
			!strings.EqualFold(u.String(), u.Scheme+"://"+u.Host) {
			return fmt.Errorf("public_origin %q is not an origin; write it like https://docs.example.com, and put any path in base", c.PublicOrigin)
		}
		s.gateway.PublicOrigin = &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host)}
	}
	if c.FrontProxy != "" && c.FrontProxy != "open" {
		return fmt.Errorf("front_proxy %q is unknown; write front_proxy open, or leave it out to have pages checked at the public address", c.FrontProxy)
	}
	s.sites.PublicOrigin, s.sites.FrontProxyOpen = s.gateway.PublicOrigin, c.FrontProxy == "open"
	for _, entry := range c.ExposedTo {
		origin, err := custom.ParseOrigin(entry)
		if err != nil {
			return err
		}
		if !slices.Contains(s.gateway.ExposedTo, origin) {
			s.gateway.ExposedTo = append(s.gateway.ExposedTo, origin)
		}
	}
	for _, token := range c.OriginTrial {
		if token = expand(token); !trialToken.MatchString(token) {
			return errors.New("an origin_trial token is empty or not Base64; paste it whole, as Chrome's origin trial page shows it")
		}
		s.gateway.OriginTrial = append(s.gateway.OriginTrial, token)
	}
	return nil
}

func (c *Config) resolveTools(s *settings) error {
	if !toolPrefix.MatchString(c.ToolPrefix) {
		return fmt.Errorf(`tool_prefix %q cannot be part of a tool's name; use up to 100 letters, digits, "_", "-" and "."`, c.ToolPrefix)
	}
	var names []string
	for _, tool := range tools.Builtin() {
		if names = append(names, tool.Name); !slices.Contains(c.Disable, tool.Name) {
			s.gateway.Tools = append(s.gateway.Tools, tool)
		}
	}
	names = append(names, "mcp", "console")
	for _, name := range c.Disable {
		if !slices.Contains(names, name) {
			return fmt.Errorf("cannot disable %q; use one of %s", name, strings.Join(names, ", "))
		}
	}
	s.gateway.MCP, s.gateway.Console = !slices.Contains(c.Disable, "mcp"), !slices.Contains(c.Disable, "console")
	if !slices.Contains(c.Disable, "search_docs") {
		s.sites.Index = new(publish.IndexConfig)
	}
	return nil
}

// loadTools reads the site's own tools, with their script files.
func (s settings) loadTools(definitions []custom.Tool) (*custom.Set, error) {
	var reserved []string
	for _, tool := range s.gateway.Tools {
		reserved = append(reserved, s.gateway.Prefix+tool.Name)
	}
	return custom.Load(definitions, reserved)
}

func (c *Config) resolveCredentials(s *settings, expand func(string) string) (err error) {
	credentials := &s.sites.Crawl.Credentials
	credentials.Header = http.Header{}
	for name, values := range c.Crawl.Header {
		if !httpguts.ValidHeaderFieldName(name) || strings.EqualFold(name, "Host") {
			return fmt.Errorf("the crawler cannot send a header named %q; write it like: header Authorization \"Bearer <token>\"", name)
		}
		for _, value := range values {
			if value = expand(value); value == "" || !httpguts.ValidHeaderFieldValue(value) {
				return fmt.Errorf("the value of the crawl header %s is empty or has a line break; check it, and any placeholder in it", name)
			}
			credentials.Header.Add(name, value)
		}
	}
	if c.Crawl.ClientIP != "" {
		if credentials.Address, err = netip.ParseAddr(c.Crawl.ClientIP); err != nil {
			return fmt.Errorf("client_ip %q is not an address; give a single one, such as 10.0.0.5", c.Crawl.ClientIP)
		}
	}
	return nil
}
