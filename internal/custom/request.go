package custom

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"
)

var (
	methods     = []string{"GET", "POST", "PUT", "PATCH", "DELETE"}
	placeholder = regexp.MustCompile(`\{([^{}]+)\}`)
)

// check reports what is wrong with the request of a tool that has this schema, or returns the parameters in its path.
func (r *Request) check(schema *jsonschema.Schema) (pathParams []string, err error) {
	if !slices.Contains(methods, r.Method) {
		return nil, fmt.Errorf("unknown method %q; use one of %s", r.Method, strings.Join(methods, ", "))
	}
	if !strings.HasPrefix(r.URL, "/") || strings.HasPrefix(r.URL, "//") || strings.ContainsAny(r.URL, `\#`) ||
		strings.ContainsFunc(r.URL, unicode.IsControl) {
		return nil, fmt.Errorf("%q is not a path on this site; write one such as /api/status?service={name}, "+
			"and reach other hosts through reverse_proxy", r.URL)
	}
	if strings.ContainsAny(placeholder.ReplaceAllString(r.URL, ""), "{}") {
		return nil, fmt.Errorf("%q has a stray brace; write a parameter as {name}, and a brace itself as %%7B or %%7D", r.URL)
	}
	path, _, _ := strings.Cut(r.URL, "?")
	for _, match := range placeholder.FindAllStringSubmatch(r.URL, -1) {
		name, inPath := match[1], strings.Contains(path, match[0])
		switch {
		case schema.Properties[name] == nil:
			return nil, fmt.Errorf("{%s} is not a parameter of this tool; declare it with param (Caddy's placeholders do not apply here)", name)
		case inPath && !slices.Contains(schema.Required, name):
			return nil, fmt.Errorf("{%s} is part of the path; make that parameter required", name)
		case inPath:
			pathParams = append(pathParams, name)
		}
	}
	return pathParams, nil
}

// staysInPlace reports whether a value, put into a path, leaves the rest of the path meaning what it did.
// Percent-encoding is not enough: browsers resolve an encoded "..", and servers decode slashes before they do.
func staysInPlace(value string) bool {
	segments := strings.FieldsFunc(value, func(r rune) bool { return r == '/' || r == '\\' })
	return len(segments) > 0 && !slices.ContainsFunc(segments, func(segment string) bool {
		name, _, _ := strings.Cut(segment, ";") // Servlet containers read "..;x" as "..".
		return name == "." || name == ".."
	})
}
