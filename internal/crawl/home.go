package crawl

import (
	"context"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// homeCheckInterval is how often callers can make the crawler look for the home page.
	homeCheckInterval = time.Second
	// newHomeWait is how long callers wait for the pass that a moved home page starts.
	newHomeWait = 3 * time.Second
)

// CheckHome has the crawler see whether the home page is still where its session has it, and start a pass if not.
// It returns a function that waits a little for the outcome.
func (c *Crawler) CheckHome() (wait func(context.Context)) {
	done := c.checkingHome.DoChan("", func() (_ any, err error) {
		defer task.Recover(&err)
		s := c.Session()
		if s.Denied || !c.homeChecks.Allow() {
			return nil, nil
		}
		if _, home := s.visitHome(c.ctx); home.Outcome == reader.Found && home.Route != s.Home {
			select {
			case err := <-c.Schedule.Request():
				return nil, err
			case <-time.After(newHomeWait):
			}
		}
		return nil, nil
	})
	return func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, newHomeWait)
		defer cancel()
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}
