// Package assets holds the browser code, ready to serve.
//
// The source is in src and console. "npm run build" bundles it into dist, which is committed.
package assets

import (
	"crypto/sha256"
	_ "embed" // For go:embed.
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
)

// ConsoleCSP is the Content-Security-Policy to send with the console's page.
const ConsoleCSP = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Lazy names the module that the bootstrap imports for navigate, get_current_page and API viewers.
const Lazy = "lazy.js"

// JavaScript is the content type of the bootstrap and of every other script.
const JavaScript = "text/javascript; charset=utf-8"

var (
	//go:embed dist/bootstrap.js
	bootstrap []byte
	//go:embed dist/bootstrap-custom.js
	bootstrapWithCustomTools []byte
	//go:embed dist/runtime.js
	runtime []byte
	//go:embed dist/lazy.js
	lazy []byte
	//go:embed dist/console.js
	consoleScript []byte
	//go:embed console/console.css
	consoleStyle []byte
	//go:embed console/console.svg
	consoleIcon []byte
	//go:embed console/index.html
	consolePage []byte
)

// Config is what the bootstrap knows of a site. Anyone can read it.
type Config struct {
	// Base is the site's base path, not percent-encoded, with a slash at each end.
	Base string `json:"base"`
	// Prefix goes before the name of each built-in tool.
	Prefix string `json:"prefix"`
	// ExposedTo lists the other origins whose frames may call the built-in tools.
	ExposedTo []string `json:"exposedTo,omitempty"`
	// Tools are the enabled built-in tools.
	Tools []Tool `json:"tools"`
	// Custom says that the site has Caddyfile tools.
	Custom bool `json:"-"`
}

// Tool is the definition of a built-in tool.
type Tool struct {
	// Name is without the prefix.
	Name        string          `json:"name"`
	Title       string          `json:"title,omitempty"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema,omitempty"`
	ReadOnly    bool            `json:"readOnly"`
}

// Bootstrap returns the classic script that every page loads. It panics if a tool's schema is not JSON.
func Bootstrap(config Config) []byte {
	config.Base = (&url.URL{Path: config.Base}).EscapedPath()
	if config.Tools == nil {
		config.Tools = []Tool{}
	}
	settings, err := json.Marshal(struct {
		Config
		LazyIntegrity string `json:"lazyIntegrity"`
	}{config, Integrity(lazy)})
	if err != nil {
		panic(fmt.Errorf("encoding the built-in tools: %w", err))
	}
	code := bootstrap
	if config.Custom {
		code = bootstrapWithCustomTools
	}
	return fmt.Appendf(nil, "(CONFIG=>{%s})(%s)\n", code, settings)
}

// Integrity returns a script's hash in the form of Subresource Integrity.
func Integrity(script []byte) string {
	sum := sha256.Sum256(script)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}

// File is a file that is the same for every site.
type File struct {
	ContentType string
	Body        []byte
	// Console says that the file belongs to the console.
	Console bool
}

// Files returns what is served under <base>_webmcp/, by relative name. The console's page has the empty name.
func Files() map[string]File {
	return map[string]File{
		"runtime.js":  {ContentType: JavaScript, Body: runtime},
		Lazy:          {ContentType: JavaScript, Body: lazy},
		"":            {ContentType: "text/html; charset=utf-8", Body: consolePage, Console: true},
		"console.js":  {ContentType: JavaScript, Body: consoleScript, Console: true},
		"console.svg": {ContentType: "image/svg+xml", Body: consoleIcon, Console: true},
		"console.css": {ContentType: "text/css; charset=utf-8", Body: consoleStyle, Console: true},
	}
}
