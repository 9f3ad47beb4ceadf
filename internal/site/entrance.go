package site

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// identity is who the crawler is when it confirms a page.
type identity int

const (
	nobody identity = iota
	anonymous
	signedIn
)

// robotsRetries is how many passes a failing robots.txt holds up before the site is taken to have none.
const robotsRetries = 3

// entrance is how the crawler gets into a site. Each pass finds it anew.
type entrance struct {
	identity identity
	session  reader.Session
	// door is the route first asked for, and home the page that it leads to.
	door, home string
	robots     crawl.Robots
	probe      func() reader.Visit
	// shut says that the crawler did not get in.
	shut bool
	// failed holds the routes that have failed in this pass, and are not asked for again.
	failed sync.Map
}

// Why a pass cannot begin.
type (
	keptOut struct{ error }
	noHome  struct{ error }
)

func (s *Site) crawler(who identity) reader.Session {
	var credentials fetch.Credentials
	if who == signedIn {
		credentials = s.group.Credentials
	}
	origin := *s.origin
	if s.needsHTTPS.Load() {
		origin.Scheme = "https"
	}
	return s.session(fetch.AsCrawler(s.group.Fetcher, &origin, credentials))
}

// knock visits the home page: the base or, if there is nothing at the base, the first start page that exists.
func (s *Site) knock(ctx context.Context, session reader.Session) (door string, home reader.Visit) {
	base := s.group.Scope.Base
	for i, door := range append([]string{base}, s.group.Start...) {
		visit := func(path string) reader.Visit { return session.Visit(ctx, path) }
		if v := session.Follow(visit(door), visit); v.Outcome != reader.Missing {
			return door, v
		} else if i == 0 {
			home = v
		}
	}
	return base, home
}

// enter uses the credentials only if an anonymous visitor is refused: on a public site they would put what only
// their account may see in front of everyone.
func (s *Site) enter(ctx context.Context, failures int) (*entrance, error) {
	e := &entrance{identity: anonymous, session: s.crawler(anonymous)}
	door, home := s.knock(ctx, e.session)
	if s.sendsToHTTPS(home) && !s.needsHTTPS.Swap(true) {
		return s.enter(ctx, failures)
	}
	if isShut(home) && !s.group.Credentials.IsZero() {
		e.identity, e.session = signedIn, s.crawler(signedIn)
		door, home = s.knock(ctx, e.session)
	}
	switch home.Outcome {
	case reader.Found:
	case reader.Refused:
		return nil, keptOut{home}
	case reader.Failed:
		return nil, home
	default:
		return nil, noHome{home}
	}
	e.door, e.home, e.session.Home = door, home.Route, home.Route
	e.probe = e.session.Probe(s.ctx)
	e.session.Crawling = true
	var err error
	if e.robots, err = crawl.ReadRobots(ctx, e.session.Client); err != nil {
		if previous := s.entrance.Load(); previous != nil {
			e.robots = previous.robots
		} else if failures < robotsRetries {
			return nil, fmt.Errorf("/robots.txt: %w", err)
		}
	}
	return e, nil
}

// isShut counts a missing home page as a refusal: some sites hide from strangers behind a 404.
func isShut(home reader.Visit) bool {
	return home.Outcome == reader.Refused || home.Outcome == reader.Missing
}

// sendsToHTTPS reports whether the site redirects plain HTTP to itself, as one behind a TLS terminator may.
func (s *Site) sendsToHTTPS(home reader.Visit) bool {
	if home.Outcome != reader.Refused || home.Response == nil {
		return false
	}
	target, err := url.Parse(home.Response.Header.Get("Location"))
	return err == nil && target.Scheme == "https" && strings.EqualFold(target.Hostname(), s.host)
}

var signOut = regexp.MustCompile(`(?i)/(log|sign)[-_]?(out|off)(\.\w+|/)?$`)

// forbids says why the crawler must not visit path, if it must not.
func (e *entrance) forbids(path string) (reason string) {
	switch {
	case e.session.Scope.Excludes(path):
		return "it matches exclude"
	case !e.robots.Allows(path):
		return "robots.txt disallows it"
	case e.identity == signedIn && signOut.MatchString(path):
		return "it might end the crawler's session"
	}
	return ""
}

func (e *entrance) sitemaps() []string {
	base := route.Escape(e.session.Scope.Base)
	return append([]string{base + "sitemap.xml", base + "sitemap-index.xml"}, e.robots.Sitemaps...)
}
