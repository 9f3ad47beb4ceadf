package frontproxy

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// timeout is the longest that one check may take.
	timeout = 5 * time.Second
	// anonymousTTL is how long the outcome of an anonymous check serves all callers.
	anonymousTTL = 10 * time.Second
	// maxOutcomes bounds what is remembered of one site. Callers choose the routes.
	maxOutcomes = 200_000
)

// Why a page cannot be had at the public address. Any other error means that the proxy gave no answer.
var (
	ErrRefused   = errors.New("the proxy in front of the site does not serve this page")
	ErrNoAddress = errors.New("the config does not name the address at which the proxy is reached")
)

var client = &http.Client{
	Timeout: timeout,
	Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 32, IdleConnTimeout: time.Minute,
	},
	// A redirect may name any host, and the caller's cookies must not follow it.
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Site is one site, as seen through the proxy in front of it.
type Site struct {
	// PublicOrigin is nil if none is configured, and Listener if the config does not name the host.
	PublicOrigin, Listener *url.URL
	Scope                  route.Scope
	Token                  *Token
	// Context ends with the config.
	Context context.Context
	Warn    func(message string, cause error)

	checking singleflight.Group
	mu       sync.Mutex
	// anonymous has the last outcome by URL.
	anonymous map[target]outcome
	sweep     sweep
}

// target is a route at one of the site's public origins.
type target struct{ origin, path string }

type outcome struct {
	open bool
	at   time.Time
}

// Visitor makes checks for one forwarded request.
type Visitor struct {
	site        *Site
	origins     []string
	credentials http.Header
	// local fetches from the upstream as the caller.
	local fetch.Client
}

// For returns the visitor for r, or nil if r has not come through a proxy.
func (s *Site) For(r *http.Request, fetcher fetch.Fetcher) *Visitor {
	if s == nil || !IsForwarded(r) {
		return nil
	}
	local := fetch.AsCaller(fetcher, r.Clone(s.Context)) // a sweep outlasts the request
	v := &Visitor{site: s, origins: s.origins(r), credentials: http.Header{}, local: local}
	for _, name := range []string{"Authorization", "Cookie"} {
		if values := r.Header[name]; values != nil {
			v.credentials[name] = values
		}
	}
	return v
}

// Mode says how a check begins.
type Mode int

// The modes.
const (
	Fresh   Mode = iota // with an anonymous request
	Recent              // with the outcome of a recent one, if there is any
	Guarded             // with the caller's credentials, if there are any: strangers are known to be refused
)

// Check returns nil if a route can be had at the public address: anonymously, or with the caller's cookies and Authorization.
func (v *Visitor) Check(ctx context.Context, path string, mode Mode) error {
	if len(v.origins) == 0 {
		return ErrNoAddress
	}
	path, _ = route.CutHash(path)
	last := v.last(path)
	var err error
	switch {
	// A refusal stands for a while in any case: repeating it could get this server's address banned.
	case time.Since(last.at) < anonymousTTL && !last.open, mode == Guarded && len(v.credentials) > 0:
		err = ErrRefused
	case time.Since(last.at) >= anonymousTTL || mode == Fresh:
		err = v.checkAnonymously(path)
	}
	if errors.Is(err, ErrRefused) && len(v.credentials) > 0 {
		return v.request(ctx, path, v.credentials)
	}
	return err
}

// Last reports whether a route has been checked anonymously, however long ago, and whether it was served.
func (v *Visitor) Last(path string) (open, checked bool) {
	path, _ = route.CutHash(path)
	last := v.last(path)
	return last.open, !last.at.IsZero()
}

func (v *Visitor) last(path string) outcome {
	if len(v.origins) == 0 {
		return outcome{}
	}
	v.site.mu.Lock()
	defer v.site.mu.Unlock()
	return v.site.anonymous[target{v.origins[0], path}]
}

func (v *Visitor) checkAnonymously(path string) error {
	s, key := v.site, target{v.origins[0], path}
	_, err, _ := s.checking.Do(fmt.Sprint(v.origins, path), func() (any, error) {
		err := v.request(s.Context, path, nil) // others may be waiting, so the caller's leaving must not cancel it
		if err == nil || errors.Is(err, ErrRefused) {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.anonymous == nil || len(s.anonymous) >= maxOutcomes {
				s.anonymous = map[target]outcome{}
			}
			s.anonymous[key] = outcome{err == nil, time.Now()}
		}
		return nil, err
	})
	return err
}

// request asks the first origin that answers.
func (v *Visitor) request(ctx context.Context, path string, credentials http.Header) (err error) {
	for _, origin := range v.origins {
		var r *http.Request
		if r, err = http.NewRequestWithContext(ctx, http.MethodGet, origin+route.Escape(path), nil); err != nil {
			return err
		}
		r.Header = http.Header{"User-Agent": {header.Agent}, "Accept": {"text/html,*/*;q=0.8"}, "If-None-Match": {v.site.Token.request}}
		maps.Copy(r.Header, credentials)
		var response *http.Response
		if response, err = client.Do(r); err == nil {
			defer response.Body.Close()
			return v.judge(ctx, path, response)
		}
	}
	return err
}

// judge returns nil only for our own answer: a proxy may refuse with a 200, as when it shows a sign-in page.
func (v *Visitor) judge(ctx context.Context, path string, response *http.Response) error {
	s, h := v.site, response.Header
	switch status := response.StatusCode; {
	case fetch.IsFailure(status):
		return fetch.StatusError(status)
	case status == http.StatusNotModified && strings.Contains(h.Get("Etag"), s.Token.proof(path, true)):
		return nil
	case status == http.StatusNotModified && strings.Contains(h.Get("Etag"), s.Token.proof(path, false)):
		s.Warn("a request had a proxy's headers, but the site's public address leads here without one; "+
			"if a proxy in front restricts paths, give its address as public_origin", errors.New("checked "+response.Request.URL.Host))
		return nil
	// A cache drops the token, and a replica does not know it. Their page names its twin, and a file is the same bytes.
	case status == http.StatusOK && strings.Contains(strings.Join(h["Link"], ","), "<"+route.Escape(s.Scope.Twin(path))+`>; rel="alternate"`),
		status == http.StatusOK && v.isSameBody(ctx, path, response.Body):
		return nil
	}
	return fmt.Errorf("%w: %s answered %s", ErrRefused, response.Request.URL.Host, response.Status)
}

func (v *Visitor) isSameBody(ctx context.Context, path string, body io.Reader) bool {
	hash := sha256.New()
	if n, err := io.Copy(hash, io.LimitReader(body, maxFile)); err != nil || n == 0 {
		return false
	}
	own, err := v.local.Get(ctx, fetch.Request{Route: path, Accept: "*/*", Limit: maxFile})
	return err == nil && own.Status == http.StatusOK && sha256.Sum256(own.Body) == [sha256.Size]byte(hash.Sum(nil))
}

// maxFile is the size of the largest file that is compared.
const maxFile = 64 << 20
