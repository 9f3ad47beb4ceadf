package caddytest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

var allCodings = []coding.Coding{coding.Identity, coding.Gzip, coding.Brotli, coding.Zstd}

// responseScenarios hold in every one of proxySetups.
var responseScenarios = map[string]func(trial){
	"any coding, asked for or not": func(p trial) {
		for _, from := range allCodings {
			p.serves(sending(inCoding(tidePage, from), "Content-Encoding: "+string(from)))
			for _, to := range allCodings {
				r := p.get("Accept-Encoding: " + string(to))
				if r.expectTagged(p.T, tidePage); r.Header.Get("Content-Encoding") != string(to) {
					p.Errorf("asked for %q, got %q", to, r.Header["Content-Encoding"])
				}
			}
		}
	},
	"unknown coding": untouched(tidePage, nil, "Content-Encoding: compress"),
	"corrupt coding": untouched(inCoding(tidePage, coding.Gzip)[:90], []string{"Accept-Encoding: gzip"}, "Content-Encoding: gzip"),
	"no-transform":   untouched(tidePage, []string{"Accept-Encoding: gzip"}, "Cache-Control: no-transform"),
	"attachment":     untouched(tidePage, nil, "Content-Disposition: attachment"),
	"htmx":           untouched("<li>One</li>", []string{"HX-Request: true"}),
	"Turbo frame":    untouched(tidePage, []string{"Turbo-Frame: main"}),
	"pjax":           untouched("<title>Tides</title><p>One", []string{"X-PJAX: true"}),
	"fetched":        untouched("<li>One</li>", []string{"Sec-Fetch-Dest: empty"}),
	"sandbox":        untouched(tidePage, nil, "Content-Security-Policy: sandbox allow-scripts"),
	"no scripts":     untouched(tidePage, nil, "Content-Security-Policy: script-src 'none'"),
	"opted out":      untouched(tidePage, nil, "Permissions-Policy: tools=()"),

	"no stated type": func(p trial) {
		p.serves(func(w http.ResponseWriter, _ *http.Request) {
			w.Header()["Content-Type"] = nil
			fmt.Fprint(w, tidePage)
		})
		p.get().expectTagged(p.T, tidePage)
	},
	"GET, then HEAD": func(p trial) {
		p.serves(sending(tidePage, `Etag: "1"`, lastModified))
		for _, accept := range []string{"Accept-Encoding: identity", "Accept-Encoding: gzip, br"} {
			page, head := p.get(accept), send(loopback, "HEAD", p.url, "", accept)
			expectSameHeaders(p.T, head, page, slices.DeleteFunc(slices.Collect(maps.Keys(page.Header)), func(name string) bool {
				return name == "Date" || name == "Content-Length"
			})...)
			if length := head.Header.Get("Content-Length"); length != "" && length != strconv.Itoa(len(page.Body)) {
				p.Errorf("HEAD says %s bytes of %d", length, len(page.Body))
			}
		}
	},
	"WebSocket": func(p trial) {
		p.serves(func(w http.ResponseWriter, _ *http.Request) {
			conn, rw, _ := http.NewResponseController(w).Hijack()
			defer conn.Close()
			fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
			line, _ := rw.ReadString('\n')
			fmt.Fprint(conn, line)
		})
		request, _ := http.NewRequest(http.MethodGet, p.url, nil)
		request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}}
		response, err := newClient("127.0.0.1").Do(request)
		if err != nil || response.StatusCode != http.StatusSwitchingProtocols {
			p.Fatal(response, err)
		}
		defer response.Body.Close()
		fmt.Fprint(response.Body.(io.Writer), "<html>\n")
		if echo, _ := bufio.NewReader(response.Body).ReadString('\n'); echo != "<html>\n" {
			p.Errorf("got %q", echo)
		}
	},
	"204": func(p trial) {
		p.serves(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(http.StatusNoContent)
		})
		p.get().expect(p.T, http.StatusNoContent)
	},
	"304 for a file": func(p trial) {
		p.serves(sending("{}", "Content-Type: application/json", `Etag: "1"`))
		for range 2 {
			p.get(`If-None-Match: "1"`).expect(p.T, http.StatusNotModified).expectHeader(p.T, "Etag", `"1"`)
		}
	},
	"103 before the 200": func(p trial) {
		hinted := make(chan struct{})
		p.serves(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Link", "</a.css>; rel=preload")
			w.WriteHeader(http.StatusEarlyHints)
			<-hinted
			sending(tidePage)(w, r)
		})
		ctx, cancel := context.WithTimeout(p.Context(), time.Minute)
		defer cancel()
		request, _ := http.NewRequestWithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			Got1xxResponse: func(int, textproto.MIMEHeader) error { close(hinted); return nil },
		}), http.MethodGet, p.url, nil)
		p.do(request).expectTagged(p.T, tidePage)
	},
	"one event, then silence": func(p trial) { p.arrivesEarly("text/event-stream", "data: one\n\n", "one") },
	"the head, then a pause": func(p trial) {
		p.arrivesEarly("text/html", "<!doctype html><head><title>T</title></head>", "</script></head>")
	},
	"half a head, then a pause": func(p trial) {
		p.arrivesEarly("text/html", `<!doctype html><head><link rel="stylesheet" href="a.css">`, "a.css")
	},
	"trailers": func(p trial) {
		p.serves(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Trailer", "Took")
			fmt.Fprint(w, tidePage)
			w.Header().Set("Took", "1ms")
		})
		for range 2 {
			request, _ := http.NewRequest(http.MethodGet, p.url, nil)
			r := p.do(request).expectHeader(p.T, "Trailing-Took", "1ms")
			r.expectTagged(p.T, tidePage)
		}
	},
	"Range on a cold cache": func(p trial) {
		p.serves(sending(tidePage, `Etag: "1"`, lastModified))
		p.get("Range: bytes=0-499").expectTagged(p.T, tidePage)
		page := p.get()
		page.expectTagged(p.T, tidePage)
		for _, validator := range []string{`"1"`, page.Header.Get("Etag"), page.Header.Get("Last-Modified")} {
			p.get("Range: bytes=500-", "If-Range: "+validator).expectTagged(p.T, tidePage)
		}
	},
	"Range of a download": func(p trial) {
		p.serves(sending(strings.Repeat("0123456789", 200_000), "Content-Type: application/zip"))
		for range 2 {
			if r := p.get("Range: bytes=12-14").expect(p.T, http.StatusPartialContent); r.Body != "234" {
				p.Errorf("got %.20q", r.Body)
			}
		}
	},
	"revalidation": func(p trial) {
		for _, validator := range []string{`Etag: "1"`, lastModified} {
			p.serves(sending(tidePage, validator))
			page := p.get("Accept-Encoding: gzip").expectHeader(p.T, "Vary", "Accept-Encoding, Accept")
			again := p.get("Accept-Encoding: gzip", "If-None-Match: "+page.Header.Get("Etag")).expect(p.T, http.StatusNotModified)
			expectSameHeaders(p.T, again, page, "Etag", "Vary", "Link", "Permissions-Policy")
		}
	},
	"validators from before": func(p trial) {
		p.serves(sending(tidePage, `Etag: "1"`, lastModified))
		p.get(`If-None-Match: "1"`).expectTagged(p.T, tidePage)
		p.get(strings.Replace(lastModified, "Last-Modified", "If-Modified-Since", 1)).expectTagged(p.T, tidePage)
	},
	"remembered, then changed": func(p trial) {
		var confirmed atomic.Bool
		p.serves(func(w http.ResponseWriter, r *http.Request) {
			confirmed.Store(r.Header.Get("If-None-Match") == `"1"`)
			sending(tidePage, `Etag: "1"`, lastModified)(w, r)
		})
		page := p.get("Accept-Encoding: gzip, br")
		for range 3 {
			r := p.get("Accept-Encoding: gzip, br", "Cookie: _ga=1")
			r.expectTagged(p.T, tidePage)
			expectSameHeaders(p.T, r, page, "Etag", "Vary", "Link", "Permissions-Policy", "Content-Type", "Last-Modified", "Server", "Via")
		}
		if !confirmed.Load() {
			p.Error("the upstream was not asked conditionally")
		}
		p.serves(sending(tidePage+"<p>New", `Etag: "2"`))
		p.get("Accept-Encoding: gzip, br").expectTagged(p.T, tidePage+"<p>New")
	},
	"the upstream dies halfway": func(p trial) {
		for _, length := range []string{strconv.Itoa(len(tidePage)), ""} {
			p.serves(func(w http.ResponseWriter, _ *http.Request) {
				if w.Header().Set("Etag", `"1"`); length != "" {
					w.Header().Set("Content-Length", length)
				}
				fmt.Fprint(w, tidePage[:900])
				w.(http.Flusher).Flush()
				panic(http.ErrAbortHandler)
			})
			if r := p.get("Accept-Encoding: gzip"); r.Err == nil {
				p.Errorf("a short page looks complete: %d, %d bytes", r.Status, len(r.Body))
			}
		}
		p.serves(sending(tidePage, `Etag: "1"`))
		p.get("Accept-Encoding: gzip").expectTagged(p.T, tidePage)
	},
	"Permissions-Policy": func(p trial) {
		p.serves(sending(tidePage, "Permissions-Policy: camera=()", "Permissions-Policy: usb 'none'", `Permissions-Policy: tools=(self "https://own.example")`))
		const want = `camera=(), tools=(self "https://own.example" "https://agent.example")`
		if got := p.get().Header["Permissions-Policy"]; !slices.Equal(got, []string{want}) {
			p.Errorf("got %q", got)
		}
	},

	"head in disguise":  placed(`<!doctype html><!-- <head></head> --><HEAD><title></head></title><script>"</head>"</script><meta content="</head>">@</HEAD><p>x`),
	"no head":           placed("<!doctype html>@<p>x"),
	"no end of head":    placed("<!doctype html><html><head><title>T</title>@<body>x"),
	"mark, prolog, NUL": placed("\ufeff<?xml version=\"1.0\"?>\n<!DOCTYPE html><head><title>\x00</title>@</head>\x00x"),
	"XHTML":             placed(`<html xmlns="http://www.w3.org/1999/xhtml"><head><title/>@</head><body/></html>`, "application/xhtml+xml"),
	"base":              placed(`<!doctype html><head>@<base href="https://cdn.example/"></head>`),
}

// do sends a request. Trailers join the reply's headers, with Trailing- before their names.
func (p trial) do(request *http.Request) reply {
	response, err := loopback.Do(request)
	if err != nil {
		p.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	for name, values := range response.Trailer {
		response.Header["Trailing-"+name] = values
	}
	return reply{response.StatusCode, response.Header, string(body), err}
}
