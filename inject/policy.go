package inject

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// A policy is how a page is to be treated, going by its response headers.
type policy struct {
	contentType string
	source      coding.Coding // as the upstream sends it
	coding      coding.Coding // as we send it
	csp         cspEditor
	amended     http.Header // the CSP and Permissions-Policy headers that change
	// uncacheable says that the page is for this request alone, and must not be cached.
	uncacheable bool
}

// policyOf reads the headers of an HTML response. It returns an Outcome if they say to leave the page alone.
func policyOf(in *Injector, req *request, h http.Header, dynamic bool) (policy, Outcome) {
	p := policy{contentType: header.ContentType(h), csp: cspEditor{config: &in.config, host: req.host, secure: req.secure}}
	if origin := in.config.Origin; origin != nil {
		p.csp.host, p.csp.secure = origin.Host, origin.Scheme == "https"
	}
	disposition := first(h, "Content-Disposition")
	if header.HasToken(h["Cache-Control"], "no-transform") || disposition != "" && !header.Is(disposition, "inline") {
		return p, SkippedNoTransform
	}
	source, readable := coding.Parse(strings.Join(h["Content-Encoding"], ","))
	if !readable || strings.Contains(strings.ToLower(p.contentType), "utf-16") {
		return p, SkippedEncoding
	}
	policies, ok := p.csp.amendHeaders(h)
	permissions, allowed := mergePermissions(h, in.config.ExposedTo)
	if !ok || !allowed {
		return p, SkippedPolicy
	}
	if permissions != "" {
		if policies == nil {
			policies = http.Header{}
		}
		policies["Permissions-Policy"] = []string{permissions}
	}
	personal := req.credentials || header.HasCredentials(req.live) || h["Set-Cookie"] != nil || header.HasToken(h["Vary"], "*") ||
		header.IsPrivate(h)
	p.source, p.amended, p.uncacheable = source, policies, personal || p.csp.sawNonce
	switch {
	case personal && source == coding.Identity && req.crossSite():
		// Compressing what the upstream does not would let another site guess a secret from its size (BREACH).
	case p.uncacheable || dynamic:
		p.coding = coding.NegotiateFast(req.acceptEncoding)
	default:
		p.coding = coding.Negotiate(req.acceptEncoding)
	}
	return p, ""
}

// setHeaders turns the headers of the upstream's page into those of ours, apart from Content-Length.
func (p *policy) setHeaders(in *Injector, req *request, h http.Header) {
	etag := validatorOf(h).etag(in.version)
	remove(h, "Etag", "Content-Length", "Content-Encoding", "Accept-Ranges",
		"Content-Md5", "Content-Digest", "Repr-Digest", "Digest")
	if etag != "" {
		h["Etag"] = []string{etag}
	}
	if p.coding != coding.Identity {
		h["Content-Encoding"] = []string{string(p.coding)}
	}
	p.setSharedHeaders(in, req, h)
}

// setSharedHeaders sets the headers that a page has in common with its 304.
func (p *policy) setSharedHeaders(in *Injector, req *request, h http.Header) {
	maps.Copy(h, p.amended)
	if vary := upstreamVary(h); !slices.Contains(vary, "*") {
		vary = append(vary, "Accept-Encoding")
		// A service worker stores a page under one Accept and looks it up under another, so Vary would make it miss.
		if !req.browser && !slices.Contains(vary, "Accept") {
			vary = append(vary, "Accept")
		}
		h["Vary"] = []string{strings.Join(vary, ", ")}
	}
	links := make([]string, 0, 2)
	if req.Twin != "" && len(req.Twin) <= MaxLink {
		links = append(links, "<"+req.Twin+`>; rel="alternate"; type="text/markdown"`)
	}
	if index := cmp.Or(req.Index, in.config.Index); index != "" && len(index) <= MaxLink {
		links = append(links, "<"+index+`>; rel="describedby"`)
	}
	if len(links) > 0 {
		add(h, "Link", strings.Join(links, ", "))
	}
	add(h, "Origin-Trial", in.config.OriginTrial...)
}
