package inject

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"
)

// rememberable reports whether the page that is arriving may be kept.
func (res *response) rememberable() bool { return res.in.memory.enabled && !res.terms.single }

// recognise takes note of the whole body that the site sent under header h, and returns its rendition by way of
// memory. It returns nil for a page that is not worth remembering or must not be.
func (res *response) recognise(h http.Header, sent []byte) (page *rendition, remembered bool) {
	m, v, t, q := res.in.memory, &res.visit, &res.terms, &res.question
	if !res.rememberable() {
		res.noteKind(aPage)
		return nil, false
	}
	key := renditionKey{
		hash: xxh3.Hash128Seed(sent, m.bodySeed), host: v.host, path: v.URL.Path, contentType: t.contentType,
		source: t.source, coding: t.coding, purpose: v.purpose, integrity: t.access.integrity, secure: v.secure,
	}
	n := q.note.after(key.hash.Lo)
	n.kind = aPage
	validator := validatorOf(h)
	// Only an ETag will do: a date also confirms an older page that has been put back.
	hasETag := validator.value != "" && validator.traits&dated == 0
	if hasETag {
		n.selectors = selectorsOf(h)
	}
	if !n.changing() {
		page, remembered = m.rendition(key, func() *rendition { return t.render(res.in, v, sent) })
	}
	if page != nil && page.skipped != "" {
		return page, remembered
	}
	m.revise(v, q.note, n)

	// A body of unstated length may have been cut short unnoticed, and one that follows another may differ every
	// time whatever its ETag says. Either must come twice.
	proven := n.novel == 0 || q.note.kind == unseen && res.length >= 0
	if hasETag && proven && page != nil && page.body != nil && !page.nonce && h["Trailer"] == nil &&
		// The key differs if it was made without some selector, or a later handler changed a header in it.
		keyOf(v, n.selectors) == q.key {
		header := h.Clone()
		remove(header, "Date", "Age", "Content-Length")
		m.records.Set(q.key, &record{validator, header, key, time.Now().Add(trust)})
	}
	return page, remembered
}

func (res *response) noteKind(k kind) {
	n := res.question.note
	n.kind = k
	res.in.memory.revise(&res.visit, res.question.note, n)
}

// sendRecalled answers with the remembered page that the site has just confirmed.
func (res *response) sendRecalled() error {
	h, r := res.w.Header(), res.question.recalled
	remove(h, "Content-Type", "Content-Encoding", "Etag")
	unchanged := slices.Equal(ownVary(h), ownVary(r.header)) || h["Vary"] == nil
	for name, values := range r.header {
		if h[name] == nil {
			h[name] = slices.Clone(values) // Handlers around us edit values in place.
		}
	}
	t, skipped := termsOf(res.in, &res.visit, h, false)
	if !unchanged || skipped != "" || t.single || t.access.integrity != r.rendition.integrity {
		// The site has new terms for the same body. The next request fetches it and meets them.
		res.in.memory.records.Invalidate(res.question.key)
	}
	t.coding = r.rendition.coding
	res.terms = t
	res.in.memory.reused(r.rendition, r.page)
	return res.send(r.page, ByValidator)
}

// send answers with a whole page.
func (res *response) send(page *rendition, outcome Outcome) error {
	h := res.w.Header()
	res.terms.describe(res.in, &res.visit, h)
	if contentType(h) != page.contentType {
		h["Content-Type"] = []string{page.contentType}
	}
	if h["Trailer"] == nil && len(res.trailer) == 0 {
		h["Content-Length"] = []string{strconv.Itoa(len(page.body))}
	}
	res.state = answered
	res.in.observe(outcome)
	res.w.WriteHeader(http.StatusOK)
	_, err := res.w.Write(page.body)
	if len(res.trailer) > 0 {
		_ = http.NewResponseController(res.w).Flush() // Or net/http would state a length, and drop the trailers.
		maps.Copy(h, res.trailer)
	}
	return err
}
