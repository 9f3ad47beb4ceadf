package caddytest

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// memoryCap is what a small container allows.
const memoryCap = 512 << 20

// enforceCap kills the running process, as a container would, if its memory passes the cap. It reads Linux's count of
// anonymous memory, since mapped files are dropped before a process is killed. Wait returns the peak, once it has ended.
func (s *server) enforceCap() (wait func() int) {
	process, exited, peak := s.process.Process, s.exited, make(chan int, 1)
	go func() {
		most := 0
		defer func() { peak <- most }()
		for {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
			_, rest, _ := strings.Cut(string(status), "RssAnon:")
			var kilobytes int
			_, _ = fmt.Sscan(rest, &kilobytes) // The process may have ended.
			if most = max(most, kilobytes<<10); most > memoryCap {
				s.t.Errorf("killed at %d MiB", most>>20)
				_ = process.Kill()
				return
			}
			select {
			case <-exited:
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	return func() int { return <-peak }
}

// crowd sends 200 requests at once. Each must be answered in full, or refused for now.
func (s *server) crowd(method, path, body string, header ...string) {
	var requests sync.WaitGroup
	for range 200 {
		requests.Go(func() {
			response, err := openResponse(loopback, method, s.URL+path, body, header...)
			if err == nil {
				_, err = io.Copy(io.Discard, response.Body)
				response.Body.Close()
				if !slices.Contains([]int{200, 413, 503}, response.StatusCode) {
					err = fmt.Errorf("status %d", response.StatusCode)
				}
			}
			if err != nil {
				s.t.Errorf("%s: %v", path, err)
			}
		})
	}
	requests.Wait()
}

// overloads returns loads that each once took more memory than the cap.
func overloads(s *server) map[string]func() {
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_page","arguments":{"routePath":"/changelog"}}}`
	stall := func(path string, header ...string) func() {
		return func() { defer s.stall(200, path, header...)(); time.Sleep(time.Second) }
	}
	return map[string]func(){
		"cold pages":    func() { s.reload(""); s.crowd("GET", "/changelog.html", "", "Accept-Encoding: gzip, br, zstd") },
		"private twins": func() { s.crowd("GET", "/changelog.md", "", "X-Api-Key: 1", "Accept-Encoding: gzip") },
		"huge get_page": func() { s.crowd("POST", "/_webmcp/call/get_page", `{"routePath": "/huge/1.html"}`) },
		"batches": func() {
			s.crowd("POST", "/_webmcp/mcp", "["+strings.Repeat(call+",", 2000)+call+"]", "Content-Type: application/json", "Accept: application/json, text/event-stream")
		},
		"stalled pages":     stall("/changelog.html", "Accept-Encoding: zstd", "Authorization: Bearer {n}"),
		"stalled twins":     stall("/changelog.md", "Accept-Encoding: identity"),
		"stalled llms-full": stall("/llms-full.txt", "Accept-Encoding: zstd"),
	}
}

// TestSoak mixes faults and overloads under traffic, on a site with huge pages, for as long as WEBMCP_SOAK says, such
// as 10m, and at least until each has happened. Without the race detector, whose own memory is larger, it enforces the cap.
func TestSoak(t *testing.T) {
	duration, err := time.ParseDuration(os.Getenv("WEBMCP_SOAK"))
	if err != nil {
		t.Skip("set WEBMCP_SOAK to a duration")
	}
	info, _ := debug.ReadBuildInfo()
	capped := !slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	const pages = 200
	files := library(pages)
	large := map[string]int{"changelog.html": 3900 << 10, "huge/1.html": 200 << 10}
	for i := 1; i <= 4 && capped; i++ {
		large[fmt.Sprintf("huge/%d.html", i)] = 15 << 20
	}
	for _, name := range slices.Sorted(maps.Keys(large)) {
		files[name] = largePage(name, large[name])
		files["index.html"] = strings.Replace(files["index.html"], "</main>", links("/"+name)+"</main>", 1)
	}
	u := startFiles(t, files)
	s := newServer(t, "upstream", u.Address)
	options := samePlace + "\ncrawl {\nrefresh 1s\n}"
	if !capped {
		options += "\nmemory 200KB" // so that memory does not hide the disk
	}
	s.env = []string{fmt.Sprint("GOMEMLIMIT=", memoryCap*9/10)} // as Caddy would set it
	s.configure(cleartextHTTP2 + "http://localhost:{port} {\nwebmcp {\n" + options + "\n}\nreverse_proxy {upstream}\n}")
	var peaks []func() int
	start := func() {
		if s.start(); capped {
			peaks = append(peaks, s.enforceCap())
		}
	}
	start()
	s.refresh()
	want, tr, random := everything(s), startTraffic(s, pages), rand.New(rand.NewPCG(4, 2))

	faults := map[string]func(){"reload": func() { s.reload("") }, "kill": func() { tr.during(func() { s.kill(); start() }) }}
	for name, damage := range damages {
		faults["cache "+name] = func() {
			tr.during(func() { // Damage that goes on during a repair makes search answer 503.
				damageCache(s, damage)
				eventually(t, "search is repaired", func() bool { return s.call("search_docs", `{"query": "shelf"}`).Status == http.StatusOK })
			})
		}
	}
	for name, outage := range outages {
		faults["upstream "+name] = func() {
			tr.during(func() {
				u.handle(func(w http.ResponseWriter, r *http.Request) bool { outage(w, r); return true })
				time.Sleep(time.Duration(random.IntN(1500)) * time.Millisecond)
				u.handle(nil)
			})
		}
	}
	maps.Copy(faults, overloads(s))
	names, rounds := slices.Sorted(maps.Keys(faults)), 0
	for end := time.Now().Add(duration); (rounds < len(names) || time.Now().Before(end)) && !t.Failed(); rounds++ {
		if rounds%len(names) == 0 {
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		}
		t.Log(names[rounds%len(names)])
		faults[names[rounds%len(names)]]()
		tr.flow(t, 1+random.Int64N(200))
		u.drain()
	}
	tr.stop()
	s.refresh()
	expectSame(t, everything(s), want)
	t.Logf("%d faults, %d requests, %v goroutines, %v open files", rounds, tr.count.Load(), s.metric("go_goroutines"), s.metric("process_open_fds"))
	s.kill()
	for _, peak := range peaks {
		t.Logf("a process peaked at %d MiB", peak()>>20)
	}
}
