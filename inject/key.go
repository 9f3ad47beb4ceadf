package inject

import (
	"crypto/sha256"
	"encoding/binary"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// This file decides who may be served a cache entry, which is to say headers and a body that the upstream sent to someone
// else. The rules are stricter than a shared cache's, as the upstream never agreed to have a cache in front of it.

// An entryKey is equal for requests to which the upstream can be trusted to give the same answer.
type entryKey [sha256.Size]byte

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
	vary := upstreamVary(h)
	if hasToken(h["Vary"], "Accept") {
		vary = append(vary, "Accept")
	}
	return vary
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

// analyticsCookies are prefixes of the cookies that scripts set for counting visits. No site picks a page by them.
var analyticsCookies = []string{
	"_ga=", "_ga_", "_gid=", "_gat", "_gac_", "_gcl_", "__utm", "_pk_", "_hj", "_fbp=", "_fbc=", "_clck=", "_clsk=",
	"_uetsid=", "_uetvid=", "_ym_", "Hm_lvt_", "Hm_lpvt_", "__hstc=", "__hssc=", "__hssrc=", "hubspotutk=",
	"ajs_anonymous_id=", "AMP_", "ph_phc_", "_mkto_trk=", "__cf_bm=",
}

// keyOf returns the key of a request, going by its headers as they are now.
func keyOf(req *request, vary []string) entryKey {
	h := req.live.Header
	text := append(make([]byte, 0, 1024), byte(req.purpose))
	write := func(values ...string) {
		for _, value := range values {
			text = append(binary.AppendUvarint(text, uint64(len(value))+1), value...)
		}
		text = append(text, 0)
	}
	if req.secure {
		write("https")
	}
	write(req.host, req.URL.Path, req.URL.RawPath, req.URL.RawQuery, req.path)
	write(req.acceptEncoding...)
	write(h["Origin"]...)
	// Sites that greet a user by name often forget Vary: Cookie.
	for _, line := range h["Cookie"] {
		for cookie := range strings.SplitSeq(line, ";") {
			cookie = strings.TrimSpace(cookie)
			if !slices.ContainsFunc(analyticsCookies, func(prefix string) bool { return strings.HasPrefix(cookie, prefix) }) {
				write("Cookie", cookie)
			}
		}
	}
	if slices.Contains(vary, allHeaders) {
		address := req.live.RemoteAddr
		write(address[:strings.LastIndexByte(address, ':')+1])
		vary = slices.Sorted(maps.Keys(h))
	}
	for _, name := range vary {
		if !slices.Contains(conditions, name) {
			write(name)
			write(h[name]...)
		}
	}
	return sha256.Sum256(text)
}
