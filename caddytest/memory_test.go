package caddytest

import (
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// largePage returns a page of about size bytes, of words that compress no better than prose does.
func largePage(title string, size int) string {
	random := rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(title)))))
	var body strings.Builder
	for n := 0; body.Len() < size; n++ {
		if n%20 == 0 {
			fmt.Fprintf(&body, "<h2>Release %d</h2>", n/20)
		}
		body.WriteString("<p>")
		for range 30 {
			body.WriteString(strconv.FormatInt(random.Int64N(1+random.Int64N(30_000)), 36) + " ")
		}
		body.WriteString("<code>fixed</code></p>")
	}
	return htmlPage(title, body.String()+"<p>The end of "+title+".</p>")
}

const cleartextHTTP2 = "{\nservers {\nprotocols h1 h2c\n}\n}\n"

// stall opens n responses at once and reads none, until the returned function is called. HTTP/2's window makes the
// server wait after a few kilobytes, where a socket's buffers would take megabytes. Headers may use {n}.
func (s *server) stall(n int, path string, header ...string) (hangUp func()) {
	transport := &http.Transport{Protocols: new(http.Protocols), DisableCompression: true, HTTP2: &http.HTTP2Config{MaxReceiveBufferPerStream: 16 << 10}}
	transport.Protocols.SetUnencryptedHTTP2(true)
	bodies := make([]io.Closer, n)
	var requests sync.WaitGroup
	for i := range n {
		requests.Go(func() {
			response, err := openResponse(&http.Client{Transport: transport}, "GET", s.URL+path, "",
				strings.Split(strings.ReplaceAll(strings.Join(header, "\n"), "{n}", strconv.Itoa(i+1)), "\n")...)
			if err != nil {
				s.t.Errorf("%s: %v", path, err)
				return
			}
			if bodies[i] = response.Body; response.StatusCode != http.StatusOK && response.StatusCode != http.StatusServiceUnavailable {
				s.t.Errorf("%s: status %d", path, response.StatusCode)
			}
		})
	}
	requests.Wait()
	return func() {
		for _, body := range bodies {
			if body != nil {
				body.Close()
			}
		}
		transport.CloseIdleConnections()
	}
}

var heapAlloc = regexp.MustCompile(`# HeapAlloc = (\d+)`)

// liveHeap returns the megabytes that the server holds.
func (s *server) liveHeap() int {
	s.admin("GET", "/debug/pprof/heap?gc=1", "") // A sync.Pool is emptied by the second collection.
	size, _ := strconv.Atoi(heapAlloc.FindStringSubmatch(s.admin("GET", "/debug/pprof/heap?gc=1&debug=1", ""))[1])
	return size >> 20
}

func TestStalledReadersStayWithinTheBudget(t *testing.T) {
	t.Parallel()
	files := manual()
	files["reference.html"] = largePage("Changelog", 700<<10)
	files["dense.html"] = htmlPage("Dense", strings.Repeat("<br>", 900_000))
	s := newServer(t, "root", writeFiles(t, files))
	s.env = []string{"GOMEMLIMIT=128MiB"} // for a budget of 32
	s.configure(cleartextHTTP2 + "http://localhost:{port} {\nwebmcp {\ndisable search_docs\n}\nroot * {root}\nfile_server\n}")
	s.start()
	s.waitReady()
	s.get("/dense.md").expect(t, 422, "memory limit")
	idle := s.liveHeap()
	for _, c := range []struct{ path, header string }{
		{"/reference.html", "Accept-Encoding: gzip"},
		{"/reference.html", "Accept-Encoding: gzip\nAuthorization: Bearer {n}"}, // never cached
		{"/reference.md", "X-Api-Key: {n}"},                                     // fetched whole for each
		{"/llms-full.txt", "Accept-Encoding: zstd"},
	} {
		hangUp := s.stall(60, c.path, c.header)
		if held := s.liveHeap() - idle; held > 32 {
			t.Errorf("%s with %q: %d MB are held", c.path, c.header, held)
		}
		s.get("/reference.html", "Authorization: Bearer other").expect(t, 200, "/_webmcp/bootstrap", "The end of Changelog.</p></main></body></html>")
		s.get("/reference.md").expect(t, 200, "The end of Changelog.")
		s.get("/llms-full.txt").expect(t, 200, "The end of Changelog.", "paraffin")
		hangUp()
	}

	// A twin holds its origin, so these share no body. They fill the pool, and are cut off for those who wait.
	defer s.stall(8, "/reference.md", "Host: localhost:{n}")()
	s.get("/reference.md", "Host: localhost:99").expect(t, 200, "The end of Changelog.")
}
