package inject

import (
	"bytes"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// A variant is a whole page with the tag, in one content coding.
type variant struct {
	body         []byte
	contentType  string
	nonce        bool        // it has a policy with a nonce, so it is never served on a 304
	skipped      Outcome     // set, with no body, if the page is to be left alone
	tooLarge     bool        // set, with no body, if the page must be streamed
	recompressed atomic.Bool // it is compressed with the best effort, or waits to be
}

func (p *policy) scanner(in *Injector, req *request) scanner {
	return scanner{csp: p.csp, hint: in.agentHint, purpose: req.purpose, xml: header.IsXHTML(p.contentType)}
}

// render makes a variant of the body that the upstream sent.
func (p *policy) render(in *Injector, req *request, sent []byte) *variant {
	page, err := coding.Decode(sent, string(p.source), maxPage)
	if errors.Is(err, coding.ErrTooLarge) {
		return &variant{tooLarge: true}
	} else if err != nil {
		return &variant{skipped: SkippedEncoding}
	}
	s := p.scanner(in, req)
	if s.scan(page, true); s.skipped != "" {
		return &variant{skipped: s.skipped}
	}
	edited := getBuffer()
	defer putBuffer(edited)
	splice(edited, page, 0, len(page), s.edits)
	edited.WriteString(s.trailer)
	return &variant{
		body:        coding.Encode(edited.Bytes(), p.coding, coding.Fast),
		contentType: typeAfter(p.contentType, page, s.edits),
		nonce:       s.csp.sawNonce,
	}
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
