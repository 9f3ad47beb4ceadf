package gateway

import (
	"bufio"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/access"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/llms"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

const (
	indexName = "llms.txt"
	fullName  = "llms-full.txt"
	textType  = "text/plain; charset=utf-8"
)

func (x *exchange) serveLLMs(name string) error {
	ctx, dir := x.r.Context(), strings.TrimSuffix(x.path, name)
	x.caller = x.guard.Caller(x.r, "")
	served, htmlInstead, err := x.serveOwnFile()
	if served {
		return err
	}
	view, err := x.caller.Admit(ctx)
	if err != nil {
		return x.relay(err)
	}
	listing, err := view.List(ctx, func(o *outline.Outline) []*page.Summary { return llms.Pages(o, dir) })
	if err != nil {
		return x.relay(err)
	}
	if !llms.Exists(listing.Outline, dir) {
		return x.serveMissing(htmlInstead)
	}
	header, origin := x.begin(), x.origin().String()
	key := fmt.Sprint(listing.Serial, origin, x.path)
	if !listing.Ready {
		key = ""
		header.Set("Cache-Control", strings.Replace(header.Get("Cache-Control"), "no-cache", "no-store", 1))
	}
	if name == fullName {
		return x.streamFull(listing, dir, origin)
	}
	return x.sendRendered(textType, key, func() ([]byte, error) {
		text, _ := llms.Index(listing.Outline, dir, origin, !listing.Ready)
		return []byte(text), nil
	})
}

func (x *exchange) streamFull(listing *access.Listing, dir, origin string) error {
	write := func(w *bufio.Writer, markdown func(*page.Summary) (string, error)) error {
		return errors.Join(llms.WriteFull(w, listing.Outline, dir, origin, !listing.Ready, markdown), w.Flush())
	}
	// The file with each page's hash in place of its text changes just when the real one does.
	hash := xxh3.New()
	_ = write(bufio.NewWriter(hash), func(p *page.Summary) (string, error) { return listing.ContentHash(p), nil }) // neither can fail
	encoding := coding.NegotiateFast(x.r.Header["Accept-Encoding"])
	if x.describe(textType, weakETag(hash.Sum128()), encoding) || x.r.Method == http.MethodHead {
		return nil
	}
	body := coding.NewWriter(x.w, encoding)
	err := write(bufio.NewWriterSize(body, 64<<10), func(p *page.Summary) (string, error) { return listing.Markdown(x.r.Context(), p) })
	if err != nil || body.Close() != nil {
		panic(http.ErrAbortHandler) // a file that ends early must not look whole
	}
	return nil
}
