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
	served, htmlInstead, err := x.serveOwnFile()
	if served {
		return err
	}
	view, err := x.caller.Admit(ctx)
	if err != nil {
		return x.relay(err)
	}
	listing, err := view.List(ctx, func(o *outline.Outline) []*page.Summary { return llms.New(o).Pages(dir) })
	if err != nil {
		return x.relay(err)
	}
	if !listing.LLMs.Exists(dir) {
		return x.serveMissing(htmlInstead)
	}
	header, options := x.begin(), llms.Options{Origin: x.origin().String(), About: x.About, Endpoints: x.toolAddresses()}
	key := fmt.Sprint(listing.Key, options.Origin, x.path)
	if listing.Partial {
		key, options.Notice = "", "This listing is partial: the site is still being read, or did not say whether you may read some pages. Ask again in a moment for the rest."
		header.Set("Cache-Control", strings.Replace(header.Get("Cache-Control"), "no-cache", "no-store", 1))
	}
	if name == fullName {
		return x.streamFull(listing, dir, options)
	}
	return x.sendRendered(textType, key, func() ([]byte, error) { return []byte(listing.LLMs.Index(dir, options)), nil })
}

func (x *exchange) streamFull(listing *access.Listing, dir string, options llms.Options) error {
	write := func(w *bufio.Writer, markdown func(*page.Summary) (string, error)) error {
		return errors.Join(listing.LLMs.WriteFull(w, dir, options, markdown), w.Flush())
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
