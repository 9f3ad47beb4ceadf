package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/maypok86/otter/v2"
	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// securityHeaders are taken from the upstream's answer to the caller. The header directive runs after us, so ours would
// otherwise be the only URLs on the site without them.
var securityHeaders = []string{
	"Strict-Transport-Security", "Content-Security-Policy", "X-Frame-Options", "Referrer-Policy", "Permissions-Policy",
	"Cross-Origin-Opener-Policy", "Cross-Origin-Embedder-Policy", "Cross-Origin-Resource-Policy", "Origin-Agent-Cluster",
	"X-Permitted-Cross-Domain-Policies", "X-Xss-Protection", "X-Robots-Tag", "Server",
	// A session that the upstream renewed during our fetch would be lost without this.
	"Set-Cookie",
}

// begin sets the headers that all our answers share. Caches may keep an answer but must ask each time, so that
// every caller is admitted and every twin is current.
func (x *exchange) begin() http.Header {
	header := x.w.Header()
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-cache")
	if x.caller == nil {
		return header
	}
	if x.caller.Private {
		header.Set("Cache-Control", "private, no-cache")
	}
	if upstream := x.caller.Header; upstream != nil {
		delete(header, "Server")
		for _, name := range securityHeaders {
			if values := upstream[name]; values != nil {
				header[name] = values
			}
		}
		if upstream.Get("Access-Control-Allow-Origin") == "*" && x.r.Method != http.MethodPost {
			header.Set("Access-Control-Allow-Origin", "*")
		}
	}
	return header
}

// variant is an answer's body in one coding.
type variant struct {
	etag string
	body []byte
}

type variantKey struct {
	content  string
	encoding coding.Coding
}

// variantCache keeps finished bodies. A key must name everything that the bytes depend on.
type variantCache struct {
	*otter.Cache[variantKey, variant]
}

func newVariantCache(memory int64) *variantCache {
	return &variantCache{otter.Must(&otter.Options[variantKey, variant]{
		MaximumWeight: uint64(max(memory, 1)),
		Weigher:       func(key variantKey, r variant) uint32 { return uint32(256 + len(key.content) + len(r.body)) },
	})}
}

// weakETag is weak so that one validator serves every coding, on every replica.
func weakETag(hash xxh3.Uint128) string {
	return fmt.Sprintf(`W/"%016x%08x"`, hash.Hi, uint32(hash.Lo))
}

// maxBest is the size up to which the best compression takes less than a millisecond.
const maxBest = 16 << 10

// sendRendered answers with what render returns, and remembers it under key unless that is empty.
func (x *exchange) sendRendered(contentType, key string, render func() ([]byte, error)) error {
	encoding := coding.Negotiate(x.r.Header["Accept-Encoding"])
	load := func(context.Context, variantKey) (variant, error) {
		body, err := render()
		effort := coding.Fast
		if len(body) <= maxBest {
			effort = coding.Best
		}
		return variant{weakETag(xxh3.Hash128(body)), coding.Encode(body, encoding, effort)}, err
	}
	var (
		r   variant
		err error
	)
	if key != "" {
		r, err = x.variants.Get(x.r.Context(), variantKey{key, encoding}, otter.LoaderFunc[variantKey, variant](load))
	}
	// A shared attempt may have failed for another caller's reasons, and its error is not this caller's to see.
	if key == "" || err != nil && !errors.Is(err, budget.ErrBusy) {
		r, err = load(x.r.Context(), variantKey{})
	}
	if err != nil {
		return x.relay(err)
	}
	if !x.describe(contentType, r.etag, encoding) {
		x.write(http.StatusOK, r.body)
	}
	return nil
}

// describe sets the headers of a 200, or answers 304 and reports that.
func (x *exchange) describe(contentType, etag string, encoding coding.Coding) (notModified bool) {
	header := x.w.Header()
	header.Set("Etag", etag)
	header.Add("Vary", "Accept-Encoding")
	// An encode directive or a proxy around us may have put a suffix inside the quotes.
	opaque := strings.TrimSuffix(strings.TrimPrefix(etag, "W/"), `"`)
	if match := strings.Join(x.r.Header["If-None-Match"], ","); match == "*" || strings.Contains(match, opaque) {
		x.w.WriteHeader(http.StatusNotModified)
		return true
	}
	header.Set("Content-Type", contentType)
	if encoding != coding.Identity {
		header.Set("Content-Encoding", string(encoding))
	}
	return false
}

func (x *exchange) write(status int, body []byte) {
	x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.w.WriteHeader(status)
	if x.lease.Release(); x.r.Method != http.MethodHead {
		_ = budget.Answers.Send(x.w, body) // the client has gone
	}
}

// reserve waits for room to build an answer in, which is held until the answer is sent.
func (x *exchange) reserve(ctx context.Context, size int) error {
	if size <= budget.Free {
		return nil
	}
	if x.lease == nil {
		x.lease = budget.Answers.Lease()
	}
	return x.lease.Grow(ctx, size)
}

func (x *exchange) beginUncached(contentType string) http.Header {
	header := x.begin()
	header.Set("Cache-Control", "private, no-store")
	header.Set("Content-Type", contentType)
	return header
}

func (x *exchange) sendText(status int, text string) error {
	x.beginUncached(textType)
	x.write(status, []byte(text+"\n"))
	return nil
}

// minCompressed is the size below which a body fits one packet anyway.
const minCompressed = 1200

func (x *exchange) sendJSON(status int, value any) error {
	body, err := tools.Marshal(value)
	if err != nil {
		return err
	}
	header := x.beginUncached("application/json")
	if encoding := coding.NegotiateFast(x.r.Header["Accept-Encoding"]); encoding != coding.Identity && len(body) > minCompressed {
		header.Set("Content-Encoding", string(encoding))
		body = coding.Encode(body, encoding, coding.Fast)
	}
	x.write(status, body)
	return nil
}

// maxInput is the size of the largest request body.
const maxInput = 1 << 20

// decodedWeight is the memory that a byte of JSON may take once it is decoded.
const decodedWeight = 32

func (x *exchange) readInput() ([]byte, error) {
	input, err := io.ReadAll(http.MaxBytesReader(x.w, x.r.Body, maxInput))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, failure.New(http.StatusRequestEntityTooLarge, "The input is larger than the limit of 1 MiB.")
	} else if err != nil {
		return nil, failure.New(http.StatusBadRequest, "The input could not be read.")
	}
	return input, x.reserve(x.r.Context(), decodedWeight*len(input))
}
