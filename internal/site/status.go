package site

import (
	"maps"
	"slices"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
)

// Status is what an operator may know of a site. It names protected pages, so it is for the admin API alone.
type Status struct {
	URL   string        `json:"url"`
	State catalog.State `json:"state"`
	// Pages counts the listed pages.
	Pages int `json:"pages"`
	// Crawling says that a pass is under way. Visited and Found count the URLs of that pass, or of the last one.
	Crawling bool `json:"crawling"`
	Visited  int  `json:"visited"`
	Found    int  `json:"found"`
	// Rate is the requests a second that the crawler keeps to, if it has a limit.
	Rate float64 `json:"rate,omitempty"`
	// SignedIn says that the crawler uses the configured credentials.
	SignedIn bool `json:"signed_in"`
	// Problem says what keeps the crawler from working as configured, with the fix.
	Problem    string    `json:"problem,omitempty"`
	LastPass   time.Time `json:"last_pass,omitzero"`
	NextPass   time.Time `json:"next_pass,omitzero"`
	CacheDir   string    `json:"cache_dir"`
	CacheBytes int64     `json:"cache_bytes"`
	Skipped    []Skip    `json:"skipped"`
}

// Skip is a URL that is not listed, with the reason.
type Skip struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Status describes the site.
func (s *Site) Status() (status Status) {
	s.reporter.update(func(last *Status) { status = *last })
	progress := s.crawler.Progress()
	status.URL, status.Visited, status.Found = s.URL(), progress.Visited, progress.Found
	status.Rate = progress.Rate
	status.State, status.Pages = s.state()
	reasons := map[string]string{}
	for path, skip := range progress.Skipped {
		reasons[path] = skip.Reason
	}
	if complete := s.publisher.Complete(); complete != nil {
		maps.Copy(reasons, complete.Omissions())
	}
	status.Skipped = []Skip{}
	for _, path := range slices.Sorted(maps.Keys(reasons)) {
		status.Skipped = append(status.Skipped, Skip{path, reasons[path]})
	}
	status.CacheDir, _ = s.cache.folder.Dir()
	status.CacheBytes = s.cache.folder.Size()
	return status
}

func (s *Site) state() (_ catalog.State, pages int) {
	if complete := s.publisher.Complete(); complete != nil {
		return catalog.Ready, complete.Outline.Len()
	}
	return catalog.Building, len(s.crawler.Records.Pages())
}
