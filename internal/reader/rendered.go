package reader

import (
	"context"

	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// Rendered converts a document as the visitor's browser shows it at a route. Anyone can make one up, so it fetches
// nothing that the document names, and keeps the page nowhere.
func (s Visitor) Rendered(ctx context.Context, path string, document []byte) Visit {
	v, c := Visit{Route: path}, conversion{cost: htmlCost(document)}
	convert := func() (err error) {
		defer task.Recover(&err)
		if err := c.acquire(ctx); err != nil {
			return err
		}
		defer c.release()
		v.Page, err = s.converter.Convert(document, "text/html; charset=utf-8", s.urlOf(path))
		return err
	}
	if err := convert(); err != nil {
		return v.ends(Unreadable, err)
	}
	v.Entry = s.newEntry(v.Page, [16]byte{})
	return v.ends(Found, nil)
}
