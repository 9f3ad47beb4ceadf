package gateway

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/llms"
)

const (
	indexName = "llms.txt"
	fullName  = "llms-full.txt"
	textType  = "text/plain; charset=utf-8"

	partialNotice = "This listing is partial: the site is still being read, or did not say whether you may read some pages. " +
		"Ask again in a moment for the rest."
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
	listing, err := view.ListLLMs(ctx, dir)
	if err != nil {
		return x.relay(err)
	}
	if !listing.LLMs.Exists(dir) {
		return x.serveMissing(htmlInstead)
	}
	header, options := x.begin(), llms.Options{Origin: x.origin().String(), About: x.About, Endpoints: x.toolAddresses(), Notice: view.Notice()}
	key := fmt.Sprint(listing.Key, options.Origin, x.path, options.Notice)
	if listing.Partial || name == fullName && listing.LacksText() {
		key, options.Notice = "", cmp.Or(options.Notice, partialNotice)
		header.Set("Cache-Control", strings.Replace(header.Get("Cache-Control"), "no-cache", "no-store", 1))
	}
	if name == fullName {
		return x.sendFull(listing, dir, options)
	}
	return x.sendRendered(textType, key, func() ([]byte, error) { return []byte(listing.LLMs.Index(dir, options)), nil })
}
