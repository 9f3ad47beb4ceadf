package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestScore(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `[{"results": [{"link": "/a#x"}]}, {"results": [{"link": "/b#y"}]}]`)
	}))
	defer site.Close()
	file := filepath.Join(t.TempDir(), "queries.tsv")
	if err := os.WriteFile(file, []byte("kind\tquery\tpages\nname\tone\t/a\nname\ttwo\t/c /b#y\r\nquestion\tthree\t/a#z\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	err := score(&out, site.URL, file, false)
	if got := strings.Join(strings.Fields(out.String()), " "); err != nil || !strings.HasSuffix(got, "all 3 0.500 1 1 name 2 0.750 1 0 question 1 0.000 0 1") {
		t.Errorf("got %q, %v", got, err)
	}
}
