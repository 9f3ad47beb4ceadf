package gateway

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
	"github.com/caddywebmcp/caddy-webmcp/tools"
)

// describeSite adds the site to MCP's two handshakes. One server answers for all of a directive's hosts and callers.
func describeSite(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (result mcp.Result, err error) {
		defer task.Recover(&err) // the SDK runs this on a goroutine of its own
		if result, err = next(ctx, method, request); err != nil {
			return result, err
		}
		caller := ctx.Value(mcpCallerKey{}).(*mcpCaller)
		switch handshake := result.(type) {
		case *mcp.InitializeResult:
			guide, info := caller.guide(), *handshake.ServerInfo
			info.Title, info.WebsiteURL = guide.Title, caller.origin().String()+route.Escape(caller.scope.Base)
			handshake.Instructions, handshake.ServerInfo = guide.Text, &info
		case *mcp.DiscoverResult:
			handshake.Instructions, handshake.CacheScope = caller.guide().Text, "private"
		}
		return result, nil
	}
}

func (c *mcpCaller) guide() tools.Guide {
	c.Lock()
	defer c.Unlock()
	return c.newCall().Guide(c.r.Context(), c.Tools)
}
