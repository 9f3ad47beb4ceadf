package site

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// State is that of a site's index.
type State string

// The index is ready once a whole pass has finished under the running config.
const (
	Building State = "building"
	Ready    State = "ready"
)

// maxSkips is how many skipped URLs a pass remembers.
const maxSkips = 10_000

// Status is what an operator may know of a site. It names protected pages, so it is for the admin API alone.
type Status struct {
	URL   string `json:"url"`
	State State  `json:"state"`
	// Pages counts the listed pages.
	Pages int `json:"pages"`
	// Crawling says that a pass is under way. Visited and Found count the URLs of that pass, or of the last one.
	Crawling bool `json:"crawling"`
	Visited  int  `json:"visited"`
	Found    int  `json:"found"`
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

// report is the crawler's account of its current or last pass.
type report struct {
	Status
	diagnosis string
	skips     map[string]string
	vacant    bool
}

func (s *Site) update(change func(*report)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.report)
}

func (s *Site) beginReport(e *entrance) {
	s.update(func(r *report) {
		r.Crawling, r.Visited, r.Found, r.SignedIn, r.skips = true, 0, 0, e.identity == signedIn, map[string]string{}
	})
}

func (s *Site) visited()        { s.update(func(r *report) { r.Visited++ }) }
func (s *Site) found(total int) { s.update(func(r *report) { r.Found = total }) }

func (s *Site) skip(path, reason string) {
	s.update(func(r *report) {
		if len(r.skips) < maxSkips {
			r.skips[path] = reason
		}
	})
}

// isVacant reports whether the host has turned out to have no site at all.
func (s *Site) isVacant() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.report.vacant
}

// diagnose says what is wrong after a pass, with the fix.
func (s *Site) diagnose(err error, pages int) (problem string, cause error) {
	e := s.entrance.Load()
	switch {
	case errors.As(err, new(keptOut)) && s.group.Credentials.IsZero():
		return "the crawler is kept out, so listings and search are empty; let it in with crawl { header <name> <value> } or crawl { client_ip <address> }", err
	case errors.As(err, new(keptOut)):
		return "the crawler is kept out even with its credentials, so listings and search are empty; check header and client_ip in crawl", err
	case errors.As(err, new(noHome)):
		return "the crawler finds no home page; set base, or name a page with crawl { start <path> }", err
	case err != nil:
		return "the crawl could not finish; what is indexed stays, and the crawler tries again", err
	case pages == 0:
		return "no page is listed; see robots.txt, noindex and exclude", errors.New(`"caddy webmcp status" gives the reason for each URL`)
	case e.identity == anonymous && !s.group.Credentials.IsZero():
		return "the crawl credentials are not used; protect the home page too, or remove header and client_ip from crawl",
			errors.New("the home page is public, so whatever they see would be listed for everyone")
	}
	return "", nil
}

// conclude reports the end of a pass. It logs only what has changed since the one before.
func (s *Site) conclude(err error, pause time.Duration) {
	_, pages := s.progress()
	problem, cause := s.diagnose(err, pages)
	outcome := "finished"
	if err != nil {
		outcome = "failed"
	}
	metrics.Passes.WithLabelValues(outcome).Inc()
	s.update(func(r *report) {
		if problem != "" && problem != r.diagnosis {
			s.logger.Warn(problem, "cause", cause.Error())
		}
		if err == nil && (r.LastPass.IsZero() || r.diagnosis != "" && problem == "") {
			s.logger.Info("site is ready", "pages", pages)
		}
		if r.diagnosis, r.Problem = problem, ""; problem != "" {
			r.Problem = problem + " (" + cause.Error() + ")"
		}
		if err == nil {
			r.LastPass = time.Now()
		}
		r.Crawling, r.NextPass, r.vacant = false, time.Now().Add(pause), pages == 0 && errors.As(err, new(noHome))
	})
}

func (s *Site) progress() (State, int) {
	if snap, _ := s.catalog.last(); snap != nil && snap.completeAs != nobody {
		return Ready, snap.outline.Len()
	}
	return Building, s.catalog.countPages()
}

// Status describes the site.
func (s *Site) Status() Status {
	s.mu.Lock()
	status, skips := s.report.Status, maps.Clone(s.report.skips)
	s.mu.Unlock()
	status.URL = s.URL()
	status.State, status.Pages = s.progress()
	if snap, _ := s.catalog.last(); status.State == Ready && snap != nil {
		skips = explainUnlisted(snap, skips)
	}
	status.Skipped = []Skip{}
	for _, path := range slices.Sorted(maps.Keys(skips)) {
		status.Skipped = append(status.Skipped, Skip{path, skips[path]})
	}
	status.CacheBytes = s.cache.pages().Size()
	status.CacheDir = s.cache.dir
	_ = filepath.Walk(s.cache.indexDir(), func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			status.CacheBytes += info.Size()
		}
		return nil
	})
	return status
}

// explainUnlisted adds the pages that were read and then left out.
func explainUnlisted(snap *snapshot, skips map[string]string) map[string]string {
	if skips == nil {
		skips = map[string]string{}
	}
	for path, entry := range snap.entries {
		listed, ok := snap.outline.Find(path)
		switch {
		case ok && listed.Route == path:
			if entry.Kind == page.Shell {
				skips[path] = "it has no text until scripts run"
			}
		case entry.FileType != "" || entry.Kind == page.Redirect:
		case ok:
			skips[path] = "it repeats " + listed.Route
		case entry.Kind == page.Search:
			skips[path] = "it is a search page"
		case entry.Kind == page.Taxonomy:
			skips[path] = "it is an empty list of tags or categories"
		default:
			skips[path] = "it repeats other pages, as a page for printing does"
		}
	}
	return skips
}
