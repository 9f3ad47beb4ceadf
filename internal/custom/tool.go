// Package custom holds the tools that a site defines in its server config. They run in the browser; the server
// checks their definitions at load, lists them, serves their scripts and judges their input.
package custom

import "encoding/json"

// Tool is the config of one tool. It needs a name, a description, and either a script or a request.
type Tool struct {
	// The name that agents call: 1 to 128 letters, digits, "_", "-" and ".". The tool prefix is not added to it.
	Name string `json:"name"`

	// What the tool does and when to use it, written for an agent.
	Description string `json:"description,omitempty"`

	// A short name for people.
	Title string `json:"title,omitempty"`

	// The tool's parameters. Input with any other key is refused.
	Params []Param `json:"params,omitempty"`

	// A JSON Schema (2020-12 or draft-07) of type "object", in place of params.
	InputSchema json.RawMessage `json:"input_schema,omitempty"`

	// Tells agents that the tool changes nothing.
	ReadOnly bool `json:"read_only,omitempty"`

	// Tells agents that the user should confirm each call.
	Consequential bool `json:"consequential,omitempty"`

	// Tells agents that results may hold text that the site's owner did not write.
	UntrustedContent bool `json:"untrusted_content,omitempty"`

	// Offers the tool only on pages whose path matches one of these. "*" matches any characters, slashes too.
	Paths []string `json:"paths,omitempty"`

	// Offers the tool only while the page has an element that matches this CSS selector.
	When string `json:"when,omitempty"`

	// Origins whose frames may call this tool, besides those that may call every tool.
	ExposedTo []string `json:"exposed_to,omitempty"`

	// The file of an ES module whose default export is execute(input, {signal}). It is read at config load.
	Script string `json:"script,omitempty"`

	// A request that the browser sends to the site, in place of a script.
	Request *Request `json:"request,omitempty"`
}

// Param is one key of a tool's input.
type Param struct {
	// The key.
	Name string `json:"name"`

	// One of string, number, integer, boolean, array and object.
	Type string `json:"type"`

	// What to pass, written for an agent.
	Description string `json:"description,omitempty"`

	// Refuses input without this key.
	Required bool `json:"required,omitempty"`
}

// Request is the HTTP request that a tool stands for. The response's body is the tool's result.
type Request struct {
	// One of GET, POST, PUT, PATCH and DELETE.
	Method string `json:"method"`

	// A path on this site, with an optional query. Each {name} is replaced by that parameter, percent-encoded.
	// The other parameters join the query of a GET or DELETE, and are otherwise sent as a JSON body.
	URL string `json:"url"`
}
