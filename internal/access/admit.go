package access

import (
	"context"
	"errors"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

var errNotice = errors.New("it gives the same answer at every path")

// Admit is the only way to anything that the crawler has gathered. It requests the home page as the caller.
func (c *Caller) Admit(ctx context.Context) (*View, error) {
	if c.view != nil {
		return c.view, nil
	}
	if c.guard.Publisher != nil {
		await(ctx, c.guard.FirstSession)
	}
	s := c.guard.Crawler.Session()
	c.visitor.Home = s.Home
	public := make(chan error, 1)
	go func() {
		var err error
		defer func() { public <- err }()
		defer task.Recover(&err)
		err = c.checkPublicAddress(ctx)
	}()
	paths, visits := slices.Compact([]string{s.StartURL, s.Home}), make([]reader.Visit, 2)
	if err := task.Each(len(paths), paths, func(path string) { visits[slices.Index(paths, path)] = c.checkHome(ctx, s, path) }); err != nil {
		return nil, err
	}
	if start, home := visits[0], visits[len(paths)-1]; c.homeMayHaveMoved(s, start, home) {
		wait := c.guard.Crawler.CheckHome()
		if home.Outcome != reader.Found {
			if wait(ctx); c.guard.Crawler.Session().Home != s.Home {
				return c.Admit(ctx)
			}
		}
	}
	for _, v := range visits[:len(paths)] {
		if c.observe(v); v.Outcome != reader.Found {
			return nil, v.Err()
		}
	}
	if err := <-public; err != nil {
		return nil, err
	}
	if home := visits[len(paths)-1]; s.Private && home.Entry != nil {
		c.remember(home)
	}
	c.Private = c.Private || s.Private
	c.view = &View{caller: c, guard: c.guard, session: s}
	return c.view, nil
}

// homeMayHaveMoved reports whether the caller found the home page gone, or the way to it to lead elsewhere.
func (c *Caller) homeMayHaveMoved(s *crawl.Session, start, home reader.Visit) bool {
	r, recorded := c.guard.Crawler.Records.Get(s.StartURL)
	return recorded && start.Target != "" && route.Escape(start.Target) != r.Target || home.Outcome == reader.Missing || home.Target != ""
}

func (c *Caller) checkHome(ctx context.Context, s *crawl.Session, path string) reader.Visit {
	check := func(path string) reader.Visit { return c.visitor.Check(ctx, path) }
	v := c.revalidate(ctx, path)
	r, recorded := c.guard.Crawler.Records.Get(path)
	isHome := recorded && v.Entry != nil && v.Entry.Title == r.Title
	if !s.Denied && path == s.Home && !isHome && c.visitor.IsNotice(ctx, v, s.Visitor) {
		v.Outcome, v.Reason = reader.Refused, errNotice
	}
	if v.Outcome != reader.Moved {
		return v
	}
	switch target, _ := c.guard.Crawler.Records.Get(v.Target); {
	case path != s.Home: // the home page is checked next
		v.Outcome = reader.Found
	case s.Denied: // nothing is listed, and the home page's route is unknown
		return c.visitor.Follow(v, check)
	case target.Visibility == catalog.Public: // such as the home page in the caller's language
		return c.visitor.Follow(v, check)
	default:
		v.Outcome = reader.Refused
	}
	return v
}
