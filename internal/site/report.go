package site

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/crawl"
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
)

// reporter tells the log and the metrics of a site's passes, and keeps their outcome for [Site.Status].
type reporter struct {
	logger *slog.Logger
	// state and pages are the site's share of the gauges, which sum over all sites.
	state catalog.State
	pages int

	mu     sync.Mutex
	status Status
	empty  bool
	warned sync.Map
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

// warnOnce tells the log and the status of a fault, the first time that it occurs.
func (r *reporter) warnOnce(message string, cause error) {
	if _, repeated := r.warned.LoadOrStore(message, true); !repeated {
		r.logger.Warn(message, "cause", cause.Error())
		warning := fmt.Sprintf("%s: %s (%s)", time.Now().Format(time.RFC3339), message, usage.Clip(cause.Error()))
		r.update(func(status *Status) { status.Warnings = append(status.Warnings, warning) })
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
	report := s.diagnose(err, pages)
	before := s.Guard.Health.Swap(&report)
	switch {
	case before != nil && before.Problem == report.Problem:
	case report.Problem == health.Problem{}:
		r.logger.Info("site is ready", "pages", pages)
	default:
		r.logger.Warn(report.Problem.String(), "cause", report.Detail, "pages", pages)
	}
	outcome := "finished"
	if err != nil {
		outcome = "failed"
	}
	metrics.Passes.WithLabelValues(outcome).Inc()
	r.setGauges(state, pages)
	r.update(func(status *Status) {
		if status.Problem = report.Problem.String(); status.Problem != "" {
			status.Problem += " (" + usage.Clip(report.Detail) + ")"
		}
		if err == nil {
			status.LastPass = time.Now()
		}
		status.Crawling, status.NextPass = false, time.Now().Add(pause)
		r.empty = pages == 0 && report.Problem == health.NoHome
	})
}

// diagnose says what is wrong after a pass.
func (s *Site) diagnose(err error, pages int) health.Report {
	report := health.Judge(pages, s.skipped())
	switch {
	case err == nil:
		return report
	case errors.As(err, new(reader.OtherHostError)):
		report.Problem = health.OtherHost
	case errors.As(err, new(crawl.DeniedError)) && s.crawler.Credentials.IsZero():
		report.Problem = health.KeptOut
	case errors.As(err, new(crawl.DeniedError)):
		report.Problem = health.StillKeptOut
	case errors.As(err, new(crawl.NoHomeError)):
		report.Problem = health.NoHome
	default:
		report.Problem = health.Unfinished
	}
	report.Detail = err.Error()
	return report
}
