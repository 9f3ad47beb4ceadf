package caddymodule

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/caddyserver/caddy/v2"
	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/health"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

// checkResult is what check prints as JSON.
type checkResult struct {
	OK      bool          `json:"ok"`
	Pages   int           `json:"pages"`
	Problem string        `json:"problem,omitempty"`
	Skipped []health.Skip `json:"skipped"`
}

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check <folder or URL>", Args: cobra.ExactArgs(1),
		Short: "Crawls a site once, prints its problems, and fails if agents would be let down",
	}
	options, output := siteFlags(cmd), outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		status, err := crawlOnce(ctx, args[0], *options)
		if err != nil {
			return err
		}
		result := checkResult{status.Problem == "", status.Pages, status.Problem, status.Skipped}
		err = output.print(result, func(w io.Writer) {
			fmt.Fprintf(w, "%s: %d pages\n", args[0], status.Pages)
			printFindings(w, status, output.limit(examplesShown))
		})
		if err == nil && !result.OK {
			err = errors.New("agents would be let down by this site")
		}
		return err
	}
	return cmd
}

// crawlOnce fronts target as serve does, with a cache that it then deletes, for the length of one pass.
func crawlOnce(ctx context.Context, target string, options Config) (_ site.Status, err error) {
	if options.CacheDir, err = os.MkdirTemp("", "caddy-webmcp-check-"); err != nil {
		return site.Status{}, err
	}
	defer os.RemoveAll(options.CacheDir)
	options.Disable = []string{"search_docs"} // An index would take most of the time, and tell nothing more.
	// The findings have all that Caddy would log.
	config, err := serveConfig(target, "127.0.0.1:0", "FATAL", options)
	if err != nil {
		return site.Status{}, err
	}
	s, err := runSite(config, "localhost")
	if err != nil {
		return site.Status{}, err
	}
	defer func() { err = errors.Join(err, caddy.Stop()) }()
	for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
		if status := s.Status(); !status.NextPass.IsZero() {
			return status, nil
		}
	}
	return site.Status{}, context.Cause(ctx)
}
