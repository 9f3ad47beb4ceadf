package schema

import (
	"encoding/json"
	"net/url"
	"testing"
)

func compile(t *testing.T) Input {
	in, err := Compile([]byte(`{"type": "object", "additionalProperties": false, "required": ["name"], "properties": {
		"name": {"type": "string", "pattern": "\\S", "maxLength": 5},
		"limit": {"type": "integer", "minimum": 1, "maximum": 20},
		"exact": {"type": "boolean"},
		"theme": {"enum": ["light", "dark"]},
		"until": {"type": ["string", "null"]},
		"a/b": {"$ref": "#/$defs/code"},
		"rows": {"type": "array", "items": {"type": "object", "required": ["id"], "properties": {"id": {"type": "number", "exclusiveMinimum": 0}}}}
	}, "$defs": {"code": {"pattern": "^x"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return in
}

func outcome(values map[string]any, err error) string {
	if err != nil {
		return err.Error()
	}
	text, _ := json.Marshal(values)
	return string(text)
}

func TestCheck(t *testing.T) {
	const keys = ". Its keys are a/b, exact, limit, name, rows, theme, until"
	in := compile(t)
	for input, want := range map[string]string{
		`{"name": "a", "limit": null, "theme": null, "until": null}`: `{"name":"a","until":null}`,

		`null`:                               "name is required" + keys,
		`{"nome": "a"}`:                      `there is no key "nome"` + keys,
		`[]`:                                 "it must be a JSON object",
		`{"name": null}`:                     "name must be a string with a length of at most 5 that is not blank",
		`{"name": "a", "limit": 50}`:         "limit must be an integer from 1 to 20",
		`{"name": "a", "limit": 1e30}`:       "limit must be an integer from 1 to 20",
		`{"name": "a", "exact": "yes"}`:      "exact must be true or false",
		`{"name": "a", "theme": "red"}`:      `theme must be one of ["light","dark"]`,
		`{"name": "a", "until": 1}`:          "until must be a string or null",
		`{"name": "a", "a/b": "y"}`:          "a/b must be a value that fits the tool's input schema",
		`{"name": "a", "rows": [{}]}`:        "rows[] must be an object with the keys id",
		`{"name": "a", "rows": [{"id": 0}]}`: "rows[].id must be a number above 0",
	} {
		if got := outcome(in.Check([]byte(input))); got != want {
			t.Errorf("%s gave %s, want %s", input, got, want)
		}
	}
}

func TestFromQuery(t *testing.T) {
	in := compile(t)
	for query, want := range map[string]string{
		"name=404&limit=3&exact=true": `{"exact":true,"limit":3,"name":"404"}`,
		"name=a&limit=many":           "limit must be an integer from 1 to 20",
	} {
		values, _ := url.ParseQuery(query)
		if got := outcome(in.Check(in.FromQuery(values))); got != want {
			t.Errorf("%s gave %s, want %s", query, got, want)
		}
	}
}
