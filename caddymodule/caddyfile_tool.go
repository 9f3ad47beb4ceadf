package caddymodule

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
	"github.com/caddyserver/caddy/v2/caddyconfig/httpcaddyfile"

	"github.com/caddywebmcp/caddy-webmcp/internal/custom"
)

var toolOptions = map[string]option[custom.Tool]{
	"description":       phrase("<text>", func(t *custom.Tool) *string { return &t.Description }),
	"title":             phrase("<text>", func(t *custom.Tool) *string { return &t.Title }),
	"read_only":         flag(func(t *custom.Tool) *bool { return &t.ReadOnly }),
	"consequential":     flag(func(t *custom.Tool) *bool { return &t.Consequential }),
	"untrusted_content": flag(func(t *custom.Tool) *bool { return &t.UntrustedContent }),
	"paths":             list("<path glob>", func(t *custom.Tool) *[]string { return &t.Paths }),
	"when":              phrase(selector, func(t *custom.Tool) *string { return &t.When }),
	"exposed_to":        list("<origin>", func(t *custom.Tool) *[]string { return &t.ExposedTo }),
	"script":            one("<file>", func(t *custom.Tool) *string { return &t.Script }),
	"param":             {usage: `<name> <type> "<description>" [required]`, min: 3, max: 4, repeats: true, apply: addParam},
	"input_schema": {usage: "`<json>`", min: 1, max: 1, apply: func(t *custom.Tool, args []string) error {
		t.InputSchema = json.RawMessage(args[0])
		return nil
	}},
	"request": {usage: "<method> <path>", min: 2, max: 2, apply: func(t *custom.Tool, args []string) error {
		t.Request = &custom.Request{Method: args[0], URL: args[1]}
		return nil
	}},
}

func addParam(tool *custom.Tool, args []string) error {
	// Either the description is missing, or it is several words without quotes.
	if args[2] == "required" || len(args) == 4 && args[3] != "required" {
		return errUsage
	}
	tool.Params = append(tool.Params, custom.Param{Name: args[0], Type: args[1], Description: args[2], Required: len(args) == 4})
	return nil
}

// parseTool reads a tool block, with the cursor on its first token.
func parseTool(d *caddyfile.Dispenser) (tool custom.Tool, err error) {
	start, tokens := lineAt(d), d.NextSegment()
	for i := range tokens {
		tokens[i].Text = restoreShorthands(tokens[i].Text)
	}
	block := caddyfile.NewDispenser(tokens)
	if block.Next(); !block.AllArgs(&tool.Name) {
		return tool, start.Err("write: tool <name> { ... }")
	}
	// The options depend on one another, so they are judged together at the end.
	if err := parseBlock(block, "tool", toolOptions, &tool, func() error { return nil }); err != nil {
		return tool, err
	}
	if err := tool.Validate(); err != nil {
		return tool, start.Errf("tool %q: %w", tool.Name, err)
	}
	return tool, nil
}

var longPlaceholder = regexp.MustCompile(`\{http\.[\w.-]+\}`)

// restoreShorthands undoes what the Caddyfile adapter does to {query}, {path}, {host} and the like before we see them.
// Here they are a tool's parameters, or plain text.
func restoreShorthands(text string) string {
	return longPlaceholder.ReplaceAllStringFunc(text, func(long string) string {
		// Caddy does not export its table, but a shorthand is made from the end of its long form: try those on the adapter.
		adapter := httpcaddyfile.NewShorthandReplacer()
		words := strings.Split(strings.Trim(long, "{}"), ".")
		last := words[len(words)-1]
		guesses := []string{"orig_" + last, "tls_cipher"}
		for i := range slices.Backward(words) {
			guesses = append(guesses, strings.Join(words[i:], "_"), strings.Join(words[i:], "."))
		}
		for _, guess := range guesses {
			segment := caddyfile.Segment{{Text: "{" + guess + "}"}}
			if adapter.ApplyToSegment(&segment); segment[0].Text == long {
				return "{" + guess + "}"
			}
		}
		return long
	})
}
