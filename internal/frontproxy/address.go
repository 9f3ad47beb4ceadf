// Package frontproxy finds out what a proxy in front of the server lets through. Its rules cannot be seen from inside,
// so a page is requested at the site's public address, over the network.
package frontproxy

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// forwardingHeaders are those that proxies and CDNs add to a request.
var forwardingHeaders = []string{
	"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Forwarded-Port", "X-Forwarded-Server",
	"X-Real-Ip", "X-Client-Ip", "X-Original-Forwarded-For", "True-Client-Ip", "Via", "Cdn-Loop",
	"Cf-Connecting-Ip", "Fastly-Client-Ip", "Fly-Client-Ip", "X-Azure-Clientip", "X-Envoy-External-Address",
}

// IsForwarded reports whether a request says that it has come through a proxy.
func IsForwarded(r *http.Request) bool {
	return slices.ContainsFunc(forwardingHeaders, func(name string) bool { return r.Header[name] != nil })
}

// origins returns where the site may be public, the likelier first. A request only picks among what the config names.
func (s *Site) origins(r *http.Request) []string {
	if s.PublicOrigin != nil {
		return []string{s.PublicOrigin.String()}
	}
	if s.Listener == nil {
		return nil
	}
	name := strings.TrimSuffix(s.Listener.Host, ":"+s.Listener.Port())
	switch port := (&url.URL{Host: r.Host}).Port(); {
	case port == "" || port == "80" || port == "443":
		if r.TLS != nil || strings.EqualFold(r.Header.Get("X-Forwarded-Proto"), "https") {
			return []string{"https://" + name}
		}
		return []string{"https://" + name, "http://" + name}
	// Browsers and agents do not speak HTTP/1.0. nginx does, and by default puts its upstream's address in Host.
	case port == s.Listener.Port() && r.ProtoAtLeast(1, 1):
		return []string{s.Listener.String()}
	}
	return nil // the proxy is at an address that the config does not name
}
