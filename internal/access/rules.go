package access

import (
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Rules is what the server's config says about paths. It only tells where to look: a request decides.
type Rules interface {
	// Matching returns a value that is the same for two routes if every path matcher treats them alike.
	Matching(route string) string
	// Names reports whether a rule would match r at route but not at unlike, and whether that rule itself responds.
	Names(r *http.Request, route, unlike string) (named, responds bool)
}

// NoRules is a config in which no rule names a path.
type NoRules struct{}

// Matching implements [Rules].
func (NoRules) Matching(string) string { return "" }

// Names implements [Rules].
func (NoRules) Names(*http.Request, string, string) (named, responds bool) { return false, false }

// ownURL is one caller's request for one of our URLs.
type ownURL struct {
	caller       callerKey
	method, path string
}

// CheckOwnURL applies the rules that name one of our own URLs. They come after this handler, and so never see a request
// that it answers. It makes a request only if there is such a rule, since the upstream would log a 404 for it.
// Named says that there is one, so that the answer must stay out of shared caches.
func (g *Guard) CheckOwnURL(r *http.Request, path string) (named bool, err error) {
	base, isTwin := g.Upstream.Scope.Base, strings.HasSuffix(route.Bare(path), ".md")
	unlike := base
	if isTwin { // a rule on the page's folder is met when the page is read
		unlike = strings.TrimSuffix(route.Bare(path), ".md")
	}
	named, responds := g.Rules.Names(r, path, unlike)
	if !named {
		return false, nil
	}
	key := ownURL{g.keyOf(r), r.Method, path}
	if at, ok := g.Cache.ownURLs.GetIfPresent(key); ok && time.Since(at) < quoteTTL {
		return true, nil
	}
	request := func(path string) reader.Visit {
		response, err := fetch.AsCaller(withMethod{g.Upstream.Fetcher, r.Method}, r).Get(r.Context(), fetch.Request{Route: path, Accept: "*/*"})
		v := reader.Visit{Route: path, Outcome: reader.Refused, Reason: err, Response: response}
		if err == nil {
			v.Reason = fetch.StatusError(response.Status)
		}
		return v
	}
	v := request(path)
	switch status, answered := errors.AsType[fetch.StatusError](v.Reason); {
	case !answered && !errors.Is(v.Reason, fetch.ErrDropped):
		v.Outcome = reader.Failed
		return true, v.Err()
	// Sites hide their Markdown sources with a 404 for *.md, which says that the upstream has no twin of its own.
	case status == http.StatusNotFound && (isTwin || !responds), status == http.StatusOK && !responds:
	// Some upstreams refuse or redirect whatever they do not have, and that is not the rule's doing.
	case responds || !errors.Is(request(base+rand.Text()).Reason, v.Reason):
		return true, v.Err()
	}
	g.Cache.ownURLs.Set(key, time.Now())
	return true, nil
}

// withMethod makes each request with the caller's method, since a rule may name that too.
type withMethod struct {
	fetch.Fetcher
	method string
}

func (f withMethod) Fetch(w http.ResponseWriter, r *http.Request) bool {
	r.Method = f.method
	return f.Fetcher.Fetch(w, r)
}
