package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// Session is how the crawler gets into a site. Each pass begins a new one.
type Session struct {
	// Visitor gets the home page: it is anonymous, unless the site is Private.
	reader.Visitor
	// Private says that even the home page needs the credentials, so that every page is restricted.
	Private bool
	// StartURL is the route first asked for. It leads to the home page.
	StartURL string
	// Denied says that the crawler did not get in.
	Denied bool

	crawler *Crawler
	robots  Robots
	// proxied says that the home page comes from another process, with a log and perhaps a database of its own.
	proxied       bool
	homeIsNoIndex bool
	// signedIn has the credentials, for the pages that Visitor is denied. It is nil if it would add nothing.
	signedIn *reader.Visitor
	// failed holds the routes that have failed in this pass.
	failed sync.Map
}

// Why a pass cannot begin.
type (
	DeniedError struct{ error }
	NoHomeError struct{ error }
)

// Unwrap returns the visit to the home page.
func (e DeniedError) Unwrap() error { return e.error }

// Session returns the session of the current or last pass. Before the first, it is a denied one.
func (c *Crawler) Session() *Session {
	if s := c.session.Load(); s != nil {
		return s
	}
	return c.noSession()
}

// noSession stands in while the crawler has no way into the site.
func (c *Crawler) noSession() *Session {
	s := &Session{crawler: c, Visitor: c.visitor(fetch.Credentials{}), StartURL: c.upstream.Scope.Base, Denied: true}
	s.Home = s.StartURL
	return s
}

// Begin starts a session. After a [DeniedError] there is one too: its pass finds nothing, which withdraws what was listed.
func (c *Crawler) Begin(ctx context.Context) (*Session, error) {
	if c.refreshWanted.Swap(false) {
		c.refreshing.Store(true)
		c.visited.Clear()
		c.backoff.forgetHarmless(func(string) bool { return true })
	}
	c.lastAnswered.Store(nil) // if the home page fails, the schedule says when to try again
	s, err := c.signIn(ctx)
	if errors.As(err, new(DeniedError)) {
		s = c.noSession()
	} else if err != nil {
		return nil, err
	}
	c.session.Store(s)
	return s, err
}

func (c *Crawler) visitor(credentials fetch.Credentials) reader.Visitor {
	origin := *c.upstream.Origin
	if c.needsHTTPS.Load() {
		origin.Scheme = "https"
	}
	cookies := &c.anonymous
	if !credentials.IsZero() {
		cookies = &c.signedIn
	}
	return c.upstream.As(fetch.AsCrawler(c.upstream.Fetcher, &origin, credentials).Through(cookies.intercept).Through(c.sendPolitely))
}

// visitHome visits the home page: the base or, if there is nothing at the base, the first start page that exists.
func (s *Session) visitHome(ctx context.Context) (startURL string, home reader.Visit) {
	visit := func(path string) reader.Visit {
		s.crawler.backoff.forget(path)
		return s.Visit(ctx, path)
	}
	for i, path := range append([]string{s.Scope.Base}, s.crawler.Start...) {
		if v := s.Follow(visit(path), visit); v.Outcome != reader.Missing {
			return path, v
		} else if i == 0 {
			home = v
		}
	}
	return s.Scope.Base, home
}

// signIn finds the home page, with the credentials if an anonymous visitor is denied it.
func (c *Crawler) signIn(ctx context.Context) (*Session, error) {
	s := &Session{crawler: c, Visitor: c.visitor(fetch.Credentials{})}
	startURL, home := s.visitHome(ctx)
	if s.redirectsToHTTPS(home) && !c.needsHTTPS.Swap(true) {
		return c.signIn(ctx)
	}
	if isDenied(home) && !c.Credentials.IsZero() {
		s.Private, s.Visitor = true, c.visitor(c.Credentials)
		startURL, home = s.visitHome(ctx)
	}
	switch home.Outcome {
	case reader.Found:
	case reader.Refused:
		return nil, DeniedError{home.Err()}
	case reader.Failed:
		return nil, home.Err()
	default:
		return nil, NoHomeError{home.Err()}
	}
	s.StartURL, s.Home, s.proxied = startURL, home.Route, home.Response.IsProxied()
	s.Crawling, s.homeIsNoIndex = true, withRobotsHeader(home).NoIndex
	if !s.Private && !c.Credentials.IsZero() {
		s.signedIn = new(c.visitor(c.Credentials))
		s.signedIn.Home, s.signedIn.Crawling = s.Home, true
	}
	var err error
	s.robots, err = c.updateRobots(ctx, s.Client)
	return s, err
}

// updateRobots falls back on the last robots.txt. With none, an unreachable one disallows everything (RFC 9309, 2.3.1.4).
func (c *Crawler) updateRobots(ctx context.Context, client fetch.Client) (Robots, error) {
	c.backoff.forgetHarmless(func(path string) bool { return path == robotsPath })
	if robots, err := ReadRobots(ctx, client); err == nil {
		c.robots = &robots
		c.limiter.setCrawlDelay(robots.Delay)
	} else if c.robots == nil {
		return Robots{}, fmt.Errorf("nothing may be crawled until %s answers, if only with 404: %w", robotsPath, err)
	}
	return *c.robots, nil
}

// isDenied counts a missing page as a refusal: some sites hide from strangers behind a 404.
func isDenied(v reader.Visit) bool { return v.Outcome == reader.Refused || v.Outcome == reader.Missing }

// redirectsToHTTPS reports whether the upstream redirects plain HTTP to itself, as one behind a TLS terminator may.
func (s *Session) redirectsToHTTPS(home reader.Visit) bool {
	if home.Outcome != reader.Refused || home.Response == nil {
		return false
	}
	target, err := url.Parse(home.Response.Header.Get("Location"))
	return err == nil && target.Scheme == "https" && strings.EqualFold(target.Hostname(), s.Origin.Hostname())
}

// Forbids says why the crawler must not visit path, if it must not.
func (s *Session) Forbids(path string) (reason string) {
	_, reason = s.forbids(path)
	return reason
}

func (s *Session) forbids(path string) (_ health.Kind, reason string) {
	switch {
	case s.Scope.Excludes(path):
		return health.Excluded, "it matches exclude"
	case !s.robots.Allows(path):
		return health.Robots, "robots.txt disallows it"
	case !s.crawler.Credentials.IsZero() && maySignOut(path):
		return health.Avoided, "it might end the crawler's session"
	}
	return "", ""
}
