package caddymodule

import (
	"context"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
)

// fetcher implements fetch.Fetcher on the server that a handler lives in.
type fetcher struct{ handler *Handler }

// A fetch is marked in its context, never in a header, which a visitor could send too.
type (
	fetchKey  struct{}
	fetchMark struct {
		// handler is the one that owns the URL.
		handler *Handler
	}
)

func (f fetcher) Fetch(w http.ResponseWriter, r *http.Request) bool {
	mark := new(fetchMark)
	f.handler.server.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), fetchKey{}, mark)))
	return mark.handler == f.handler
}

// listener is how visitors reach a server.
type listener struct {
	scheme  string
	address *net.TCPAddr
}

func listenerOf(server *caddyhttp.Server) listener {
	l := listener{scheme: "http", address: &net.TCPAddr{IP: net.IPv4zero}}
	if len(server.TLSConnPolicies) > 0 {
		l.scheme = "https"
	}
	if len(server.Listen) > 0 {
		if address, err := caddy.ParseNetworkAddress(server.Listen[0]); err == nil {
			l.address.Port = int(address.StartPort)
		}
	}
	return l
}

func (l listener) origin(host string) *url.URL {
	port := l.address.Port
	authority := net.JoinHostPort(host, strconv.Itoa(port))
	if port == 0 || l.scheme == "http" && port == 80 || l.scheme == "https" && port == 443 {
		authority = authority[:strings.LastIndexByte(authority, ':')]
	}
	return &url.URL{Scheme: l.scheme, Host: authority}
}
