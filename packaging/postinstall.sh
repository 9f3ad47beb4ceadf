#!/bin/sh
set -e
[ "$1" = configure ] || exit 0

if command -v systemd-sysusers >/dev/null; then
	systemd-sysusers caddy-webmcp.conf
fi
# An upgrade restarts a running server. A first install starts nothing, since the Caddyfile names no site yet.
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
	systemctl try-restart caddy-webmcp.service
fi
if [ -z "$2" ]; then
	echo "Edit /etc/caddy/Caddyfile, then run: systemctl enable --now caddy-webmcp"
fi
