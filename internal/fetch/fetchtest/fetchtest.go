// Package fetchtest is a fake fetch.Fetcher for the tests of packages that read an upstream.
package fetchtest

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// Upstream serves files by path, with ETags, and records the requests.
type Upstream struct {
	mu       sync.Mutex
	files    map[string]string
	rule     func(http.ResponseWriter, *http.Request) bool
	requests []*http.Request
}

// New returns an Upstream with the given files, keyed by their URL paths.
func New(files map[string]string) *Upstream { return &Upstream{files: maps.Clone(files)} }

// Page returns an HTML page about a topic, with links to the given URLs.
func Page(topic string, links ...string) string {
	var html strings.Builder
	fmt.Fprintf(&html, "<!doctype html><html lang=en><title>%[1]s</title><main><h1>%[1]s</h1><p>All that there is to say about %[1]s.", topic)
	for _, link := range links {
		fmt.Fprintf(&html, "<p>There is more to read in <a href=%q>another page</a> of this manual.", link)
	}
	return html.String()
}

// Set writes a file, or with no text removes it.
func (u *Upstream) Set(path, text string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.files[path] = text
}

// Intercept has rule see each request first. It returns true for those that it has answered.
func (u *Upstream) Intercept(rule func(http.ResponseWriter, *http.Request) bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.rule = rule
}

// Drain returns the requests since the last call.
func (u *Upstream) Drain() (requests []*http.Request) {
	u.mu.Lock()
	defer u.mu.Unlock()
	requests, u.requests = u.requests, nil
	return requests
}

// Fetch implements fetch.Fetcher.
func (u *Upstream) Fetch(w http.ResponseWriter, r *http.Request) bool {
	u.mu.Lock()
	text, rule := u.files[r.URL.Path], u.rule
	u.requests = append(u.requests, r)
	u.mu.Unlock()
	switch {
	case rule != nil && rule(w, r):
	case text == "":
		http.NotFound(w, r)
	default:
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, xxh3.HashString(text)))
		http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(text))
	}
	return true
}
