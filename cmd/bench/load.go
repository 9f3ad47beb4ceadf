package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Requests are a browser's, with an analytics cookie. They have no Sec-Fetch-Dest, which would spare us some work.
var (
	browser = []string{
		"Accept-Encoding: gzip, deflate, br, zstd", "Cookie: _ga=GA1.1.1794402231.1767225600",
		"User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36",
	}
	pageRequest  = append([]string{"Accept: text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"}, browser...)
	otherRequest = append([]string{"Accept: */*"}, browser...)
)

var client = &http.Client{
	Transport:     &http.Transport{DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// fetch returns the decoded body of a 200.
func (l *lab) fetch(method, address, target, body string, header ...string) ([]byte, error) {
	sent, contentEncoding, err := l.exchange(method, address, target, body, header)
	if err != nil {
		return nil, err
	}
	return coding.Decode(sent, contentEncoding, 1<<30)
}

func (l *lab) exchange(method, address, target, body string, header []string) (sent []byte, contentEncoding string, err error) {
	request, err := http.NewRequestWithContext(l.ctx, method, "http://"+address+target, strings.NewReader(body))
	if err != nil {
		return nil, "", err
	}
	for _, line := range header {
		name, value, _ := strings.Cut(line, ": ")
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := client.Do(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	if sent, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %.200q", method, request.URL, response.Status, sent)
	}
	return sent, response.Header.Get("Content-Encoding"), err
}

// A result is what one load measured.
type result struct {
	rate  float64 // requests a second
	bytes float64 // a response, with its header
	p99   float64 // milliseconds
}

// wrkScript asks for the listed paths in turn.
const wrkScript = `
local requests, turn = {}, 0
function init()
	for _, path in ipairs(paths) do requests[#requests + 1] = wrk.format("GET", path) end
end
function request()
	turn = turn % #requests + 1
	return requests[turn]
end
function done(summary, latency)
	local e = summary.errors
	print("RESULT", summary.requests, summary.duration, summary.bytes, latency:percentile(99),
		e.connect + e.read + e.write + e.status + e.timeout)
end
`

func (l *lab) load(address string, paths, header []string) (result, error) {
	var script strings.Builder
	script.WriteString("local paths = {\n")
	for _, path := range paths {
		fmt.Fprintf(&script, "%q,\n", route.Escape(path))
	}
	dir, err := l.folder("load.lua", script.String()+"}"+wrkScript)
	if err != nil {
		return result{}, err
	}
	args := []string{"-t1", "-c" + strconv.Itoa(l.connections), fmt.Sprint("-d", int(l.duration/time.Second)), "--timeout=20", "-sload.lua"}
	for _, line := range header {
		args = append(args, "-H", line)
	}
	wrk := exec.CommandContext(l.ctx, "wrk", append(args, "http://"+address)...)
	wrk.Dir = dir
	output, err := wrk.CombinedOutput()
	if err != nil {
		return result{}, fmt.Errorf("wrk: %w\n%s", err, output)
	}
	return parseLoad(output)
}

// parseLoad reads the line that wrkScript prints. A load with any failed request measures nothing.
func parseLoad(output []byte) (result, error) {
	var requests, microseconds, size, p99, failures float64
	_, figures, _ := bytes.Cut(output, []byte("RESULT"))
	if _, err := fmt.Sscan(string(figures), &requests, &microseconds, &size, &p99, &failures); err != nil || failures > 0 || requests == 0 {
		return result{}, fmt.Errorf("the load met errors:\n%s", output)
	}
	return result{requests / microseconds * 1e6, size / requests, p99 / 1000}, nil
}
