package caddymodule

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type object = map[string]any

// serveConfig returns the Caddy config that fronts a folder or a URL.
func serveConfig(target, listen, logLevel string, options Config) ([]byte, error) {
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
		"logging": object{"logs": object{"default": object{"level": logLevel}}},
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

func portOf(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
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
	transport := object{"protocol": "http"}
	if upstream.Scheme == "https" {
		transport["tls"] = object{}
	}
	return []object{{"handle": []object{{
		"handler":   "reverse_proxy",
		"upstreams": []object{{"dial": net.JoinHostPort(upstream.Hostname(), portOf(upstream))}},
		"transport": transport,
		"headers":   object{"request": object{"set": object{"Host": []string{upstream.Host}}}},
	}}}}
}
