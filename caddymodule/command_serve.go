package caddymodule

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/caddyserver/caddy/v2"
	"github.com/spf13/cobra"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/site"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "serve <folder or URL>", Args: cobra.ExactArgs(1),
		Short: "Fronts a folder or a running site, with no config file",
	}
	listen := cmd.Flags().StringP("listen", "l", "localhost:8080", "Address to listen on")
	options := new(Config)
	extractionFlags(cmd, options)
	cmd.Flags().StringVar(&options.CacheDir, "cache-dir", "", "Folder for the cache (default: in Caddy's data directory)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		host, _, err := net.SplitHostPort(*listen)
		if err != nil {
			return fmt.Errorf("--listen %q needs a port, as in localhost:8080", *listen)
		}
		if address := net.ParseIP(host); host == "" || address.IsUnspecified() {
			host = "localhost"
		}
		config, err := serveConfig(args[0], *listen, *options)
		if err != nil {
			return err
		}
		caddy.TrapSignals()
		if err := caddy.Load(config, true); err != nil {
			return err
		}
		for _, sites := range running.Range {
			follow(cmd.OutOrStdout(), sites.(*site.Sites).For(strings.ToLower(host)))
		}
		select {} // until a signal ends the process
	}
	return cmd
}

type object = map[string]any

func serveConfig(target, listen string, options Config) ([]byte, error) {
	var routes []object
	if upstream, isURL := webURL(target); isURL {
		// The URL may name a page. The site is its folder, unless it has no dot and so is a folder itself.
		if options.Base = upstream.Path; strings.Contains(filepath.Base(upstream.Path), ".") {
			options.Base = upstream.Path[:strings.LastIndexByte(upstream.Path, '/')+1]
		}
		routes = proxyRoutes(upstream)
	} else {
		var err error
		if target, err = filepath.Abs(target); err != nil {
			return nil, err
		}
		if info, err := os.Stat(target); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("%s is not a folder; give the one that holds index.html, or a URL such as http://localhost:3000", target)
		}
		routes = folderRoutes(target)
	}
	handler := struct {
		Handler string `json:"handler"`
		Config
	}{"webmcp", options}
	routes = append([]object{{"handle": []any{handler}}}, routes...)
	if host, _, _ := net.SplitHostPort(listen); strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback() {
		// Or any web page could read the site, by pointing a name of its own at this machine.
		names := []string{"localhost", "127.0.0.1", "::1"}
		if host = strings.ToLower(host); !slices.Contains(names, host) {
			names = append(names, host)
		}
		routes = slices.Insert(routes, 0, object{
			"match": []object{{"not": []object{{"host": names}}}},
			"handle": []object{{
				"handler": "static_response", "status_code": http.StatusForbidden,
				"body": "This server answers only to localhost. For other names, start it with --listen :8080.\n",
			}},
		})
	}
	// The server's name is part of a site's key, so each target keeps its own cache.
	name := fmt.Sprintf("serve-%.6x", sha256.Sum256([]byte(target)))
	return json.Marshal(object{
		"admin":   object{"disabled": true, "config": object{"persist": false}},
		"logging": object{"logs": object{"default": object{"level": "ERROR"}}},
		"apps": object{"http": object{"servers": object{name: object{
			"listen":          []string{listen},
			"automatic_https": object{"disable": true},
			"routes":          routes,
		}}}},
	})
}

func webURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}

func folderRoutes(folder string) []object {
	root := strings.NewReplacer("{", `\{`, "}", `\}`).Replace(folder)
	return []object{
		{"handle": []object{{"handler": "vars", "root": root}}},
		{ // Many generators link to /page and write page.html.
			"match":  []object{{"file": object{"try_files": []string{"{http.request.uri.path}", "{http.request.uri.path}.html"}}}},
			"handle": []object{{"handler": "rewrite", "uri": "{http.matchers.file.relative}"}},
		},
		{"handle": []object{{"handler": "file_server", "hide": []string{".git", ".env"}}}},
	}
}

func proxyRoutes(upstream *url.URL) []object {
	port, transport := "80", object{"protocol": "http"}
	if upstream.Scheme == "https" {
		port, transport["tls"] = "443", object{}
	}
	if upstream.Port() != "" {
		port = upstream.Port()
	}
	return []object{{"handle": []object{{
		"handler":   "reverse_proxy",
		"upstreams": []object{{"dial": net.JoinHostPort(upstream.Hostname(), port)}},
		"transport": transport,
		"headers":   object{"request": object{"set": object{"Host": []string{upstream.Host}}}},
	}}}}
}

// follow prints what to try, and then the crawl's progress until the site is ready.
func follow(w io.Writer, s *site.Site) {
	fmt.Fprintf(w, "Site      %[1]s\nConsole   %[1]s_webmcp/\nllms.txt  %[1]sllms.txt\nA twin    %[1]sindex.md\nMCP       %[1]s_webmcp/mcp\n\n", s.URL())
	var shown string
	for range time.Tick(500 * time.Millisecond) {
		status := s.Status()
		line := summary(status)
		if status.Problem != "" {
			line += ": " + status.Problem
		}
		if line != shown {
			fmt.Fprintln(w, "Index    ", line)
		}
		if shown = line; status.State == catalog.Ready && !status.Crawling {
			fmt.Fprintln(w, "Press Ctrl-C to stop.")
			return
		}
	}
}
