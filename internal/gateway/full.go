package gateway

import (
	"context"
	"io"
	"net/http"
	"strconv"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/llms"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// sendFull answers with llms-full.txt, from a spool file if one can be had, and otherwise as it is made.
func (x *exchange) sendFull(listing *access.Listing, dir string, options llms.Options) error {
	// The file with each page's hash in place of its text changes just when the real one does.
	hash := xxh3.New()
	_ = listing.LLMs.WriteFull(hash, dir, options, func(p *page.Summary) (string, error) { return listing.ContentHash(p), nil }) // neither can fail
	etag, encoding := weakETag(hash.Sum128()), coding.NegotiateFast(x.r.Header["Accept-Encoding"])
	if x.describe(textType, etag, encoding) || x.r.Method == http.MethodHead {
		return nil
	}
	write := func(ctx context.Context, w io.Writer) error {
		compressed, largest := coding.NewWriter(w, encoding), 0
		err := listing.LLMs.WriteFull(compressed, dir, options, func(p *page.Summary) (string, error) {
			text, err := listing.Markdown(ctx, p)
			if err == nil && len(text) > largest {
				err, largest = x.reserve(ctx, 2*(len(text)-largest)), len(text)
			}
			return text, err
		})
		if err != nil {
			return err
		}
		return compressed.Close()
	}
	build := func(file io.Writer) error {
		defer func() { x.lease.Release() }()
		return write(context.WithoutCancel(x.r.Context()), file) // Other clients may be waiting for this file.
	}
	send := func(file *io.SectionReader) {
		x.w.Header().Set("Content-Length", strconv.FormatInt(file.Size(), 10))
		_, _ = coding.Copy(x.w, file) // A body short of its length shows as broken.
	}
	if !listing.Personal && x.spool.Read(x.r.Context(), etag+string(encoding), build, send) == nil {
		return nil
	}
	if err := x.reserve(x.r.Context(), coding.WriterSize); err != nil {
		x.w.Header().Del("Content-Encoding")
		x.w.Header().Del("Etag")
		return x.relay(err)
	}
	if write(x.r.Context(), budget.Answers.Guard(x.w)) != nil {
		panic(http.ErrAbortHandler) // a file that ends early must not look whole
	}
	return nil
}
