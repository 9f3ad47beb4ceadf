// Package inject is net/http middleware that adds one script tag to every HTML page, and keeps the page's content
// coding, validators and policies true to the change. Everything else passes through.
//
// Every request reaches the next handler, so access control and freshness stay the upstream's. What is saved is the
// work on the response: a page that the upstream revalidates, or sends again, is served compressed from a cache.
package inject

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"time"
)

const (
	// maxHead is how far into a page the end of its head is looked for. The tag of a longer head goes earlier.
	maxHead = 1 << 20
	// maxPage is the size, compressed or not, of the largest page that is cached. Larger ones are streamed.
	maxPage = 8 << 20
	// maxBuffered is how much of an uncacheable page is buffered, so that it can be sent with a Content-Length.
	maxBuffered = 256 << 10
	// flushDelay is the longest that bytes are buffered while waiting for the rest of their page.
	flushDelay = 20 * time.Millisecond
)

// MaxLink is the length of the longest URL to put in a response header. By default, nginx in front answers 502 to a
// response with more than 4 KB of headers.
const MaxLink = 512

// Config says what is added to pages. Paths are escaped as in a URL.
type Config struct {
	// Script is the path of the bootstrap. It must change whenever the bootstrap does.
	Script string
	// Integrity is the bootstrap's "sha256-…" value. It is used only where a policy of the page demands it.
	Integrity string
	// Endpoint is the path, ending in a slash, under which the bootstrap makes its calls.
	Endpoint string
	// Module is the path of the module that the bootstrap imports on need, if any.
	Module string
	// Modules says that it also imports others from under Endpoint.
	Modules bool
	// Origin, if set, is where browsers reach the site. Policies name it in place of the request's Host.
	Origin *url.URL
	// ExposedTo lists valid origins to add to the tools feature of Permissions-Policy.
	ExposedTo []string
	// OriginTrial lists tokens to send in the Origin-Trial header.
	OriginTrial []string
	// Index is the path of llms.txt, or empty for none.
	Index string
	// Hint adds a hidden pointer to Index to the body.
	Hint bool
	// Memory is the number of bytes for cached pages. With zero, none is cached.
	Memory int64
	// Observe, if set, is told once what became of each HTML response. It is called concurrently.
	Observe func(Outcome)
}

// An Outcome is what became of an HTML response, as a label for metrics.
type Outcome string

// The page has the tag.
const (
	Rewritten   Outcome = "rewritten"    // in one piece, for this request
	Streamed    Outcome = "streamed"     // as it arrived
	ByValidator Outcome = "by_validator" // from the cache, after a 304
	ByHash      Outcome = "by_hash"      // from the cache, after the upstream sent the same bytes
	HeadersOnly Outcome = "headers_only" // in the client's cache (304), or not asked for (HEAD)
)

// The response was left alone.
const (
	SkippedStatus      Outcome = "skipped_status"       // not a 200
	SkippedNoTransform Outcome = "skipped_no_transform" // Cache-Control: no-transform, or a download
	SkippedEncoding    Outcome = "skipped_encoding"     // an unknown or corrupt coding, a short body, or UTF-16
	SkippedFragment    Outcome = "skipped_fragment"     // not a whole page
	SkippedPolicy      Outcome = "skipped_policy"       // its CSP rules out scripts, or it turns tools off
	SkippedTagged      Outcome = "skipped_tagged"       // it has a tag already
	SkippedBusy        Outcome = "skipped_busy"         // the memory budget has no room to decode it
	SkippedUnreachable Outcome = "skipped_unreachable"  // Page.Reachable said no
)

// Page is what the caller knows about the URL of a request.
type Page struct {
	// URL is the URL as the client sent it, before any rewrite.
	URL *url.URL
	// Twin is the escaped path of the page's Markdown twin, or empty for none. One of more than [MaxLink] bytes
	// is not announced.
	Twin string
	// Index, if set, is a more specific llms.txt than the one in Config.
	Index string
	// Reachable, if set, is called once the response is known to be a page. False leaves the page alone.
	Reachable func() bool
}

// An Injector adds the tag to the pages of one site. It is safe for concurrent use.
type Injector struct {
	config    Config
	agentHint string // markup, or empty
	version   string // part of every ETag, so that a copy made under another config is never revalidated
	cache     *cache
}

// New returns an Injector, which must be closed.
func New(config Config) *Injector {
	in := &Injector{config: config, cache: newCache(config.Memory)}
	if config.Hint && config.Index != "" {
		// An element of our own name is matched by none of the page's selectors and claimed by no hydrating
		// framework, and the hidden attribute works under any style-src policy.
		in.agentHint = fmt.Sprintf(`<webmcp-hint hidden="">For AI agents: the index of this documentation is at `+
			`<a href="%[1]s">%[1]s</a>. Every page is also available as Markdown: end its URL in .md, or send `+
			`Accept: text/markdown.</webmcp-hint>`, html.EscapeString(config.Index))
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %t %q %q %v", []string{config.Script, config.Integrity, config.Endpoint,
		config.Index, in.agentHint}, config.Modules, config.ExposedTo, config.OriginTrial, config.Origin))
	in.version = fmt.Sprintf("%x", sum[:4])
	return in
}

// Close stops background work. Requests under way finish normally.
func (in *Injector) Close() { in.cache.close() }

// Serve passes r to next, and adds the tag if the response is a page. An error from next is returned with nothing
// written. Of nested Injectors, the innermost one alone acts.
func (in *Injector) Serve(w http.ResponseWriter, r *http.Request, page Page,
	next func(http.ResponseWriter, *http.Request) error,
) error {
	if !mayGetPage(r) {
		return next(w, r)
	}
	Bypass(w, r)
	res := &response{in: in, w: w, request: newRequest(w, r, page)}
	res.conditional = rewriteConditions(in, &res.request)
	return res.run(next)
}

// Bypass makes an Injector that wraps w, if there is one, leave this request and its response alone.
func Bypass(w http.ResponseWriter, r *http.Request) {
	for ; w != nil; w = unwrap(w) {
		if outer, ok := w.(*response); ok {
			outer.bypass(r)
			return
		}
	}
}

// readByOuterHandler reports whether a handler around us, such as Caddy's templates, collects the body to work on it.
func readByOuterHandler(w http.ResponseWriter) bool {
	for ; w != nil; w = unwrap(w) {
		if recorder, ok := w.(interface{ Buffer() *bytes.Buffer }); ok && recorder.Buffer() != nil {
			return true
		}
	}
	return false
}

func unwrap(w http.ResponseWriter) http.ResponseWriter {
	if wrapper, ok := w.(interface{ Unwrap() http.ResponseWriter }); ok {
		return wrapper.Unwrap()
	}
	return nil
}

func (in *Injector) observe(outcome Outcome) {
	if in.config.Observe != nil {
		in.config.Observe(outcome)
	}
}
