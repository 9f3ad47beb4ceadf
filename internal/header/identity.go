package header

import (
	"crypto/sha256"
	"encoding/binary"
	"net/http"
	"slices"
	"strings"
)

// An Identity is a hash of all that a request says about who sent it. Upstreams give one ETag to pages that differ by
// reader, and forget Vary, so a 304 is trusted only among requests of one identity. The zero value is anonymous.
type Identity [sha256.Size]byte

// IdentityOf hashes the client certificate and every header that is not known to be harmless, since any may be a
// credential. The headers named in also, in canonical form, count whether harmless or not. The address is left out.
func IdentityOf(r *http.Request, also ...string) Identity {
	names := make([]string, 0, 16)
	for name := range r.Header {
		if !isHarmless(name) || slices.Contains(also, name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	text := make([]byte, 0, 512)
	add := func(name, value string) {
		for _, field := range [...]string{name, value} {
			text = append(binary.AppendUvarint(text, uint64(len(field))), field...)
		}
	}
	for _, name := range names {
		for _, value := range r.Header[name] {
			if name != "Cookie" || slices.Contains(also, name) {
				add(name, value)
				continue
			}
			for cookie := range strings.SplitSeq(value, ";") {
				if cookie = strings.TrimSpace(cookie); !isAnalytics(cookie) {
					add(name, cookie)
				}
			}
		}
	}
	if r.TLS != nil && len(r.TLS.PeerCertificates) > 0 {
		add("", string(r.TLS.PeerCertificates[0].Raw))
	}
	if len(text) == 0 {
		return Identity{}
	}
	return sha256.Sum256(text)
}

// isHarmless reports whether a header describes the message, the browser or the route taken, and never the reader.
func isHarmless(name string) bool {
	switch name {
	case "Accept", "Accept-Encoding", "Cache-Control", "Connection", "Content-Length", "Content-Type", "Expect",
		"Keep-Alive", "Pragma", "Priority", "Te",
		"If-Match", "If-Modified-Since", "If-None-Match", "If-Range", "If-Unmodified-Since", "Range",
		"Dnt", "Purpose", "Referer", "Sec-Gpc", "Sec-Purpose", "Upgrade-Insecure-Requests", "User-Agent",
		"Sec-Ch-Ua", "Sec-Ch-Ua-Mobile", "Sec-Ch-Ua-Platform",
		"Sec-Fetch-Dest", "Sec-Fetch-Mode", "Sec-Fetch-Site", "Sec-Fetch-User",
		"Mcp-Method", "Mcp-Name", "Mcp-Protocol-Version",
		"Cdn-Loop", "Via", "X-Forwarded-Proto",
		"Cf-Ray", "Traceparent", "Tracestate", "X-Amz-Cf-Id", "X-Amzn-Trace-Id", "X-Cloud-Trace-Context", "X-Request-Id":
		return true
	}
	return false
}

// analyticsCookies are prefixes of the cookies that scripts set for counting visits. No site picks a page by them.
var analyticsCookies = []string{
	"_ga=", "_ga_", "_gid=", "_gat", "_gac_", "_gcl_", "__utm", "_pk_", "_hj", "_fbp=", "_fbc=", "_clck=", "_clsk=",
	"_uetsid=", "_uetvid=", "_ym_", "Hm_lvt_", "Hm_lpvt_", "__hstc=", "__hssc=", "__hssrc=", "hubspotutk=",
	"ajs_anonymous_id=", "AMP_", "ph_phc_", "_mkto_trk=", "__cf_bm=",
}

func isAnalytics(cookie string) bool {
	return slices.ContainsFunc(analyticsCookies, func(prefix string) bool { return strings.HasPrefix(cookie, prefix) })
}
