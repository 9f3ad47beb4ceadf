package gateway

import (
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// probeInterval is how long the script is taken to be unreachable before that is tried again.
const probeInterval = 10 * time.Second

// scriptProbe remembers whether requests for our script get to this handler. A matcher or an earlier handler may keep them
// away, and a tag would then only cause errors, or a password prompt on a public page.
type scriptProbe struct {
	anonymous, signedIn probeResult
	warned              sync.Once
}

type probeResult struct {
	reachable atomic.Bool
	retryAt   atomic.Int64
}

// IsProbe reports whether a fetch of u is only to find out if requests for the script get here.
func (g *Gateway) IsProbe(u *url.URL) bool {
	return g != nil && u.Path == g.script && u.RawQuery == "probe"
}

func (x *exchange) scriptIsReachable() bool {
	v := &x.probe.anonymous
	if header.HasCredentials(x.r) {
		v = &x.probe.signedIn
	}
	if v.reachable.Load() || time.Now().UnixNano() < v.retryAt.Load() {
		return v.reachable.Load()
	}
	response, err := fetch.AsCaller(x.Sites.Fetcher, x.r).Get(x.r.Context(), fetch.Request{Route: route.New(x.script, "probe"), Accept: "*/*"})
	switch {
	case err == nil && response.Ours:
		if _, err := x.guard.CheckOwnURL(x.r, x.script); err != nil {
			return false
		}
		v.reachable.Store(true)
		return true
	case err == nil && (response.Status == http.StatusOK || response.Status == http.StatusNotFound):
		v.retryAt.Store(time.Now().Add(probeInterval).UnixNano()) // a refusal is about this caller alone, so it is not kept
	case err != nil:
		return false
	}
	x.probe.warned.Do(func() {
		x.Sites.Logger.Warn("pages get no tag while the script's URL does not reach this handler; "+
			"give webmcp a matcher such as /docs/* or none, or set base to a path that it matches; "+
			"with status 401 or 403, move any handler that removes the visitor's cookies or credentials after webmcp",
			"script", x.script, "status", response.Status)
	})
	return false
}
