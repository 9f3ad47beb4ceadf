package frontproxy

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
)

// Token marks a check as our own, so that it can be answered on arrival and costs the upstream nothing. It travels as
// an ETag and the answer is a 304, which no cache on the way can mistake for the page.
type Token struct{ request, secret string }

// NewToken returns a Token that no other process can answer.
func NewToken() *Token { return &Token{request: `"webmcp-` + rand.Text() + `"`, secret: rand.Text()} }

// proof shows that a check has arrived for this very route, and whether it came through a proxy.
func (t *Token) proof(path string, forwarded bool) string {
	sum := sha256.Sum256(fmt.Append(nil, t.secret, forwarded, path))
	return hex.EncodeToString(sum[:16])
}

// Answer answers r if it is a check that has come back to us, and reports whether it was.
func (t *Token) Answer(w http.ResponseWriter, r *http.Request, path string) bool {
	if match := r.Header["If-None-Match"]; len(match) != 1 || match[0] != t.request {
		return false
	}
	w.Header().Set("Etag", `"`+t.proof(path, IsForwarded(r))+`"`)
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusNotModified)
	return true
}
