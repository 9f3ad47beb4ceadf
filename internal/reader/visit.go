package reader

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/metrics"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// Outcome is what the upstream's answer comes to.
type Outcome string

// The outcomes of a visit.
const (
	Found      Outcome = "found"
	Moved      Outcome = "moved"      // by status or by a stub page
	Missing    Outcome = "missing"    // also: not a page, or not this site's
	Refused    Outcome = "refused"    // by status, a dropped connection, or a way to a sign-in page
	Failed     Outcome = "failed"     // may work next time
	Unreadable Outcome = "unreadable" // past a limit
)

// Visit is one request for one route.
type Visit struct {
	Route   string
	Outcome Outcome
	// Reason says why the outcome is not Found.
	Reason error
	// Response is nil if none came.
	Response *fetch.Response
	// Target is the route that a Moved page leads to.
	Target string
	// Entry describes an HTML page that was read, whatever its kind.
	Entry *store.Entry
	// Page is set if the page is not the stored one.
	Page *page.Page
}

// Error is a visit that found no page. It holds the upstream's response, so that a refusal can be passed on.
type Error struct{ Visit }

func (e Error) Error() string { return e.Route + ": " + e.Reason.Error() }

// Unwrap returns the reason.
func (e Error) Unwrap() error { return e.Reason }

// Err returns nil if the page was found, and an [Error] otherwise.
func (v Visit) Err() error {
	if v.Outcome == Found {
		return nil
	}
	return Error{v}
}

// OutcomeOf returns the outcome of the visit behind err, or nothing if there is none.
func OutcomeOf(err error) Outcome {
	e, _ := errors.AsType[Error](err)
	return e.Outcome
}

// Why a route has no page.
var (
	ErrNotHTML  = errors.New("it is not an HTML page")
	ErrNotOurs  = errors.New("it is answered without passing through this webmcp directive")
	ErrSignIn   = errors.New("the site asks to sign in")
	ErrLeaves   = errors.New("it redirects out of the site")
	ErrSoft404  = errors.New("it is the site's answer to any unknown path")
	ErrNotFound = errors.New("the page says that it was not found")
)

const acceptHTML = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8"

// Check requests a route and sorts the answer by its status and headers alone. The visit has an Entry only if the
// response proves that the visitor is shown the stored page.
func (s Visitor) Check(ctx context.Context, path string) Visit {
	stored := s.stored(path)
	if stored != nil && stored.Files != nil { // The document is only a shell.
		return s.visit(ctx, path, stored)
	}
	v := s.check(ctx, path, stored, nil)
	if v.Outcome == Found {
		if stored != nil && stored.BodyHash == s.bodyHash(path, v.Response, nil) {
			v.Entry = stored
		}
		v.Response.Body = nil
	}
	return v
}

// check fetches the body on lease. With no lease, only the status is of interest.
func (s Visitor) check(ctx context.Context, path string, stored *store.Entry, lease *budget.Lease) Visit {
	if stored != nil && stored.FileType != "" {
		stored = nil
	}
	isText := source.IsText(path)
	response, err := s.get(ctx, fetch.Request{Route: path, Accept: acceptHTML, HTMLOnly: !isText, Lease: lease}, known(stored))
	v := s.classify(path, response, err)
	switch {
	case v.Outcome != Found:
	case !response.Ours && !s.isBareHome(ctx, path):
		return v.ends(Missing, ErrNotOurs)
	case response.Status == http.StatusNotModified:
		if confirms(response, known(stored)) {
			v.Entry = stored
		}
	case !response.IsHTML() && (!isText || forPrograms.MatchString(response.Header.Get("Content-Type"))):
		return v.ends(Missing, ErrNotHTML)
	}
	return v
}

// classify sorts an answer by its status.
func (s Visitor) classify(path string, response *fetch.Response, err error) Visit {
	v := Visit{Route: path, Response: response}
	switch {
	case errors.Is(err, fetch.ErrDropped):
		return v.ends(Refused, err)
	case errors.Is(err, fetch.ErrTooLarge):
		return v.ends(Unreadable, err)
	case err != nil:
		return v.ends(Failed, err)
	}
	switch status := response.Status; {
	case status == http.StatusOK || status == http.StatusNotModified:
		return v.ends(Found, nil)
	case status/100 == 3 && response.Header.Get("Location") != "":
		return s.redirect(v, response.Header.Get("Location"))
	case status == http.StatusNotFound || status == http.StatusGone || status < http.StatusBadRequest:
		return v.ends(Missing, fetch.StatusError(status))
	case fetch.IsFailure(status):
		return v.ends(Failed, fetch.StatusError(status))
	default:
		return v.ends(Refused, fetch.StatusError(status))
	}
}

