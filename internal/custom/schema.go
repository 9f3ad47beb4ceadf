package custom

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/caddywebmcp/caddy-webmcp/internal/schema"
)

// inputSchema returns the schema that the tool publishes.
func inputSchema(tool Tool) (json.RawMessage, error) {
	if len(tool.InputSchema) > 0 {
		if len(tool.Params) > 0 {
			return nil, errors.New("param and input_schema both describe the input; keep one")
		}
		return tool.InputSchema, nil
	}
	object := schema.Object(map[string]*jsonschema.Schema{})
	for _, param := range tool.Params {
		switch err := schema.CheckType(param.Type); {
		case param.Name == "":
			return nil, errors.New("a param needs a name")
		case object.Properties[param.Name] != nil:
			return nil, fmt.Errorf("param %q is defined twice; rename or remove one", param.Name)
		case err != nil:
			return nil, fmt.Errorf("param %q: %w", param.Name, err)
		}
		object.Properties[param.Name] = &jsonschema.Schema{Type: param.Type, Description: param.Description}
		object.PropertyOrder = append(object.PropertyOrder, param.Name)
		if param.Required {
			object.Required = append(object.Required, param.Name)
		}
	}
	return json.Marshal(object)
}
