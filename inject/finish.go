package inject

import (
	"errors"
	"maps"
	"net/http"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// run calls next, and sees the response to its end however next ends.
func (res *response) run(next func(http.ResponseWriter, *http.Request) error) (err error) {
	returned := false
	defer func() {
		res.mu.Lock()
		defer res.mu.Unlock()
		defer res.release()
		switch {
		case res.part.overrun():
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
	err = next(res, res.request.live)
	returned = true
	return err
}

// fail clears the page's headers for an error page, or aborts if they have been sent.
func (res *response) fail() {
	switch {
	case res.committed():
		res.abort()
	case res.state != waiting && res.state != passing && res.state != finished:
		remove(res.w.Header(), "Content-Type", "Content-Length", "Content-Encoding", "Etag", "Last-Modified", "Accept-Ranges")
	}
}

// abort breaks the connection, as nothing else tells a client that a body of unstated length is incomplete.
func (res *response) abort() {
	_ = res.flush()
	panic(http.ErrAbortHandler)
}

// finish sends what is left once the upstream has sent everything. Write errors are ignored: the client has gone.
func (res *response) finish() {
	h := res.w.Header()
	if res.state == waiting && res.request.head && header.IsHTML(header.ContentType(h)) {
		res.begin(http.StatusOK)
	}
	if res.state == sniffing && res.received == 0 && res.conditional.validator.value != "" && h["Etag"] != nil && res.length < 0 {
		res.begin(http.StatusNotModified) // Its status was overridden, as by file_server { status 200 }.
	}
	if res.state == sniffing {
		res.sniff()
	}
	complete := res.length < 0 || res.length == res.received
	switch {
	case res.state == revalidated:
		_ = res.sendCached()
	case res.state == buffering && !complete:
		res.skip(SkippedEncoding)
	case res.state == buffering:
		res.finishBuffered()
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

func (res *response) finishBuffered() {
	page, hit, err := res.store(res.w.Header(), res.buffer.Bytes())
	if page == nil && err == nil {
		page, err = res.policy.render(res.in, &res.request, res.buffer.Bytes())
	}
	switch {
	case err != nil:
		if res.startStream(); res.state == streaming && res.err == nil {
			res.check(res.stream.close())
		}
	case page.skipped != "":
		res.skip(page.skipped)
	case hit:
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
	case res.buffer != nil && res.cacheable():
		_ = http.NewResponseController(res.w).Flush() // The client need not wait for this.
		_, _, _ = res.store(res.header, res.buffer.Bytes())
	default:
		res.recordKind(pageKind)
	}
}

// release frees the buffers and stops the timer.
func (res *response) release() {
	res.conditional.restore(res.request.live.Header)
	if res.armed = false; res.timer != nil {
		res.timer.Stop()
	}
	if res.stream != nil {
		res.stream.abandon()
	}
	res.streamLease.Release()
	res.dropBuffer()
}
