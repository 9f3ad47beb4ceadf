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
)

// tools times each of an agent's requests, one at a time. It has no contender, so it shows the first answer
// beside the usual one.
func (l *lab) tools() error {
	c, err := l.readyCaddy(fileServer(l.site.root))
	if err != nil {
		return err
	}
	body, err := l.fetch(http.MethodPost, c.address, "/_webmcp/call/list_pages", `{"limit": 100}`)
	var list struct {
		Pages []struct{ Title, RoutePath string }
	}
	if err != nil || json.Unmarshal(body, &list) != nil || len(list.Pages) == 0 {
		return errors.Join(errors.New("no pages are listed"), err)
	}
	page := list.Pages[len(list.Pages)/2]
	input := func(name, value string) string {
		text, _ := json.Marshal(map[string]string{name: value}) // Strings always marshal.
		return string(text)
	}
	const call = "/_webmcp/call/"
	open := "?page=" + url.QueryEscape(page.RoutePath)
	for _, r := range []struct{ name, target, input, want string }{
		{"get_site_info", call + "get_site_info" + open, "{}", `"sidebar"`},
		{"list_pages", call + "list_pages", "{}", `"routePath"`},
		{"search_docs", call + "search_docs", input("query", page.Title), `"link"`},
		{"get_page", call + "get_page", input("routePath", page.RoutePath), `"markdown"`},
		{"get_page, the largest", call + "get_page", input("routePath", l.site.largestPage()), `"markdown"`},
		{"get_current_page", call + "get_current_page" + open, "{}", `"markdown"`},
		{"navigate", call + "navigate" + open, input("routePath", page.RoutePath), `"sections"`},
		{"llms.txt", "/llms.txt", "", "]("},
		{"llms-full.txt", "/llms-full.txt", "", "# "},
	} {
		method := http.MethodPost
		if r.input == "" {
			method = http.MethodGet
		}
		var times []float64
		for range 1 + 5*l.rounds {
			start := time.Now()
			if _, _, err := l.exchange(method, c.address, r.target, r.input, otherRequest); err != nil {
				return err
			}
			times = append(times, time.Since(start).Seconds()*1000)
		}
		answer, err := l.fetch(method, c.address, r.target, r.input, otherRequest...)
		if err != nil || !bytes.Contains(answer, []byte(r.want)) {
			return errors.Join(fmt.Errorf("%s gave %.200q", r.name, answer), err)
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
