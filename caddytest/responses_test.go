package caddytest

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// proxySetups are Caddyfile sites that serve an upstream's pages under /docs/.
var proxySetups = map[string]string{
	"bare":            "http://localhost:PORT {\nwebmcp OPTIONS\nreverse_proxy {upstream}\n}",
	"encode after":    "http://localhost:PORT {\nwebmcp OPTIONS\nencode zstd gzip\nreverse_proxy {upstream}\n}",
	"encode before":   "http://localhost:PORT {\nencode zstd gzip\nheader X-Site docs\nhandle {\nwebmcp OPTIONS\nreverse_proxy {upstream}\n}\n}",
	"deferred header": "http://localhost:PORT {\nlog {\noutput discard\n}\nheader {\n-Server\nX-Frame-Options DENY\n}\nwebmcp OPTIONS\nreverse_proxy {upstream}\n}",
	"HTTP/2":          "https://docs.localhost:PORT {\nwebmcp OPTIONS\nreverse_proxy {upstream} {\nheader_up Host {upstream}\n}\n}",
	"nested":          "http://localhost:PORT {\nwebmcp\nhandle_path /docs/* {\nwebmcp OPTIONS\nrewrite * /docs{uri}\nreverse_proxy {upstream}\n}\n}",
}

// A trial is one scenario's view of one set-up.
type trial struct {
	*testing.T
	url    string
	answer *atomic.Pointer[http.HandlerFunc]
}

// serves sets what the upstream does.
func (p trial) serves(handler http.HandlerFunc) { p.answer.Store(&handler) }

func (p trial) get(header ...string) reply { return send(loopback, "GET", p.url, "", header...) }

// sending returns an upstream that has one HTML page, unless the headers say otherwise.
func sending(body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		set := http.Header{}
		for _, line := range header {
			name, value, _ := strings.Cut(line, ": ")
			set.Add(name, value)
		}
		maps.Copy(w.Header(), set)
		modified, _ := http.ParseTime(set.Get("Last-Modified"))
		http.ServeContent(w, r, "", modified, strings.NewReader(body))
	}
}

var (
	injectedTag = regexp.MustCompile(`<script src="[^"]*/_webmcp/bootstrap[^"]*" defer=""[^>]*></script>`)
	// tidePage is long enough for encode to compress.
	tidePage = htmlPage("Tides", strings.Repeat("<p>High water follows the moon.</p>", 60))
)

const lastModified = "Last-Modified: Tue, 01 Sep 2026 10:00:00 GMT"

func inCoding(body string, c coding.Coding) string {
	return string(coding.Encode([]byte(body), c, coding.Fast))
}

// expectTagged wants a 200 that is page with one tag added, and returns the tag's offset.
func (r reply) expectTagged(t *testing.T, page string) int {
	t.Helper()
	body, err := coding.Decode([]byte(r.Body), r.Header.Get("Content-Encoding"), 1<<24)
	tags := injectedTag.FindAllIndex(body, -1)
	if r.Err != nil || err != nil || r.Status != http.StatusOK || len(tags) != 1 || string(injectedTag.ReplaceAll(body, nil)) != page {
		t.Fatalf("status %d, %d tags, errors %v and %v, headers %v: %.600q", r.Status, len(tags), r.Err, err, r.Header, body)
	}
	return tags[0][0]
}

func expectSameHeaders(t *testing.T, got, want reply, names ...string) {
	t.Helper()
	for _, name := range names {
		if !slices.Equal(got.Header[name], want.Header[name]) {
			t.Errorf("%s is %q, but %q on the page", name, got.Header[name], want.Header[name])
		}
	}
}

// untouched returns a scenario in which the upstream's body comes through as it is.
func untouched(body string, request []string, header ...string) func(trial) {
	return func(p trial) {
		p.serves(sending(body, append(header, `Etag: "1"`)...))
		for range 2 {
			if r := p.get(request...); r.Body != body || r.Header.Get("Etag") != `"1"` || r.Header["Link"] != nil {
				p.Errorf("got %d, %v, %v: %.200q", r.Status, r.Err, r.Header, r.Body)
			}
		}
	}
}

// placed returns a scenario in which the tag goes where the page has an @, however the upstream splits it.
func placed(marked string, header ...string) func(trial) {
	return func(p trial) {
		page := strings.Replace(marked, "@", "", 1)
		for _, size := range []int{len(page), 7, 1} {
			p.serves(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", append(header, "text/html")[0])
				for part := range slices.Chunk([]byte(page), size) {
					_, _ = w.Write(part)
					w.(http.Flusher).Flush()
				}
			})
			if at := p.get("Accept-Encoding: gzip").expectTagged(p.T, page); at != strings.Index(marked, "@") {
				p.Errorf("in writes of %d, the tag is before %.40q", size, page[at:])
			}
		}
	}
}

// arrivesEarly has the upstream send a start and then stay silent until the client has read up to a text.
func (p trial) arrivesEarly(contentType, start, until string) {
	p.serves(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, start)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	client := *loopback
	client.Timeout = time.Minute
	response, err := client.Get(p.url)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	for got := ""; !strings.Contains(got, until); {
		part := make([]byte, 1024)
		n, err := response.Body.Read(part)
		if got += string(part[:n]); err != nil {
			p.Fatalf("%v after %q", err, got)
		}
	}
}

func TestResponses(t *testing.T) {
	var answer atomic.Pointer[http.HandlerFunc]
	upstream := startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/docs/case") {
			(*answer.Load())(w, r)
		} else {
			sending(tidePage)(w, r)
		}
	})
	setups := slices.Sorted(maps.Keys(proxySetups))
	var caddyfile, origins []string
	for i, name := range setups {
		site := strings.NewReplacer("PORT", fmt.Sprintf("{port%d}", i), "OPTIONS", "{\nexposed_to https://agent.example\n}").Replace(proxySetups[name])
		origin, _, _ := strings.Cut(site, " ")
		caddyfile, origins = append(caddyfile, site), append(origins, origin)
	}
	s := startCaddy(t, strings.Join(caddyfile, "\n"), "upstream", upstream)
	for i, setup := range setups {
		origin := s.expand(origins[i])
		eventually(t, "the site answers", func() bool { return send(loopback, "GET", origin+"/docs/", "").Err == nil })
		for j, scenario := range slices.Sorted(maps.Keys(responseScenarios)) {
			t.Run(setup+"/"+scenario, func(t *testing.T) {
				responseScenarios[scenario](trial{t, fmt.Sprintf("%s/docs/case%d", origin, j), &answer})
			})
		}
	}
}
