// Package schema checks a tool's input against its JSON Schema, for built-in and custom tools alike.
package schema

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
	valueTypes = []string{"string", "number", "integer", "boolean", "array", "object"}
	// dialects are the values of $schema that the validator accepts.
	dialects = []string{
		"", "https://json-schema.org/draft/2020-12/schema",
		"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft-07/schema#",
	}
)

// Input is the compiled schema of a tool's input.
type Input struct{ *jsonschema.Resolved }

// Object returns the schema of an object that has no keys but these.
func Object(properties map[string]*jsonschema.Schema, required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "object", Properties: properties, Required: required,
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
}

// Compile reads a JSON Schema of type "object".
func Compile(text json.RawMessage) (Input, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		return Input{}, fmt.Errorf("not a JSON Schema: %w", err)
	}
	if schema.Type != "object" {
		return Input{}, errors.New(`a tool's input is an object; add "type": "object"`)
	}
	if !slices.Contains(dialects, schema.Schema) {
		return Input{}, fmt.Errorf("$schema %q is not supported; remove it, or use %s", schema.Schema, dialects[1])
	}
	if err := checkTypes(&schema); err != nil {
		return Input{}, err
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	return Input{resolved}, err
}

// checkTypes finds a misspelt type, which the validator would take for one that no value has.
func checkTypes(schema *jsonschema.Schema) error {
	if schema == nil {
		return nil
	}
	for _, name := range append([]string{schema.Type}, schema.Types...) {
		if err := CheckType(name); err != nil && name != "" && name != "null" {
			return err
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

// CheckType reports a name that is not the type of a JSON value other than null.
func CheckType(name string) error {
	if slices.Contains(valueTypes, name) {
		return nil
	}
	return fmt.Errorf("unknown type %q; use one of %s", name, strings.Join(valueTypes, ", "))
}
