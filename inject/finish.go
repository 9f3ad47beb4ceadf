package inject

import (
	"errors"
	"maps"
	"net/http"
)

// run calls next, and sees the response to its end however next ends.
func (res *response) run(next func(http.ResponseWriter, *http.Request) error) (err error) {
	returned := false
	defer func() {
		res.mu.Lock()
		defer res.mu.Unlock()
		defer res.release()
		switch {
		case res.window.overrun():
			// A proxy panics when we refuse its bytes, but the client has all that it asked for.
			if cause := recover(); cause != nil && cause != any(http.ErrAbortHandler) {
				panic(cause)
			}
			err = nil
		case !returned:
			// The client gets what there is, and then the broken connection that the panic brings.
			if res.received > 0 {
				_ = res.flush()
			}
		case err != nil:
			res.fail()
		default:
			res.finish()
		}
	}()
	err = next(res, res.visit.request)
	returned = true
	return err
}

// fail makes way for an error page.
func (res *response) fail() {
	switch {
	case res.committed():
		res.abort()
	case res.state != waiting && res.state != passing && res.state != answered:
		remove(res.w.Header(), "Content-Type", "Content-Length", "Content-Encoding", "Etag", "Last-Modified", "Accept-Ranges")
	}
}

// abort breaks the connection, as nothing else tells a client that a body of unstated length is incomplete.
func (res *response) abort() {
	_ = res.flush()
	panic(http.ErrAbortHandler)
}

// finish sends what is left once the site has sent everything. Write errors mean that the client has gone, and are
// nobody's to handle.
func (res *response) finish() {
	h := res.w.Header()
	if res.state == waiting && res.visit.head && isHTML(contentType(h)) {
		res.begin(http.StatusOK)
	}
	if res.state == sniffing && res.received == 0 && res.question.about.value != "" && h["Etag"] != nil && res.length < 0 {
		res.begin(http.StatusNotModified) // Its status was overridden, as by file_server { status 200 }.
	}
	if res.state == sniffing {
		res.sniff()
	}
	complete := res.length < 0 || res.length == res.received
	switch {
	case res.state == confirmed:
		_ = res.sendRecalled()
	case res.state == holding && !complete:
		res.leave(SkippedEncoding)
	case res.state == holding:
		res.finishHeld()
	case res.state == streaming && !complete:
		res.check(errShort)
	case res.state == streaming:
		res.finishStream()
	}
	if res.state == streaming && res.err != nil {
		res.abort()
	}
	maps.Copy(h, res.trailer)
}

var errShort = errors.New("webmcp: the page is not of its declared length")

func (res *response) finishHeld() {
	page, remembered := res.recognise(res.w.Header(), res.held.Bytes())
	if page == nil {
		page = res.terms.render(res.in, &res.visit, res.held.Bytes())
	}
	switch {
	case page.skipped != "":
		res.leave(page.skipped)
	case page.tooLarge:
		if res.startStream(); res.state == streaming && res.err == nil {
			res.check(res.stream.close())
		}
	case remembered:
		_ = res.send(page, ByHash)
	default:
		_ = res.send(page, Rewritten)
	}
}

func (res *response) finishStream() {
	if res.err == nil {
		res.check(res.stream.close())
	}
	switch {
	case res.state != streaming || res.err != nil:
	case res.held != nil && res.rememberable():
		_ = http.NewResponseController(res.w).Flush() // The client need not wait for this.
		res.recognise(res.header, res.held.Bytes())
	default:
		res.noteKind(aPage)
	}
}

// release lets go of everything. From here on the timer does nothing.
func (res *response) release() {
	res.question.undo(res.visit.request.Header)
	if res.armed = false; res.timer != nil {
		res.timer.Stop()
	}
	if res.stream != nil {
		res.stream.abandon()
	}
	putBuffer(res.held)
	res.held = nil
}
