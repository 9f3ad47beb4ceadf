package caddymodule

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

func init() {
	caddycmd.RegisterCommand(caddycmd.Command{
		Name:  "webmcp",
		Usage: "serve|check|status|refresh|report|convert",
		Short: "Makes documentation sites usable by AI agents",
		CobraFunc: func(cmd *cobra.Command) {
			cmd.AddCommand(serveCommand(), checkCommand(), statusCommand(), refreshCommand(), reportCommand(), convertCommand())
		},
	})
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status", Args: cobra.NoArgs,
		Short: "Shows each site's progress, and why URLs are not listed",
	}
	client, output := adminFlags(cmd), outputFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return showSites(client, output, http.MethodGet, "/webmcp/status?", func(w io.Writer, s site.Status) { printStatus(w, s, output.limit(examplesShown)) })
	}
	return cmd
}

func refreshCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "refresh", Args: cobra.NoArgs,
		Short: "Crawls each site now, as after a deploy",
	}
	wait := cmd.Flags().Bool("wait", false, "Return once listings and search are up to date, and fail if a crawl does")
	client, output := adminFlags(cmd), &output{cmd: cmd}
	cmd.RunE = func(*cobra.Command, []string) error {
		if !*wait {
			return showSites(client, output, http.MethodPost, "/webmcp/refresh?", func(w io.Writer, s site.Status) { fmt.Fprintf(w, "%s: refreshing\n", s.URL) })
		}
		return showSites(client, output, http.MethodPost, "/webmcp/refresh?wait=1&", func(w io.Writer, s site.Status) {
			fmt.Fprintf(w, "%s: %s\n", s.URL, summary(s))
			printProblem(w, s)
		})
	}
	return cmd
}

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "report", Args: cobra.NoArgs,
		Short: "Shows what agents have asked for, and what they did not find",
	}
	client, output := adminFlags(cmd), outputFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		return showSites(client, output, http.MethodGet, "/webmcp/report?", func(w io.Writer, s siteUsage) { printUsage(w, s, output.limit(countsShown)) })
	}
	return cmd
}

// adminClient finds the admin API as "caddy reload" does.
type adminClient struct{ address, config, adapter, site string }

func adminFlags(cmd *cobra.Command) *adminClient {
	c := new(adminClient)
	cmd.Flags().StringVar(&c.address, "address", "", "Address of the admin API, if it is not the default")
	cmd.Flags().StringVarP(&c.config, "config", "c", "", "Config file to take the admin address from")
	cmd.Flags().StringVarP(&c.adapter, "adapter", "a", "", "Name of the config adapter to apply")
	cmd.Flags().StringVar(&c.site, "site", "", "Only this site: a host, or a URL as status prints it")
	return c
}

// showSites calls the admin API at uri, whose query is left open for the site, and prints what it says of each site.
func showSites[T any](c *adminClient, out *output, method, uri string, show func(io.Writer, T)) error {
	admin, err := caddycmd.DetermineAdminAPIAddress(c.address, nil, c.config, c.adapter)
	if err != nil {
		return fmt.Errorf("finding the admin API: %w", err)
	}
	response, err := caddycmd.AdminAPIRequest(admin, method, uri+"site="+url.QueryEscape(c.site), nil, nil)
	if err != nil {
		return fmt.Errorf("asking Caddy at %s: %w", admin, err)
	}
	defer response.Body.Close()
	var sites []T
	if err := json.NewDecoder(response.Body).Decode(&sites); err != nil {
		return fmt.Errorf("reading the answer of Caddy at %s: %w", admin, err)
	}
	return out.print(sites, func(w io.Writer) {
		if len(sites) == 0 {
			fmt.Fprintln(w, "No sites. One on a wildcard or hostless address starts with its first request.")
		}
		for _, s := range sites {
			show(w, s)
		}
	})
}
