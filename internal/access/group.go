package access

import (
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// folderDepth is how many levels of folders a list looks for rules on.
	folderDepth = 2
	// samplesPerGroup is how many pages must be refused before the rest of their group is taken to be.
	samplesPerGroup = 4
)

// group is pages that an access rule is likely to treat alike, so that a few samples stand for all of them.
type group struct {
	restricted bool
	// named says that a path matcher in the server's config singles the pages out.
	named  bool
	routes []string
	// samples are spread over routes. One is enough if it is allowed.
	samples []string
}

// groups divides the listed pages of one catalog.
type groups struct {
	serial     uint64
	byRoute    map[string]*group
	restricted []*group
}

// groupsOf returns the groups of c, which are worked out once.
func (g *Guard) groupsOf(c *catalog.Catalog) *groups {
	g.grouping.Lock()
	defer g.grouping.Unlock()
	if g.groups == nil || g.groups.serial != c.Serial {
		g.groups = newGroups(c, g.Rules.Matching)
	}
	return g.groups
}

func newGroups(c *catalog.Catalog, matchers func(path string) string) *groups {
	type key struct {
		folder, matchers string
		restricted       bool
	}
	gs, byKey := &groups{serial: c.Serial, byRoute: make(map[string]*group, c.Len())}, map[key]*group{}
	base := c.Base()
	usual := matchers(base)
	for _, summary := range c.All() {
		path := summary.Route
		k := key{folderOf(base, path), matchers(path), c.Records[path].Visibility == catalog.Restricted}
		if k.restricted {
			// A reader may have any one folder, however deep. A page at /a/b/ is no folder of its own here.
			k.folder = parent(route.Key(path))
		}
		if byKey[k] == nil {
			byKey[k] = &group{restricted: k.restricted, named: k.matchers != usual}
			if k.restricted {
				gs.restricted = append(gs.restricted, byKey[k])
			}
		}
		byKey[k].routes, gs.byRoute[path] = append(byKey[k].routes, path), byKey[k]
	}
	for _, g := range byKey {
		g.samples = spread(g.routes, samplesPerGroup)
	}
	return gs
}

// parent returns the folder that holds path, whatever its query or hash.
func parent(path string) string {
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	return path[:strings.LastIndexByte(path, '/')+1]
}

// folderOf returns the folder of path, cut off at folderDepth levels below base.
func folderOf(base, path string) string {
	folder := parent(path)
	for strings.Count(folder, "/") > strings.Count(base, "/")+folderDepth {
		folder = parent(folder[:len(folder)-1])
	}
	return folder
}

// spread returns up to n routes at even distances. The first route comes last, since a folder's index is often exempt.
func spread(routes []string, n int) (samples []string) {
	n = min(n, len(routes))
	for i := n - 1; i >= 0; i-- {
		samples = append(samples, routes[i*(len(routes)-1)/max(n-1, 1)])
	}
	return samples
}
