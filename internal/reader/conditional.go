package reader

import (
	"context"
	"net/http"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// get asks conditionally if the stored page has validators. If the request has a lease, and so wants the content, a
// 304 is returned only if it confirms the stored page.
func (s Visitor) get(ctx context.Context, req fetch.Request, stored *store.Entry) (*fetch.Response, error) {
	wantsContent := req.Lease != nil
	if stored == nil || stored.ETag == "" && stored.LastModified == "" ||
		// The crawler tries regardless: handlers may yet add the headers that they added last time.
		wantsContent && !s.Crawling && s.Client.Identity() != stored.Identity {
		return s.Client.Get(ctx, req)
	}
	conditional := req
	conditional.ETag, conditional.LastModified = stored.ETag, stored.LastModified
	response, err := s.Client.Get(ctx, conditional)
	if err == nil && wantsContent && response.Status == http.StatusNotModified && !confirms(response, stored) {
		return s.Client.Get(ctx, req)
	}
	return response, err
}

// confirms reports whether a response is a 304 that proves that the upstream would have sent the stored page.
func confirms(response *fetch.Response, stored *store.Entry) bool {
	if response.Status != http.StatusNotModified || response.Identity != stored.Identity {
		return false
	}
	// A date also matches an older page, as after a rollback or a change of upstream.
	date := response.Header.Get("Last-Modified")
	return stored.ETag != "" || date == "" || date == stored.LastModified
}

// withValidators returns entry with the validators of a full response, if a later 304 for them can be trusted.
func withValidators(entry *store.Entry, response *fetch.Response) *store.Entry {
	h := response.Header
	etag, date := h.Get("ETag"), h.Get("Last-Modified")
	// A 304 may leave out X-Robots-Tag, which must not bring the page back into the index.
	if header.IsPrivate(h) || variesByVisitor(h) || NoIndex(h) {
		etag, date = "", ""
	} else if etag == "" && !isReliableDate(h) {
		date = ""
	}
	if etag == entry.ETag && date == entry.LastModified && response.Identity == entry.Identity {
		return entry
	}
	updated := *entry
	updated.ETag, updated.LastModified, updated.Identity = etag, date, response.Identity
	return &updated
}
