package inject

import (
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A validator is the site's name for one version of a page. Our ETag spells it out, so that any replica can turn
// the ETag back into a question for the site without having seen the page.
type validator struct {
	value  string
	traits traits
}

type traits uint8

const (
	weak     traits = 1 << iota // the site's ETag starts with W/
	unquoted                    // the site's ETag lacks its quotes
	dated                       // the site has no ETag, and the value is Last-Modified in Unix seconds

	// The page has values of its own in a header that we add to.
	hasVary
	hasLink
	hasPermissions
	hasOriginTrial
)

// etagMarker stands in our ETags between the site's value and our own part.
const etagMarker = "-webmcp."

func validatorOf(h http.Header) validator {
	v := validator{traits: sharedHeaders(h)}
	etag, isWeak := strings.CutPrefix(first(h, "Etag"), "W/")
	if v.value = strings.Trim(etag, `"`); v.value != "" && !strings.ContainsAny(v.value, "\" \t") {
		if isWeak {
			v.traits |= weak
		}
		if v.value == etag {
			v.traits |= unquoted
		}
		return v
	}
	if modified, err := http.ParseTime(first(h, "Last-Modified")); err == nil {
		return validator{strconv.FormatInt(modified.Unix(), 10), v.traits | dated}
	}
	return validator{}
}

// sharedHeaders says which of the headers that we add to have values of the site's.
func sharedHeaders(h http.Header) (t traits) {
	if len(ownVary(h)) > 0 {
		t |= hasVary
	}
	if h["Link"] != nil {
		t |= hasLink
	}
	if h["Permissions-Policy"] != nil {
		t |= hasPermissions
	}
	if h["Origin-Trial"] != nil {
		t |= hasOriginTrial
	}
	return t
}

// etag returns our ETag, or nothing if the site gave no validator. It is weak because it stands for every coding of
// the page, and for each at any effort.
func (v validator) etag(version string) string {
	if v.value == "" {
		return ""
	}
	return `W/"` + v.value + etagMarker + version + "." + strconv.FormatUint(uint64(v.traits), 16) + `"`
}

// parseETag finds an ETag of this version in If-None-Match.
func parseETag(ifNoneMatch, version string) (validator, bool) {
	before, after, ok := strings.Cut(ifNoneMatch, etagMarker+version+".")
	digits, _, _ := strings.Cut(after, `"`)
	bits, err := strconv.ParseUint(digits, 16, 8)
	v := validator{before[strings.LastIndexByte(before, '"')+1:], traits(bits)}
	return v, ok && err == nil && v.value != ""
}

// askAbout makes a request conditional on v.
func (v validator) askAbout(h http.Header) {
	if v.traits&dated != 0 {
		seconds, _ := strconv.ParseInt(v.value, 10, 64) // Nonsense asks about 1970.
		h["If-Modified-Since"] = []string{time.Unix(seconds, 0).UTC().Format(http.TimeFormat)}
		return
	}
	etag := v.value
	if v.traits&unquoted == 0 {
		etag = `"` + etag + `"`
	}
	if v.traits&weak != 0 {
		etag = "W/" + etag
	}
	h["If-None-Match"] = []string{etag}
}

// notModified turns the site's 304 for v into ours.
func (v validator) notModified(in *Injector, visit *visit, h http.Header) {
	omitted := v.traits &^ sharedHeaders(h)
	h["Etag"] = []string{v.etag(in.version)}
	remove(h, "Content-Length", "Content-Encoding", "Accept-Ranges")
	if t, skipped := termsOf(in, visit, h, false); skipped == "" {
		t.advertise(in, visit, h)
	}
	// A header of a 304 replaces the cached one, so our half alone would wipe out the site's half.
	for trait, name := range map[traits]string{
		hasVary: "Vary", hasLink: "Link", hasPermissions: "Permissions-Policy", hasOriginTrial: "Origin-Trial",
	} {
		if omitted&trait != 0 {
			delete(h, name)
		}
	}
}
