package caddymodule

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"text/tabwriter"
	"time"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

func init() {
	caddycmd.RegisterCommand(caddycmd.Command{
		Name:  "webmcp",
		Usage: "serve|status|refresh|convert",
		Short: "Makes documentation sites usable by AI agents",
		CobraFunc: func(cmd *cobra.Command) {
			cmd.AddCommand(serveCommand(), statusCommand(), refreshCommand(), convertCommand())
		},
	})
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status", Args: cobra.NoArgs,
		Short: "Shows each site's progress, and why a URL is not listed",
	}
	asJSON := cmd.Flags().Bool("json", false, "Print JSON")
	askAdmin := adminFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		statuses, err := askAdmin(http.MethodGet, "/webmcp/status")
		if err != nil {
			return err
		}
		if *asJSON {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			return encoder.Encode(statuses)
		}
		printEach(cmd.OutOrStdout(), statuses, printStatus)
		return nil
	}
	return cmd
}

func refreshCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "refresh", Args: cobra.NoArgs,
		Short: "Crawls each site now, as after a deploy",
	}
	wait := cmd.Flags().Bool("wait", false, "Return once listings and search are up to date, and fail if a crawl does")
	askAdmin := adminFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		uri, show := "/webmcp/refresh", func(w io.Writer, s site.Status) { fmt.Fprintf(w, "%s: refreshing\n", s.URL) }
		if *wait {
			uri, show = uri+"?wait=1", func(w io.Writer, s site.Status) { fmt.Fprintf(w, "%s: %s\n", s.URL, summary(s)) }
		}
		statuses, err := askAdmin(http.MethodPost, uri)
		if err == nil {
			printEach(cmd.OutOrStdout(), statuses, show)
		}
		return err
	}
	return cmd
}

// adminFlags gives cmd the flags by which "caddy reload" finds the admin API, and returns a function that calls it.
func adminFlags(cmd *cobra.Command) func(method, uri string) ([]site.Status, error) {
	address := cmd.Flags().String("address", "", "Address of the admin API, if it is not the default")
	config := cmd.Flags().StringP("config", "c", "", "Config file to take the admin address from")
	adapter := cmd.Flags().StringP("adapter", "a", "", "Name of the config adapter to apply")
	return func(method, uri string) (statuses []site.Status, err error) {
		admin, err := caddycmd.DetermineAdminAPIAddress(*address, nil, *config, *adapter)
		if err != nil {
			return nil, fmt.Errorf("finding the admin API: %w", err)
		}
		response, err := caddycmd.AdminAPIRequest(admin, method, uri, nil, nil)
		if err != nil {
			return nil, fmt.Errorf("asking Caddy at %s: %w", admin, err)
		}
		defer response.Body.Close()
		err = json.NewDecoder(response.Body).Decode(&statuses)
		return statuses, err
	}
}

func printEach(w io.Writer, statuses []site.Status, show func(io.Writer, site.Status)) {
	if len(statuses) == 0 {
		fmt.Fprintln(w, "No sites. One on a wildcard or hostless address starts with its first request.")
	}
	for _, status := range statuses {
		show(w, status)
	}
}

func summary(s site.Status) string {
	text := fmt.Sprintf("%s, %d pages", s.State, s.Pages)
	if s.Crawling {
		text += fmt.Sprintf(" (crawling: %d of %d URLs)", s.Visited, s.Found)
	}
	return text
}

func printStatus(w io.Writer, s site.Status) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "%s\n  index\t%s\n", s.URL, summary(s))
	if s.SignedIn {
		fmt.Fprintf(table, "  crawler\tuses its credentials\n")
	}
	if s.Problem != "" {
		fmt.Fprintf(table, "  problem\t%s\n", s.Problem)
	}
	if !s.LastPass.IsZero() {
		fmt.Fprintf(table, "  last pass\t%s\n", s.LastPass.Format(time.RFC3339))
	}
	if !s.Crawling && !s.NextPass.IsZero() {
		fmt.Fprintf(table, "  next pass\t%s\n", s.NextPass.Format(time.RFC3339))
	}
	fmt.Fprintf(table, "  cache\t%s in %s\n", humanize.Bytes(uint64(s.CacheBytes)), cmp.Or(s.CacheDir, "no folder"))
	fmt.Fprintf(table, "  skipped\t%d URLs\n", len(s.Skipped))
	for _, skip := range s.Skipped {
		fmt.Fprintf(table, "    %s: %s\n", skip.Path, skip.Reason)
	}
}
