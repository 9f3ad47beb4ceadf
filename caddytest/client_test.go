package caddytest

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// reply is a whole response, with its body as it came. Err is set if the connection broke.
type reply struct {
	Status int
	Header http.Header
	Body   string
	Err    error
}

// newClient reaches every host name on loopback, from the address from, and neither follows redirects nor decompresses.
func newClient(from string, certificates ...tls.Certificate) *http.Client {
	dialer := net.Dialer{LocalAddr: &net.TCPAddr{IP: net.ParseIP(from)}}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DisableCompression: true, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 16,
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true, Certificates: certificates},
			DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
				_, port, _ := net.SplitHostPort(address)
				return dialer.DialContext(ctx, network, "127.0.0.1:"+port)
			},
		},
	}
}

var loopback = newClient("127.0.0.1")

// openResponse makes a request with headers written as "Name: value".
func openResponse(client *http.Client, method, url, body string, header ...string) (*http.Response, error) {
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	for _, line := range header {
		name, value, _ := strings.Cut(line, ": ")
		if request.Header.Add(name, value); name == "Host" {
			request.Host = value
		}
	}
	return client.Do(request)
}

// send is openResponse, with the whole body read.
func send(client *http.Client, method, url, body string, header ...string) reply {
	response, err := openResponse(client, method, url, body, header...)
	if err != nil {
		return reply{Err: err}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text), err}
}

// request takes a path on s.URL or a whole URL, and fails the test if the connection breaks.
func (s *server) request(method, url, body string, header ...string) reply {
	s.t.Helper()
	if strings.HasPrefix(url, "/") {
		url = s.URL + url
	}
	r := send(loopback, method, url, body, header...)
	if r.Err != nil {
		s.t.Fatalf("%s %s: %v", method, url, r.Err)
	}
	return r
}

func (s *server) get(url string, header ...string) reply {
	s.t.Helper()
	return s.request("GET", url, "", header...)
}

// call posts to a built-in tool of the site at /. The name may end in ?page=...
func (s *server) call(tool, input string, header ...string) reply {
	s.t.Helper()
	return s.request("POST", "/_webmcp/call/"+tool, input, header...)
}

// decode returns the JSON of a 200.
func decode[T any](t *testing.T, r reply) (value T) {
	t.Helper()
	if r.Status != http.StatusOK {
		t.Fatalf("status %d: %s", r.Status, r.Body)
	}
	if err := json.Unmarshal([]byte(r.Body), &value); err != nil {
		t.Fatalf("%v in %s", err, r.Body)
	}
	return value
}

// expect checks the status, and that the body holds each text; or lacks it, if it begins with "!".
func (r reply) expect(t *testing.T, status int, texts ...string) reply {
	t.Helper()
	if r.Status != status || r.Err != nil {
		t.Errorf("status %d (error: %v), want %d; body: %.500s", r.Status, r.Err, status, r.Body)
		return r
	}
	for _, text := range texts {
		if plain, unwanted := strings.CutPrefix(text, "!"); strings.Contains(r.Body, plain) == unwanted {
			t.Errorf("want %q in: %.2000s", text, r.Body)
		}
	}
	return r
}

// startUpstream serves handler on loopback until the test ends, and returns its host and port.
func startUpstream(t *testing.T, handler http.HandlerFunc) string {
	upstream := httptest.NewServer(handler)
	t.Cleanup(func() {
		upstream.CloseClientConnections()
		upstream.Close()
	})
	return upstream.Listener.Addr().String()
}

// htmlPage returns a small, well-formed page.
func htmlPage(title, body string) string {
	return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>` + title + `</title></head><body><main><h1>` +
		title + `</h1>` + body + `</main></body></html>`
}
