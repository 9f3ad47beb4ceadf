package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const upstreamDelay = 50 * time.Millisecond

func itself(value float64) float64 { return value }

// slowUpstream times an agent's requests against a plain page's, which is one round trip to the upstream.
func (l *lab) slowUpstream() error {
	origin, err := l.origin(withValidators)
	if err != nil {
		return err
	}
	var delay, requests atomic.Int64
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: origin})
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		time.Sleep(time.Duration(delay.Load()))
		proxy.ServeHTTP(w, r)
	}))
	defer upstream.Close()
	c, page, err := l.listingCaddy("reverse_proxy " + upstream.Listener.Addr().String())
	if err != nil {
		return err
	}
	delay.Store(int64(upstreamDelay)) // The crawl was spared it, to save time.
	plain, callers := agentRequest{"the page", route.Escape(page.RoutePath), "", "<"}, 0
	for _, r := range []agentRequest{
		{"twin", route.Escape(route.Twin(page.RoutePath)), "", "# "},
		toolCall("get_page", "routePath", page.RoutePath, `"markdown"`),
		toolCall("search_docs", "query", page.Title, `"link"`),
		{"llms.txt", "/llms.txt", "", "]("},
	} {
		for _, turn := range []string{"a new caller", "the same again"} {
			var made int64
			p, err := alternate(l.rounds, func() (float64, error) {
				if turn == "a new caller" {
					callers++
				}
				before := requests.Load()
				took, _, err := l.timeRequest(c, r, fmt.Sprint("X-Caller: ", callers))
				made = max(made, requests.Load()-before)
				return took, err
			}, func() (float64, error) {
				took, _, err := l.timeRequest(c, plain)
				return took, err
			})
			if err != nil {
				return err
			}
			p.print(fmt.Sprintf("%s, %s (%d requests)", r.name, turn, made), fmt.Sprint("a page, upstream takes ", upstreamDelay), "%.0f ms", itself, share)
		}
	}
	return nil
}

// fullText compares the CPU time of making llms-full.txt with that of sending it again.
func (l *lab) fullText() error {
	c, err := l.readyCaddy(fileServer(l.site.root))
	if err != nil {
		return err
	}
	// The file holds the origin, so one under another port has to be made anew.
	port := 0
	cpu := func(times int) (float64, error) {
		const series = "process_cpu_seconds_total"
		before, err := l.metric(c, series)
		for i := 0; i < times && err == nil; i++ {
			_, _, err = l.timeRequest(c, llmsFull, fmt.Sprint("Host: 127.0.0.1:", port))
		}
		if err != nil {
			return 0, err
		}
		after, err := l.metric(c, series)
		return (after - before) * 1000 / float64(times), err
	}
	first := func() (float64, error) { port++; return cpu(1) }
	if _, err := first(); err != nil {
		return err
	}
	p, err := alternate(l.rounds, func() (float64, error) { return cpu(20) }, first) // The series counts in steps of 10 ms.
	if err == nil {
		p.print("llms-full.txt again, CPU time", "its first time", "%.1f ms", itself, share)
	}
	return err
}

// grep compares grep_docs with ripgrep over the site's twins. Both ignore case and count every matching line.
func (l *lab) grep() error {
	c, page, err := l.listingCaddy(fileServer(l.site.root))
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(l.dir, "")
	for i := 0; i < len(l.site.pages) && err == nil; i++ {
		// The twin of a redirect stub redirects, and is left out.
		if text, missing := l.fetch(http.MethodGet, c.address, route.Escape(route.Twin(l.site.pages[i])), ""); missing == nil {
			err = os.WriteFile(filepath.Join(dir, strconv.Itoa(i)+".md"), text, 0o600)
		}
	}
	if err != nil {
		return err
	}
	words := strings.Fields(page.Title)
	for _, literal := range []string{slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) }), "for example"} {
		var ours struct{ Total int }
		var theirs []byte
		p, err := alternate(5*l.rounds, func() (float64, error) {
			took, answer, err := l.timeRequest(c, toolCall("grep_docs", "pattern", literal, `"link"`))
			return took, cmp.Or(err, json.Unmarshal(answer, &ours))
		}, func() (took float64, err error) {
			start := time.Now()
			theirs, err = exec.CommandContext(l.ctx, "rg", "--no-config", "--no-ignore", "-iFe", literal, dir).Output()
			return milliseconds(start), err
		})
		if err != nil {
			return err
		}
		p.print(fmt.Sprintf("grep_docs %q, %d lines (speed-up)", literal, ours.Total),
			fmt.Sprintf("ripgrep, %d lines", bytes.Count(theirs, []byte("\n"))), "%.1f ms", itself, speedup)
	}
	return nil
}
