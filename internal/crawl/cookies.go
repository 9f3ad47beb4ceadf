package crawl

import (
	"context"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
)

const maxCookies = 20

var sessionCookie = regexp.MustCompile(`(?i)sess|sid$`)

// cookieJar sends cookies back, or an application would open a session for each request. It keeps session cookies and
// those of the first page. Any other may choose a language or unlock content, and so change the pages that follow.
type cookieJar struct {
	mu      sync.Mutex
	cookies map[string]string
	// pastFirstPage is set once a request has been answered with a page.
	pastFirstPage bool
}

func (j *cookieJar) intercept(ctx context.Context, req fetch.Request, send fetch.Send) (*fetch.Response, error) {
	req.Cookie = j.header()
	response, err := send(ctx, req)
	if err == nil {
		j.keep(response)
	}
	return response, err
}

func (j *cookieJar) header() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Join(slices.Sorted(maps.Values(j.cookies)), "; ")
}

func (j *cookieJar) keep(response *fetch.Response) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.cookies == nil {
		j.cookies = map[string]string{}
	}
	for _, cookie := range (&http.Response{Header: response.Header}).Cookies() {
		if j.pastFirstPage && !sessionCookie.MatchString(cookie.Name) {
			continue
		}
		if delete(j.cookies, cookie.Name); cookie.MaxAge >= 0 && len(j.cookies) < maxCookies {
			j.cookies[cookie.Name] = cookie.Name + "=" + cookie.Value
		}
	}
	j.pastFirstPage = j.pastFirstPage || response.Status == http.StatusOK || response.Status == http.StatusNotModified
}
