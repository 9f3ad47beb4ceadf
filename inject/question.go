package inject

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
)

// conditions are the request headers that speak of one version of a body or of offsets in it. For a page, the
// client means ours and the site would understand its own.
var conditions = []string{"If-None-Match", "If-Modified-Since", "If-Range", "Range"}

// A question is how the conditions of a request were changed on its way to the site.
type question struct {
	note     note        // what was known of the URL
	key      recordKey   // set if memory was consulted
	withheld http.Header // the client's conditions, if they were taken out
	about    validator   // what the site was asked about in their place, if anything
	recalled *recalled   // set if that was our copy, not the client's
}

// ask prepares the request for the site.
func ask(in *Injector, v *visit) question {
	h := v.request.Header
	q := question{note: in.memory.noteOn(v)}
	ifNoneMatch := strings.Join(h["If-None-Match"], ",")
	if q.note.kind != aPage && !strings.Contains(ifNoneMatch, etagMarker) && (q.note.kind == notAPage || !v.looksLikePage()) {
		return q
	}
	if q.note.kind != aPage && startsFarIn(first(h, "Range")) {
		return q
	}
	for _, name := range conditions {
		if values := h[name]; values != nil {
			if q.withheld == nil {
				q.withheld = http.Header{}
			}
			q.withheld[name] = values
			delete(h, name)
		}
	}
	q.key = keyOf(v, q.note.selectors)
	if clients, ok := parseETag(ifNoneMatch, in.version); ok {
		q.about = clients
	} else if !v.head && !v.signedIn && !hasToken(h["Cache-Control"], "no-cache", "no-store") {
		if q.recalled = in.memory.recall(q.key); q.recalled != nil {
			q.about = q.recalled.validator
		}
	}
	if q.about.value != "" {
		q.about.askAbout(h)
	}
	return q
}

// startsFarIn reports whether a Range is that of a large download being resumed.
func startsFarIn(byteRange string) bool {
	start, _, _ := strings.Cut(strings.TrimPrefix(byteRange, "bytes="), "-")
	if start == "" {
		return false
	}
	offset, _ := strconv.ParseInt(start, 10, 64) // Nonsense is left to ServeContent.
	return offset > maxPage
}

// undo gives the request its own conditions back, for access logs and error handlers.
func (q *question) undo(h http.Header) {
	if q.about.value != "" {
		remove(h, conditions...)
	}
	maps.Copy(h, q.withheld)
}

// honour answers the withheld conditions in the site's stead, when its 200 turns out to be no page.
// It writes the header, and returns the writer for the site's whole body.
func (q *question) honour(w http.ResponseWriter) *window {
	h := w.Header()
	size := contentLength(h)
	probe := &http.Request{Method: http.MethodHead, Header: q.withheld.Clone()}
	if size < 0 || first(h, "Accept-Ranges") != "bytes" || strings.Contains(first(probe.Header, "Range"), ",") {
		delete(probe.Header, "Range")
	}
	modified, _ := http.ParseTime(first(h, "Last-Modified")) // The zero time means unknown.
	answer := &verdict{header: http.Header{"Etag": h["Etag"], "Content-Type": nil}}
	http.ServeContent(answer, probe, "", modified, io.NewSectionReader(strings.NewReader(""), 0, max(size, 0)))

	part := &window{w: w}
	switch contentRange := first(answer.header, "Content-Range"); answer.status {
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
	w.WriteHeader(answer.status)
	return part
}

// A verdict is a response without its body.
type verdict struct {
	header http.Header
	status int
}

func (v *verdict) Header() http.Header         { return v.header }
func (v *verdict) WriteHeader(status int)      { v.status = status }
func (v *verdict) Write(p []byte) (int, error) { return len(p), nil }

var errEnough = errors.New("webmcp: the client needs no more of this body")

// A window passes on the bytes between two offsets.
type window struct {
	w            io.Writer
	from, to, at int64
}

func (w *window) Write(p []byte) (int, error) {
	if w.overrun() {
		return 0, errEnough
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

// overrun reports whether so much has followed the window that the site is better cut off than read to the end.
func (w *window) overrun() bool { return w != nil && w.at > w.to+maxHeld }
