package custom

import (
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// hostNames maps names as browsers do, which admit the underscores that DNS rules do not.
var hostNames = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// ParseOrigin returns an exposed_to entry as browsers write it in an Origin header. It refuses what a browser would
// refuse, since one bad entry fails a whole registration, and what a browser would accept but not read as meant.
func ParseOrigin(entry string) (string, error) {
	if strings.Contains(entry, "*") {
		return "", fmt.Errorf("%q: browsers match no wildcards here; list each origin", entry)
	}
	u, err := url.Parse(entry)
	if err != nil || u.Scheme == "" || u.Hostname() == "" {
		return "", fmt.Errorf("%q is not an origin; write one such as https://agent.example", entry)
	}
	if u.User != nil || strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "" {
		return "", fmt.Errorf("%q: tools are exposed to a whole origin, never to a part; write %s://%s", entry, u.Scheme, u.Host)
	}

	var host string
	address, err := netip.ParseAddr(u.Hostname())
	if err == nil && address.Is6() && address.Zone() == "" {
		host = "[" + address.String() + "]"
	} else if host, err = hostNames.ToASCII(u.Hostname()); err != nil || strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return "", fmt.Errorf("%q: %q is not a host name; separate origins with spaces", entry, u.Hostname())
	}
	loopback := address.IsLoopback() || host == "localhost" || strings.HasSuffix(host, ".localhost")
	if secure := u.Scheme == "https" || u.Scheme == "chrome-extension" || u.Scheme == "http" && loopback; !secure {
		return "", fmt.Errorf("%q is not a secure origin; use https://, or http:// on localhost", entry)
	}

	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil {
			return "", fmt.Errorf("%q: a port is at most 65535", entry)
		}
		if isDefault := u.Scheme == "https" && port == 443 || u.Scheme == "http" && port == 80; !isDefault {
			host += ":" + strconv.FormatUint(port, 10)
		}
	}
	return u.Scheme + "://" + host, nil
}
