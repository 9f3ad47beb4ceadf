package site

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

// reporter tells the log and the metrics of a site's passes, and keeps their outcome for [Site.Status].
type reporter struct {
	logger *slog.Logger
	// state and pages are the site's share of the gauges, which sum over all sites.
	state catalog.State
	pages int

	mu      sync.Mutex
	status  Status
	problem string
	empty   bool
	warned  sync.Map
}

func (r *reporter) update(change func(*Status)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.status)
}

// isEmpty reports whether the host has turned out to have no site at all.
func (r *reporter) isEmpty() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.empty
}

// warnOnce keeps the log quiet while a problem lasts.
func (r *reporter) warnOnce(message string, cause error) {
	if _, repeated := r.warned.LoadOrStore(message, true); !repeated {
		r.logger.Warn(message, "cause", cause.Error())
	}
}

func (r *reporter) setGauges(state catalog.State, pages int) {
	if r.state != "" {
		metrics.Sites.WithLabelValues(string(r.state)).Dec()
	}
	if state != "" {
		metrics.Sites.WithLabelValues(string(state)).Inc()
	}
	metrics.Pages.Add(float64(pages - r.pages))
	r.state, r.pages = state, pages
}

// report records the end of a pass. It logs only what has changed since the one before.
func (s *Site) report(err error, pause time.Duration) {
	r := &s.reporter
	state, pages := s.state()
	problem, cause := s.diagnose(err, pages)
	outcome := "finished"
	if err != nil {
		outcome = "failed"
	}
	metrics.Passes.WithLabelValues(outcome).Inc()
	r.setGauges(state, pages)
	r.update(func(status *Status) {
		if problem != "" && problem != r.problem {
			r.logger.Warn(problem, "cause", cause.Error())
		}
		if err == nil && (status.LastPass.IsZero() || r.problem != "" && problem == "") {
			r.logger.Info("site is ready", "pages", pages)
		}
		if r.problem, status.Problem = problem, ""; problem != "" {
			status.Problem = problem + " (" + cause.Error() + ")"
		}
		if err == nil {
			status.LastPass = time.Now()
		}
		status.Crawling, status.NextPass = false, time.Now().Add(pause)
		r.empty = pages == 0 && errors.As(err, new(crawl.NoHomeError))
	})
}

// diagnose says what is wrong after a pass, with the fix.
func (s *Site) diagnose(err error, pages int) (problem string, cause error) {
	switch {
	case errors.As(err, new(reader.OtherHostError)):
		return "the home page redirects to another host, so listings and search are empty; use webmcp there, or name that host in public_origin if it is this site", err
	case errors.As(err, new(crawl.DeniedError)) && s.crawler.Credentials.IsZero():
		return "the crawler is kept out, so listings and search are empty; let it in with crawl { header <name> <value> } or crawl { client_ip <address> }", err
	case errors.As(err, new(crawl.DeniedError)):
		return "the crawler is kept out even with its credentials, so listings and search are empty; check header and client_ip in crawl", err
	case errors.As(err, new(crawl.NoHomeError)):
		return "the crawler finds no home page; set base, or name a page with crawl { start <path> }", err
	case err != nil:
		return "the crawl could not finish; what is indexed stays, and the crawler tries again", err
	case pages == 0:
		return "no page is listed; see robots.txt, noindex and exclude", errors.New(`"caddy webmcp status" gives the reason for each URL`)
	}
	return "", nil
}
