// Package webmcp registers the webmcp directive with Caddy. Build it in with:
//
//	xcaddy build --with github.com/caddywebmcp/caddy-webmcp
package webmcp

import _ "github.com/caddywebmcp/caddy-webmcp/caddymodule" // registers the modules
