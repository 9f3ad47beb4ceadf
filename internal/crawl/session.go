package crawl

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// robotsRetries is how many passes a failing robots.txt holds up before the site is taken to have none.
const robotsRetries = 3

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
	// signedIn has the credentials, for the pages that Visitor is denied. It is nil if it would add nothing.
	signedIn *reader.Visitor
	// failed holds the routes that have failed in this pass, and are not asked for again.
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
	return c.upstream.As(fetch.AsCrawler(c.upstream.Fetcher, &origin, credentials))
}

// visitHome visits the home page: the base or, if there is nothing at the base, the first start page that exists.
func (s *Session) visitHome(ctx context.Context) (startURL string, home reader.Visit) {
	visit := func(path string) reader.Visit { return s.Visit(ctx, path) }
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
	s.StartURL, s.Home = startURL, home.Route
	s.Crawling = true
	if !s.Private && !c.Credentials.IsZero() {
		s.signedIn = new(c.visitor(c.Credentials))
		s.signedIn.Home, s.signedIn.Crawling = s.Home, true
	}
	var err error
	if s.robots, err = ReadRobots(ctx, s.Client); err != nil {
		if previous := c.session.Load(); previous != nil {
			s.robots = previous.robots
		} else if c.Schedule.failures < robotsRetries {
			return nil, fmt.Errorf("/robots.txt: %w", err)
		}
	}
	return s, nil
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

var signOut = regexp.MustCompile(`(?i)/(log|sign)[-_]?(out|off)(\.\w+|/)?$`)

// Forbids says why the crawler must not visit path, if it must not.
func (s *Session) Forbids(path string) (reason string) {
	switch {
	case s.Scope.Excludes(path):
		return "it matches exclude"
	case !s.robots.Allows(path):
		return "robots.txt disallows it"
	case !s.crawler.Credentials.IsZero() && signOut.MatchString(path):
		return "it might end the crawler's session"
	}
	return ""
}
