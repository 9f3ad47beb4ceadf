package caddytest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// library returns a site of n pages that each have words of their own.
func library(n int) map[string]string {
	files, index := map[string]string{}, ""
	for i := range n {
		word := fmt.Sprintf("topic%c%c", 'a'+i%26, 'a'+i/26)
		index += fmt.Sprintf(`<li><a href="/book/%d.html">%s</a></li>`, i, word)
		files[fmt.Sprintf("book/%d.html", i)] = htmlPage(word, strings.Repeat("<p>The shelf holds a volume on "+word+".</p>", 1+i%7)+
			`<h2 id="more">More</h2><pre>`+word+"()</pre>")
	}
	files["index.html"] = htmlPage("Library", "<p>A library of volumes.</p><ul>"+index+"</ul>")
	return files
}

// samePlace makes answers comparable between servers on different ports.
const samePlace = "public_origin https://docs.example.com"

// everything returns what a ready site says, with its validators.
func everything(s *server) map[string]string {
	s.t.Helper()
	said := map[string]string{}
	for _, path := range []string{"/", "/book/3.html", "/book/3.md", "/index.md", "/llms.txt", "/llms-full.txt"} {
		r := s.get(path).expect(s.t, 200, "topicda")
		said[path] = r.Header.Get("ETag") + r.Body
	}
	said["get_site_info"] = s.call("get_site_info", "").expect(s.t, 200, "Library").Body
	for tool, input := range map[string]string{"list_pages": `{"limit": 100}`, "search_docs": `{"query": "shelf volume topicda"}`} {
		said[tool] = s.call(tool, input).expect(s.t, 200, "/book/3.html").Body
	}
	return said
}

func expectSame(t *testing.T, got, want map[string]string) {
	t.Helper()
	for name := range want {
		if got[name] != want[name] {
			t.Errorf("%s differs from an undisturbed run's:\n%.600s\nwant:\n%.600s", name, got[name], want[name])
		}
	}
}

// traffic keeps asking for pages, twins and tools until it is stopped. Every answer that comes must be right.
type traffic struct {
	// mayFail is set while the server or the upstream is meant to be down. Epoch counts such times.
	mayFail atomic.Bool
	epoch   atomic.Int64
	count   atomic.Int64
	stop    func()
}

func startTraffic(s *server, pages int) *traffic {
	tr, done := new(traffic), make(chan struct{})
	var workers sync.WaitGroup
	tr.stop = sync.OnceFunc(func() { close(done); workers.Wait() })
	s.t.Cleanup(tr.stop)
	client := newClient(insider)
	for worker := range 2 {
		workers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(worker)))
			for {
				select {
				case <-done:
					return
				case <-time.After(5 * time.Millisecond):
				}
				i := random.IntN(pages)
				word := fmt.Sprintf("topic%c%c", 'a'+i%26, 'a'+i/26)
				requests := [][4]string{
					{"GET", fmt.Sprintf("/book/%d.html", i), "", word + "()</pre></main></body></html>"},
					{"GET", fmt.Sprintf("/book/%d.md", i), "", word + "()\n```"},
					{"POST", "/_webmcp/call/get_page", fmt.Sprintf(`{"routePath": "/book/%d"}`, i), word + "()"},
					{"POST", "/_webmcp/call/search_docs", `{"query": "` + word + `"}`, fmt.Sprintf(`"/book/%d.html`, i)},
				}
				request := requests[random.IntN(len(requests))]
				epoch, excused := tr.epoch.Load(), tr.mayFail.Load()
				r := send(client, request[0], s.URL+request[1], request[2])
				// With or without this module, Caddy drops a connection that arrives in the instant of a reload.
				for try := 0; r.Status == 0 && try < 5; try++ {
					r = send(client, request[0], s.URL+request[1], request[2])
				}
				excused = excused || tr.epoch.Load() != epoch
				if strings.Contains(r.Body, `"partial":true`) {
					continue // a search that says so may lack the page
				}
				if ok := r.Err == nil && r.Status == 200; ok && !strings.Contains(r.Body, request[3]) || !ok && !excused {
					s.t.Errorf("%s %s: %d %v %.300s", request[1], request[2], r.Status, r.Err, r.Body)
					return
				}
				tr.count.Add(1)
			}
		})
	}
	return tr
}

// during excuses failures, though not wrong answers, while disturb runs.
func (tr *traffic) during(disturb func()) {
	tr.mayFail.Store(true)
	tr.epoch.Add(1)
	disturb()
	tr.mayFail.Store(false)
}

// flow waits until more requests have been answered.
func (tr *traffic) flow(t *testing.T, requests int64) {
	t.Helper()
	goal := tr.count.Load() + requests
	eventually(t, "traffic flows", func() bool { return tr.count.Load() >= goal || t.Failed() })
}

var damages = map[string]func(path string, data []byte) error{
	"truncated": func(path string, data []byte) error { return os.Truncate(path, int64(len(data)/2)) },
	"deleted":   func(path string, _ []byte) error { return os.RemoveAll(filepath.Dir(path)) },
	"garbled": func(path string, data []byte) error {
		for i := len(data) * 3 / 4; i < len(data); i += 7 {
			data[i] ^= 0x55
		}
		return os.WriteFile(path, data, 0o600)
	},
	"of another format": func(path string, data []byte) error {
		if len(data) > 0 {
			data[0]++
		}
		return os.WriteFile(path, data, 0o600)
	},
}

func damageCache(s *server, damage func(string, []byte) error) {
	for _, path := range cacheFiles(s.t, s, "") {
		if data, err := os.ReadFile(path); err == nil {
			_ = damage(path, data) // the server may have replaced the file meanwhile
		}
	}
}

// undisturbed returns a site, and what a server that nothing happens to says of it.
func undisturbed(t *testing.T, pages int) (*upstream, map[string]string) {
	u := startFiles(t, library(pages))
	s := startProxy(t, u, samePlace)
	s.waitReady()
	defer s.kill()
	return u, everything(s)
}
