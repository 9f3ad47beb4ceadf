// Package fetch is the only way in which this module reads a site. Every request goes through the whole server, in
// process, so that each access rule sees it as it would see a visitor's.
package fetch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// MaxBody is the size of the largest page, before and after decompression.
	MaxBody = 16 << 20
	// Timeout is the longest that one fetch may take.
	Timeout = 30 * time.Second
)

// Why a fetch gave no response.
var (
	ErrDropped  = errors.New("the server dropped the connection without an answer")
	ErrBroken   = errors.New("the response broke off")
	ErrTooLarge = errors.New("the response is past the size limit")
)

// PublicAddress is where the anonymous crawler seems to come from. It is reserved for documentation, so no rule
// trusts it, as many trust loopback and private addresses.
var PublicAddress = netip.MustParseAddr("203.0.113.1")

// Fetcher runs requests through the server that the site lives in.
type Fetcher interface {
	// Fetch serves r and reports whether it passed through the handler that this Fetcher belongs to.
	Fetch(w http.ResponseWriter, r *http.Request) (ours bool)
}

// Client fetches from one host as one visitor.
type Client struct {
	fetcher Fetcher
	visitor *http.Request
	// credential is the address that lets the crawler in, if one does.
	credential netip.Addr
	// intercepted is set by [Client.Through].
	intercepted Send
}

// Send fetches one route.
type Send func(context.Context, Request) (*Response, error)

// Through returns a client that hands each request to intercept, along with the way to send it.
func (c Client) Through(intercept func(context.Context, Request, Send) (*Response, error)) Client {
	send := c.Get
	c.intercepted = func(ctx context.Context, req Request) (*Response, error) { return intercept(ctx, req, send) }
	return c
}

// AsCaller returns a client with the headers, address and TLS state of r.
func AsCaller(fetcher Fetcher, r *http.Request) Client { return Client{fetcher: fetcher, visitor: r} }

// Credentials let the crawler into a private site. The zero value is an anonymous visitor.
type Credentials struct {
	Header  http.Header
	Address netip.Addr
}

// IsZero reports whether c is anonymous.
func (c Credentials) IsZero() bool { return len(c.Header) == 0 && !c.Address.IsValid() }

// AsCrawler returns a client that visits origin with nothing but the given credentials.
func AsCrawler(fetcher Fetcher, origin *url.URL, credentials Credentials) Client {
	address := PublicAddress
	if credentials.Address.IsValid() {
		address = credentials.Address
	}
	visitor := &http.Request{
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Host:       origin.Host,
		RemoteAddr: net.JoinHostPort(address.String(), "49152"),
		Header:     http.Header{"User-Agent": {header.Agent}},
	}
	maps.Copy(visitor.Header, credentials.Header)
	if origin.Scheme == "https" {
		visitor.TLS = &tls.ConnectionState{ServerName: origin.Hostname(), HandshakeComplete: true, Version: tls.VersionTLS13}
		visitor.Header.Set("X-Forwarded-Proto", "https")
	}
	return Client{fetcher: fetcher, visitor: visitor, credential: credentials.Address}
}

// Request is one GET.
type Request struct {
	// Route is sent without its hash.
	Route string
	// Accept is the Accept header.
	Accept string
	// Cookie follows the client's own cookies.
	Cookie string
	// ETag, or else LastModified, makes the request conditional.
	ETag, LastModified string
	// HTMLOnly leaves out the body of a successful response of another type.
	HTMLOnly bool
	// Limit replaces MaxBody.
	Limit int
	// Lease, of [budget.Fetches], pays for the body until the caller releases it. With none, the body counts only
	// while it arrives.
	Lease *budget.Lease
}

// Response is a complete answer, with its body decompressed.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Ours is false for what another handler, or none, answered: it is not part of this site.
	Ours bool
	// UpstreamHost is the Host header that a reverse proxy sent on, if one did.
	UpstreamHost string
	// Identity is that of the request as the upstream got it. Handlers such as forward_auth add to it on the way.
	Identity header.Identity
}

// IsProxied reports whether the request left this process. FastCGI has no Host header, but Caddy adds Via.
func (r *Response) IsProxied() bool { return r.UpstreamHost != "" || r.Header["Via"] != nil }

