package schema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// NotBlank is the pattern of a string that has more than white space.
const NotBlank = `\S`

var typeNames = map[string]string{
	"string": "a string", "number": "a number", "integer": "an integer", "boolean": "true or false",
	"array": "an array", "object": "an object", "null": "null",
}

// describe says in words which values a schema allows, such as "an integer from 1 to 20".
func describe(s *jsonschema.Schema) string {
	if s.Enum != nil {
		choices, _ := json.Marshal(s.Enum) // they were read from JSON
		return "one of " + string(choices)
	}
	var types, rules []string
	for _, name := range append([]string{s.Type}, s.Types...) {
		if name != "" {
			types = append(types, typeNames[name])
		}
	}
	add := func(format, argument string) {
		if argument != "" {
			rules = append(rules, fmt.Sprintf(format, argument))
		}
	}
	add("%s", bounds(s.Minimum, s.Maximum))
	add("above %s", number(s.ExclusiveMinimum))
	add("below %s", number(s.ExclusiveMaximum))
	add("with a length %s", bounds(cmp.Or(s.MinLength, s.MinItems), cmp.Or(s.MaxLength, s.MaxItems)))
	add("with the keys %s", strings.Join(s.Required, ", "))
	if s.Pattern == NotBlank {
		rules = append(rules, "that is not blank")
	} else {
		add("that matches /%s/", s.Pattern)
	}
	if len(rules) == 0 && (len(types) == 0 || s.Type == "object" || s.Type == "array") {
		rules = append(rules, "that fits the tool's input schema")
	}
	return strings.Join(append([]string{cmp.Or(strings.Join(types, " or "), "a value")}, rules...), " ")
}

func bounds[N int | float64](least, most *N) string {
	switch {
	case least != nil && most != nil:
		return "from " + number(least) + " to " + number(most)
	case least != nil:
		return "of at least " + number(least)
	case most != nil:
		return "of at most " + number(most)
	}
	return ""
}

func number[N int | float64](n *N) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(float64(*n), 'f', -1, 64)
}
