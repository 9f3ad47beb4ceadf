package caddymodule

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
	"github.com/caddyserver/caddy/v2/caddyconfig/httpcaddyfile"
	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/custom"
)

// toolDispenser stands on the first token of text, which has been through the adapter's shorthands.
func toolDispenser(t *testing.T, text string) *caddyfile.Dispenser {
	t.Helper()
	tokens, err := caddyfile.Tokenize([]byte(text), "Caddyfile")
	if err != nil {
		t.Fatal(err)
	}
	segment := caddyfile.Segment(tokens)
	httpcaddyfile.NewShorthandReplacer().ApplyToSegment(&segment)
	d := caddyfile.NewDispenser(segment)
	d.Next()
	return d
}

func TestParseToolBlock(t *testing.T) {
	for text, want := range map[string]custom.Tool{
		`tool find {
			description Finds {query} in a {file}.
			title "Find it"
			param query string "What to find" required
			param limit integer "How many"
			read_only
			untrusted_content
			paths /a/* /b
			paths /c
			when main .result
			exposed_to https://a.example
			request GET /search?q={query}
		}`: {
			Name: "find", Description: "Finds {query} in a {file}.", Title: "Find it", ReadOnly: true, UntrustedContent: true,
			Params: []custom.Param{
				{Name: "query", Type: "string", Description: "What to find", Required: true},
				{Name: "limit", Type: "integer", Description: "How many"},
			},
			Paths: []string{"/a/*", "/b", "/c"}, When: "main .result", ExposedTo: []string{"https://a.example"},
			Request: &custom.Request{Method: "GET", URL: "/search?q={query}"},
		},
		"tool run {\r\n description Runs.\r\n consequential\r\n input_schema `{\"type\": \"object\"}`\r\n script run.js\r\n}": {
			Name: "run", Description: "Runs.", Consequential: true, InputSchema: json.RawMessage(`{"type": "object"}`), Script: "run.js",
		},
	} {
		d := toolDispenser(t, text+"\nnext_option")
		got, err := parseTool(d)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
		if !d.Next() || d.Val() != "next_option" {
			t.Errorf("after the block comes %q", d.Val())
		}
	}
}

func TestToolParametersMayBeNamedLikeShorthands(t *testing.T) {
	for name := range strings.FieldsSeq(`host hostport port method uri path dir file query remote remote_host remote_port scheme uuid
		orig_method orig_uri orig_path orig_dir orig_file orig_query client_ip tls_version tls_cipher tls_client_serial
		upstream_hostport query.text path.name header.X-Id vars.a`) {
		url := "/a/{" + name + "}?b={" + name + "}"
		tool, err := parseTool(toolDispenser(t, "tool t {\ndescription d\nparam "+name+" string d required\nrequest GET "+url+"\n}"))
		if err != nil || tool.Request.URL != url {
			t.Errorf("%s: got %+v, %v", name, tool.Request, err)
		}
	}
}

func TestToolErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string][2]string{
		"tool {\n}":                                              {"write: tool <name>", ":1"},
		"tool a b {\n}":                                          {"write: tool <name>", ":1"},
		"tool a":                                                 {"add a description", ":1"},
		"tool a {\ndescription d\nreadonly\n}":                   {"read_only", ":3"},
		"tool a {\nscript a.js\nscript b.js\n}":                  {"given twice", ":3"},
		"tool a {\nread_only yes\n}":                             {"write: read_only", ":2"},
		"tool a {\nwhen #id\n}":                                  {`write: when "<css selector>"`, ":2"},
		"tool a {\nparam q string two words\n}":                  {"write: param", ":2"},
		"tool a {\nparam q string required\n}":                   {"write: param", ":2"},
		"tool a {\nrequest /a\n}":                                {"write: request <method>", ":2"},
		"\ntool a {\ndescription d\nrequest GET /a?q={query}\n}": {"{query} is not a parameter", ":2"},
	} {
		_, err := parseTool(toolDispenser(t, text))
		if err == nil || !strings.Contains(err.Error(), want[0]) || !strings.Contains(err.Error(), "Caddyfile"+want[1]) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
