package embedding

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/time/rate"
)

const testKey = "sk-0123456789"

type testClient struct {
	*Client
	requests atomic.Int32
	log      bytes.Buffer
}

func newTestClient(t *testing.T, answer func(w http.ResponseWriter, r *http.Request, input []string)) *testClient {
	c := new(testClient)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.requests.Add(1)
		var body struct {
			Model string
			Input []string
		}
		data, _ := io.ReadAll(r.Body)
		err := json.Unmarshal(data, &body)
		if err != nil || body.Model != "small" || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("got %s %s with %s: %v", r.Method, r.URL, data, err)
		}
		answer(w, r, body.Input)
	}))
	t.Cleanup(server.Close)
	var err error
	if c.Client, err = New(server.URL+"/v1/", "small", testKey, slog.New(slog.NewTextHandler(&c.log, nil))); err != nil {
		t.Fatal(err)
	}
	return c
}

// lengths answers with each input's length, last first.
func lengths(w http.ResponseWriter, _ *http.Request, input []string) {
	var data []any
	for i, text := range slices.Backward(input) {
		data = append(data, map[string]any{"index": i, "embedding": []int{len(text), 1}})
	}
	_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
}

func TestBatchIsCutToTheServersLimits(t *testing.T) {
	t.Parallel()
	c := newTestClient(t, func(w http.ResponseWriter, r *http.Request, input []string) {
		if len(input) > 2 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		} else if slices.ContainsFunc(input, func(text string) bool { return len(text) > 300 }) {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			lengths(w, r, input)
		}
	})
	got, err := c.Embed(t.Context(), []string{"a", "bb", "ccc", strings.Repeat("d", 1000), "eeeee"}, 0)
	if fmt.Sprint(got) != "[[1 1] [2 1] [3 1] [250 1] [5 1]]" || err != nil || c.log.Len() > 0 {
		t.Errorf("got %v, %v, and the log %q", got, err, &c.log)
	}
}

func TestBatchIsRetriedUntilItsContextEnds(t *testing.T) {
	t.Parallel()
	var refused atomic.Bool
	ctx, cancel := context.WithCancel(t.Context())
	c := newTestClient(t, func(w http.ResponseWriter, r *http.Request, input []string) {
		if input[0] == "cancel" {
			cancel()
		}
		if !refused.Swap(true) || input[0] == "cancel" {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		lengths(w, r, input)
	})
	if got, err := c.Embed(ctx, []string{"a"}, 2); len(got) != 1 || err != nil || c.Err() != nil || c.requests.Load() != 2 {
		t.Errorf("got %v, %v after %d requests", got, err, c.requests.Load())
	}
	if _, err := c.Embed(ctx, []string{"cancel"}, 2); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestFailingServerIsLeftAloneAndLoggedOnce(t *testing.T) {
	for name, c := range map[string]struct {
		status      int
		body, cause string
	}{
		"slow":             {0, "", "deadline exceeded"},
		"rate-limited":     {429, "slow down", "429: slow down"},
		"wrong key":        {401, "no such key: " + testKey, "no such key: [api_key]"},
		"redirect":         {307, "", "307"},
		"not JSON":         {200, "<html>", "not a list of embeddings"},
		"base64":           {200, `{"data": [{"embedding": "AACAPw=="}]}`, "not a list of embeddings"},
		"another API":      {200, `{"embeddings": [[1, 2]]}`, "0 embeddings for 1 inputs"},
		"wrong index":      {200, `{"data": [{"index": 1, "embedding": [1, 2]}]}`, "indexes"},
		"empty vector":     {200, `{"data": [{"embedding": []}]}`, "0 dimensions"},
		"other dimensions": {200, `{"data": [{"embedding": [1, 2, 3]}]}`, "3 dimensions, and earlier ones 2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			client := newTestClient(t, func(w http.ResponseWriter, r *http.Request, _ []string) {
				if c.status == 0 {
					<-r.Context().Done()
					return
				}
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			})
			for round := range 2 {
				for _, query := range []string{"one", "two"} {
					if got := client.EmbedQuery(t.Context(), query, 2); got != nil {
						t.Errorf("got %v", got)
					}
				}
				if err := client.Err(); int(client.requests.Load()) > round+1 || err == nil || !strings.Contains(err.Error(), c.cause) {
					t.Fatalf("after %d requests: %v", client.requests.Load(), err)
				}
				client.failure.Store(nil) // as if the pause were over
			}
			if log := client.log.String(); strings.Count(log, "\n") != 1 || strings.Contains(log, testKey) {
				t.Errorf("the log is %q", log)
			}
		})
	}
}

func TestQueriesSpendWithinTheBudget(t *testing.T) {
	t.Parallel()
	c := newTestClient(t, lengths)
	c.budget = rate.NewLimiter(0, 3)
	for range 5 {
		if got := c.EmbedQuery(t.Context(), strings.Repeat("a", 2*maxQuery), 2); !slices.Equal(got, []float32{maxQuery, 1}) {
			t.Errorf("got %v", got)
		}
	}
	answered := 0
	for i := range 10 {
		if c.EmbedQuery(t.Context(), fmt.Sprint(i), 2) != nil {
			answered++
		}
	}
	if answered != 2 || c.requests.Load() != 3 || strings.Count(c.log.String(), "budget") != 1 {
		t.Errorf("%d answered with %d requests; the log is %q", answered, c.requests.Load(), &c.log)
	}
}
