// Package algolia answers searches from an existing Algolia DocSearch index.
package algolia

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/caddywebmcp/caddy-webmcp/search"
)

const (
	// DefaultTimeout is how long a search may take unless Config says otherwise.
	DefaultTimeout = 5 * time.Second
	// maxQueryBytes is Algolia's own limit.
	maxQueryBytes = 512
)

// Config names an index and how to reach it.
type Config struct {
	AppID, APIKey, Index string
	// Endpoint is an http or https URL that replaces Algolia's hosts.
	Endpoint string
	// Timeout limits a whole search, retries included.
	Timeout time.Duration
}

// Provider implements [search.Provider].
type Provider struct {
	config Config
	client *http.Client
	hosts  []string
	// preferred is the host that answered last, so that an outage of one does not delay every search.
	preferred atomic.Int32
	profile   atomic.Pointer[profile]
}

var _ search.Provider = (*Provider)(nil)

// appID is strict because the ID becomes part of the host that is sent the key.
var appID = regexp.MustCompile(`^[A-Za-z0-9]+$`)

// New checks config. It makes no request. Its errors quote no value, since a misplaced one may be the key.
func New(config Config) (*Provider, error) {
	switch {
	case !appID.MatchString(config.AppID):
		return nil, errors.New("app_id must be the Algolia application ID, which is letters and digits")
	case config.APIKey == "" || strings.ContainsFunc(config.APIKey, func(r rune) bool { return r <= ' ' || r > unicode.MaxASCII }):
		return nil, errors.New("api_key must be a search-only API key, without spaces")
	case config.Index == "":
		return nil, errors.New("index must be the name of the DocSearch index")
	case config.Timeout < 0:
		return nil, errors.New("timeout must be positive, such as 5s")
	}
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	p := &Provider{config: config, client: &http.Client{
		Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute},
		// A redirect would carry the key to another host.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if config.Endpoint == "" {
		p.hosts = []string{"https://" + config.AppID + "-dsn.algolia.net"}
		for _, n := range rand.Perm(3) {
			p.hosts = append(p.hosts, fmt.Sprintf("https://%s-%d.algolianet.com", config.AppID, n+1))
		}
		return p, nil
	}
	u, err := url.Parse(config.Endpoint)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || strings.ContainsAny(config.Endpoint, "?#") {
		return nil, errors.New("endpoint must be a URL without a query, such as https://search.example.com")
	}
	p.hosts = []string{strings.TrimSuffix(config.Endpoint, "/")}
	return p, nil
}

// Close drops idle connections.
func (p *Provider) Close() { p.client.CloseIdleConnections() }

// Search groups its results by the index's top level (lvl0), as DocSearch does.
func (p *Provider) Search(ctx context.Context, query search.Query) ([]search.Group, error) {
	if len(query.Text) > maxQueryBytes {
		return nil, fmt.Errorf("the query is longer than the %d bytes that Algolia accepts: keep its key words", maxQueryBytes)
	}
	if strings.TrimSpace(query.Text) == "" || query.Limit <= 0 {
		return nil, nil // Algolia would answer with every record
	}
	ctx, cancel := context.WithTimeout(ctx, p.config.Timeout)
	defer cancel()

	index, err := p.profileOf(ctx, query.Origin)
	if err != nil {
		return nil, err
	}
	answer, err := p.query(ctx, query.Origin, map[string]any{
		"query":        query.Text,
		"facetFilters": index.filters(query),
		// DocSearch indices turn this on, which makes quotes and a leading hyphen operators.
		"advancedSyntax": false,
		// Agents send whole questions, and no record has all their words.
		"removeWordsIfNoResults": "allOptional",
		// Spare records replace those that repeat a link or overfill a page.
		"hitsPerPage":           min(3*query.Limit, 100),
		"attributesToRetrieve":  []string{"hierarchy", "content", "type", "url"},
		"attributesToHighlight": []string{},
		"attributesToSnippet":   []string{"content:40"},
		"snippetEllipsisText":   "…",
		"highlightPreTag":       highlightStart,
		"highlightPostTag":      highlightEnd,
	})
	if err != nil {
		return nil, err
	}
	if len(answer.Hits) > 0 && answer.Hits[0].URL == "" {
		return nil, errors.New("the Algolia index has no DocSearch records: the site's index is wrong; use list_pages instead")
	}
	return group(index.onSite(answer.Hits, query.Origin), query.Limit, p.redact), nil
}

// redact removes the key from text that came from the service.
func (p *Provider) redact(text string) string {
	for _, spelling := range []string{p.config.APIKey, url.QueryEscape(p.config.APIKey)} {
		text = strings.ReplaceAll(text, spelling, "[api_key]")
	}
	return text
}
