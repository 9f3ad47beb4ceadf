// Package tools defines each built-in tool once: its name, its schema and what it does. The browser, the HTTP
// endpoint and MCP all serve these definitions.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/schema"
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
	// Usage is the query of a typical call by GET.
	Usage string

	// advice follows the tool's name in the [Guide].
	advice string
	input  schema.Input
	run    func(ctx context.Context, call *Call, values map[string]any) (any, error)
}

// Builtin returns the tools, in the order in which an agent needs them.
func Builtin() []*Tool {
	return []*Tool{searchDocs, getPage, grepDocs, listPages, getSiteInfo, getCurrentPage, navigate}
}

// define completes a tool with its input's schema and its logic.
func define[Input any](tool Tool, properties map[string]*jsonschema.Schema, required []string,
	run func(context.Context, *Call, Input) (any, error),
) *Tool {
	if properties == nil {
		properties = map[string]*jsonschema.Schema{}
	}
	tool.InputSchema, _ = json.Marshal(schema.Object(properties, required...)) // Compile refuses what a failure leaves
	var err error
	if tool.input, err = schema.Compile(tool.InputSchema); err != nil {
		panic(err) // the schemas are constants
	}
	tool.run = func(ctx context.Context, call *Call, values map[string]any) (any, error) {
		var input Input
		errDefaults := tool.input.ApplyDefaults(&values)
		data, errMarshal := json.Marshal(values)
		if err := errors.Join(errDefaults, errMarshal, json.Unmarshal(data, &input)); err != nil {
			return nil, err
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
	return &jsonschema.Schema{Type: "integer", Description: description, Minimum: new(0.0), Maximum: new(1e9)}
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
	values, err := t.input.Check(input)
	if err != nil {
		return nil, failure.New(http.StatusBadRequest, "Invalid input for %s: %v.", t.Name, err)
	}
	return t.run(ctx, call, values)
}

// FromQuery returns the input that the query of a GET request stands for.
func (t *Tool) FromQuery(query url.Values) []byte { return t.input.FromQuery(query) }
