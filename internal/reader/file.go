package reader

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	"github.com/caddywebmcp/caddy-webmcp/internal/budget"
	"github.com/caddywebmcp/caddy-webmcp/internal/fetch"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// forPrograms matches the types in which APIs and development servers answer URLs that end in .md. Text itself comes
// under too many wrong types to be listed.
var forPrograms = regexp.MustCompile(`(?i)^[^;]*(json|javascript|xml)`)

const acceptText = "text/markdown,text/plain;q=0.9,*/*;q=0.8"

var errNotText = errors.New("it is data or a script")

// File visits a text file that the upstream may have itself, such as a page's own Markdown or its own llms.txt.
// Whatever the upstream refuses counts as Missing: the page's own answer decides then.
func (s Visitor) File(ctx context.Context, path string) Visit {
	v, key := Visit{Route: path}, s.Origin.Host+path
	// A file server ignores the query, and would answer /index.md?p=17 with the home page's Markdown.
	if _, absent := s.absent.GetIfPresent(key); !s.Crawling && (absent || s.lacks(path) || s.isQueryTwin(path)) {
		return v.ends(Missing, errHidden)
	}
	stored := s.stored(path)
	if stored != nil && stored.FileType == "" {
		stored = nil
	}
	lease := budget.Fetches.Lease()
	defer lease.Release()
	response, err := s.get(ctx, fetch.Request{Route: path, Accept: acceptText, Lease: lease}, known(stored))
	v.Response = response
	switch {
	case errors.Is(err, fetch.ErrTooLarge):
		return v.ends(Unreadable, err)
	case err != nil:
		return v.ends(Failed, err)
	case response.Ours && response.Status == http.StatusNotModified && stored != nil:
		v.Entry = stored
		return v.ends(Found, nil)
	case response.Status == http.StatusNotFound:
		if !s.Crawling {
			s.absent.Set(key, struct{}{})
		}
		return v.ends(Missing, errHidden)
	case fetch.IsFailure(response.Status):
		return v.ends(Failed, fetch.StatusError(response.Status))
	case !response.Ours || response.Status != http.StatusOK || len(response.Body) == 0 || response.IsHTML():
		return v.ends(Missing, errHidden)
	case forPrograms.MatchString(response.Header.Get("Content-Type")):
		return v.ends(Unreadable, errNotText)
	}
	// The same bytes, read as a linked document, are another page.
	if bodyHash := s.bodyHash("file "+path, response, nil); stored != nil && stored.BodyHash == bodyHash {
		v.Entry = stored
	} else {
		v.Page = &page.Page{Summary: page.Summary{Route: path}, Content: page.Content{Markdown: string(response.Body)}}
		v.Entry = s.newEntry(v.Page, bodyHash)
		if v.Entry.FileType = response.Header.Get("Content-Type"); v.Entry.FileType == "" {
			v.Entry.FileType = "text/plain; charset=utf-8"
		}
	}
	v.Entry, response.Body = withValidators(v.Entry, validatorsOf(response), nil), nil
	return v.ends(Found, nil)
}

// Load returns the content of what a visit found. If its file has been damaged, the upstream is asked again.
func (s Visitor) Load(ctx context.Context, v Visit) (Visit, page.Content, error) {
	if v.Page != nil {
		return v, v.Page.Content, nil
	}
	content, err := s.Content(v.Entry)
	if err == nil {
		return v, content, nil
	}
	// The store has forgotten the file by now, so the next answer is a full one.
	if v.Entry.FileType != "" {
		v = s.File(ctx, v.Route)
	} else {
		v = s.Revisit(ctx, v.Route)
	}
	switch {
	case v.Outcome != Found:
		return v, content, v.Err()
	case v.Page == nil:
		content, err = s.Content(v.Entry)
		return v, content, err
	}
	return v, v.Page.Content, nil
}
