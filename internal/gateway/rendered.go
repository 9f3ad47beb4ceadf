package gateway

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

const (
	// maxRendered is the size of the largest document that a browser may send with a call.
	maxRendered = 4 << 20
	// uploadTimeout keeps a client that stops sending from holding its share of the memory.
	uploadTimeout = 30 * time.Second
)

var errRenderedTooLarge = failure.New(http.StatusRequestEntityTooLarge, "Scripts build this page, and it is larger than the limit of 4 MiB.")

// runWithDocument runs a call whose body is the page on screen, as the browser has rendered it.
func (x *exchange) runWithDocument(tool *tools.Tool, call *tools.Call, input []byte) (result any, err error) {
	lease := budget.Answers.Lease()
	defer lease.Release()
	if call.Rendered, err = x.readRendered(lease); err != nil {
		return nil, err
	}
	return x.runTool(tool, call, input)
}

func (x *exchange) readRendered(lease *budget.Lease) ([]byte, error) {
	size := int(x.r.ContentLength)
	if size > maxRendered {
		return nil, errRenderedTooLarge
	} else if size < 0 {
		size = maxRendered
	}
	if err := lease.Grow(x.r.Context(), 2*size); err != nil { // the buffer grows as it is read
		return nil, err
	}
	deadline := http.NewResponseController(x.w)
	_ = deadline.SetReadDeadline(time.Now().Add(uploadTimeout)) // the server's own timeouts hold where this is not supported
	document, err := io.ReadAll(http.MaxBytesReader(x.w, x.r.Body, maxRendered))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, errRenderedTooLarge
	} else if err != nil {
		return nil, failure.New(http.StatusBadRequest, "The page could not be read.")
	}
	_ = deadline.SetReadDeadline(time.Time{})
	return document, nil
}
