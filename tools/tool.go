// Package tools defines each built-in tool once: its name, its schema and what it does. The browser, the HTTP
// endpoint and MCP all serve these definitions.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
)

// Tool is a built-in tool.
type Tool struct {
	// Name is without the site's prefix.
	Name, Title, Description string
	// InputSchema is published as it is, and every call is checked against it.
	InputSchema json.RawMessage
	// ReadOnly is false for a tool that changes what is on screen.
	ReadOnly bool
	// NeedsBrowser marks a tool that means nothing without an open page.
	NeedsBrowser bool

	schema *jsonschema.Resolved
	run    func(ctx context.Context, call *Call, input []byte) (any, error)
}

// Builtin returns the six tools.
func Builtin() []*Tool {
	return []*Tool{getSiteInfo, listPages, getPage, getCurrentPage, searchDocs, navigate}
}

// define completes a tool with its input's schema and its logic.
func define[Input any](tool Tool, properties map[string]*jsonschema.Schema, required []string,
	run func(context.Context, *Call, Input) (any, error),
) *Tool {
	if properties == nil {
		properties = map[string]*jsonschema.Schema{}
	}
	schema := &jsonschema.Schema{
		Type: "object", Properties: properties, Required: required,
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	var errResolve, errMarshal error
	tool.schema, errResolve = schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	tool.InputSchema, errMarshal = json.Marshal(schema)
	if err := errors.Join(errResolve, errMarshal); err != nil {
		panic(err) // the schemas are constants
	}
	tool.run = func(ctx context.Context, call *Call, checked []byte) (any, error) {
		var input Input
		if err := json.Unmarshal(checked, &input); err != nil {
			return nil, tool.invalid(err)
		}
		return run(ctx, call, input)
	}
	return &tool
}

func text(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description}
}

func requiredText(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: description, MinLength: new(1)}
}

func limit(most, usual float64) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Minimum: new(1.0), Maximum: &most, Default: fmt.Append(nil, usual)}
}

func offset(description string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "integer", Description: description, Minimum: new(0.0)}
}

// Run checks the input and runs the tool. [failure.Explain] turns its error into words for the agent.
func (t *Tool) Run(ctx context.Context, call *Call, input []byte) (result any, err error) {
	defer func(began time.Time) {
		outcome := "ok"
		if err != nil {
			outcome = fmt.Sprintf("%dxx", failure.Explain(err).Status/100)
		}
		metrics.ToolCalls.WithLabelValues(t.Name, outcome).Observe(time.Since(began).Seconds())
	}(time.Now())
	if input, err = t.check(input); err != nil {
		return nil, t.invalid(err)
	}
	return t.run(ctx, call, input)
}

// check returns valid input with the schema's defaults filled in.
func (t *Tool) check(input []byte) ([]byte, error) {
	var values map[string]any
	if len(bytes.TrimSpace(input)) > 0 && json.Unmarshal(input, &values) != nil {
		return nil, errors.New("it must be a JSON object")
	}
	if values == nil { // MCP clients send null for no arguments
		values = map[string]any{}
	}
	if err := t.schema.Validate(values); err != nil {
		return nil, err
	}
	if err := t.schema.ApplyDefaults(&values); err != nil {
		return nil, err
	}
	return json.Marshal(values)
}

// maxEcho is how much of an agent's own input a message repeats.
const maxEcho = 300

func (t *Tool) invalid(cause error) error {
	keys := "It takes no keys."
	if properties := t.schema.Schema().Properties; len(properties) > 0 {
		keys = "Its keys are " + strings.Join(slices.Sorted(maps.Keys(properties)), ", ") + "."
	}
	reason := strings.TrimPrefix(strings.TrimPrefix(cause.Error(), "validating root: "), "validating /properties/")
	if runes := []rune(reason); len(runes) > maxEcho {
		reason = string(runes[:maxEcho/2]) + " … " + string(runes[len(runes)-maxEcho/2:])
	}
	return failure.New(http.StatusBadRequest, "Invalid input for %s: %s. %s", t.Name, reason, keys)
}
