package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Check returns the values of a valid input. Its error is a sentence for the agent, without the full stop.
//
// Models write null for what they mean to leave out, so null is an absent input, and an absent optional key unless
// the schema gives it a meaning.
func (in Input) Check(input []byte) (map[string]any, error) {
	var values map[string]any
	if len(bytes.TrimSpace(input)) > 0 && json.Unmarshal(input, &values) != nil {
		return nil, errors.New("it must be a JSON object")
	}
	if values == nil {
		values = map[string]any{}
	}
	root := in.Schema()
	for {
		err := in.Validate(values)
		if err == nil {
			return values, nil
		}
		key, property := failedProperty(err, "", root)
		if property == nil {
			return nil, explainKeys(root, values)
		}
		if value, given := values[key]; !given || value != nil || slices.Contains(root.Required, key) {
			return nil, explainValue(err, key, pointer("", key), property)
		}
		delete(values, key)
	}
}

// FromQuery turns a URL's query into JSON input. A value that its key's type rules out stays text, for Check to refuse.
func (in Input) FromQuery(query url.Values) json.RawMessage {
	values := map[string]any{}
	for key := range query {
		text := query.Get(key)
		values[key] = text
		if property := in.Schema().Properties[key]; property != nil && property.Type != "string" && json.Valid([]byte(text)) {
			values[key] = json.RawMessage(text)
		}
	}
	input, _ := json.Marshal(values) // only strings and valid JSON
	return input
}

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// pointer returns the JSON Pointer (RFC 6901) of a property's schema.
func pointer(parent, key string) string { return parent + "/properties/" + pointerEscaper.Replace(key) }

// failedAt reports whether validation failed within the schema at a JSON Pointer. The validator tells that only in
// the text of its error.
func failedAt(err error, pointer string) bool {
	return strings.Contains(err.Error(), "validating "+pointer+": ")
}

// failedProperty returns the property of the object schema at a JSON Pointer whose value failed, if one did.
func failedProperty(err error, at string, object *jsonschema.Schema) (string, *jsonschema.Schema) {
	for key, property := range object.Properties {
		if failedAt(err, pointer(at, key)) {
			return key, property
		}
	}
	return "", nil
}

// explainKeys words a fault of the input as a whole.
func explainKeys(root *jsonschema.Schema, values map[string]any) error {
	known := "It takes no keys"
	if len(root.Properties) > 0 {
		known = "Its keys are " + strings.Join(slices.Sorted(maps.Keys(root.Properties)), ", ")
	}
	if root.AdditionalProperties != nil && root.AdditionalProperties.Not != nil && root.PatternProperties == nil {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if root.Properties[key] == nil {
				return fmt.Errorf("there is no key %.60q. %s", key, known)
			}
		}
	}
	for _, key := range root.Required {
		if _, given := values[key]; !given {
			return fmt.Errorf("%s is required. %s", key, known)
		}
	}
	return errors.New("it does not fit the tool's input schema")
}

// explainValue names the innermost value that failed, and says what it must be.
func explainValue(err error, name, at string, schema *jsonschema.Schema) error {
	if key, property := failedProperty(err, at, schema); property != nil {
		return explainValue(err, name+"."+key, pointer(at, key), property)
	}
	if schema.Items != nil && failedAt(err, at+"/items") {
		return explainValue(err, name+"[]", at+"/items", schema.Items)
	}
	return fmt.Errorf("%s must be %s", name, describe(schema))
}
