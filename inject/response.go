package inject

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

type state uint8

const (
	waiting     state = iota // for the upstream's status and headers
	passing                  // not ours: bytes go straight through
	sniffing                 // a 200 of no stated type: bytes are buffered until they show whether it is HTML
	buffering                // a page: bytes are buffered until it is complete, too large or too slow
	streaming                // a page that is slow or large: bytes are edited as they come
	revalidated              // a 304 for the page in the cache, which is sent when the handler returns
	finished                 // the client has its response: bytes are dropped
)

// A response is the writer that the next handler gets.
type response struct {
	in          *Injector
	w           http.ResponseWriter
	request     request
	conditional conditional

	// mu guards the rest against the timer, which sends buffered bytes while the handler is waiting for more.
	mu       sync.Mutex
	state    state
	bypassed bool // an inner handler has taken over, from the status on
	policy   policy
	length   int64         // as declared, or -1
	received int64         // of a page
	buffer   *bytes.Buffer // all that has been received, for as long as it may be needed
	header   http.Header   // as the upstream sent it, once streaming has changed the real one
	trailer  http.Header   // stands in for the header map while the timer may be using that
	timer    *time.Timer
	armed    bool
	stream   *stream
	part     *rangeWriter // set if the client is passed only a part
	err      error        // from the stream

	reserved                 int // bytes of buffer that bufferLease pays for
	bufferLease, streamLease *budget.Lease
}

// Unwrap lets [http.ResponseController] reach the connection.
func (res *response) Unwrap() http.ResponseWriter { return res.w }

func (res *response) Header() http.Header {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.buffer == nil && res.stream == nil {
		return res.w.Header()
	}
	if res.trailer == nil {
		res.trailer = http.Header{}
	}
	return res.trailer
}

func (res *response) WriteHeader(status int) {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.state == waiting {
		res.begin(status)
	} else if res.bypassed {
		res.w.WriteHeader(status)
	}
}

func (res *response) bypass(r *http.Request) {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.state == waiting {
		res.conditional.restore(r.Header)
		res.state, res.bypassed = passing, true
	}
}

// begin decides from the status and headers how to treat the response.
func (res *response) begin(status int) {
	h := res.w.Header()
	_, typed := h["Content-Type"]
	switch {
	case status < http.StatusOK && status != http.StatusSwitchingProtocols:
		res.w.WriteHeader(status)
	case status == http.StatusNotModified && res.conditional.cached != nil:
		res.state = revalidated
	case status == http.StatusNotModified && res.conditional.validator.value != "":
		res.conditional.validator.notModified(res.in, &res.request, h)
		res.sendHeader(status)
	case status == http.StatusOK && !typed && h["Content-Encoding"] == nil && !res.request.head:
		res.startBuffering(sniffing)
	case !header.IsHTML(header.ContentType(h)):
		res.pass(status)
	case status != http.StatusOK:
		res.in.observe(SkippedStatus)
		res.pass(status)
	default:
		res.beginPage()
	}
}

func (res *response) beginPage() {
	h := res.w.Header()
	p, skipped := policyOf(res.in, &res.request, h, res.conditional.history.dynamic())
	if skipped == "" && res.request.Reachable != nil && !res.request.Reachable() {
		skipped = SkippedUnreachable
	}
	switch res.policy = p; {
	case skipped != "":
		res.skip(skipped)
	case res.request.head:
		p.setHeaders(res.in, &res.request, h)
		res.sendHeader(http.StatusOK)
	default:
		res.startBuffering(buffering)
	}
}

func (res *response) startBuffering(s state) {
	res.state, res.length = s, contentLength(res.w.Header())
	if res.buffer == nil {
		res.buffer = getBuffer()
	}
	if s == buffering && res.mayBuffer() {
		res.buffer.Grow(max(int(res.length)-res.buffer.Len(), 0))
	}
}

// sendHeader sends a page's header with no body.
func (res *response) sendHeader(status int) {
	res.state = finished
	res.in.observe(HeadersOnly)
	res.w.WriteHeader(status)
}

func (res *response) skip(why Outcome) {
	res.in.observe(why)
	res.pass(http.StatusOK)
}

