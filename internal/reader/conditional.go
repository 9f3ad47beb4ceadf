package reader

import (
	"context"
	"net/http"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// get asks conditionally if there are validators. If the request has a lease, and so wants the content, a
// 304 is returned only if it confirms the stored page.
func (s Visitor) get(ctx context.Context, req fetch.Request, stored store.Validators) (*fetch.Response, error) {
	wantsContent := req.Lease != nil
	if stored.ETag == "" && stored.LastModified == "" ||
		// The crawler tries regardless: handlers may yet add the headers that they added last time.
		wantsContent && !s.Crawling && s.Client.Identity() != stored.Identity {
		return s.getFull(ctx, req)
	}
	conditional := req
	conditional.ETag, conditional.LastModified = stored.ETag, stored.LastModified
	response, err := s.Client.Get(ctx, conditional)
	if err == nil && wantsContent && response.Status == http.StatusNotModified && !confirms(response, stored) {
		return s.getFull(ctx, req)
	}
	return response, err
}

// getFull asks without validators, so that a 304 is the upstream's fault.
func (s Visitor) getFull(ctx context.Context, req fetch.Request) (*fetch.Response, error) {
	response, err := s.Client.Get(ctx, req)
	if err == nil && response.Status == http.StatusNotModified {
		return nil, fetch.StatusError(response.Status)
	}
	return response, err
}

// confirms reports whether a response is a 304 that proves that the upstream would have sent the stored page.
func confirms(response *fetch.Response, stored store.Validators) bool {
	if response.Status != http.StatusNotModified || response.Identity != stored.Identity {
		return false
	}
	// A date also matches an older page, as after a rollback or a change of upstream.
	date := response.Header.Get("Last-Modified")
	return stored.ETag != "" || date == "" || date == stored.LastModified
}

// validatorsOf returns the validators of a full response, if a later 304 for them can be trusted.
func validatorsOf(response *fetch.Response) store.Validators {
	h := response.Header
	etag, date := h.Get("ETag"), h.Get("Last-Modified")
	// A 304 may leave out X-Robots-Tag, which must not bring the page or its links back.
	if noIndex, noFollow := header.Robots(h["X-Robots-Tag"]); noIndex || noFollow || header.IsPrivate(h) || variesByVisitor(h) {
		etag, date = "", ""
	} else if etag == "" && !isReliableDate(h) {
		date = ""
	}
	return store.Validators{ETag: etag, LastModified: date, Identity: response.Identity}
}

// known returns the validators of an entry, which may be nil.
func known(entry *store.Entry) store.Validators {
	if entry == nil {
		return store.Validators{}
	}
	return entry.Validators
}

// withValidators returns entry with the latest validators of its document and its files.
func withValidators(entry *store.Entry, validators store.Validators, files []store.File) *store.Entry {
	if validators == entry.Validators && slices.Equal(files, entry.Files) {
		return entry
	}
	updated := *entry
	updated.Validators, updated.Files = validators, files
	return &updated
}