// isBareHome reports whether the upstream has its home page at the base without the slash, which /docs/* does not match.
func (s Visitor) isBareHome(ctx context.Context, path string) bool {
	if !s.Scope.IsBareBase(path) {
		return false
	}
	base := s.Check(ctx, s.Scope.Base)
	return base.Outcome == Moved && base.Response.Ours && base.Target == path
}

func (v Visit) ends(outcome Outcome, reason error) Visit {
	v.Outcome, v.Reason = outcome, reason
	return v
}

// Visit requests a route and converts the answer, unless it is the stored page.
func (s Visitor) Visit(ctx context.Context, path string) Visit {
	return s.visit(ctx, path, s.stored(path))
}

// Revisit is Visit without the store, for when its file has turned out to be damaged.
func (s Visitor) Revisit(ctx context.Context, path string) Visit { return s.visit(ctx, path, nil) }

func (s Visitor) visit(ctx context.Context, path string, stored *store.Entry) Visit {
	if document, hash := route.CutHash(path); hash != "" && stored == nil {
		// Unless the document sends its visitors to a hash route, the hash is only an anchor in it.
		if v := s.Visit(ctx, document); v.Outcome != Moved || v.Target != document+"#/" {
			return v.keeping(hash)
		}
	}
	lease := budget.Fetches.Lease()
	defer lease.Release()
	v := s.check(ctx, path, stored, lease)
	if v.Outcome != Found {
		return v
	}
	if response := v.Response; !s.Crawling { // A caller keeps the response for as long as its own client takes to read.
		defer func() { response.Body = nil }()
	}
	var err error
	switch v.Entry, err = s.unchanged(ctx, v, stored); {
	case err != nil || v.Entry != nil:
	case v.Response.Status == http.StatusNotModified: // The shell is the same, but it has to be filled again.
		return s.Revisit(ctx, path)
	default:
		v.Entry, v.Page, err = s.read(ctx, path, v.Response)
	}
	if file, ok := errors.AsType[sourceError](err); ok {
		return Visit{Route: path, Response: file.Response}.ends(file.Outcome, err)
	} else if err != nil && ctx.Err() != nil {
		return v.ends(Failed, ctx.Err())
	} else if err != nil {
		return v.ends(Unreadable, err)
	}
	if v.Page == nil {
		metrics.CacheLookups.WithLabelValues("disk").Inc()
	}
	switch v.Entry.Kind {
	case page.Redirect:
		return s.redirect(v, v.Entry.Target)
	case page.Login:
		return v.ends(Refused, ErrSignIn)
	case page.NotFound:
		return v.ends(Missing, ErrNotFound)
	}
	return v
}

// keeping carries a hash over a redirect, as a browser does.
func (v Visit) keeping(hash string) Visit {
	if v.Outcome == Moved {
		v.Target += "#" + hash
	}
	return v
}

// unchanged returns the stored entry, with its latest validators, if the visit found the very same page.
func (s Visitor) unchanged(ctx context.Context, v Visit, stored *store.Entry) (*store.Entry, error) {
	if stored == nil {
		stored = s.ignoringQuery(v.Route)
	}
	if stored == nil {
		return nil, nil
	}
	files, err := s.revalidate(ctx, stored.Files)
	switch {
	case err != nil:
		return nil, err
	case v.Entry != nil && sameContent(files, stored.Files):
		return withValidators(stored, stored.Validators, files), nil
	case v.Entry == nil && stored.BodyHash == s.bodyHash(stored.Route, v.Response, files):
		return withValidators(stored, validatorsOf(v.Response), files), nil
	}
	return nil, nil
}

// ignoringQuery returns the stored page at a route's path if that is built from files, and links to none of the
// route's parameters. It spares reading an API description again for each query that callers think of.
func (s Visitor) ignoringQuery(path string) *store.Entry {
	params, bare := route.Params(path), s.stored(route.Bare(path))
	if len(params) == 0 || bare == nil || bare.Files == nil {
		return nil
	}
	for _, link := range s.linkedQueries(path) {
		if slices.ContainsFunc(route.Params(link), func(p route.Param) bool { return slices.Contains(params, p) }) {
			return nil
		}
	}
	return bare
}

// read converts a response, and describes the page.
func (s Visitor) read(ctx context.Context, path string, response *fetch.Response) (*store.Entry, *page.Page, error) {
	p, files, err := s.convert(ctx, path, response)
	if err != nil {
		return nil, nil, err
	}
	return withValidators(s.newEntry(p, s.bodyHash(path, response, files)), validatorsOf(response), files), p, nil
}