// pass sends the upstream's response as it is, with whatever has been buffered of it.
func (res *response) pass(status int) {
	res.state = passing
	if status == http.StatusOK && !header.IsHTML(header.ContentType(res.w.Header())) &&
		(res.conditional.original != nil || res.conditional.history.kind == pageKind) {
		res.recordKind(otherKind)
	}
	if status == http.StatusOK && res.conditional.original != nil {
		res.part = res.conditional.evaluate(res.w)
	} else {
		res.w.WriteHeader(status)
	}
	if res.buffer != nil && res.buffer.Len() > 0 {
		_, res.err = res.write(res.buffer.Bytes())
	}
}

func (res *response) Write(p []byte) (int, error) {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.state == waiting {
		res.begin(http.StatusOK)
	}
	return res.write(p)
}

func (res *response) write(p []byte) (int, error) {
	switch {
	case res.err != nil:
		return 0, res.err
	case res.part != nil:
		return res.part.Write(p)
	case res.state == passing:
		return res.w.Write(p)
	case res.state == revalidated, res.state == finished:
		return len(p), nil
	}
	res.received += int64(len(p))
	if res.buffer != nil {
		res.buffer.Write(p)
	}
	if res.state == streaming {
		res.feed(p)
	}
	if res.state == sniffing && res.received >= sniffLength {
		res.sniff()
	}
	if res.state == buffering && !res.mayBuffer() {
		res.startStream()
	}
	if res.state != passing && res.received != res.length {
		res.arm()
	}
	if res.err != nil {
		return 0, res.err
	}
	return len(p), nil
}

func (res *response) mayBuffer() bool {
	limit := int64(maxBuffered)
	if res.cacheable() && !res.conditional.history.dynamic() {
		limit = maxPage
	}
	return max(res.received, res.length) <= limit && res.reserveBuffer()
}

// sniffLength is how many bytes net/http looks at to give a response a type.
const sniffLength = 512

func (res *response) sniff() {
	if sniffed := http.DetectContentType(res.buffer.Bytes()); header.IsHTML(sniffed) {
		res.w.Header()["Content-Type"] = []string{sniffed}
		res.beginPage()
	} else {
		res.pass(http.StatusOK)
	}
}

// ReadFrom keeps sendfile for what passes through.
func (res *response) ReadFrom(r io.Reader) (int64, error) {
	res.mu.Lock()
	if res.state == waiting {
		res.begin(http.StatusOK)
	}
	direct := res.state == passing && res.part == nil
	res.mu.Unlock()
	if w, ok := res.w.(io.ReaderFrom); ok && direct {
		return w.ReadFrom(r)
	}
	return coding.Copy(res, r)
}

func (res *response) Flush() { _ = res.FlushError() }

// FlushError leaves buffered bytes to the timer. A proxy flushes after every write of a chunked body, and obeying at
// once would mean never seeing such a page whole.
func (res *response) FlushError() error {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.state == waiting {
		res.begin(http.StatusOK)
	}
	switch {
	case res.state == passing, res.state == streaming && res.stream.pastHead:
		return res.flush()
	case res.state != revalidated && res.state != finished:
		res.arm()
	}
	return nil
}

func (res *response) arm() {
	if res.armed {
		return
	}
	res.armed = true
	if res.timer != nil {
		res.timer.Reset(flushDelay)
		return
	}
	res.timer = time.AfterFunc(flushDelay, func() {
		res.mu.Lock()
		defer res.mu.Unlock()
		if res.armed {
			res.armed = false
			_ = res.flush() // The handler learns of a failure when it next writes.
		}
	})
}

// flush stops waiting for the rest of the body, and sends the client all that it can.
func (res *response) flush() error {
	if res.state == sniffing {
		res.sniff()
	}
	if res.state == buffering && res.received > 0 {
		res.startStream()
	}
	if res.state == streaming && res.err == nil {
		res.check(res.stream.flush())
	}
	if res.err != nil || res.state != passing && !res.committed() {
		return res.err
	}
	return http.NewResponseController(res.w).Flush()
}
