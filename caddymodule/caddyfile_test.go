package caddymodule

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
	"github.com/google/go-cmp/cmp"
)

func parseDirective(text string) (*Handler, error) {
	h := new(Handler)
	return h, h.UnmarshalCaddyfile(caddyfile.NewTestDispenser(text))
}

func TestCaddyfileToJSON(t *testing.T) {
	for text, want := range map[string]string{
		"webmcp":                          `{}`,
		"webmcp {\r\n\tsearch local\r\n}": `{"search": {"provider": "local"}}`,
		"webmcp {\nsearch local {\nembeddings http://localhost:11434/v1 all-minilm\napi_key {env.KEY}\n}\n}": `{"search": {"provider": "local",
			"embeddings": {"url": "http://localhost:11434/v1", "model": "all-minilm"}, "api_key": "{env.KEY}"}}`,
		`webmcp {
			title Acme docs
			description "All of Acme."
			instructions Cite links.
			base /docs
			public_origin https://docs.example.com/
			front_proxy open
			exposed_to https://a.example http://localhost:3000
			exposed_to https://b.example
			origin_trial QUJD {env.TOKEN}
			tool_prefix rspress_
			disable navigate mcp
			cache_dir /var/cache/webmcp
			cache_size 1GB
			memory 64MiB
			max_sites 4
			content main .body
			ignore .ad "#feedback > p"
			agent_hint
			exclude /internal/* *.draft.html
			crawl {
				start /a /b
				refresh 1d
				concurrency 2
				rate 0.5
				max_pages 500
				header Authorization: "Bearer {env.TOKEN}"
				client_ip 10.0.0.5
			}
			search algolia {
				app_id A
				api_key K
				index docs
			}
			tool status {
				description "Checks the service"
				request GET /status
			}
		}`: `{
			"title": "Acme docs", "description": "All of Acme.", "instructions": "Cite links.",
			"base": "/docs", "public_origin": "https://docs.example.com/", "front_proxy": "open",
			"exposed_to": ["https://a.example", "http://localhost:3000", "https://b.example"],
			"origin_trial": ["QUJD", "{env.TOKEN}"], "tool_prefix": "rspress_", "disable": ["navigate", "mcp"],
			"cache_dir": "/var/cache/webmcp", "cache_size": 1000000000, "memory": 67108864, "max_sites": 4,
			"content": "main .body", "ignore": [".ad", "#feedback > p"], "agent_hint": true, "exclude": ["/internal/*", "*.draft.html"],
			"crawl": {"start": ["/a", "/b"], "refresh": 86400000000000, "concurrency": 2, "rate": 0.5, "max_pages": 500,
				"header": {"Authorization": ["Bearer {env.TOKEN}"]}, "client_ip": "10.0.0.5"},
			"search": {"provider": "algolia", "app_id": "A", "api_key": "K", "index": "docs"},
			"tools": [{"name": "status", "description": "Checks the service", "request": {"method": "GET", "url": "/status"}}]
		}`,
	} {
		h, err := parseDirective(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		encoded, _ := json.Marshal(h)
		var got, wanted any
		if json.Unmarshal(encoded, &got) != nil || json.Unmarshal([]byte(want), &wanted) != nil {
			t.Fatal("not JSON")
		}
		if diff := cmp.Diff(wanted, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestBadOptionsNameTheLineAndTheFix(t *testing.T) {
	for line, fix := range map[string]string{
		"exposedTo https://a.example":         "exposed_to",
		"exposed_to":                          "write: exposed_to <origin> ...",
		"exposed_to *":                        "list each origin",
		"exposed_to https://*.example.com":    "wildcard",
		"exposed_to http://agent.example":     "https",
		"title":                               "write: title <text>",
		"title " + strings.Repeat("é", 151):   "151 characters",
		"base docs":                           "/docs/",
		"base /docs/*":                        "/docs/",
		"base /a /b":                          "write: base <path>",
		"public_origin docs.example.com":      "https://docs.example.com",
		"front_proxy closed":                  "front_proxy open",
		"public_origin https://a.example/x":   "base",
		"origin_trial \"not a token\"":        "paste it whole",
		"tool_prefix my/":                     "letters",
		"disable search":                      "search_docs",
		"content #main":                       "in quotes",
		"content main[":                       "main[",
		"ignore \"\"":                         "write: ignore",
		"exclude internal/*":                  "begin it with /",
		"agent_hint off":                      "write: agent_hint",
		"agent_hint {\nx\n}":                  "write: agent_hint",
		"memory lots":                         "500MB",
		"max_sites 0":                         "above 0",
		"cache_dir /b":                        "given twice",
		"search local embeddings":             "<base URL> <model>",
		"search elastic":                      "algolia",
		"crawl fast":                          "crawl { ... }",
		"crawl {\ndepth 3\n}":                 "max_pages",
		"crawl {\nrefresh 10\n}":              "10m",
		"crawl {\nrate 10r/s\n}":              "requests a second",
		"crawl {\nrate NaN\n}":                "requests a second",
		"crawl {\nrefresh -1m\n}":             "10m",
		"crawl {\nconcurrency 1000\n}":        "at most 64",
		"crawl {\nstart https://a.example\n}": "/guide/intro.html",
		"crawl {\nclient_ip 10.0.0.0/8\n}":    "a single one",
		"crawl {\nheader A Bearer b\n}":       `"<value>"`,
		"crawl {\nheader Host a.example\n}":   "cannot send",
	} {
		at := "Testfile:3"
		if strings.HasPrefix(line, "crawl {") {
			at = "Testfile:4"
		}
		_, err := parseDirective("webmcp {\ncache_dir /a\n" + line + "\n}")
		if err == nil || !strings.Contains(err.Error(), fix) || !strings.Contains(err.Error(), at) {
			t.Errorf("%q gives %v; want %q at %s", line, err, fix, at)
		}
	}
}

func TestBadJSONFailsAtLoad(t *testing.T) {
	for options, want := range map[string]string{
		`"max_sites": 2`:             "",
		`"exposedTo": []`:            "exposedTo",
		`"disable": ["nope"]`:        "cannot disable",
		`"crawl": {"max_pages": -1}`: "max_pages is negative",
		`"crawl": {"header": {"A": ["{env.WEBMCP_UNSET}"]}}`:                                            "is empty",
		`"tools": [{"name": "navigate", "description": "d", "request": {"method": "GET", "url": "/"}}]`: "navigate",
		`"tools": [{"name": "t", "description": "d", "script": "missing.js"}]`:                          "missing.js",
	} {
		var config caddy.Config
		text := `{"admin": {"disabled": true}, "apps": {"http": {"servers": {"s": {"listen": ["127.0.0.1:0"], "automatic_https": {"disable": true},
			"routes": [{"handle": [{"handler": "webmcp", ` + options + `}]}]}}}}}`
		if err := json.Unmarshal([]byte(text), &config); err != nil {
			t.Fatal(err)
		}
		if err := caddy.Validate(&config); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", options, err, want)
		}
	}
}
