package caddymodule

import (
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"time"

	"github.com/caddyserver/caddy/v2"
	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve <folder or URL>", Args: cobra.ExactArgs(1),
		Short: "Fronts a folder or a running site, with no config file",
	}
	listen := cmd.Flags().StringP("listen", "l", "localhost:8080", "Address to listen on")
	options := siteFlags(cmd)
	cmd.Flags().StringVar(&options.CacheDir, "cache-dir", "", "Folder for the cache (default: in Caddy's data directory)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		host, _, err := net.SplitHostPort(*listen)
		if err != nil {
			return fmt.Errorf("--listen %q needs a port, as in localhost:8080", *listen)
		}
		if address := net.ParseIP(host); host == "" || address.IsUnspecified() {
			host = "localhost"
		}
		config, err := serveConfig(args[0], *listen, "ERROR", *options)
		if err != nil {
			return err
		}
		caddy.TrapSignals()
		s, err := runSite(config, host)
		if err == nil {
			follow(cmd.OutOrStdout(), s)
		}
		return err
	}
	return cmd
}

// siteFlags gives a command that runs a site of its own the options that such a site may need.
func siteFlags(cmd *cobra.Command) *Config {
	options := new(Config)
	extractionFlags(cmd, options)
	cmd.Flags().StringArrayVar(&options.Crawl.Start, "start", nil, "Page to begin at, if no link leads to it or there is no home page (repeatable)")
	return options
}

// runSite loads a config from serveConfig into this process, and returns its site at host.
func runSite(config []byte, host string) (*site.Site, error) {
	if err := caddy.Load(config, true); err != nil {
		return nil, err
	}
	for _, sites := range running.Range {
		return sites.(*site.Sites).For(strings.ToLower(host)), nil
	}
	return nil, errors.New("the site did not start")
}

// follow prints what to try, and then the crawl's progress and findings whenever they change. It never returns.
func follow(w io.Writer, s *site.Site) {
	fmt.Fprintf(w, "Site      %[1]s\nConsole   %[1]s_webmcp/\nllms.txt  %[1]sllms.txt\nA twin    %[1]sindex.md\nMCP       %[1]s_webmcp/mcp\n\n", s.URL())
	fmt.Fprintln(w, "Press Ctrl-C to stop.")
	for shown := ""; ; time.Sleep(500 * time.Millisecond) {
		status := s.Status()
		var text strings.Builder
		fmt.Fprintln(&text, "Index    ", summary(status))
		if !status.Crawling {
			printFindings(&text, status, examplesShown)
		}
		// Only the first pass shows its progress.
		if text.String() != shown && (!status.Crawling || status.NextPass.IsZero()) {
			shown = text.String()
			fmt.Fprint(w, shown)
		}
	}
}
