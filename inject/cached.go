package inject

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// cacheable reports whether the page that is arriving may be cached.
func (res *response) cacheable() bool { return res.in.cache.enabled && !res.policy.uncacheable }

// store caches the whole body that the upstream sent under header h, and returns its variant. It returns nil for
// a page that is uncacheable or dynamic.
func (res *response) store(h http.Header, sent []byte) (page *variant, hit bool, err error) {
	cache, req, p, c := res.in.cache, &res.request, &res.policy, &res.conditional
	if !res.cacheable() {
		res.recordKind(pageKind)
		return nil, false, nil
	}
	key := variantKey{
		hash: xxh3.Hash128Seed(sent, cache.bodySeed), host: req.host, path: req.URL.Path, contentType: p.contentType,
		source: p.source, coding: p.coding, purpose: req.purpose, integrity: p.csp.integrity, secure: req.secure,
	}
	history := c.history.after(key.hash.Lo)
	history.kind = pageKind
	validator := validatorOf(h)
	// Only an ETag will do: If-Modified-Since also gives 304 for a page that was rolled back.
	hasETag := validator.value != "" && validator.flags&dated == 0
	if hasETag {
		history.vary = varyOf(h)
	}
	if !history.dynamic() {
		page, hit, err = cache.variant(key, func() (*variant, error) { return p.render(res.in, req, sent) })
	}
	if page != nil && page.skipped != "" {
		return page, hit, err
	}
	cache.updateHistory(req, c.history, history)

	// A body of unstated length may have been cut short unnoticed, and one that follows another may differ every
	// time whatever its ETag says. Either is trusted once it has come twice.
	stable := history.misses == 0 || c.history.kind == unknownKind && res.length >= 0
	if hasETag && stable && page != nil && page.body != nil && !page.nonce && h["Trailer"] == nil &&
		// The key differs if it was made before Vary was known, or if a later handler changed a header in it.
		keyOf(req, history.vary) == c.key {
		stored := h.Clone()
		remove(stored, "Date", "Age", "Content-Length")
		cache.entries.Set(c.key, &entry{validator, stored, key, time.Now().Add(entryLifetime)})
	}
	return page, hit, err
}

func (res *response) recordKind(k kind) {
	history := res.conditional.history
	history.kind = k
	res.in.cache.updateHistory(&res.request, res.conditional.history, history)
}

// sendCached answers with the cached page that the upstream has just revalidated.
func (res *response) sendCached() error {
	h, r := res.w.Header(), res.conditional.cached
	if keyOf(&res.request, res.conditional.history.vary) != res.conditional.key {
		res.sendRetry()
		return nil
	}
	remove(h, "Content-Type", "Content-Encoding", "Etag")
	unchanged := slices.Equal(upstreamVary(h), upstreamVary(r.header)) || h["Vary"] == nil
	for name, values := range r.header {
		if h[name] == nil {
			h[name] = slices.Clone(values) // Handlers around us edit values in place.
		}
	}
	p, skipped := policyOf(res.in, &res.request, h, false)
	if !unchanged || skipped != "" || p.uncacheable || p.csp.integrity != r.variant.integrity {
		// A 304 may carry updated headers (RFC 9111, 4.3.4). These rule out the entry for later requests.
		res.in.cache.entries.Invalidate(res.conditional.key)
	}
	p.coding = r.variant.coding
	res.policy = p
	res.in.cache.queueRecompression(r.variant, r.page)
	return res.send(r.page, ByValidator)
}

// sendRetry is for a 304 that was given to another identity than the cached page's, because a later handler, such as
// forward_auth going by the address, added to the request. Handlers cannot be run twice, so the client asks again.
func (res *response) sendRetry() {
	history, h, url := res.conditional.history, res.w.Header(), res.request.URL
	history.personal = true
	res.in.cache.updateHistory(&res.request, res.conditional.history, history)
	remove(h, "Content-Type", "Content-Length", "Content-Encoding", "Etag", "Last-Modified", "Expires")
	h.Set("Cache-Control", "no-store")
	h.Set("Location", "./"+url.RequestURI()[strings.LastIndexByte(url.EscapedPath(), '/')+1:])
	res.sendHeader(http.StatusTemporaryRedirect)
}

// send answers with a whole page.
func (res *response) send(page *variant, outcome Outcome) error {
	h := res.w.Header()
	res.policy.setHeaders(res.in, &res.request, h)
	if header.ContentType(h) != page.contentType {
		h["Content-Type"] = []string{page.contentType}
	}
	if h["Trailer"] == nil && len(res.trailer) == 0 {
		h["Content-Length"] = []string{strconv.Itoa(len(page.body))}
	}
	res.state = finished
	res.in.observe(outcome)
	res.w.WriteHeader(http.StatusOK)
	res.dropBuffer()
	err := budget.Pages.Send(res.w, page.body)
	if len(res.trailer) > 0 {
		_ = http.NewResponseController(res.w).Flush() // Or net/http would state a length, and drop the trailers.
		maps.Copy(h, res.trailer)
	}
	return err
}
