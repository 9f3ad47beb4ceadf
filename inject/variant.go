package inject

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// A variant is a whole page with the tag, in one content coding.
type variant struct {
	body         []byte
	contentType  string
	nonce        bool        // it has a policy with a nonce, so it is never served on a 304
	skipped      Outcome     // set, with no body, if the page is to be left alone
	recompressed atomic.Bool // it is compressed with the best effort, or waits to be
}

func (p *policy) scanner(in *Injector, req *request) scanner {
	return scanner{csp: p.csp, hint: in.agentHint, purpose: req.purpose, xml: header.IsXHTML(p.contentType)}
}

// render makes a variant of the body that the upstream sent. It fails if the page is too large to render now.
func (p *policy) render(in *Injector, req *request, sent []byte) (*variant, error) {
	if size := decodedSize(len(sent), p.source); size > budget.Free {
		lease := budget.Work.Lease()
		defer lease.Release()
		if !lease.TryGrow(2 * size) { // edited, and then decoded or encoded
			return nil, budget.ErrBusy
		}
	}
	page, err := coding.Decode(sent, string(p.source), maxPage)
	if errors.Is(err, coding.ErrTooLarge) {
		return nil, err
	} else if err != nil {
		return &variant{skipped: SkippedEncoding}, nil
	}
	s := p.scanner(in, req)
	if s.scan(page, true); s.skipped != "" {
		return &variant{skipped: s.skipped}, nil
	}
	edited := getBuffer()
	defer putBuffer(edited)
	splice(edited, page, 0, len(page), s.edits)
	edited.WriteString(s.trailer)
	return &variant{
		body:        coding.Encode(edited.Bytes(), p.coding, coding.Fast),
		contentType: typeAfter(p.contentType, page, s.edits),
		nonce:       s.csp.sawNonce,
	}, nil
}

// recompress returns v compressed with the best effort, or nil if that gains nothing.
func (v *variant) recompress(ctx context.Context, c coding.Coding) *variant {
	lease := budget.Work.Lease()
	defer lease.Release()
	if lease.Grow(ctx, 2*decodedSize(len(v.body), c)) != nil {
		return nil
	}
	page, err := coding.Decode(v.body, string(c), maxPage+maxHead)
	if err != nil {
		return nil
	}
	better := &variant{body: coding.Encode(page, c, coding.Best), contentType: v.contentType, nonce: v.nonce}
	if better.recompressed.Store(true); len(better.body) >= len(v.body) {
		return nil
	}
	return better
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func getBuffer() *bytes.Buffer { return buffers.Get().(*bytes.Buffer) }

// putBuffer recycles b, unless one rare page has made it too large to keep around.
func putBuffer(b *bytes.Buffer) {
	if b != nil && b.Cap() <= 2<<20 {
		b.Reset()
		buffers.Put(b)
	}
}
