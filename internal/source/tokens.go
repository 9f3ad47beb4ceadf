package source

import (
	"bytes"
	"regexp"

	"golang.org/x/net/html"
)

var (
	nonce = regexp.MustCompile(`(?i)\snonce=\S+`)
	// csrfToken matches a name such as "X-CSRFToken" or "csrf-token", and the next long quoted value.
	csrfToken = regexp.MustCompile(`(?i)[cx]srf[^\n;,>]{0,40}?["'][\w+/=.-]{16,}["']`)
)

// WithoutTokens returns a document without its CSP nonces and CSRF tokens. They change with each response and are no
// part of the page, so they are no reason to read a large description again. All text is kept.
func WithoutTokens(document []byte) []byte {
	var kept []byte
	inScript := false
	for tokenizer := html.NewTokenizer(bytes.NewReader(document)); ; {
		kind := tokenizer.Next()
		raw := tokenizer.Raw()
		switch {
		case kind == html.ErrorToken:
			return append(kept, raw...)
		case kind != html.TextToken:
			raw = csrfToken.ReplaceAll(nonce.ReplaceAll(raw, nil), nil)
		case inScript:
			raw = csrfToken.ReplaceAll(raw, nil)
		}
		kept = append(kept, raw...)
		name, _ := tokenizer.TagName()
		inScript = kind == html.StartTagToken && string(name) == "script"
	}
}
