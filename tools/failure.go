package tools

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

// Failure is an error as an agent gets it.
type Failure struct {
	// Status is 4xx or 5xx.
	Status int
	// Message says what went wrong and what to do next.
	Message string
}

func (f Failure) Error() string { return f.Message }

func failf(status int, format string, args ...any) Failure {
	return Failure{status, fmt.Sprintf(format, args...)}
}

// Explain words an error from a tool, or from reading the site.
func Explain(err error) Failure {
	if failure, ok := errors.AsType[Failure](err); ok {
		return failure
	}
	if visit, ok := errors.AsType[reader.Visit](err); ok {
		return explainVisit(visit)
	}
	switch {
	case errors.Is(err, site.ErrTooManySites), errors.Is(err, site.ErrRebuilding):
		return Failure{http.StatusServiceUnavailable, err.Error()}
	case errors.As(err, new(site.ProviderError)):
		return failf(http.StatusBadGateway, "The search failed: %v", err)
	}
	return failf(http.StatusInternalServerError, "The server could not answer. Try again later.")
}

// explainVisit keeps the site's own status wherever that is an error status.
func explainVisit(v reader.Visit) Failure {
	var failure Failure
	switch v.Outcome {
	case reader.Missing:
		failure = failf(http.StatusNotFound, "There is no page at %.200s.", v.Route)
	case reader.Unreadable:
		failure = failf(http.StatusUnprocessableEntity, "The page cannot be turned into Markdown: %v. Read its HTML instead.", v.Reason)
	case reader.Failed:
		failure = failf(http.StatusBadGateway, "The site did not answer: %v. Try again later.", v.Reason)
		if errors.Is(v.Reason, context.DeadlineExceeded) {
			failure.Status = http.StatusGatewayTimeout
		}
	default:
		failure = failf(http.StatusForbidden, "The site does not let this request in: %v. The user may need to sign in.", v.Reason)
	}
	if status, ok := errors.AsType[fetch.StatusError](v.Reason); ok && status >= http.StatusBadRequest {
		failure.Status = int(status)
	}
	return failure
}
