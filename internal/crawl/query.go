package crawl

import (
	"path"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// A set of query keys is given up after this many visits that found no page of their own: at one path, and in the whole
// site beyond the visits that did.
const (
	maxMissesAtPath = 5
	maxMissesInSite = 12
)

// queryKeys learns which query keys name pages. The name of a key does not tell, so it tries a few links with each set
// of keys, and follows the rest only if that found a page which no shorter query shows.
type queryKeys struct {
	tallies map[keysAt]*tally
	// naming holds the single keys that are part of a page's route.
	naming map[keysAt]bool
}

// keysAt is one or more keys at a path, or in the whole site if the path is empty.
type keysAt struct{ path, keys string }

type tally struct{ pages, misses, pending int }

func newQueryKeys() *queryKeys {
	return &queryKeys{tallies: map[keysAt]*tally{}, naming: map[keysAt]bool{}}
}

// keyOf gives one key to all parameters without a value: in /?FrontPage, what looks like a key is the page's name.
func keyOf(param route.Param) string {
	if param.Value() == "" {
		return ""
	}
	return param.Key()
}

func (q *queryKeys) talliesOf(link string) (atPath, inSite *tally) {
	var keys strings.Builder
	for _, param := range route.Params(link) {
		keys.WriteString(keyOf(param) + "&")
	}
	get := func(path string) *tally {
		at := keysAt{path, keys.String()}
		if q.tallies[at] == nil {
			q.tallies[at] = new(tally)
		}
		return q.tallies[at]
	}
	return get(route.Bare(link)), get("")
}

// admit returns the route to visit for a link: the link itself, whose visit must then be recorded; a shorter one, if
// its keys have been given up; or nothing, until the visits under way have shown which.
func (q *queryKeys) admit(link string) string {
	params := route.Params(link)
	if len(params) == 0 {
		return link
	}
	atPath, inSite := q.talliesOf(link)
	leftAtPath, leftInSite := maxMissesAtPath-atPath.misses, maxMissesInSite+inSite.pages-inSite.misses
	switch {
	case atPath.pages > 0:
	case leftAtPath <= 0 || leftInSite <= 0 || len(params) > route.MaxParams:
		naming := slices.DeleteFunc(params, func(p route.Param) bool { return !q.naming[keysAt{route.Bare(link), keyOf(p)}] })
		if shorter := route.WithParams(link, naming); shorter != link {
			return shorter
		}
		return route.Bare(link)
	case atPath.pending >= leftAtPath || inSite.pending >= leftInSite:
		return ""
	}
	atPath.pending++
	inSite.pending++
	return link
}

func (q *queryKeys) record(link string, isPage bool) {
	params := route.Params(link)
	if len(params) == 0 {
		return
	}
	atPath, inSite := q.talliesOf(link)
	for _, t := range []*tally{atPath, inSite} {
		if t.pending--; isPage {
			t.pages++
		} else {
			t.misses++
		}
	}
	if isPage {
		for _, param := range params {
			q.naming[keysAt{route.Bare(link), keyOf(param)}] = true
		}
	}
}

// isScript reports whether a path is a program's, such as /detail.php, which shows no page without its parameters.
func isScript(bare string) bool { return path.Ext(route.Key(bare)) != "" }
