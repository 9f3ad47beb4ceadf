package inject

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A validator is the upstream's name for one version of a page. Our ETag spells it out, so that any replica can turn
// the ETag back into the upstream's without having seen the page.
type validator struct {
	value string
	flags flags
}

type flags uint8

const (
	weak     flags = 1 << iota // the upstream's ETag starts with W/
	unquoted                   // the upstream's ETag lacks its quotes
	dated                      // the upstream has no ETag, and the value is Last-Modified in Unix seconds

	// The page has values of its own in a header that we add to.
	hasVary
	hasLink
	hasPermissions
	hasOriginTrial
)

// etagMarker stands in our ETags between the upstream's value and our own part.
const etagMarker = "-webmcp."

func validatorOf(h http.Header) validator {
	v := validator{flags: sharedHeaders(h)}
	etag, isWeak := strings.CutPrefix(first(h, "Etag"), "W/")
	if v.value = strings.Trim(etag, `"`); v.value != "" && !strings.ContainsAny(v.value, "\" \t") {
		if isWeak {
			v.flags |= weak
		}
		if v.value == etag {
			v.flags |= unquoted
		}
		return v
	}
	if modified, err := http.ParseTime(first(h, "Last-Modified")); err == nil {
		return validator{strconv.FormatInt(modified.Unix(), 10), v.flags | dated}
	}
	return validator{}
}

// sharedHeaders says which of the headers that we add to have values of the upstream's.
func sharedHeaders(h http.Header) (f flags) {
	if len(upstreamVary(h)) > 0 {
		f |= hasVary
	}
	if h["Link"] != nil {
		f |= hasLink
	}
	if h["Permissions-Policy"] != nil {
		f |= hasPermissions
	}
	if h["Origin-Trial"] != nil {
		f |= hasOriginTrial
	}
	return f
}

// etag returns our ETag, or nothing if the upstream gave no validator. It is weak because it stands for every coding of
// the page, and for each at any effort.
func (v validator) etag(version string) string {
	if v.value == "" {
		return ""
	}
	return `W/"` + v.value + etagMarker + version + "." + strconv.FormatUint(uint64(v.flags), 16) + `"`
}

// parseETag finds an ETag of this version in If-None-Match.
func parseETag(ifNoneMatch, version string) (validator, bool) {
	before, after, ok := strings.Cut(ifNoneMatch, etagMarker+version+".")
	digits, _, _ := strings.Cut(after, `"`)
	bits, err := strconv.ParseUint(digits, 16, 8)
	v := validator{before[strings.LastIndexByte(before, '"')+1:], flags(bits)}
	return v, ok && err == nil && v.value != ""
}

// setCondition makes a request conditional on v.
func (v validator) setCondition(h http.Header) {
	if v.flags&dated != 0 {
		seconds, _ := strconv.ParseInt(v.value, 10, 64) // A malformed value gives 1970.
		h["If-Modified-Since"] = []string{time.Unix(seconds, 0).UTC().Format(http.TimeFormat)}
		return
	}
	etag := v.value
	if v.flags&unquoted == 0 {
		etag = `"` + etag + `"`
	}
	if v.flags&weak != 0 {
		etag = "W/" + etag
	}
	h["If-None-Match"] = []string{etag}
}

// notModified turns the upstream's 304 for v into ours.
func (v validator) notModified(in *Injector, req *request, h http.Header) {
	omitted := v.flags &^ sharedHeaders(h)
	h["Etag"] = []string{v.etag(in.version)}
	remove(h, "Content-Length", "Content-Encoding", "Accept-Ranges")
	if p, skipped := policyOf(in, req, h, false); skipped == "" {
		p.setSharedHeaders(in, req, h)
	}
	// A header of a 304 replaces the cached one, so our half alone would wipe out the upstream's half.
	for flag, name := range map[flags]string{
		hasVary: "Vary", hasLink: "Link", hasPermissions: "Permissions-Policy", hasOriginTrial: "Origin-Trial",
	} {
		if omitted&flag != 0 {
			delete(h, name)
		}
	}
}
