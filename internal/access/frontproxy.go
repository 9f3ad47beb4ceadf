package access

import (
	"context"
	"errors"
	"net/http"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/frontproxy"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

const frontProxyFixes = "set public_origin to an address at which this server can reach the site through the proxy, " +
	"or add `front_proxy open` if the proxy restricts no path or exclude repeats its rules"

// The status is no 5xx, which the proxy might take for an outage of the whole site.
var errUnknownRules = failure.New(http.StatusForbidden,
	"This request came through a proxy whose access rules cannot be found out. The site's operator must %s.", frontProxyFixes)

// atPublicAddress turns the visit to a page into a refusal unless a proxy in front serves that page too, and the files
// that its text came from.
func (c *Caller) atPublicAddress(ctx context.Context, v reader.Visit, mode frontproxy.Mode) reader.Visit {
	if c.front == nil || v.Outcome != reader.Found {
		return v
	}
	for _, path := range routesBehind(v.Route, v.Entry) {
		if path == c.requested { // the proxy has just let it through
			continue
		}
		if err := c.front.Check(ctx, path, mode); errors.Is(err, frontproxy.ErrRefused) {
			return reader.Visit{Route: v.Route, Outcome: reader.Refused, Reason: frontproxy.ErrRefused}
		} else if err != nil {
			return reader.Visit{Route: v.Route, Outcome: reader.Failed, Reason: errProxyFailed}
		}
	}
	return v
}

// errProxyFailed leaves out the cause, which names addresses inside the operator's network.
var errProxyFailed = errors.New("the proxy in front of it gave no answer")

// routesBehind returns the URLs that a page is read from.
func routesBehind(path string, entry *store.Entry) []string {
	document, _ := route.CutHash(path)
	paths := []string{document}
	for _, file := range entry.Files {
		if file.Readable {
			paths = append(paths, file.Route)
		}
	}
	return paths
}

// checkPublicAddress makes sure that checks at the public address mean something: the home page must come back.
func (c *Caller) checkPublicAddress(ctx context.Context) error {
	if c.front == nil {
		return nil
	}
	home := c.guard.Crawler.Session().Home
	err := c.front.Check(ctx, home, frontproxy.Recent)
	if status, ok := errors.AsType[fetch.StatusError](err); err == nil || ctx.Err() != nil {
		return err
	} else if ok && status == http.StatusTooManyRequests {
		return reader.Visit{Route: home, Outcome: reader.Failed, Reason: status}.Err()
	}
	c.guard.Front.Warn("requests come through a proxy whose access rules cannot be found out, so twins, listings and tools refuse them; "+frontProxyFixes, err)
	return errUnknownRules
}

// passesFrontProxy reports whether a proxy in front, if there is one, has served a page to an anonymous visitor, and
// whether it has been asked.
func (c *Caller) passesFrontProxy(r catalog.Record) (open, checked bool) {
	if c.front == nil || r.Entry == nil {
		return true, true
	}
	for _, path := range routesBehind(r.Route, r.Entry) {
		if open, checked = c.front.Last(path); !open {
			break
		}
	}
	return open, checked
}

// sweep has a proxy in front asked for each public page of a list. It leaves out the folders that the proxy refuses to
// strangers, where a run of refusals could get this server's address banned.
func (c *checker) sweep(ctx context.Context, paths []string) {
	if c.caller.front == nil {
		return
	}
	var due []string
	denied := c.deniedGroups()
	for _, path := range paths {
		if g := c.groups.byRoute[path]; g != nil && !denied[g] && !c.isRestricted(path) {
			due = append(due, routesBehind(path, c.catalog.Records[path].Entry)...)
		}
	}
	ctx, cancel := context.WithDeadline(ctx, c.deadline.Add(-checkTimeout/4))
	defer cancel()
	c.caller.front.Sweep(ctx, due)
}

// isGuardedInFront reports whether a proxy in front keeps strangers from a page. Until it has been asked for that, the
// page's group or else the home page stands for it.
func (c *checker) isGuardedInFront(path string) bool {
	if c.caller.front == nil {
		return false
	}
	sample := path
	if g := c.groups.byRoute[path]; g != nil {
		sample = g.samples[0]
	}
	for _, path := range []string{path, sample, c.session.Home} {
		if r, ok := c.catalog.Records[path]; ok {
			if open, checked := c.caller.passesFrontProxy(r); checked {
				return !open
			}
		}
	}
	return false
}