// Identity returns the identity that the client's requests start out with.
func (c Client) Identity() header.Identity { return c.identityOf(c.visitor) }

// identityOf counts an address that is a credential, so that the copy of a page that it got is confirmed to nobody else.
func (c Client) identityOf(r *http.Request) header.Identity {
	identity := header.IdentityOf(r)
	if c.credential.IsValid() {
		return sha256.Sum256(append(identity[:], c.credential.AsSlice()...))
	}
	return identity
}

// IsFailure reports whether a status means that the upstream is failing or overloaded, and so says nothing about the
// path. Caddy and nginx give 499 to a request that was cancelled.
func IsFailure(status int) bool {
	return status >= 499 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
}

// Get fetches one path.
func (c Client) Get(ctx context.Context, req Request) (*Response, error) {
	if c.intercepted != nil {
		return c.intercepted(ctx, req)
	}
	deadline, stop := context.WithTimeout(ctx, Timeout)
	defer stop()
	// Caddy counts a missed deadline against the upstream's health, but not a cancelled request.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(deadline, cancel)()
	if req.Limit == 0 {
		req.Limit = MaxBody
	}
	if req.Lease == nil {
		req.Lease = budget.Fetches.Lease()
		defer req.Lease.Release()
	}
	var upstreamHost atomic.Value // the transport writes from a goroutine of its own
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{WroteHeaderField: func(name string, values []string) {
		if name == "Host" || name == ":authority" {
			upstreamHost.Store(values[0])
		}
	}})
	rec, r := &recorder{live: http.Header{}, request: req, ctx: ctx, cancel: cancel}, c.newRequest(ctx, req)
	rec.run(c.fetcher, r)
	rec.Identity = c.identityOf(r)
	rec.UpstreamHost, _ = upstreamHost.Load().(string)
	if !rec.unwanted {
		rec.err = cmp.Or(deadline.Err(), rec.err)
	}
	if rec.err != nil {
		return nil, rec.err
	}
	if encoding := rec.Response.Header.Get("Content-Encoding"); encoding != "" && len(rec.Body) > 0 {
		if err := req.Lease.Grow(ctx, min(coding.MaxRatio*len(rec.Body), req.Limit)); err != nil {
			return nil, err
		}
		body, err := coding.Decode(rec.Body, encoding, req.Limit)
		if errors.Is(err, coding.ErrTooLarge) {
			return nil, ErrTooLarge
		} else if err != nil {
			return nil, fmt.Errorf("decoding the response: %w", err)
		}
		rec.Body = body
	}
	return &rec.Response, nil
}

// ofAnotherRequest lists the headers that describe the caller's request rather than the caller.
var ofAnotherRequest = []string{
	"Content-Encoding", "Content-Length", "Content-Type", "Expect", "Te", "Connection", "Upgrade", "Range",
	"If-Match", "If-None-Match", "If-Modified-Since", "If-Unmodified-Since", "If-Range",
}

func (c Client) newRequest(ctx context.Context, req Request) *http.Request {
	h := c.visitor.Header.Clone()
	for _, name := range ofAnotherRequest {
		delete(h, name)
	}
	h["Accept"] = []string{req.Accept}
	h["Accept-Encoding"] = []string{"identity"}
	if req.Cookie != "" {
		h["Cookie"] = []string{strings.Join(append(h["Cookie"], req.Cookie), "; ")}
	}
	if req.ETag != "" {
		h["If-None-Match"] = []string{req.ETag}
	} else if req.LastModified != "" {
		h["If-Modified-Since"] = []string{req.LastModified}
	}
	target := route.URL(req.Route)
	target.Fragment = ""
	r := http.Request{
		Method: http.MethodGet, URL: target, RequestURI: target.RequestURI(), Header: h, Body: http.NoBody,
		Proto: c.visitor.Proto, ProtoMajor: c.visitor.ProtoMajor, ProtoMinor: c.visitor.ProtoMinor,
		Host: c.visitor.Host, RemoteAddr: c.visitor.RemoteAddr, TLS: c.visitor.TLS,
	}
	return r.WithContext(ctx)
}

// StatusError is a response's status, as the reason why something could not be read.
type StatusError int

func (e StatusError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the site answered %d %s", int(e), http.StatusText(int(e))))
}
