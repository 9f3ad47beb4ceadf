package crawl

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const robotsPath = "/robots.txt"

// Robots is a robots.txt as it applies to our crawler (RFC 9309). The zero value allows everything.
type Robots struct {
	rules []rule
	// Sitemaps holds URLs as written.
	Sitemaps []string
	// Delay is the Crawl-delay of a group that names us. That for "*" is meant for search engines, and would take hours.
	Delay time.Duration
}

type rule struct {
	pattern string
	length  int
	allow   bool
}

// ReadRobots fetches the host's robots.txt, following redirects by their paths. A host that refuses it has none.
func ReadRobots(ctx context.Context, client fetch.Client) (Robots, error) {
	path := robotsPath
	for range route.MaxRedirects {
		response, err := client.Get(ctx, fetch.Request{Route: path, Accept: "text/plain,*/*;q=0.8"})
		switch {
		case errors.Is(err, fetch.ErrDropped):
			return Robots{}, nil
		case err != nil:
			return Robots{}, err
		case fetch.IsFailure(response.Status):
			return Robots{}, fetch.StatusError(response.Status)
		case response.Status == http.StatusOK:
			return ParseRobots(string(response.Body)), nil
		}
		target, ok := resolve(path, response.Header.Get("Location"))
		if !ok || target == path {
			break
		}
		path = target
	}
	return Robots{}, nil
}

// ParseRobots skips the lines that it cannot read: one stray line must not void the rules around it.
func ParseRobots(text string) Robots {
	var (
		robots       Robots
		rules        = map[string][]rule{}
		agents       []string
		namingAgents bool
	)
	isLineEnd := func(r rune) bool { return r == '\n' || r == '\r' }
	for line := range strings.FieldsFuncSeq(strings.TrimPrefix(text, "\ufeff"), isLineEnd) {
		line, _, _ = strings.Cut(line, "#")
		key, value, _ := strings.Cut(line, ":")
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
		switch key {
		case "sitemap":
			robots.Sitemaps = append(robots.Sitemaps, value)
		case "user-agent":
			if !namingAgents {
				agents, namingAgents = nil, true
			}
			agent, _, _ := strings.Cut(strings.ToLower(value), "/")
			if agent == "*" || agent == header.Agent {
				agents = append(agents, agent)
				rules[agent] = append(rules[agent], rule{}) // a group with no rules still counts as found
			}
		case "crawl-delay":
			namingAgents = false
			if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 && slices.Contains(agents, header.Agent) {
				robots.Delay = time.Duration(min(seconds, MaxPause.Seconds()) * float64(time.Second))
			}
		case "allow", "disallow":
			namingAgents = false
			for _, agent := range agents {
				rules[agent] = append(rules[agent], newRule(value, key == "allow"))
			}
		}
	}
	if robots.rules = rules[header.Agent]; robots.rules == nil {
		robots.rules = rules["*"]
	}
	return robots
}

func newRule(value string, allow bool) rule {
	if value == "" {
		return rule{}
	}
	pattern, anchored := strings.CutSuffix(value, "$")
	if decoded, err := url.PathUnescape(pattern); err == nil {
		pattern = decoded
	}
	if !anchored {
		pattern += "*"
	}
	return rule{pattern, len(value), allow}
}

// Allows reports whether the longest rule that matches path allows it.
func (r Robots) Allows(path string) bool {
	best, path := rule{allow: true}, route.Unescape(path)
	for _, rule := range r.rules {
		if (rule.length > best.length || rule.length == best.length && rule.allow) && route.Match(rule.pattern, path) {
			best = rule
		}
	}
	return best.allow
}

// allowedPaths returns the folders that rules allow by name. Where the home page is disallowed, they are the ways in.
func (r Robots) allowedPaths() (paths []string) {
	for _, rule := range r.rules {
		if path := strings.TrimRight(rule.pattern, "*"); rule.allow && strings.HasSuffix(path, "/") && route.Valid(path) && !strings.Contains(path, "*") {
			paths = append(paths, route.New(path, ""))
		}
	}
	return paths
}
