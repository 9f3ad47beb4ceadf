package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// maxDiscard is how much of an unwanted body is read anyway: cutting a proxied response short closes the upstream
// connection and logs a warning.
const maxDiscard = 1 << 20

var errUnwanted = errors.New("the body is not wanted")

// recorder collects a response in memory.
type recorder struct {
	Response
	live     http.Header
	request  Request
	ctx      context.Context
	cancel   context.CancelFunc
	length   int // as declared, or -1
	written  int
	unwanted bool
	err      error
}

func (rec *recorder) run(fetcher Fetcher, r *http.Request) {
	defer func() {
		// Outside net/http a panic would end the process, and once recovered it would look like a short 200.
		switch cause := recover(); {
		case cause == nil, rec.err != nil:
		case rec.unwanted:
			rec.Ours = true // not a page, whoever sent it
		case cause != http.ErrAbortHandler: //nolint:errorlint // net/http compares the same way
			rec.err = fmt.Errorf("%w: a handler panicked: %v", ErrBroken, cause)
		case rec.Status == 0:
			rec.err = ErrDropped
		default:
			rec.err = ErrBroken
		}
	}()
	rec.Ours = fetcher.Fetch(rec, r)
	rec.WriteHeader(http.StatusOK)
	if rec.err == nil && !rec.unwanted && rec.Status == http.StatusOK && rec.written < rec.length {
		rec.err = ErrBroken
	}
}

func (rec *recorder) Header() http.Header { return rec.live }

func (rec *recorder) Flush() {}

func (rec *recorder) WriteHeader(status int) {
	if rec.Status != 0 || status < http.StatusOK {
		return
	}
	rec.Status, rec.Response.Header, rec.length = status, rec.live, -1
	contentType := header.ContentType(rec.live)
	rec.unwanted = rec.request.HTMLOnly && status == http.StatusOK && contentType != "" && !header.IsHTML(contentType)
	if length, err := strconv.Atoi(rec.live.Get("Content-Length")); err == nil && status != http.StatusNotModified {
		rec.length = length
	}
	switch {
	case rec.unwanted:
		if rec.length > maxDiscard || strings.HasPrefix(contentType, "text/event-stream") {
			rec.cancel()
		}
	case rec.length > rec.request.Limit:
		rec.fail(ErrTooLarge)
	case rec.length > 0:
		rec.grow(rec.length)
	}
}

// grow makes room for a body of the given size. While it waits for the budget, the upstream waits for us.
func (rec *recorder) grow(size int) {
	if err := rec.request.Lease.Grow(rec.ctx, size-cap(rec.Body)); err != nil {
		rec.fail(err)
		return
	}
	rec.Body = append(make([]byte, 0, size), rec.Body...)
}

func (rec *recorder) Write(p []byte) (int, error) {
	rec.WriteHeader(http.StatusOK)
	rec.written += len(p)
	switch {
	case rec.unwanted && rec.written > maxDiscard:
		return 0, errUnwanted
	case rec.unwanted:
		return len(p), nil
	case rec.err != nil:
	case rec.written > rec.request.Limit:
		rec.fail(ErrTooLarge)
	case rec.written > cap(rec.Body):
		rec.grow(min(2*rec.written, rec.request.Limit))
	}
	if rec.err != nil {
		return 0, rec.err
	}
	rec.Body = append(rec.Body, p...)
	return len(p), nil
}

// ReadFrom spares each file a new buffer to be copied through.
func (rec *recorder) ReadFrom(r io.Reader) (int64, error) { return coding.Copy(rec, r) }

func (rec *recorder) fail(err error) {
	rec.err = err
	rec.cancel()
}

// IsHTML reports whether a browser would read the response as HTML.
func (r *Response) IsHTML() bool {
	contentType := header.ContentType(r.Header)
	if contentType == "" {
		contentType = http.DetectContentType(r.Body)
	}
	return header.IsHTML(contentType)
}
