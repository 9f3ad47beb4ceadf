package gateway

import (
	"cmp"
	"context"
	"net"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/caddywebmcp/caddy-webmcp/internal/usage"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// runTool runs a tool, counts the call, and adds it to the request's access log entry.
func (x *exchange) runTool(tool *tools.Tool, call *tools.Call, input []byte) (any, error) {
	result, err := tool.Run(x.r.Context(), call, input)
	call.Event.Tool, call.Event.Failed = tool.Name, err != nil
	x.Log(x.r.Context(), x.count(call.Event))
	return result, err
}

// countTwin leaves out what the site's own scripts fetch, as docsify does for every visitor.
func (x *exchange) countTwin(event usage.Event) {
	if x.r.Header.Get("Sec-Fetch-Site") != "same-origin" {
		x.count(event)
	}
}

// count adds the client to an event, and counts it.
func (x *exchange) count(event usage.Event) usage.Event {
	event.Client = cmp.Or(x.mcpClient, x.r.UserAgent())
	return x.usage.Add(event)
}

// identifyClient finds the name of an MCP client. Older clients give it only in initialize, and the server keeps no
// sessions, so their later requests are known by their address and User-Agent.
func identifyClient(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		x := ctx.Value(mcpCallerKey{}).(*mcpCaller)
		address, _, _ := net.SplitHostPort(x.r.RemoteAddr)
		var info *mcp.Implementation
		if params, ok := request.GetParams().(*mcp.InitializeParams); ok && params != nil {
			info = params.ClientInfo
		} else if call, ok := request.(*mcp.CallToolRequest); ok {
			info = call.ClientInfo()
		}
		x.Lock()
		x.mcpClient = x.usage.ClientName(address+" "+x.r.Header.Get("X-Forwarded-For")+" "+x.r.UserAgent(), cmp.Or(info, new(mcp.Implementation)).Name)
		x.Unlock()
		return next(ctx, method, request)
	}
}
