package caddymodule

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestCheckTrialToken(t *testing.T) {
	token := func(origin string, expiry int, subdomains bool) string {
		return base64.StdEncoding.EncodeToString(fmt.Appendf(make([]byte, trialHeaderSize),
			`{"origin":%q,"feature":"WebMCP","expiry":%d,"isSubdomain":%t}`, origin, expiry, subdomains))
	}
	const now = 1_800_000_000
	for _, c := range []struct{ token, hosts, want string }{
		{token("https://docs.example:443", now+1, false), "other.example docs.example", "<nil>"},
		{token("https://example:443", now+1, true), "docs.example", "<nil>"},
		{token("https://docs.example:443", now+1, false), "", "<nil>"},
		{token("https://example:443", now+1, false), "docs.example", "it is for another origin, https://example:443"},
		{token("https://docs.example:443", now-1, false), "docs.example", "it expired on 2027-01-15"},
		{token("https://docs.example:443", now+1, false)[:120], "docs.example", "it is not a whole token"},
	} {
		if got := fmt.Sprint(checkTrialToken(c.token, strings.Fields(c.hosts), time.Unix(now, 0))); got != c.want {
			t.Errorf("on %q got %s, want %s", c.hosts, got, c.want)
		}
	}
}
