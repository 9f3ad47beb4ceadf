package caddymodule

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
	"github.com/caddyserver/caddy/v2/caddyconfig/httpcaddyfile"

	"github.com/caddywebmcp/caddy-webmcp/internal/custom"
)

// toolOption is one kind of line in a tool block.
type toolOption struct {
	usage    string
	min, max int
	repeats  bool
	apply    func(tool *custom.Tool, args []string)
}

const manyArgs = 1 << 16

var toolOptions = map[string]toolOption{
	"description":       {"<text>", 1, manyArgs, false, func(t *custom.Tool, args []string) { t.Description = strings.Join(args, " ") }},
	"title":             {"<text>", 1, manyArgs, false, func(t *custom.Tool, args []string) { t.Title = strings.Join(args, " ") }},
	"param":             {`<name> <type> "<description>" [required]`, 3, 4, true, addParam},
	"input_schema":      {"`<json>`", 1, 1, false, func(t *custom.Tool, args []string) { t.InputSchema = json.RawMessage(args[0]) }},
	"read_only":         {"", 0, 0, false, func(t *custom.Tool, _ []string) { t.ReadOnly = true }},
	"consequential":     {"", 0, 0, false, func(t *custom.Tool, _ []string) { t.Consequential = true }},
	"untrusted_content": {"", 0, 0, false, func(t *custom.Tool, _ []string) { t.UntrustedContent = true }},
	"paths":             {"<path glob> ...", 1, manyArgs, true, func(t *custom.Tool, args []string) { t.Paths = append(t.Paths, args...) }},
	"when":              {`"<css selector>"`, 1, manyArgs, false, func(t *custom.Tool, args []string) { t.When = strings.Join(args, " ") }},
	"exposed_to":        {"<origin> ...", 1, manyArgs, true, func(t *custom.Tool, args []string) { t.ExposedTo = append(t.ExposedTo, args...) }},
	"script":            {"<file>", 1, 1, false, func(t *custom.Tool, args []string) { t.Script = args[0] }},
	"request": {"<method> <path>", 2, 2, false, func(t *custom.Tool, args []string) {
		t.Request = &custom.Request{Method: args[0], URL: args[1]}
	}},
}

// wellFormedParam tells a description from the "required" that may follow it, and from an unquoted one.
func wellFormedParam(args []string) bool {
	return args[2] != "required" && (len(args) == 3 || args[3] == "required")
}

func addParam(tool *custom.Tool, args []string) {
	tool.Params = append(tool.Params, custom.Param{Name: args[0], Type: args[1], Description: args[2], Required: len(args) == 4})
}

// parseTool reads a tool block, with the cursor on its first token.
func parseTool(d *caddyfile.Dispenser) (custom.Tool, error) {
	var tool custom.Tool
	block := d.NewFromNextSegment()
	block.Next()
	start := caddyfile.NewDispenser([]caddyfile.Token{block.Token()})
	start.Next()
	if !block.AllArgs(&tool.Name) {
		return tool, start.Err("write: tool <name> { ... }")
	}
	seen := map[string]bool{}
	for block.NextBlock(0) {
		name := block.Val()
		option, known := toolOptions[name]
		args := block.RemainingArgs()
		switch {
		case !known:
			return tool, block.Errf("unknown tool option %q; use one of %s", name, strings.Join(slices.Sorted(maps.Keys(toolOptions)), ", "))
		case seen[name] && !option.repeats:
			return tool, block.Errf("%s is given twice; keep one", name)
		case len(args) < option.min || len(args) > option.max || name == "param" && !wellFormedParam(args):
			return tool, block.Errf("write: %s", strings.TrimSpace(name+" "+option.usage))
		}
		seen[name] = true
		for i := range args {
			args[i] = restoreShorthands(args[i])
		}
		option.apply(&tool, args)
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
