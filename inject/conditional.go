package inject

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// conditions are the request headers that refer to one version of a body or to offsets in it. For a page, the
// client's values describe our edited body, so the upstream must not see them.
var conditions = []string{"If-None-Match", "If-Modified-Since", "If-Range", "Range"}

// A conditional records how a request's conditions were rewritten for the upstream.
type conditional struct {
	history   history     // what was known of the URL
	key       entryKey    // set if the request may be for a page
	original  http.Header // the client's conditions, if they were taken out
	validator validator   // what was sent in their place, if anything
	cached    *cached     // set if the validator is our cached copy's, not the client's
}

// rewriteConditions replaces the conditions of a likely page request with one that the upstream can evaluate.
func rewriteConditions(in *Injector, req *request) conditional {
	h := req.live.Header
	c := conditional{history: in.cache.historyOf(req)}
	ifNoneMatch := strings.Join(h["If-None-Match"], ",")
	if c.history.kind != pageKind && !strings.Contains(ifNoneMatch, etagMarker) && (c.history.kind == otherKind || !req.looksLikePage()) {
		return c
	}
	if c.history.kind != pageKind && resumesDownload(first(h, "Range")) {
		return c
	}
	for _, name := range conditions {
		if values := h[name]; values != nil {
			if c.original == nil {
				c.original = http.Header{}
			}
			c.original[name] = values
			delete(h, name)
		}
	}
	c.key = keyOf(req, c.history.vary)
	if clients, ok := parseETag(ifNoneMatch, in.version); ok {
		c.validator = clients
	} else if !req.head && !req.credentials && !c.history.personal &&
		!header.HasToken(h["Cache-Control"], "no-cache", "no-store") {
		if c.cached = in.cache.lookup(c.key); c.cached != nil {
			c.validator = c.cached.validator
		}
	}
	if c.validator.value != "" {
		c.validator.setCondition(h)
	}
	return c
}

// resumesDownload reports whether a Range is that of a large download being resumed.
func resumesDownload(byteRange string) bool {
	start, _, _ := strings.Cut(strings.TrimPrefix(byteRange, "bytes="), "-")
	if start == "" {
		return false
	}
	offset, _ := strconv.ParseInt(start, 10, 64) // A malformed range is left to ServeContent.
	return offset > maxPage
}

// restore gives the request its own conditions back, for access logs and error handlers.
func (c *conditional) restore(h http.Header) {
	if c.validator.value != "" {
		remove(h, conditions...)
	}
	maps.Copy(h, c.original)
}

// evaluate applies the client's conditions to a 200 that turned out not to be a page.
// It writes the header, and returns the writer for the upstream's whole body.
func (c *conditional) evaluate(w http.ResponseWriter) *rangeWriter {
	h := w.Header()
	size := contentLength(h)
	probe := &http.Request{Method: http.MethodHead, Header: c.original.Clone()}
	if size < 0 || first(h, "Accept-Ranges") != "bytes" || strings.Contains(first(probe.Header, "Range"), ",") {
		delete(probe.Header, "Range")
	}
	modified, _ := http.ParseTime(first(h, "Last-Modified")) // The zero time means unknown.
	result := &headerRecorder{header: http.Header{"Etag": h["Etag"], "Content-Type": nil}}
	http.ServeContent(result, probe, "", modified, io.NewSectionReader(strings.NewReader(""), 0, max(size, 0)))

	part := &rangeWriter{w: w}
	switch contentRange := first(result.header, "Content-Range"); result.status {
	case http.StatusNotModified:
		remove(h, "Content-Type", "Content-Length", "Content-Encoding")
	case http.StatusPartialContent, http.StatusRequestedRangeNotSatisfiable:
		if _, err := fmt.Sscanf(contentRange, "bytes %d-%d/", &part.from, &part.to); err == nil {
			part.to++
		}
		if contentRange != "" {
			h["Content-Range"] = []string{contentRange}
		}
		h["Content-Length"] = []string{strconv.FormatInt(part.to-part.from, 10)}
	default:
		w.WriteHeader(http.StatusOK)
		return nil
	}
	w.WriteHeader(result.status)
	return part
}

// A headerRecorder keeps a response's status and header, and drops its body.
type headerRecorder struct {
	header http.Header
	status int
}

func (req *headerRecorder) Header() http.Header         { return req.header }
func (req *headerRecorder) WriteHeader(status int)      { req.status = status }
func (req *headerRecorder) Write(p []byte) (int, error) { return len(p), nil }

var errRangeSent = errors.New("webmcp: the client needs no more of this body")

// A rangeWriter passes on the bytes between two offsets.
type rangeWriter struct {
	w            io.Writer
	from, to, at int64
}

func (w *rangeWriter) Write(p []byte) (int, error) {
	if w.overrun() {
		return 0, errRangeSent
	}
	size := int64(len(p))
	part := p[min(max(w.from-w.at, 0), size):min(max(w.to-w.at, 0), size)]
	w.at += size
	if len(part) > 0 {
		if _, err := w.w.Write(part); err != nil {
			return 0, err
		}
	}
	return len(p), nil
}

// overrun reports whether so much has followed the range that aborting the upstream is cheaper than reading on.
func (w *rangeWriter) overrun() bool { return w != nil && w.at > w.to+maxBuffered }
