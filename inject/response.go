package inject

import (
	"bytes"
	"io"
	"net/http"
	"sync"
	"time"
)

type state uint8

const (
	waiting   state = iota // for the site's status and headers
	passing                // not ours: bytes go straight through
	sniffing               // a 200 of no stated type: bytes are held until they show whether it is HTML
	holding                // a page: bytes are held in the hope that all of it comes soon
	streaming              // a page that is slow or large: bytes are edited as they come
	confirmed              // a 304 for the page that we remember, which is sent when the handler returns
	answered               // the client has its answer: bytes are dropped
)

// A response is the writer that the next handler gets.
type response struct {
	in       *Injector
	w        http.ResponseWriter
	visit    visit
	question question

	// mu guards the rest against the timer, which sends held bytes while the handler is waiting for more.
	mu       sync.Mutex
	state    state
	aside    bool // an inner handler has taken over, from the status on
	terms    terms
	length   int64         // as declared, or -1
	received int64         // of a page
	held     *bytes.Buffer // all that has been received, for as long as it may be needed
	header   http.Header   // as the site sent it, once streaming has changed the real one
	trailer  http.Header   // stands in for the header map while the timer may be using that
	timer    *time.Timer
	armed    bool
	stream   *stream
	window   *window // set if the client is passed only a part
	err      error   // from the stream
}

// Unwrap lets [http.ResponseController] reach the connection.
func (res *response) Unwrap() http.ResponseWriter { return res.w }

func (res *response) Header() http.Header {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.held == nil && res.stream == nil {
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
	} else if res.aside {
		res.w.WriteHeader(status)
	}
}

func (res *response) standAside(r *http.Request) {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.state == waiting {
		res.question.undo(r.Header)
		res.state, res.aside = passing, true
	}
}

// begin is the second cheap question: is this response ours?
func (res *response) begin(status int) {
	h := res.w.Header()
	_, typed := h["Content-Type"]
	switch {
	case status < http.StatusOK && status != http.StatusSwitchingProtocols:
		res.w.WriteHeader(status)
	case status == http.StatusNotModified && res.question.recalled != nil:
		res.state = confirmed
	case status == http.StatusNotModified && res.question.about.value != "":
		res.question.about.notModified(res.in, &res.visit, h)
		res.answer(status)
	case status == http.StatusOK && !typed && h["Content-Encoding"] == nil && !res.visit.head:
		res.hold(sniffing)
	case !isHTML(contentType(h)):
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
	t, skipped := termsOf(res.in, &res.visit, h, res.question.note.changing())
	if skipped == "" && res.visit.Reachable != nil && !res.visit.Reachable() {
		skipped = SkippedUnreachable
	}
	switch res.terms = t; {
	case skipped != "":
		res.leave(skipped)
	case res.visit.head:
		t.describe(res.in, &res.visit, h)
		res.answer(http.StatusOK)
	default:
		res.hold(holding)
	}
}

func (res *response) hold(s state) {
	res.state, res.length = s, contentLength(res.w.Header())
	if res.held == nil {
		res.held = getBuffer()
	}
	if s == holding && res.length <= res.holdLimit() {
		res.held.Grow(max(int(res.length)-res.held.Len(), 0))
	}
}

// answer sends a page's header with no body.
func (res *response) answer(status int) {
	res.state = answered
	res.in.observe(HeadersOnly)
	res.w.WriteHeader(status)
}

func (res *response) leave(why Outcome) {
	res.in.observe(why)
	res.pass(http.StatusOK)
}

// pass sends the site's response as it is, with whatever has been held of it.
func (res *response) pass(status int) {
	res.state = passing
	if status == http.StatusOK && !isHTML(contentType(res.w.Header())) &&
		(res.question.withheld != nil || res.question.note.kind == aPage) {
		res.noteKind(notAPage)
	}
	if status == http.StatusOK && res.question.withheld != nil {
		res.window = res.question.honour(res.w)
	} else {
		res.w.WriteHeader(status)
	}
	if res.held != nil && res.held.Len() > 0 {
		_, res.err = res.write(res.held.Bytes())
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
	case res.window != nil:
		return res.window.Write(p)
	case res.state == passing:
		return res.w.Write(p)
	case res.state == confirmed, res.state == answered:
		return len(p), nil
	}
	res.received += int64(len(p))
	if res.held != nil {
		res.held.Write(p)
	}
	if res.state == streaming {
		res.feed(p)
	}
	if res.state == sniffing && res.received >= sniffLength {
		res.sniff()
	}
	if res.state == holding && max(res.received, res.length) > res.holdLimit() {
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

func (res *response) holdLimit() int64 {
	if res.rememberable() && !res.question.note.changing() {
		return maxPage
	}
	return maxHeld
}

// sniffLength is how many bytes net/http looks at to give a response a type.
const sniffLength = 512

func (res *response) sniff() {
	if sniffed := http.DetectContentType(res.held.Bytes()); isHTML(sniffed) {
		res.w.Header()["Content-Type"] = []string{sniffed}
		res.beginPage()
	} else {
		res.pass(http.StatusOK)
	}
}

var chunks = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// ReadFrom keeps sendfile for what passes through.
func (res *response) ReadFrom(r io.Reader) (int64, error) {
	res.mu.Lock()
	if res.state == waiting {
		res.begin(http.StatusOK)
	}
	direct := res.state == passing && res.window == nil
	res.mu.Unlock()
	if w, ok := res.w.(io.ReaderFrom); ok && direct {
		return w.ReadFrom(r)
	}
	chunk := chunks.Get().(*[32 << 10]byte)
	defer chunks.Put(chunk)
	return io.CopyBuffer(struct{ io.Writer }{res}, r, chunk[:])
}

func (res *response) Flush() { _ = res.FlushError() }

// FlushError leaves held bytes to the timer. A proxy flushes after every write of a chunked body, and obeying at
// once would mean never seeing such a page whole.
func (res *response) FlushError() error {
	res.mu.Lock()
	defer res.mu.Unlock()
	if res.state == waiting {
		res.begin(http.StatusOK)
	}
	switch {
	case res.state == passing, res.state == streaming && res.stream.through:
		return res.flush()
	case res.state != confirmed && res.state != answered:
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
		res.timer.Reset(patience)
		return
	}
	res.timer = time.AfterFunc(patience, func() {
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
	if res.state == holding && res.received > 0 {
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
