package inject

import (
	"bytes"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// A rendition is a whole page, ready to send.
type rendition struct {
	body        []byte
	contentType string
	nonce       bool        // it has a policy with a nonce, so it is to be sent once for each time the site sends it
	skipped     Outcome     // set, with no body, if the page is to be left alone
	tooLarge    bool        // set, with no body, if the page must be streamed
	polished    atomic.Bool // it is compressed with the best effort, or waits to be
}

func (t *terms) scanner(in *Injector, v *visit) scanner {
	return scanner{access: t.access, hint: in.hint, purpose: v.purpose, xml: isXHTML(t.contentType)}
}

// render makes a rendition of the body that the site sent.
func (t *terms) render(in *Injector, v *visit, sent []byte) *rendition {
	page, err := coding.Decode(sent, string(t.source), maxPage)
	if errors.Is(err, coding.ErrTooLarge) {
		return &rendition{tooLarge: true}
	} else if err != nil {
		return &rendition{skipped: SkippedEncoding}
	}
	s := t.scanner(in, v)
	if s.scan(page, true); s.skipped != "" {
		return &rendition{skipped: s.skipped}
	}
	edited := getBuffer()
	defer putBuffer(edited)
	splice(edited, page, 0, len(page), s.edits)
	edited.WriteString(s.trailer)
	return &rendition{
		body:        coding.Encode(edited.Bytes(), t.coding, coding.Fast),
		contentType: typeAfter(t.contentType, page, s.edits),
		nonce:       s.access.sawNonce,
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
