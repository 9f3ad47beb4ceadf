package custom

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

var (
	paramTypes = []string{"string", "number", "integer", "boolean", "array", "object"}
	// dialects are the values of $schema that the validator accepts.
	dialects = []string{
		"", "https://json-schema.org/draft/2020-12/schema",
		"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft-07/schema#",
	}
)

// inputSchema returns the schema that the tool publishes.
func inputSchema(tool Tool) (json.RawMessage, error) {
	if len(tool.InputSchema) > 0 {
		if len(tool.Params) > 0 {
			return nil, errors.New("param and input_schema both describe the input; keep one")
		}
		return tool.InputSchema, nil
	}
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, param := range tool.Params {
		switch {
		case param.Name == "":
			return nil, errors.New("a param needs a name")
		case schema.Properties[param.Name] != nil:
			return nil, fmt.Errorf("param %q is defined twice; rename or remove one", param.Name)
		case !slices.Contains(paramTypes, param.Type):
			return nil, fmt.Errorf("param %q: %w", param.Name, unknownType(param.Type))
		}
		schema.Properties[param.Name] = &jsonschema.Schema{Type: param.Type, Description: param.Description}
		schema.PropertyOrder = append(schema.PropertyOrder, param.Name)
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return json.Marshal(schema)
}

func resolve(text json.RawMessage) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return nil, fmt.Errorf("not a JSON Schema: %w", err)
	}
	if schema.Type != "object" {
		return nil, errors.New(`a tool's input is an object; add "type": "object"`)
	}
	if !slices.Contains(dialects, schema.Schema) {
		return nil, fmt.Errorf("$schema %q is not supported; remove it, or use %s", schema.Schema, dialects[1])
	}
	if err := checkTypes(&schema); err != nil {
		return nil, err
	}
	return schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
}

// checkTypes finds a misspelt type, which the validator would take for one that no value has.
func checkTypes(schema *jsonschema.Schema) error {
	if schema == nil {
		return nil
	}
	for _, name := range append([]string{schema.Type}, schema.Types...) {
		if name != "" && name != "null" && !slices.Contains(paramTypes, name) {
			return unknownType(name)
		}
	}
	children := slices.Concat(
		[]*jsonschema.Schema{schema.Items, schema.Contains, schema.AdditionalProperties, schema.Not, schema.If, schema.Then, schema.Else},
		schema.PrefixItems, schema.ItemsArray, schema.AllOf, schema.AnyOf, schema.OneOf,
	)
	for _, named := range []map[string]*jsonschema.Schema{schema.Properties, schema.PatternProperties, schema.Defs, schema.Definitions} {
		children = slices.AppendSeq(children, maps.Values(named))
	}
	for _, child := range children {
		if err := checkTypes(child); err != nil {
			return err
		}
	}
	return nil
}

func unknownType(name string) error {
	return fmt.Errorf("unknown type %q; use one of %s", name, strings.Join(paramTypes, ", "))
}
