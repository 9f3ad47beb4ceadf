package inject

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

func TestWhatWasFlushedArrivesDuringAPause(t *testing.T) {
	for _, until := range []string{"</title>", "</head>", "<p>High"} {
		for _, c := range []coding.Coding{coding.Identity, coding.Brotli} {
			cut, resume := strings.Index(plain, until)+len(until), make(chan struct{})
			f := newHarness(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header()["Content-Type"], w.Header()["Content-Encoding"] = []string{"text/html"}, []string{string(c)}
				encoder := coding.NewWriter(w, c)
				defer encoder.Close()
				_, _ = io.WriteString(encoder, plain[:cut])
				_ = encoder.Flush()
				w.(http.Flusher).Flush()
				<-resume
				_, _ = io.WriteString(encoder, plain[cut:])
			})
			resp, err := f.open("/", "Accept-Encoding: gzip")
			if err != nil {
				t.Fatal(err)
			}
			body, _ := gzip.NewReader(resp.Body)
			early := make([]byte, strings.Index(tagged, until)+len(until))
			_, _ = io.ReadFull(body, early)
			close(resume)
			rest, _ := io.ReadAll(body)
			resp.Body.Close()
			same(t, "body", string(early)+string(rest), tagged)
		}
	}
}

// pause sends what has been buffered, as the timer does when the upstream is slow.
func pause(w http.ResponseWriter) {
	res := w.(*response)
	res.mu.Lock()
	defer res.mu.Unlock()
	_ = res.flush()
}

func TestSlowPageIsCachedToo(t *testing.T) {
	newHarness(t, bare(func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["Etag"], w.Header()["Content-Length"] = []string{`"1"`}, []string{strconv.Itoa(len(plain))}
		_, _ = io.WriteString(w, plain[:60])
		pause(w)
		_, _ = io.WriteString(w, plain[60:])
	})).expect("/", nil, Streamed, ByValidator)
}

func TestBrokenTransferStaysBroken(t *testing.T) {
	gzipped := encoded(plain, coding.Gzip)
	for name, upstream := range map[string]http.HandlerFunc{
		"abort": func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, plain[:60])
			panic(http.ErrAbortHandler)
		},
		"short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "500")
			_, _ = io.WriteString(w, plain)
		},
		"short after a pause": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "500")
			_, _ = io.WriteString(w, plain)
			pause(w)
		},
		"cut coding after a pause": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			encoder := coding.NewWriter(w, coding.Gzip)
			_, _ = io.WriteString(encoder, plain)
			_ = encoder.Flush()
			pause(w)
			_, _ = io.WriteString(w, gzipped[:3])
		},
	} {
		f := newHarness(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Content-Type"], w.Header()["Etag"] = []string{"text/html"}, []string{`"1"`}
			upstream(w, r)
		})
		resp, err := f.open("/")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if _, err := io.ReadAll(resp.Body); err == nil {
			t.Errorf("%s: the page looks complete", name)
		}
		resp.Body.Close()
		same(t, name+": variants", f.in.cache.variants.EstimatedSize(), 0)
	}
}

func TestErrorAfterStreamingAborts(t *testing.T) {
	defer func() { same(t, "panic", recover(), any(http.ErrAbortHandler)) }()
	_ = direct(t, testConfig(), httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/", nil),
		func(w http.ResponseWriter, _ *http.Request) error {
			_, _ = io.WriteString(w, plain)
			pause(w)
			return errors.New("too late for an error page")
		})
}

func TestPagesPastTheLimitAreStreamed(t *testing.T) {
	tail := strings.Repeat(" ", maxPage)
	for _, c := range []coding.Coding{coding.Identity, coding.Zstd} {
		r := newHarness(t, serve(encoded(plain+tail, c), "Content-Encoding: "+string(c))).get("/")
		same(t, "body", r.text, tagged+tail)
		same(t, "outcome", r.outcome, Streamed)
	}
}

func TestTrailers(t *testing.T) {
	for _, paused := range []bool{false, true} {
		for announced, name := range map[string]string{"Took": "Took", "": http.TrailerPrefix + "Took"} {
			f := newHarness(t, func(w http.ResponseWriter, _ *http.Request) {
				if announced != "" {
					w.Header().Set("Trailer", announced)
				}
				_, _ = io.WriteString(w, plain)
				if paused {
					pause(w)
				}
				w.Header().Set(name, "1ms")
			})
			r := f.get("/")
			same(t, "body", r.text, tagged)
			same(t, "trailer", r.Trailer.Get("Took"), "1ms")
		}
	}
}
