package reader

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/source"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

const (
	// maxSourceSize is the size in bytes of the largest file that a page is built from, such as an API description.
	maxSourceSize = 32 << 20
	// sourceConcurrency is how many of a page's files are requested at once.
	sourceConcurrency = 8
	// reuseFor is how long one visitor's answer for a file serves its other pages, which often share their menus.
	reuseFor = time.Second
)

var errHTMLInstead = errors.New("the site answered with an HTML page")

// A sourceFile is the upstream's answer for a file that a page is built from.
type sourceFile struct {
	store.File
	// visit says why the file could not be read, if it could not. Its response has no body.
	visit Visit
	// content is empty after a 304.
	content source.File
}

// fetchSource requests a file, conditionally if known has validators. The file may lie outside the directive's
// paths, as /openapi.json does for a viewer at /docs/, but never on another host.
func (s Visitor) fetchSource(ctx context.Context, known store.File, lease *budget.Lease) sourceFile {
	get := func(path string) Visit {
		if s.Scope.Excludes(path) {
			return Visit{Route: path}.ends(Missing, errHidden)
		}
		response, err := s.get(ctx, fetch.Request{Route: path, Accept: acceptSource, Limit: maxSourceSize, Lease: lease}, known.Validators)
		return s.classify(path, response, err)
	}
	v := s.Follow(get(known.Route), get)
	f := sourceFile{File: store.File{Route: known.Route}}
	switch {
	case v.Outcome != Found:
	case v.Response.Status == http.StatusNotModified:
		f.File = known
	case !v.Response.Ours && len(v.Response.Body) == 0: // Caddy's answer when no handler takes a request
		v = v.ends(Missing, errHidden)
	case v.Response.IsHTML() && wholeDocument.Match(v.Response.Body):
		v = v.ends(Missing, errHTMLInstead)
	default:
		f.content = source.File{Body: v.Response.Body, Type: v.Response.Header.Get("Content-Type")}
		f.Readable, f.Validators = true, validatorsOf(v.Response)
		f.Hash = xxh3.Hash128(fmt.Append(nil, xxh3.Hash128(f.content.Body), f.content.Type)).Bytes()
		s.versions.Set(s.versionKey(known.Route), f.File)
	}
	if v.Outcome != Found {
		f.Hash = xxh3.HashString128(v.Reason.Error()).Bytes() // the page may give the reason
	} else {
		v.Response.Body = nil
	}
	f.visit = v
	return f
}

// acceptSource is what the viewers send, but for docsify, which takes anything.
const acceptSource = "application/json,*/*"

// wholeDocument tells a fallback or a sign-in page from Markdown that begins with a tag, and from mislabelled JSON.
var wholeDocument = regexp.MustCompile(`(?is)\A\W{0,64}?(<!--.*?-->\s*)*<(!doctype|html|head|title|\?xml)[\s>]`)

// versionKey names the copy of a file that a visitor was last sent.
type versionKey struct {
	url      string
	identity header.Identity
}

func (s Visitor) versionKey(path string) versionKey {
	return versionKey{s.Origin.Host + path, s.Client.Identity()}
}

// revalidate returns each of the files as this visitor is sent it now. It fails if the upstream does.
func (s Visitor) revalidate(ctx context.Context, files []store.File) ([]store.File, error) {
	if len(files) == 0 {
		return nil, nil
	}
	var mu sync.Mutex
	answers := map[string]sourceFile{}
	err := task.Each(sourceConcurrency, files, func(known store.File) {
		answer := s.recent.answer(answerKey{path: known.Route}, func() sourceFile {
			if own, ok := s.versions.GetIfPresent(s.versionKey(known.Route)); ok {
				known = own
			}
			lease := budget.Fetches.Lease()
			defer lease.Release()
			return s.fetchSource(ctx, known, lease)
		})
		mu.Lock()
		defer mu.Unlock()
		answer.content = source.File{}
		answers[known.Route] = answer
	})
	current := make([]store.File, len(files))
	for i, file := range files {
		answer := answers[file.Route]
		if current[i] = answer.File; answer.visit.Outcome == Failed {
			return nil, answer.failure()
		}
	}
	return current, err
}

// download returns a file with its content.
func (s Visitor) download(ctx context.Context, path string, lease *budget.Lease) sourceFile {
	request := func() sourceFile { return s.fetchSource(ctx, store.File{Route: path}, lease) }
	f := s.recent.answer(answerKey{path: path, withContent: true}, request)
	if f.Readable && f.content.Body == nil {
		return request()
	}
	return f
}

// sourceError says why a file could not be read. If that ends the conversion, the file's outcome is its page's.
type sourceError struct{ Visit }

func (e sourceError) Error() string { return e.Reason.Error() }
func (e sourceError) Unwrap() error { return e.Reason }

// Is makes a refusal a [source.ErrRefused]. A file that has moved to another host is only out of reach.
func (e sourceError) Is(target error) bool {
	return target == source.ErrRefused && e.Outcome == Refused && !errors.Is(e.Reason, ErrLeaves)
}

// failure is the error of a page whose file the upstream failed to send.
func (f sourceFile) failure() error {
	return fmt.Errorf("%s could not be read: %w", f.Route, sourceError{f.visit})
}

// sameContent reports whether two lists of files differ at most in their validators.
func sameContent(a, b []store.File) bool {
	return slices.EqualFunc(a, b, func(a, b store.File) bool { return a.Hash == b.Hash })
}

// recentAnswers holds the answers that one visitor got in the last moment.
type recentAnswers struct {
	mu      sync.Mutex
	since   time.Time
	answers map[answerKey]func() sourceFile
}

type answerKey struct {
	path        string
	withContent bool
}

// answer returns the result of request, or that of a recent one. A large content goes only to whoever requested it.
func (r *recentAnswers) answer(key answerKey, request func() sourceFile) sourceFile {
	var large source.File
	r.mu.Lock()
	if time.Since(r.since) > reuseFor {
		r.since, r.answers = time.Now(), map[answerKey]func() sourceFile{}
	}
	get := r.answers[key]
	if get == nil {
		get = sync.OnceValue(func() sourceFile {
			f := request()
			if len(f.content.Body) > budget.Free {
				large, f.content = f.content, source.File{}
			}
			return f
		})
		r.answers[key] = get
	}
	r.mu.Unlock()
	f := get()
	if large.Body != nil {
		f.content = large
	}
	return f
}
