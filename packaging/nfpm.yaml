# The Debian package. "make dist" sets the variables.
name: caddy-webmcp
version: ${VERSION}
arch: ${GOARCH}
section: web
maintainer: The caddy-webmcp project
homepage: https://github.com/caddywebmcp/caddy-webmcp
license: Apache-2.0
description: |
  Caddy web server with the webmcp module
  Makes an existing documentation site usable by AI agents: WebMCP tools,
  Markdown twins, llms.txt, search and MCP.
depends: [ca-certificates]
provides: [caddy]
conflicts: [caddy]
replaces: [caddy]
contents:
  - src: ${STAGE}/caddy
    dst: /usr/bin/caddy
    expand: true
    file_info: { mode: 0755 }
  - src: packaging/Caddyfile
    dst: /etc/caddy/Caddyfile
    type: config|noreplace
  - src: packaging/caddy-webmcp.service
    dst: /usr/lib/systemd/system/caddy-webmcp.service
  - src: packaging/sysusers.conf
    dst: /usr/lib/sysusers.d/caddy-webmcp.conf
  - src: LICENSE
    dst: /usr/share/doc/caddy-webmcp/copyright
  - src: "*.md"
    dst: /usr/share/doc/caddy-webmcp/
  - src: docs/*
    dst: /usr/share/doc/caddy-webmcp/docs/
umask: 0o022
scripts:
  postinstall: packaging/postinstall.sh
  preremove: packaging/preremove.sh
