package site

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// Status is what an operator may know of a site. It names protected pages, so it is for the admin API alone.
type Status struct {
	URL   string        `json:"url"`
	State catalog.State `json:"state"`
	// Pages counts the listed pages.
	Pages int `json:"pages"`
	// Embedded counts those that have their vectors, on a site with embeddings. EmbeddingError is why the last request
	// for vectors failed, if it did.
	Embedded       *int   `json:"embedded,omitempty"`
	EmbeddingError string `json:"embedding_error,omitempty"`
	// Crawling says that a pass is under way. Visited and Found count the URLs of that pass, or of the last one.
	Crawling bool `json:"crawling"`
	Visited  int  `json:"visited"`
	Found    int  `json:"found"`
	// Rate is the requests a second that the crawler keeps to, if it has a limit.
	Rate float64 `json:"rate,omitempty"`
	// SignedIn says that the crawler uses the configured credentials.
	SignedIn bool `json:"signed_in"`
	// Problem says why the site cannot be read, in whole or in large part, with the fix.
	Problem string `json:"problem,omitempty"`
	// Warnings are the other faults that have been logged under this config, each with the time of its first occurrence.
	Warnings   []string      `json:"warnings,omitempty"`
	LastPass   time.Time     `json:"last_pass,omitzero"`
	NextPass   time.Time     `json:"next_pass,omitzero"`
	CacheDir   string        `json:"cache_dir"`
	CacheBytes int64         `json:"cache_bytes"`
	Skipped    []health.Skip `json:"skipped"`
}

// Status describes the site.
func (s *Site) Status() (status Status) {
	s.reporter.update(func(last *Status) { status = *last })
	s.proxyLog.update(func(shared *Status) { status.Warnings = slices.Concat(status.Warnings, shared.Warnings) })
	progress := s.crawler.Progress()
	status.URL, status.Visited, status.Found = s.URL(), progress.Visited, progress.Found
	status.Rate = progress.Rate
	status.State, status.Pages = s.state()
	status.Skipped = s.skipped()
	var listed []*page.Summary
	if complete := s.publisher.Complete(); complete != nil {
		listed = complete.All()
	}
	status.Embedded, status.EmbeddingError = s.publisher.Embedded(listed), s.publisher.EmbeddingError()
	status.CacheDir, _ = s.cache.folder.Dir()
	status.CacheBytes = s.cache.folder.Size()
	return status
}

// skipped returns, by path, what the current or last pass has left out.
func (s *Site) skipped() []health.Skip {
	byPath := s.crawler.Progress().Skipped
	if complete := s.publisher.Complete(); complete != nil {
		for _, skip := range complete.Omissions() {
			byPath[skip.Path] = skip
		}
	}
	skips := slices.AppendSeq([]health.Skip{}, maps.Values(byPath))
	slices.SortFunc(skips, func(a, b health.Skip) int { return strings.Compare(a.Path, b.Path) })
	return skips
}

func (s *Site) state() (_ catalog.State, pages int) {
	if complete := s.publisher.Complete(); complete != nil {
		return catalog.Ready, complete.Len()
	}
	return catalog.Building, len(s.crawler.Records.Pages())
}
