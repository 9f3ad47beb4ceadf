// Package metrics holds the Prometheus series. They live as long as the process, so a reload does not reset them, and
// no label takes a value that a caller chose.
package metrics

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
)

// The series; docs/operating.md lists their labels' values.
var (
	Responses    = counter("responses_total", "Responses of the site, by what the injector did with them.", "outcome")
	CacheLookups = counter("cache_lookups_total", "Pages read, by where their Markdown came from.", "result")
	Fetches      = counter("crawl_fetches_total", "URLs that the crawler visited, by outcome.", "outcome")
	Passes       = counter("crawl_passes_total", "Passes of the crawler, by outcome.", "outcome")
	Sites        = prometheus.NewGaugeVec(prometheus.GaugeOpts(opts("sites", "Sites, by the state of their index.")), []string{"state"})
	Pages        = prometheus.NewGauge(prometheus.GaugeOpts(opts("pages", "Pages listed, over all sites.")))
	ToolCalls    = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Namespace: "caddy", Subsystem: "webmcp", Name: "tool_call_duration_seconds",
		Help:    "Calls of the built-in tools.",
		Buckets: prometheus.ExponentialBuckets(0.001, 4, 8),
	}, []string{"tool", "outcome"})
)

func opts(name, help string) prometheus.Opts {
	return prometheus.Opts{Namespace: "caddy", Subsystem: "webmcp", Name: name, Help: help}
}

func counter(name, help, label string) *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts(opts(name, help)), []string{label})
}

// Register adds the series to registry, unless another handler of the same config already has.
func Register(registry prometheus.Registerer) error {
	for _, series := range []prometheus.Collector{Responses, CacheLookups, Fetches, Passes, Sites, Pages, ToolCalls} {
		if err := registry.Register(series); err != nil && !errors.As(err, new(prometheus.AlreadyRegisteredError)) {
			return err
		}
	}
	return nil
}
