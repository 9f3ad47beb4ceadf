package caddytest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

func TestSearchWithEmbeddings(t *testing.T) {
	t.Parallel()
	const key = "sk-0123456789abcdef"
	var inputs atomic.Int32
	var down atomic.Bool
	model := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Input []string }
		if down.Load() || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer "+key || json.NewDecoder(r.Body).Decode(&request) != nil {
			http.Error(w, "no "+r.Header.Get("Authorization"), http.StatusServiceUnavailable)
			return
		}
		var data []any
		for i, text := range request.Input {
			inputs.Add(1)
			aboutFuel := strings.Count(text, "paraffin") + strings.Count(text, "fuel")
			data = append(data, map[string]any{"index": i, "embedding": []float64{float64(aboutFuel), 0.1}})
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"data": data})
	})
	s := startSite(t, manual(), "search local {\nembeddings http://"+model+"/v1 tiny\napi_key "+key+"\n}")
	waitEmbedded := func() {
		eventually(t, "all pages are embedded", func() bool { status := s.status()[0]; return *status.Embedded == status.Pages })
	}
	waitEmbedded()
	s.call("get_site_info", `{}`).expect(t, 200, fmt.Sprintf(`"embedded":%d`, s.status()[0].Pages))
	s.expectFirstResult("what fuel", "/guide/usage.html#wick")
	s.call("search_docs", `{"query": "what fuel", "path": "/reference"}`).expect(t, 200, "!usage.html")

	before := inputs.Load()
	s.kill()
	s.start()
	s.waitReady()
	waitEmbedded()
	if again := inputs.Load() - before; again > 0 {
		t.Errorf("a restart embedded %d texts", again)
	}

	down.Store(true)
	for _, query := range []string{"paraffin burning", "burning paraffin"} {
		if got := s.searchLinks(query); !slices.Equal(got, []string{"/guide/usage.html#wick"}) {
			t.Errorf("with the model down, %q gave %q", query, got)
		}
	}
	if problem := s.status()[0].EmbeddingError; !strings.Contains(problem, "503") || strings.Contains(problem, key) {
		t.Errorf("the status says %q", problem)
	}
	eventually(t, "the failure is logged", func() bool { return strings.Contains(s.log.String(), "cannot get embeddings") })
	if log := s.log.String(); strings.Count(log, "cannot get embeddings") != 1 || strings.Contains(log, key) {
		t.Errorf("the log is %s", log)
	}
}
