package header

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"testing"
)

func TestIdentityOf(t *testing.T) {
	for name, c := range map[string]struct {
		a, b http.Header
		also []string
		same bool
	}{
		"browsers":           {a: http.Header{"User-Agent": {"a"}, "Referer": {"/"}}, b: http.Header{"X-Request-Id": {"1"}}, same: true},
		"analytics":          {a: http.Header{"Cookie": {"_ga=1; id=a"}}, b: http.Header{"Cookie": {"id=a", "_gid=2"}}, same: true},
		"sessions":           {a: http.Header{"Cookie": {"_ga=1; id=a"}}, b: http.Header{"Cookie": {"_ga=1; id=b"}}},
		"an unknown header":  {a: http.Header{"X-Badge": {"a"}}, b: http.Header{"X-Badge": {"b"}}},
		"an empty header":    {a: http.Header{"X-Staff": {""}}},
		"a shifted boundary": {a: http.Header{"X-A": {"bc"}}, b: http.Header{"X-Ab": {"c"}}},
		"Vary":               {a: http.Header{"User-Agent": {"a"}}, also: []string{"User-Agent"}},
		"Vary on cookies":    {a: http.Header{"Cookie": {"_ga=1"}}, also: []string{"Cookie"}},
	} {
		if same := IdentityOf(&http.Request{Header: c.a}, c.also...) == IdentityOf(&http.Request{Header: c.b}, c.also...); same != c.same {
			t.Errorf("%s: same is %t", name, same)
		}
	}
	if IdentityOf(&http.Request{TLS: &tls.ConnectionState{PeerCertificates: []*x509.Certificate{{}}}}) == (Identity{}) {
		t.Error("a client certificate is anonymous")
	}
}
