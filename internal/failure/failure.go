// Package failure words errors for agents, each with an HTTP status.
package failure

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// Error is an error as an agent gets it.
type Error struct {
	// Status is 4xx or 5xx.
	Status int
	// Message says what went wrong and what to do next.
	Message string
}

func (e Error) Error() string { return e.Message }

// New returns an Error with a formatted message.
func New(status int, format string, args ...any) Error {
	return Error{status, fmt.Sprintf(format, args...)}
}

// Explain words an error from a tool, or from reading the upstream.
func Explain(err error) Error {
	if e, ok := errors.AsType[Error](err); ok {
		return e
	}
	if errors.Is(err, budget.ErrBusy) {
		return New(http.StatusServiceUnavailable, "The server is short of memory. Try again in a few seconds.")
	}
	if visit, ok := errors.AsType[reader.Error](err); ok {
		return explainVisit(visit.Visit)
	}
	return New(http.StatusInternalServerError, "The server could not answer. Try again later.")
}

// explainVisit keeps the upstream's own status wherever that is an error status.
func explainVisit(v reader.Visit) Error {
	var e Error
	switch v.Outcome {
	case reader.Missing:
		e = New(http.StatusNotFound, "There is no page at %.200s.", v.Route)
	case reader.Unreadable:
		e = New(http.StatusUnprocessableEntity, "The page cannot be turned into Markdown: %v. Read its HTML instead.", v.Reason)
	case reader.Failed:
		e = New(http.StatusBadGateway, "The site did not answer: %v. Try again later.", v.Reason)
		if errors.Is(v.Reason, context.DeadlineExceeded) {
			e.Status = http.StatusGatewayTimeout
		}
	default:
		e = New(http.StatusForbidden, "The site does not let this request in: %v. The user may need to sign in.", v.Reason)
		if other, ok := errors.AsType[reader.OtherHostError](v.Reason); ok {
			e = New(http.StatusNotFound, "%.200s redirects to another host, which these tools do not read: %.2000s", v.Route, other.URL)
		}
	}
	if status, ok := errors.AsType[fetch.StatusError](v.Reason); ok && status >= http.StatusBadRequest {
		e.Status = int(status)
	}
	return e
}
