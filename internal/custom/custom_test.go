package custom

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
)

func statusTool() Tool {
	return Tool{
		Name:        "status",
		Description: "Reports a service's state.",
		Params:      []Param{{"service", "string", "Its name.", true}, {"days", "integer", "How far back.", false}},
		Request:     &Request{"get", "/status/{service}?days={days}"},
	}
}

func mustLoad(t *testing.T, tools ...Tool) *Set {
	t.Helper()
	set, err := Load(tools, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestLoadNamesWhatIsWrong(t *testing.T) {
	schema := func(text string) func(*Tool) {
		return func(tool *Tool) { tool.Params, tool.InputSchema, tool.Request.URL = nil, json.RawMessage(text), "/" }
	}
	url := func(text string) func(*Tool) { return func(tool *Tool) { tool.Request.URL = text } }
	for name, test := range map[string]struct {
		spoil func(*Tool)
		want  string
	}{
		"space in name":       {func(tool *Tool) { tool.Name = "a b" }, "1 to 128"},
		"long name":           {func(tool *Tool) { tool.Name = strings.Repeat("a", 129) }, "1 to 128"},
		"dots for a name":     {func(tool *Tool) { tool.Name = ".." }, "1 to 128"},
		"built-in name":       {func(tool *Tool) { tool.Name = "navigate" }, "disable the built-in"},
		"blank description":   {func(tool *Tool) { tool.Description = " " }, "add a description"},
		"contrary hints":      {func(tool *Tool) { tool.ReadOnly, tool.Consequential = true, true }, "keep one"},
		"no action":           {func(tool *Tool) { tool.Request = nil }, "either a script or a request"},
		"two actions":         {func(tool *Tool) { tool.Script = "a.js" }, "either a script or a request"},
		"missing script":      {func(tool *Tool) { tool.Request, tool.Script = nil, "nowhere.js" }, "nowhere.js"},
		"relative glob":       {func(tool *Tool) { tool.Paths = []string{"guide/*"} }, "matches no page"},
		"bad selector":        {func(tool *Tool) { tool.When = "div[" }, "not a CSS selector"},
		"bad origin":          {func(tool *Tool) { tool.ExposedTo = []string{"agent.example"} }, "not an origin"},
		"unknown param type":  {func(tool *Tool) { tool.Params[1].Type = "int" }, `unknown type "int"`},
		"repeated param":      {func(tool *Tool) { tool.Params[1].Name = "service" }, "defined twice"},
		"params and schema":   {func(tool *Tool) { tool.InputSchema = []byte(`{"type":"object"}`) }, "keep one"},
		"schema not JSON":     {schema(`{type: object}`), "not a JSON Schema"},
		"schema of an array":  {schema(`{"type":"array"}`), `"type": "object"`},
		"nested unknown type": {schema(`{"type":"object","properties":{"a":{"items":{"type":["null","text"]}}}}`), `unknown type "text"`},
		"bad pattern":         {schema(`{"type":"object","properties":{"a":{"pattern":"("}}}`), "pattern"},
		"remote reference":    {schema(`{"type":"object","properties":{"a":{"$ref":"https://example.com/a"}}}`), "example.com"},
		"old dialect":         {schema(`{"type":"object","$schema":"http://json-schema.org/draft-04/schema#"}`), "not supported"},
		"unknown method":      {func(tool *Tool) { tool.Request.Method = "FETCH" }, "unknown method"},
		"other origin":        {url("https://example.com/"), "not a path on this site"},
		"scheme-relative":     {url("//example.com/"), "not a path on this site"},
		"backslash":           {url(`/\example.com/`), "not a path on this site"},
		"stray brace":         {url("/a/{service"), "stray brace"},
		"Caddy placeholder":   {url("/a?k={env.KEY}"), "{env.KEY} is not a parameter"},
		"optional in path":    {url("/a/{days}"), "make that parameter required"},
	} {
		t.Run(name, func(t *testing.T) {
			tool := statusTool()
			test.spoil(&tool)
			_, err := Load([]Tool{tool}, []string{"navigate"})
			if err == nil || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), tool.Name) {
				t.Errorf("got %v, want the tool's name and %q", err, test.want)
			}
		})
	}
	if _, err := Load([]Tool{statusTool(), statusTool()}, nil); err == nil || !strings.Contains(err.Error(), "defined twice") {
		t.Errorf("two tools of one name: %v", err)
	}
}

