package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// An agentRequest is a POST if it has input, and a GET otherwise. Its answer must hold want.
type agentRequest struct{ name, target, input, want string }

const callPath = "/_webmcp/call/"

func toolCall(tool, field, value, want string) agentRequest {
	input, _ := json.Marshal(map[string]string{field: value}) // Strings always marshal.
	return agentRequest{tool, callPath + tool, string(input), want}
}

var llmsFull = agentRequest{"llms-full.txt", "/llms-full.txt", "", "# "}

// timeRequest returns the milliseconds that an answer takes to arrive, and the answer.
func (l *lab) timeRequest(c *caddy, r agentRequest, header ...string) (float64, []byte, error) {
	method, start := http.MethodPost, time.Now()
	if r.input == "" {
		method = http.MethodGet
	}
	sent, encoding, err := l.exchange(method, c.address, r.target, r.input, append(header, otherRequest...))
	took := milliseconds(start)
	answer, undecodable := coding.Decode(sent, encoding, 1<<30)
	if err != nil || undecodable != nil || !bytes.Contains(answer, []byte(r.want)) {
		return 0, nil, errors.Join(fmt.Errorf("%s gave %.200q", r.name, answer), err, undecodable)
	}
	return took, answer, nil
}

func milliseconds(since time.Time) float64 { return time.Since(since).Seconds() * 1000 }

type listedPage struct{ Title, RoutePath string }

// listingCaddy is readyCaddy, and also returns a page from the middle of its listing.
func (l *lab) listingCaddy(directives string) (*caddy, listedPage, error) {
	c, err := l.readyCaddy(directives)
	if err != nil {
		return nil, listedPage{}, err
	}
	body, err := l.fetch(http.MethodPost, c.address, callPath+"list_pages", `{"limit": 100}`)
	var list struct{ Pages []listedPage }
	if err != nil || json.Unmarshal(body, &list) != nil || len(list.Pages) == 0 {
		return nil, listedPage{}, errors.Join(errors.New("no pages are listed"), err)
	}
	return c, list.Pages[len(list.Pages)/2], nil
}

// tools times each of an agent's requests, one at a time. It has no contender, so it shows the first answer
// beside the usual one.
func (l *lab) tools() error {
	c, page, err := l.listingCaddy(fileServer(l.site.root))
	if err != nil {
		return err
	}
	open := "?page=" + url.QueryEscape(page.RoutePath)
	largest, navigate := toolCall("get_page", "routePath", l.site.largestPage(), `"markdown"`), toolCall("navigate", "routePath", page.RoutePath, `"sections"`)
	largest.name, navigate.target = "get_page, the largest", navigate.target+open
	for _, r := range []agentRequest{
		{"get_site_info", callPath + "get_site_info" + open, "{}", `"sidebar"`},
		{"list_pages", callPath + "list_pages", "{}", `"routePath"`},
		toolCall("search_docs", "query", page.Title, `"link"`),
		toolCall("get_page", "routePath", page.RoutePath, `"markdown"`),
		largest,
		{"get_current_page", callPath + "get_current_page" + open, "{}", `"markdown"`},
		navigate,
		{"llms.txt", "/llms.txt", "", "]("},
		llmsFull,
	} {
		times := make([]float64, 1+5*l.rounds)
		var answer []byte
		for i := range times {
			if times[i], answer, err = l.timeRequest(c, r); err != nil {
				return err
			}
		}
		printLine(fmt.Sprintf("%s (%.1f KB)", r.name, float64(len(answer))/1000), "its first call",
			fmt.Sprintf("%.2f ms", median(times[1:])), fmt.Sprintf("%.2f ms", times[0]), "", "")
	}
	return nil
}

func (s *site) largestPage() (largest string) {
	var most int64
	for _, path := range s.pages {
		if info, err := os.Stat(filepath.Join(s.root, path)); err == nil && info.Size() > most {
			largest, most = path, info.Size()
		}
	}
	return largest
}
