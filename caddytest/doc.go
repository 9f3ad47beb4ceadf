// Package caddytest tests the module from the outside: real Caddy as a child process, and real Chromium.
package caddytest
