package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// maxBatch bounds the memory and the upstream requests that one JSON-RPC batch costs.
const maxBatch = 10

type mcpCallerKey struct{}

// mcpCaller carries the admitted request to the tools. The calls of a batch take turns with it.
type mcpCaller struct {
	sync.Mutex
	*exchange
}

func (g *Gateway) newMCP() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "caddy-webmcp", Version: version()}, &mcp.ServerOptions{
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	server.AddReceivingMiddleware(identifyClient, describeSite)
	for _, tool := range g.Tools {
		if tool.NeedsBrowser {
			continue
		}
		server.AddTool(&mcp.Tool{
			Name: g.Prefix + tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: tool.ReadOnly, IdempotentHint: true, OpenWorldHint: new(false)},
		}, mcpHandler(tool))
	}
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true,
		// A public site behind a proxy on the same machine is reached over loopback. Caddy has matched the host.
		DisableLocalhostProtection: true,
	})
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if module.Path == "github.com/caddywebmcp/caddy-webmcp" && module.Version != "" {
				return module.Version
			}
		}
	}
	return "(devel)"
}

func (x *exchange) serveMCP(string) error {
	input, err := x.readInput()
	if err != nil {
		return x.fail(err)
	}
	// A longer batch fills the array, and the rest is skipped. What is not a batch is left to the SDK.
	var batch [maxBatch + 1]json.RawMessage
	if json.Unmarshal(input, &batch) == nil && batch[maxBatch] != nil {
		return x.sendJSON(http.StatusRequestEntityTooLarge, map[string]any{"jsonrpc": "2.0", "id": nil, "error": jsonrpc.Error{
			Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("A batch may hold at most %d messages.", maxBatch),
		}})
	}
	x.begin()
	x.r.Body = io.NopCloser(bytes.NewReader(input))
	ctx := context.WithValue(x.r.Context(), mcpCallerKey{}, &mcpCaller{exchange: x})
	x.mcp.ServeHTTP(uncached{x.w}, x.r.WithContext(ctx))
	return nil
}

// uncached overrides the SDK's Cache-Control, which does not know that answers depend on the caller.
type uncached struct{ http.ResponseWriter }

func (w uncached) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w uncached) WriteHeader(status int) {
	w.Header().Set("Cache-Control", "private, no-store")
	w.ResponseWriter.WriteHeader(status)
}

func (w uncached) Write(p []byte) (int, error) {
	w.Header().Set("Cache-Control", "private, no-store")
	return len(p), budget.Answers.Send(w.ResponseWriter, p)
}

func mcpHandler(tool *tools.Tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		caller := ctx.Value(mcpCallerKey{}).(*mcpCaller)
		caller.Lock()
		defer caller.Unlock()
		// This runs in the request's context, which ends when the client disconnects. The SDK's does not.
		value, err := caller.runTool(tool, caller.newCall(), request.Params.Arguments)
		if err != nil {
			return &mcp.CallToolResult{IsError: true, Content: texts(caller.explain(err).Message)}, nil
		}
		return mcpResult(value)
	}
}

// mcpResult gives a page's text as Markdown, and what is known about it as JSON after that.
func mcpResult(value any) (*mcp.CallToolResult, error) {
	var parts []string
	if page, ok := value.(tools.PageText); ok {
		parts = append(parts, page.Markdown)
		value = struct {
			tools.PageText
			Markdown *struct{} `json:"markdown,omitempty"` // hides the embedded field
		}{PageText: page}
	}
	data, err := tools.Marshal(value)
	return &mcp.CallToolResult{Content: texts(append(parts, string(data))...)}, err
}

func texts(parts ...string) (content []mcp.Content) {
	for _, text := range parts {
		content = append(content, &mcp.TextContent{Text: text})
	}
	return content
}
