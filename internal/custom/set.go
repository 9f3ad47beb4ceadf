package custom

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/caddywebmcp/caddy-webmcp/assets"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/schema"
)

var validName = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,128}$`)

// Set is a site's tools, checked and ready to serve. It never changes.
type Set struct{ tools []*loaded }

// loaded is a tool with its schema, origins and request in normal form.
type loaded struct {
	Tool
	schema     schema.Input
	source     []byte
	pathParams []string
}

// Load checks tools and reads their scripts. Reserved are the names that built-in tools have.
func Load(tools []Tool, reserved []string) (*Set, error) {
	set := &Set{}
	for _, tool := range tools {
		if slices.Contains(reserved, tool.Name) {
			return nil, fmt.Errorf("tool %q: a built-in tool has this name; rename yours, or disable the built-in one", tool.Name)
		}
		if set.find(tool.Name) != nil {
			return nil, fmt.Errorf("tool %q is defined twice; rename or remove one", tool.Name)
		}
		ready, err := load(tool)
		if err != nil {
			return nil, fmt.Errorf("tool %q: %w", tool.Name, err)
		}
		set.tools = append(set.tools, ready)
	}
	return set, nil
}

// Validate reports what is wrong with the tool by itself. It reads no file.
func (t Tool) Validate() error {
	_, err := compile(t)
	return err
}

func load(tool Tool) (*loaded, error) {
	ready, err := compile(tool)
	if err != nil || tool.Script == "" {
		return ready, err
	}
	if ready.source, err = os.ReadFile(tool.Script); err != nil {
		return nil, fmt.Errorf("script: %w; give an absolute path, or one from Caddy's working directory", err)
	}
	return ready, nil
}

func compile(tool Tool) (*loaded, error) {
	switch {
	// A name of dots alone would vanish from the URLs that carry it.
	case !validName.MatchString(tool.Name) || strings.Trim(tool.Name, ".") == "":
		return nil, errors.New(`a name is 1 to 128 letters, digits, "_", "-" and ".", such as copy_example`)
	case strings.TrimSpace(tool.Description) == "":
		return nil, errors.New("add a description: agents choose tools by it")
	case tool.ReadOnly && tool.Consequential:
		return nil, errors.New("read_only and consequential contradict each other; keep one")
	case (tool.Script == "") == (tool.Request == nil):
		return nil, errors.New("give either a script or a request, to say what the tool does")
	}
	for _, glob := range tool.Paths {
		if !strings.HasPrefix(glob, "/") && !strings.HasPrefix(glob, "*") {
			return nil, fmt.Errorf(`paths: %q matches no page; start it with "/" or "*"`, glob)
		}
	}
	// Browsers know more pseudo-classes than cascadia, so a selector that has one is left for them to judge.
	if tool.When != "" && !strings.Contains(tool.When, ":") {
		if _, err := cascadia.ParseGroup(tool.When); err != nil {
			return nil, fmt.Errorf("when: %q is not a CSS selector: %w", tool.When, err)
		}
	}

	ready := &loaded{Tool: tool}
	ready.ExposedTo = nil
	for _, entry := range tool.ExposedTo {
		origin, err := ParseOrigin(entry)
		if err != nil {
			return nil, fmt.Errorf("exposed_to: %w", err)
		}
		ready.ExposedTo = append(ready.ExposedTo, origin)
	}
	var err error
	if ready.InputSchema, err = inputSchema(tool); err != nil {
		return nil, err
	}
	if ready.schema, err = schema.Compile(ready.InputSchema); err != nil {
		return nil, fmt.Errorf("input_schema: %w", err)
	}
	if tool.Request != nil {
		ready.Request = &Request{Method: strings.ToUpper(tool.Request.Method), URL: tool.Request.URL}
		if ready.pathParams, err = ready.Request.check(ready.schema.Schema()); err != nil {
			return nil, fmt.Errorf("request: %w", err)
		}
	}
	return ready, nil
}

func (s *Set) find(name string) *loaded {
	for _, tool := range s.tools {
		if tool.Name == name {
			return tool
		}
	}
	return nil
}

// Script returns the module that the manifest names as tools/<file>.
func (s *Set) Script(file string) ([]byte, bool) {
	name, isScript := strings.CutSuffix(file, ".js")
	if tool := s.find(name); isScript && tool != nil && tool.Script != "" {
		return tool.source, true
	}
	return nil, false
}

// Check returns the values with which a tool may run, or else a [failure.Error].
func (s *Set) Check(name string, input json.RawMessage) (map[string]any, error) {
	tool := s.find(name)
	if tool == nil {
		return nil, failure.New(http.StatusNotFound, "There is no tool %.128q. Reload the page and list the tools again.", name)
	}
	values, err := tool.schema.Check(input)
	for _, param := range tool.pathParams {
		if text, isText := values[param].(string); err == nil && (values[param] == nil || isText && !staysInPlace(text)) {
			err = fmt.Errorf(`%s is part of a path, so it cannot be empty or have "." or ".." as a segment`, param)
		}
	}
	if err != nil {
		return nil, failure.New(http.StatusBadRequest, "Invalid input for %s: %v.", name, err)
	}
	return values, nil
}

// ExposedTo returns every origin that some tool names.
func (s *Set) ExposedTo() []string {
	var origins []string
	for _, tool := range s.tools {
		origins = union(origins, tool.ExposedTo)
	}
	return origins
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// Manifest returns the JSON from which the browser registers the tools. Every tool is also exposed to exposedTo.
func (s *Set) Manifest(base string, exposedTo []string) []byte {
	type definition struct {
		Name        string          `json:"name"`
		Title       string          `json:"title,omitempty"`
		Description string          `json:"description"`
		InputSchema json.RawMessage `json:"inputSchema"`
		Annotations map[string]bool `json:"annotations"`
	}
	type entry struct {
		Definition definition `json:"definition"`
		ExposedTo  []string   `json:"exposedTo,omitempty"`
		Paths      string     `json:"paths,omitempty"`
		When       string     `json:"when,omitempty"`
		Check      string     `json:"check"`
		Script     string     `json:"script,omitempty"`
		Integrity  string     `json:"integrity,omitempty"`
		Request    *Request   `json:"request,omitempty"`
	}
	endpoints := route.Escape(base) + "_webmcp/"
	entries := make([]entry, len(s.tools))
	for i, tool := range s.tools {
		entries[i] = entry{
			Definition: definition{tool.Name, tool.Title, tool.Description, tool.InputSchema, map[string]bool{
				"readOnlyHint":         tool.ReadOnly,
				"consequentialHint":    tool.Consequential,
				"untrustedContentHint": tool.UntrustedContent,
			}},
			ExposedTo: union(exposedTo, tool.ExposedTo),
			Paths:     globPattern(tool.Paths),
			When:      tool.When,
			Check:     endpoints + "check/" + tool.Name,
			Request:   tool.Request,
		}
		if tool.Script != "" {
			entries[i].Script = endpoints + "tools/" + tool.Name + ".js"
			entries[i].Integrity = assets.Integrity(tool.source)
		}
	}
	manifest, err := json.Marshal(map[string]any{"tools": entries})
	if err != nil {
		panic(err) // Load has parsed every schema.
	}
	return manifest
}

// globPattern returns a regular expression, for JavaScript, that matches what any of the globs does.
func globPattern(globs []string) string {
	patterns := make([]string, len(globs))
	for i, glob := range globs {
		patterns[i] = "^" + strings.ReplaceAll(regexp.QuoteMeta(glob), `\*`, ".*") + "$"
	}
	return strings.Join(patterns, "|")
}
