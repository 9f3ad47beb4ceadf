// Command caddy is Caddy with its standard modules and webmcp.
package main

import (
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"

	_ "github.com/caddywebmcp/caddy-webmcp"
)

func main() { caddycmd.Main() }
