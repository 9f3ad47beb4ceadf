package caddymodule

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
)

// How many lines of a list are printed without --all.
const (
	examplesShown = 3
	countsShown   = 10
)

// output is how a command is asked to print.
type output struct {
	cmd         *cobra.Command
	asJSON, all bool
}

func outputFlags(cmd *cobra.Command) *output {
	o := &output{cmd: cmd}
	cmd.Flags().BoolVar(&o.asJSON, "json", false, "Print JSON, with whole lists")
	cmd.Flags().BoolVar(&o.all, "all", false, "Print whole lists")
	return o
}

func (o *output) limit(usual int) int {
	if o.all {
		return math.MaxInt
	}
	return usual
}

func (o *output) print(value any, asText func(io.Writer)) error {
	if !o.asJSON {
		asText(o.cmd.OutOrStdout())
		return nil
	}
	encoder := json.NewEncoder(o.cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func summary(s site.Status) string {
	state := string(s.State)
	if s.Problem != "" {
		state = "needs attention"
	}
	text := fmt.Sprintf("%s, %d pages", state, s.Pages)
	groups := health.Groups(s.Skipped)
	if i := slices.IndexFunc(groups, func(g health.Group) bool { return g.Kind == health.Failed }); i >= 0 {
		text += fmt.Sprintf(", %d failing", len(groups[i].Skips))
	}
	if s.Crawling {
		text += fmt.Sprintf(" (crawling: %d of %d URLs)", s.Visited, s.Found)
	}
	return text
}

func printField(w io.Writer, name, value string) { fmt.Fprintf(w, "  %-9s  %s\n", name, value) }

func printStatus(w io.Writer, s site.Status, examples int) {
	fmt.Fprintln(w, s.URL)
	printField(w, "index", summary(s))
	if s.Embedded != nil {
		printField(w, "embedded", fmt.Sprintf("%d of %d pages", *s.Embedded, s.Pages))
	}
	if s.EmbeddingError != "" {
		printField(w, "model", s.EmbeddingError)
	}
	if s.SignedIn {
		printField(w, "crawler", "uses its credentials")
	}
	if s.Rate > 0 {
		printField(w, "rate", fmt.Sprintf("at most %.3g requests a second", s.Rate))
	}
	if !s.LastPass.IsZero() {
		printField(w, "last pass", s.LastPass.Format(time.RFC3339))
	}
	if !s.Crawling && !s.NextPass.IsZero() {
		printField(w, "next pass", s.NextPass.Format(time.RFC3339))
	}
	printField(w, "cache", humanize.Bytes(uint64(s.CacheBytes))+" in "+cmp.Or(s.CacheDir, "no folder"))
	printFindings(w, s, examples)
}

func printProblem(w io.Writer, s site.Status) {
	if s.Problem != "" {
		printField(w, "problem", s.Problem)
	}
	for _, warning := range s.Warnings {
		printField(w, "warning", warning)
	}
}

// printFindings prints a site's problem, and its skipped URLs by kind, with some examples of each.
func printFindings(w io.Writer, s site.Status, examples int) {
	printProblem(w, s)
	for _, g := range health.Groups(s.Skipped) {
		printField(w, "left out", english.Plural(len(g.Skips), "URL", "URLs")+": "+g.Label)
		printSome(w, g.Skips, examples, func(skip health.Skip) string { return usage.Clip(skip.Path) + ": " + usage.Clip(skip.Reason) })
	}
}

func printUsage(w io.Writer, s siteUsage, limit int) {
	fmt.Fprintf(w, "%s since %s\n", s.URL, s.Since.Format(time.RFC3339))
	for _, list := range []struct {
		heading string
		counts  []usage.Count
	}{
		{"Tool calls", s.Tools}, {"Top queries", s.Queries}, {"Queries with no good result", s.Unanswered},
		{"Missing pages", s.Missing}, {"Most read pages", s.Pages}, {"Clients", s.Clients},
	} {
		if fmt.Fprintf(w, "  %s\n", list.heading); len(list.counts) == 0 {
			fmt.Fprintln(w, "    none")
		}
		printSome(w, list.counts, limit, func(c usage.Count) string { return fmt.Sprintf("%6d  %s", c.Count, c.Text) })
	}
}

func printSome[T any](w io.Writer, list []T, limit int, line func(T) string) {
	for _, item := range list[:min(len(list), limit)] {
		fmt.Fprintln(w, "   ", line(item))
	}
	if len(list) > limit {
		fmt.Fprintf(w, "    and %d more\n", len(list)-limit)
	}
}
