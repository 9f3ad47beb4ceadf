package inject

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// This file decides who may be served a cache entry, which is to say headers and a body that the upstream sent to someone
// else. The rules are stricter than a shared cache's, as the upstream never agreed to have a cache in front of it.

// An entryKey is equal for requests to which the upstream can be trusted to give the same answer.
type entryKey struct {
	identity                              header.Identity
	host, path, rawPath, query, rewritten string
	acceptEncoding, address               string
	purpose                               purpose
	secure                                bool
}

func (k entryKey) weight() int {
	return weigh([]string{k.host, k.path, k.rawPath, k.query, k.rewritten, k.acceptEncoding, k.address})
}

// allHeaders, in a list of Vary names, stands for all request headers and the client's address.
const allHeaders = "*"

// varyOf returns the request headers, beyond those that are in every key, on which a response may depend.
func varyOf(h http.Header) []string {
	for name := range h {
		// A 304 need not repeat a header, so one that it lacks is taken from the entry. An unusual one may come
		// from a rule for some visitors only.
		if !commonHeaders[name] {
			return []string{allHeaders}
		}
	}
	return upstreamVary(h)
}

var commonHeaders = func() map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(`
		Accept-Ranges Access-Control-Allow-Origin Age Alt-Svc Cache-Control Content-Disposition Content-Encoding
		Content-Language Content-Length Content-Location Content-Security-Policy Content-Security-Policy-Report-Only
		Content-Type Cross-Origin-Embedder-Policy Cross-Origin-Opener-Policy Cross-Origin-Resource-Policy Date Etag
		Expires Feature-Policy Integrity-Policy Last-Modified Link Nel Origin-Agent-Cluster Origin-Trial
		Permissions-Policy Pragma Referrer-Policy Report-To Reporting-Endpoints Server Strict-Transport-Security Vary
		Via X-Content-Type-Options X-Frame-Options X-Powered-By X-Ua-Compatible X-Xss-Protection`) {
		set[name] = true
	}
	return set
}()

// keyOf returns the key of a request, going by its headers as they are now.
func keyOf(req *request, vary []string) entryKey {
	key := entryKey{
		host: req.host, path: req.URL.Path, rawPath: req.URL.RawPath, query: req.URL.RawQuery, rewritten: req.path,
		acceptEncoding: strings.Join(req.acceptEncoding, ","), purpose: req.purpose, secure: req.secure,
	}
	if slices.Contains(vary, allHeaders) {
		key.address = req.live.RemoteAddr[:strings.LastIndexByte(req.live.RemoteAddr, ':')+1]
		vary = slices.DeleteFunc(slices.Collect(maps.Keys(req.live.Header)), func(name string) bool { return slices.Contains(conditions, name) })
	}
	key.identity = header.IdentityOf(req.live, vary...)
	return key
}
