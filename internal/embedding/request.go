package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

const (
	// maxDimensions is twice the length of the longest vectors in use.
	maxDimensions = 8192
	// maxResponse has room for a batch of those, with 64 bytes for each number.
	maxResponse = 16 << 20
)

// statusError is an answer other than 200.
type statusError struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	return fmt.Sprintf("the server answered %d: %.200s", e.status, e.message)
}

// mayBeTooLarge reports whether a smaller request might succeed. Servers differ in how they refuse too many inputs or too
// many tokens: llama.cpp answers 500.
func mayBeTooLarge(err error) bool {
	refusal, ok := errors.AsType[*statusError](err)
	return ok && slices.Contains([]int{400, 413, 422, 500}, refusal.status)
}

// request makes one call. It returns a vector for each text, all of the given length, or of any one length if that is 0.
func (c *Client) request(ctx context.Context, timeout time.Duration, texts []string, dimensions int) ([][]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, _ := json.Marshal(map[string]any{"model": c.model, "input": texts, "encoding_format": "float"}) // strings always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.apiKey)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxResponse)); err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		message := string(body)
		if c.apiKey != "" { // some servers quote a wrong key
			message = strings.ReplaceAll(message, c.apiKey, "[api_key]")
		}
		return nil, &statusError{response.StatusCode, message, header.RetryAfter(response.Header)}
	}
	return decode(body, len(texts), dimensions)
}

func decode(body []byte, count, dimensions int) ([][]float32, error) {
	var answer struct {
		Data []struct {
			Index     *int
			Embedding []float32
		}
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, fmt.Errorf("the answer is not a list of embeddings: %w", err)
	} else if len(answer.Data) != count {
		return nil, fmt.Errorf("the answer has %d embeddings for %d inputs", len(answer.Data), count)
	}
	vectors := make([][]float32, count)
	for i, item := range answer.Data {
		if item.Index != nil {
			i = *item.Index
		}
		if dimensions == 0 {
			dimensions = len(item.Embedding)
		}
		switch {
		case i < 0 || i >= count || vectors[i] != nil:
			return nil, errors.New("the answer's indexes do not match the inputs")
		case len(item.Embedding) == 0 || len(item.Embedding) > maxDimensions:
			return nil, fmt.Errorf("an embedding has %d dimensions; it may have 1 to %d", len(item.Embedding), maxDimensions)
		case len(item.Embedding) != dimensions:
			return nil, fmt.Errorf("an embedding has %d dimensions, and earlier ones %d; if the model has changed, change its name too",
				len(item.Embedding), dimensions)
		}
		vectors[i] = item.Embedding
	}
	return vectors, nil
}
