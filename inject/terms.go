package inject

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// terms are what the headers of a page mean for its treatment.
type terms struct {
	contentType string
	source      coding.Coding // as the site sends it
	coding      coding.Coding // as we send it
	access      access
	policies    http.Header // those that change
	// single says that the page is for this request alone, and must not be remembered.
	single bool
}

// termsOf reads the headers of an HTML response. It returns an Outcome if they say to leave the page alone.
func termsOf(in *Injector, v *visit, h http.Header, changing bool) (terms, Outcome) {
	t := terms{contentType: contentType(h), access: access{config: &in.config, host: v.host, secure: v.secure}}
	disposition := first(h, "Content-Disposition")
	if hasToken(h["Cache-Control"], "no-transform") || disposition != "" && !is(disposition, "inline") {
		return t, SkippedNoTransform
	}
	source, readable := coding.Parse(strings.Join(h["Content-Encoding"], ","))
	if !readable || strings.Contains(strings.ToLower(t.contentType), "utf-16") {
		return t, SkippedEncoding
	}
	policies, admitted := t.access.admitToHeaders(h)
	permissions, allowed := mergePermissions(h, in.config.ExposedTo)
	if !admitted || !allowed {
		return t, SkippedPolicy
	}
	if permissions != "" {
		if policies == nil {
			policies = http.Header{}
		}
		policies["Permissions-Policy"] = []string{permissions}
	}
	personal := v.signedIn || signedIn(v.request) || h["Set-Cookie"] != nil || hasToken(h["Vary"], "*") ||
		hasToken(h["Cache-Control"], "private", "no-store")
	t.source, t.policies, t.single = source, policies, personal || t.access.sawNonce
	switch {
	case personal && source == coding.Identity && v.crossSite():
		// Compressing what the site does not would let another site guess a secret from its size (BREACH).
	case t.single || changing:
		t.coding = coding.NegotiateFast(v.acceptEncoding)
	default:
		t.coding = coding.Negotiate(v.acceptEncoding)
	}
	return t, ""
}

// describe turns the headers of the site's page into those of ours, apart from Content-Length.
func (t *terms) describe(in *Injector, v *visit, h http.Header) {
	etag := validatorOf(h).etag(in.version)
	remove(h, "Etag", "Content-Length", "Content-Encoding", "Accept-Ranges",
		"Content-Md5", "Content-Digest", "Repr-Digest", "Digest")
	if etag != "" {
		h["Etag"] = []string{etag}
	}
	if t.coding != coding.Identity {
		h["Content-Encoding"] = []string{string(t.coding)}
	}
	t.advertise(in, v, h)
}

// advertise sets the headers that a page has in common with its 304.
func (t *terms) advertise(in *Injector, v *visit, h http.Header) {
	maps.Copy(h, t.policies)
	if vary := ownVary(h); !slices.Contains(vary, "*") {
		h["Vary"] = []string{strings.Join(append(vary, "Accept-Encoding, Accept"), ", ")}
	}
	links := make([]string, 0, 2)
	if v.Twin != "" {
		links = append(links, "<"+v.Twin+`>; rel="alternate"; type="text/markdown"`)
	}
	if in.config.Index != "" {
		links = append(links, "<"+in.config.Index+`>; rel="describedby"`)
	}
	if len(links) > 0 {
		add(h, "Link", strings.Join(links, ", "))
	}
	add(h, "Origin-Trial", in.config.OriginTrial...)
}
