// Package embedding turns text into vectors through an OpenAI-style API, which may be slow, down or paid for.
package embedding

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"
	"golang.org/x/net/http/httpguts"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"
)

const (
	batchTimeout = 2 * time.Minute
	// A batch that failed is tried again after a wait that doubles from minBackoff to maxBackoff.
	minBackoff, maxBackoff = time.Second, 5 * time.Minute
	// minText is the length in bytes below which a text that is refused is not shortened further.
	minText = 64
)

// Anyone may search, so these bound what queries cost and how long a search waits.
const (
	queryRate, queryBurst = 1, 1000 // a second, and at once after a quiet spell
	maxQuery              = 400     // bytes
	maxQueriesInFlight    = 16
	cachedQueries         = 1000
	queryTimeout          = 1500 * time.Millisecond
	// queryPause is how long after a failure searches do without the server.
	queryPause = 5 * time.Second
)

var errOverBudget = errors.New("too many different queries")

// Client is safe for concurrent use.
type Client struct {
	url, model, apiKey string
	http               *http.Client
	logger             *slog.Logger

	queries  *otter.Cache[string, []float32]
	budget   *rate.Limiter
	inFlight *semaphore.Weighted

	failure                    atomic.Pointer[failure] // nil once a request has succeeded
	warnFailed, warnOverBudget rate.Sometimes
}

type failure struct {
	error
	retryAt time.Time
}

// New checks its arguments and makes no request. Its errors quote none, since a misplaced one may be the key.
func New(baseURL, model, apiKey string, logger *slog.Logger) (*Client, error) {
	base, err := url.Parse(baseURL)
	switch {
	case err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "":
		return nil, errors.New("embeddings needs the API's base URL, such as http://localhost:11434/v1")
	case model == "":
		return nil, errors.New("embeddings needs the name of a model")
	case !httpguts.ValidHeaderFieldValue(apiKey):
		return nil, errors.New("api_key must be one line")
	}
	base.Path = strings.TrimSuffix(base.Path, "/embeddings") // people paste the whole URL
	return &Client{
		url: base.JoinPath("embeddings").String(), model: model, apiKey: apiKey, logger: logger,
		http: &http.Client{
			Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
			// A redirect would carry the site's text to a host that the config does not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		queries: otter.Must(&otter.Options[string, []float32]{MaximumSize: cachedQueries}),
		budget:  rate.NewLimiter(queryRate, queryBurst), inFlight: semaphore.NewWeighted(maxQueriesInFlight),
		warnFailed: rate.Sometimes{Interval: time.Hour}, warnOverBudget: rate.Sometimes{Interval: time.Hour},
	}, nil
}

// Model returns the model's name.
func (c *Client) Model() string { return c.model }

// Err returns the error of the latest request, or nil.
func (c *Client) Err() error {
	if f := c.failure.Load(); f != nil {
		return f.error
	}
	return nil
}

// Embed returns a vector for each text, all of the given length unless that is 0. It keeps trying until ctx ends.
func (c *Client) Embed(ctx context.Context, texts []string, dimensions int) ([][]float32, error) {
	for backoff := minBackoff; ; backoff = min(2*backoff, maxBackoff) {
		vectors, err := c.embedInParts(ctx, texts, dimensions)
		if err != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if c.record(err); err == nil {
			return vectors, nil
		}
		select {
		case <-time.After(max(backoff, retryAfter(err))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// embedInParts halves a batch that is refused, and then a single text: the API has no way to ask for a model's limits.
func (c *Client) embedInParts(ctx context.Context, texts []string, dimensions int) ([][]float32, error) {
	vectors, err := c.request(ctx, batchTimeout, texts, dimensions)
	switch {
	case !mayBeTooLarge(err) || len(texts) == 1 && len(texts[0]) < minText:
		return vectors, err
	case len(texts) == 1:
		return c.embedInParts(ctx, []string{clip(texts[0], len(texts[0])/2)}, dimensions)
	}
	first, err := c.embedInParts(ctx, texts[:len(texts)/2], dimensions)
	if err != nil {
		return nil, err
	}
	second, err := c.embedInParts(ctx, texts[len(first):], len(first[0]))
	return slices.Concat(first, second), err
}

// EmbedQuery returns a query's vector, of the given length, or nil if it cannot be had promptly and within the budget.
func (c *Client) EmbedQuery(ctx context.Context, text string, dimensions int) []float32 {
	// A caller who hangs up says nothing about the server.
	vector, _ := c.queries.Get(context.WithoutCancel(ctx), clip(text, maxQuery), otter.LoaderFunc[string, []float32](
		func(ctx context.Context, text string) ([]float32, error) {
			return c.requestQuery(ctx, text, dimensions)
		}))
	return vector
}

func (c *Client) requestQuery(ctx context.Context, text string, dimensions int) ([]float32, error) {
	if f := c.failure.Load(); f != nil && time.Now().Before(f.retryAt) {
		return nil, f.error
	}
	if !c.budget.Allow() || !c.inFlight.TryAcquire(1) {
		c.warnOverBudget.Do(func() { c.logger.Warn("searches have used up their budget for embeddings, so some use keywords alone") })
		return nil, errOverBudget
	}
	defer c.inFlight.Release(1)
	vectors, err := c.request(ctx, queryTimeout, []string{text}, dimensions)
	if c.record(err); err != nil {
		return nil, err
	}
	return vectors[0], nil
}

// record notes the outcome of a request.
func (c *Client) record(err error) {
	if err == nil {
		c.failure.Store(nil)
		return
	}
	c.failure.Store(&failure{err, time.Now().Add(max(queryPause, retryAfter(err)))})
	c.warnFailed.Do(func() {
		c.logger.Warn("cannot get embeddings, so search uses keywords alone until the server answers", "cause", err.Error())
	})
}

func retryAfter(err error) time.Duration {
	if refusal, ok := errors.AsType[*statusError](err); ok {
		return min(refusal.retryAfter, maxBackoff)
	}
	return 0
}

func clip(text string, size int) string { return strings.ToValidUTF8(text[:min(len(text), size)], "") }
