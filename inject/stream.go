package inject

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// A stream edits a page while it arrives. Until it has called commit it has sent nothing, and the page can still
// be left alone.
type stream struct {
	decoder  io.WriteCloser
	scanner  scanner
	head     []byte // the page so far, until the scan is done
	scanned  int    // the length of head at the last scan
	sent     int    // how much of head has been passed on
	commit   func(head []byte, edits []edit) *coding.Writer
	encoder  *coding.Writer // nil before commit
	pastHead bool           // the head is over
	dropped  bool           // nothing more is to be sent
}

// skipError is the error of a stream that has found, before commit, that its page must not be edited.
type skipError Outcome

func (l skipError) Error() string { return string(l) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func newStream(source coding.Coding, s scanner, commit func([]byte, []edit) *coding.Writer) *stream {
	st := &stream{scanner: s, commit: commit}
	st.decoder = coding.NewDecoder(writerFunc(st.decoded), source)
	return st
}

// write takes the body in pieces, so that no more than its head is ever copied.
func (st *stream) write(p []byte) error {
	for piece := range slices.Chunk(p, 32<<10) {
		if _, err := st.decoder.Write(piece); err != nil {
			return err
		}
	}
	return nil
}

func (st *stream) decoded(p []byte) (int, error) {
	if st.dropped {
		return 0, io.ErrClosedPipe
	}
	if st.pastHead {
		return st.encoder.Write(p)
	}
	st.head = append(st.head, p...)
	// A token that is still open is read again by each scan. Waiting for it to double keeps the total linear.
	if len(st.head) < charsetWindow || len(st.head)-st.scanned < st.scanned-st.scanner.at && len(st.head) < maxHead {
		return len(p), nil
	}
	if st.scan(false); !st.scanner.done {
		return len(p), nil
	}
	return len(p), st.release()
}

func (st *stream) scan(whole bool) {
	st.scanner.scan(st.head, whole)
	st.scanned = len(st.head)
}

// release passes on as much of the head as has been scanned.
func (st *stream) release() error {
	s := &st.scanner
	if st.encoder == nil {
		if s.skipped != "" {
			return skipError(s.skipped)
		}
		if !s.wanted() {
			return nil
		}
		st.encoder = st.commit(st.head, s.edits)
	}
	to := s.at
	if s.done {
		to = len(st.head)
	}
	if s.skipped != "" {
		s.edits = nil
	}
	var edited bytes.Buffer
	splice(&edited, st.head, st.sent, to, s.edits)
	st.sent, s.edits = to, nil
	if s.done {
		st.pastHead, st.head = true, nil
	}
	_, err := st.encoder.Write(edited.Bytes())
	return err
}

// flush passes on all that can be.
func (st *stream) flush() error {
	if !st.pastHead {
		st.scan(false)
		if err := st.release(); err != nil || st.encoder == nil {
			return err
		}
	}
	return st.encoder.Flush()
}

// close ends a page that has arrived in full.
func (st *stream) close() error {
	if err := st.decoder.Close(); err != nil {
		return err
	}
	if !st.pastHead {
		st.scan(true)
		if err := st.release(); err != nil {
			return err
		}
	}
	if _, err := io.WriteString(st.encoder, st.scanner.trailer); err != nil {
		return err
	}
	return st.encoder.Close()
}

// abandon frees the decoder without sending more. An unfinished coding is one more sign of an incomplete page.
func (st *stream) abandon() {
	st.dropped = true
	_ = st.decoder.Close()
}

// startStream stops buffering the page.
func (res *response) startStream() {
	if !res.reserveDecoder() {
		res.skip(SkippedBusy)
		return
	}
	res.state = streaming
	res.stream = newStream(res.policy.source, res.policy.scanner(res.in, &res.request), res.commit)
	res.feed(res.buffer.Bytes())
}

func (res *response) feed(p []byte) {
	err := res.stream.write(p)
	if err == nil && !res.committed() && res.received > maxPage {
		err = skipError(SkippedEncoding) // All this has not even decoded to a head.
	}
	res.check(err)
	if res.committed() && res.buffer != nil &&
		(max(res.received, res.length) > maxPage || !res.cacheable() || !res.reserveBuffer()) {
		res.dropBuffer()
	}
}

func (res *response) commit(head []byte, edits []edit) *coding.Writer {
	h := res.w.Header()
	if res.cacheable() {
		res.header = h.Clone()
	}
	p := res.policy
	if p.coding != coding.Identity && !res.streamLease.TryGrow(coding.WriterSize) {
		p.coding = coding.Identity
	}
	p.setHeaders(res.in, &res.request, h)
	h["Content-Type"] = []string{typeAfter(res.policy.contentType, head, edits)}
	res.in.observe(Streamed)
	res.w.WriteHeader(http.StatusOK)
	return coding.NewWriter(res.w, p.coding)
}

func (res *response) committed() bool { return res.stream != nil && res.stream.encoder != nil }

// check deals with an error from the stream. Before commit, the page can still go out as it came.
func (res *response) check(err error) {
	if err == nil || res.committed() {
		res.err = err
		return
	}
	why := skipError(SkippedEncoding)
	errors.As(err, &why)
	res.skip(Outcome(why))
}