func TestCheck(t *testing.T) {
	set := mustLoad(t, statusTool())
	for input, want := range map[string]string{
		`{"service":"api"}`:                  "",
		`{"service":"a/b..c ?#","days":3.0}`: "",
		``:                                   "service",
		`{"service":1}`:                      "service",
		`{"service":"api","days":1.5}`:       "days",
		`{"service":"api","extra":1}`:        "extra",
		`[]`:                                 "JSON object",
		`null`:                               "service",
		`{"service":`:                        "JSON object",
		`{"service":""}`:                     "part of a path",
		`{"service":".."}`:                   "part of a path",
		`{"service":"a/../../admin"}`:        "part of a path",
		`{"service":"..\\admin"}`:            "part of a path",
		`{"service":"..;/admin"}`:            "part of a path",
	} {
		_, err := set.Check("status", json.RawMessage(input))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
	if _, err := set.Check("other", nil); failure.Explain(err).Status != 404 {
		t.Errorf("an unknown tool: %v", err)
	}
}

func TestManifestAndScript(t *testing.T) {
	file := filepath.Join(t.TempDir(), "copy.js")
	if err := os.WriteFile(file, []byte("export default () => 1"), 0o600); err != nil {
		t.Fatal(err)
	}
	set := mustLoad(t, statusTool(), Tool{
		Name: "copy", Title: "Copy", Description: "Copies.", Consequential: true, Script: file,
		Paths: []string{"/c++/*", "*.html"}, When: "pre:has(> code)", ExposedTo: []string{"HTTPS://B.example/", "https://a.example"},
	})

	var got, want any
	err := errors.Join(json.Unmarshal(set.Manifest("/my docs/", []string{"https://a.example"}), &got), json.Unmarshal([]byte(`{"tools": [{
		"definition": {"name": "status", "description": "Reports a service's state.",
			"annotations": {"readOnlyHint": false, "consequentialHint": false, "untrustedContentHint": false},
			"inputSchema": {"type": "object", "additionalProperties": false, "required": ["service"], "properties": {
				"service": {"type": "string", "description": "Its name."}, "days": {"type": "integer", "description": "How far back."}}}},
		"exposedTo": ["https://a.example"],
		"check": "/my%20docs/_webmcp/check/status",
		"request": {"method": "GET", "url": "/status/{service}?days={days}"}
	}, {
		"definition": {"name": "copy", "title": "Copy", "description": "Copies.",
			"annotations": {"readOnlyHint": false, "consequentialHint": true, "untrustedContentHint": false},
			"inputSchema": {"type": "object", "additionalProperties": false, "properties": {}}},
		"exposedTo": ["https://a.example", "https://b.example"],
		"paths": "^/c\\+\\+/.*$|^.*\\.html$", "when": "pre:has(> code)",
		"check": "/my%20docs/_webmcp/check/copy",
		"script": "/my%20docs/_webmcp/tools/copy.js", "integrity": "sha256-Y8kheoIj4rNKHzYj0wZc8SQlfiW822FZFzsXHJlv6Fk="
	}]}`), &want))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("manifest: %v\n%s", err, diff)
	}
	if diff := cmp.Diff([]string{"https://a.example", "https://b.example"}, set.ExposedTo()); diff != "" {
		t.Error(diff)
	}
	if source, _ := set.Script("copy.js"); string(source) != "export default () => 1" {
		t.Errorf("the script is %q", source)
	}
	for _, name := range []string{"copy", "status.js", "../copy.js", file} {
		if _, found := set.Script(name); found {
			t.Errorf("%s is served", name)
		}
	}
}

func TestParseOrigin(t *testing.T) {
	for entry, want := range map[string]string{
		"https://agent.example":        "https://agent.example",
		"HTTPS://Agent.Example:443/":   "https://agent.example",
		"https://agent.example:8443":   "https://agent.example:8443",
		"https://bücher.example":       "https://xn--bcher-kva.example",
		"https://my_agent.example":     "https://my_agent.example",
		"http://localhost:80":          "http://localhost",
		"http://agent.localhost:3000":  "http://agent.localhost:3000",
		"http://127.0.0.2:3000":        "http://127.0.0.2:3000",
		"http://[0:0:0:0:0:0:0:1]:300": "http://[::1]:300",
		"chrome-extension://abcdef":    "chrome-extension://abcdef",
	} {
		if got, err := ParseOrigin(entry); got != want {
			t.Errorf("%s: got %q, %v; want %s", entry, got, err, want)
		}
	}
	for entry, want := range map[string]string{
		"":                          "not an origin",
		"self":                      "not an origin",
		"null":                      "not an origin",
		"agent.example":             "not an origin",
		"localhost:3000":            "not an origin",
		"data:text/html,a":          "not an origin",
		"*":                         "wildcards",
		"https://*.example":         "wildcards",
		"http://agent.example":      "not a secure origin",
		"https://agent.example/app": "write https://agent.example",
		"https://me@agent.example":  "write https://agent.example",
		"https://a.example,":        "not a host name",
		`https://a".example`:        "not a host name",
		"https://a.example:70000":   "at most 65535",
	} {
		if _, err := ParseOrigin(entry); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", entry, err, want)
		}
	}
}
