package reader

import (
	"net/http"
	"testing"
)

func TestNoIndex(t *testing.T) {
	for value, want := range map[string]bool{
		"noindex": true, "NoFollow, NONE": true, "max-snippet: 20, noindex": true, "caddy-webmcp: noindex": true,
		"googlebot: noindex, *: noindex": true,
		"nofollow":                       false, "googlebot: noindex": false, "googlebot: nofollow, noindex": false,
		"max-image-preview: none": false,
	} {
		if NoIndex(http.Header{"X-Robots-Tag": {value}}) != want {
			t.Errorf("%q: want %t", value, want)
		}
	}
}
