package inject

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// BenchmarkServe measures our own work on a 13 KB page, with an upstream and a client that cost next to nothing.
func BenchmarkServe(b *testing.B) {
	var text strings.Builder
	for i := range 300 {
		fmt.Fprintf(&text, "<p>High water is at %d minutes past %d.\n", i*i%61, i*7919%10007)
	}
	body := []byte(plain + text.String())
	for name, line := range map[string]string{
		"validators": `Etag: "1"`, "none": "", "nonce": "Content-Security-Policy: script-src 'nonce-abc' 'strict-dynamic'",
	} {
		b.Run(name, func(b *testing.B) {
			in := New(testConfig())
			defer in.Close()
			sent := headers("Content-Type: text/html", "Server: nginx", fmt.Sprint("Content-Length: ", len(body)), line)
			r, w := httptest.NewRequest(http.MethodGet, "/guide/tides.html", nil), &headerRecorder{header: http.Header{}}
			r.Header = headers("Accept-Encoding: gzip, deflate, br, zstd", "Accept: text/html", "Cookie: _ga=1", "User-Agent: Mozilla/5.0")
			upstream := infallible(func(w http.ResponseWriter, r *http.Request) {
				if maps.Copy(w.Header(), sent); r.Header["If-None-Match"] != nil {
					w.WriteHeader(http.StatusNotModified)
				} else {
					_, _ = w.Write(body)
				}
			})
			b.ReportAllocs()
			for b.Loop() {
				clear(w.header)
				_ = in.Serve(w, r, Page{URL: r.URL, Twin: "/guide/tides.md"}, upstream)
			}
		})
	}
}
