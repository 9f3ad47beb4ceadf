package access

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/failure"
	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

const (
	// searchRounds is how often a search is run to make up for hits that the caller is denied.
	searchRounds = 5
	// maxExceptions is how many hits are tried in restricted folders whose samples the caller was denied.
	maxExceptions = 4
)

var errRebuilding = failure.New(http.StatusServiceUnavailable, "the search index is being rebuilt; try again shortly, or use list_pages")

// Results is the outcome of a search.
type Results struct {
	Groups []search.Group
	// IsLocal says that the one group is from our own index, and named after the site.
	IsLocal bool
	// Incomplete says that hits may be missing: the site is not ready, or checks failed or could not be made.
	Incomplete bool
	// Missing and BetterEditions are as in [index.Results]. They are empty if they might tell of a page that the caller
	// has not been checked for.
	Missing        []index.Missing
	BetterEditions []outline.Edition
}

// Search returns the best matches in one edition, among the pages whose routes begin with prefix. It fills in what q
// says of the edition. Each page that it quotes has been checked as the caller.
func (v *View) Search(ctx context.Context, q search.Query, edition outline.Edition, prefix string) (results Results, err error) {
	if err := v.open(ctx); err != nil {
		return results, err
	}
	c := v.newChecker(quoteTTL)
	if v.guard.Provider != nil {
		q.Lang, q.Version, q.Tags = edition.Lang, edition.Version, searchTags(v.catalog.Pages(edition))
		results.Groups, err = c.searchProvider(ctx, q, prefix)
		results.Incomplete = c.incomplete
		addProducts(results.Groups, c.names())
		return results, err
	}
	query := index.Query{Text: q.Text, Edition: edition.Key(), Limit: q.Limit, Embedder: v.guard.Publisher.Embedder()}
	found, err := c.searchIndex(ctx, query, prefix)
	if errors.Is(err, index.ErrDamaged) && v.guard.Publisher.RepairIndex(v.session, v.catalog) == nil {
		found, err = c.searchIndex(ctx, query, prefix)
	}
	if errors.Is(err, index.ErrDamaged) {
		v.guard.Crawler.Schedule.Request()
		return results, errRebuilding
	}
	names := c.names()
	results = Results{Groups: []search.Group{{Group: names.TitleOf(edition), Results: resultsOf(found.Hits)}}, IsLocal: true}
	results.Incomplete = c.incomplete || !v.catalog.Complete
	addProducts(results.Groups, names)
	if c.knowsAllRestricted() {
		results.Missing = found.Missing
		for _, key := range found.BetterEditions {
			lang, version, _ := strings.Cut(key, "/")
			results.BetterEditions = append(results.BetterEditions, outline.Edition{Lang: lang, Version: version})
		}
	}
	return results, err
}

// names returns the outline to take the names of the site and its products from. None comes from a restricted page that
// the caller has not been allowed.
func (c *checker) names() *outline.Outline {
	if c.catalog.Complete && len(c.groups.restricted) == 0 {
		return c.catalog.Outline
	}
	return c.listing(nil).Outline
}

// addProducts tells each hit on a portal which product it is from.
func addProducts(groups []search.Group, names *outline.Outline) {
	for _, group := range groups {
		for i, hit := range group.Results {
			if product := names.ProductOf(hit.Link); product != nil {
				group.Results[i].Product = product.Title()
			}
		}
	}
}

// searchIndex searches the pages that the caller is not known to be denied, checks the hits, and repeats until all are
// allowed. The last search has not seen any page that was denied, so such a page has no effect on the result.
func (c *checker) searchIndex(ctx context.Context, query index.Query, prefix string) (found index.Results, err error) {
	ix, indexed, err := c.guard.Publisher.SearchIndex(c.session, c.catalog)
	if ix == nil {
		return found, err
	}
	// Restricted folders are sampled whatever the query, or what the caller learns would depend on their text.
	groups := slices.Clone(c.groups.restricted)
	for round := 1; ; round++ {
		// A group is left out as soon as it looks denied, which saves a round trip. Its samples are checked meanwhile.
		denied := c.deniedGroups()
		for _, g := range groups {
			if len(c.nextSamples(g)) > 0 && slices.ContainsFunc(g.routes, c.isDecided) &&
				!slices.ContainsFunc(g.routes, func(path string) bool { return c.decisions[path].allows() }) {
				denied[g] = true
			}
		}
		query.Keep = c.searchable(indexed, denied, prefix)
		if found, err = ix.Find(ctx, query); err != nil {
			return found, err
		}
		due := append(routesOf(found.Hits), c.exceptions(ctx, ix, query)...)
		for _, g := range groups {
			due = append(due, c.nextSamples(g)...)
		}
		if round > searchRounds || !c.check(ctx, due) || c.allowsAll(due) && len(denied) == 0 {
			break
		}
		for _, path := range due {
			if g := c.groups.byRoute[path]; g != nil && !c.decisions[path].allows() && !slices.Contains(groups, g) {
				groups = append(groups, g)
			}
		}
	}
	for path := range c.decisions {
		c.incomplete = c.incomplete || c.hasFailed(path)
	}
	found.Hits, err = c.quote(ctx, query, found.Hits, indexed.Records)
	return found, err
}

// exceptions returns the best hits in the restricted folders where the caller has been denied a page. A reader with an
// account may have been given single pages there, which the samples would miss.
func (c *checker) exceptions(ctx context.Context, ix *index.Index, query index.Query) []string {
	suspect := map[*group]bool{}
	for path, d := range c.decisions {
		if g := c.groups.byRoute[path]; g != nil && g.restricted && !d.allows() {
			suspect[g] = true
		}
	}
	if len(suspect) == 0 || !c.readsRestricted() {
		return nil
	}
	query.Limit, query.Keep = maxExceptions, func(path string) bool { return suspect[c.groups.byRoute[path]] }
	found, _ := ix.Find(ctx, query) // the search proper reports any fault
	return routesOf(found.Hits)
}

// searchable returns the filter for a search, or nil if it would keep every page.
func (c *checker) searchable(indexed *catalog.Catalog, denied map[*group]bool, prefix string) func(path string) bool {
	if indexed.Serial == c.catalog.Serial && prefix == "" && len(denied) == 0 && c.allowsAll(slices.Collect(maps.Keys(c.decisions))) {
		return nil
	}
	return func(path string) bool {
		if !strings.HasPrefix(path, prefix) {
			return false
		} else if d, ok := c.decisions[path]; ok {
			return d.allows()
		}
		return c.catalog.Records[path].Entry != nil && !denied[c.groups.byRoute[path]]
	}
}

// knowsAllRestricted reports whether a search has read only text that the caller is known to be allowed, or is public.
func (c *checker) knowsAllRestricted() bool {
	denied := c.deniedGroups()
	for _, g := range c.groups.restricted {
		if !denied[g] && slices.ContainsFunc(g.routes, func(path string) bool {
			return !c.isDecided(path) || c.ownCopy(c.catalog.Records[path]) != nil
		}) {
			return false
		}
	}
	return c.catalog.Complete
}

func (c *checker) allowsAll(paths []string) bool {
	return !slices.ContainsFunc(paths, func(path string) bool { return !c.decisions[path].allows() })
}

// readsRestricted reports whether the caller has been allowed any restricted page.
func (c *checker) readsRestricted() bool {
	for path, d := range c.decisions {
		if d.allows() && c.isRestricted(path) {
			return true
		}
	}
	return false
}

func routesOf(hits []index.Hit) (paths []string) {
	for _, hit := range hits {
		paths = append(paths, hit.Route)
	}
	return paths
}

func resultsOf(hits []index.Hit) []search.Result {
	results := make([]search.Result, len(hits))
	for i, hit := range hits {
		results[i] = hit.Result
	}
	return results
}

// quote returns the hits in allowed pages. Where the caller's copy is not the one in quoted, the hit is taken from theirs.
func (c *checker) quote(ctx context.Context, query index.Query, hits []index.Hit, quoted map[string]catalog.Record) ([]index.Hit, error) {
	copies := map[string]*store.Entry{}
	for _, hit := range hits {
		if own := c.ownCopy(quoted[hit.Route]); own != nil {
			copies[hit.Route] = own
		}
	}
	own, err := c.searchCopies(ctx, query, copies)
	var allowed []index.Hit
	for _, hit := range hits {
		switch {
		case !c.decisions[hit.Route].allows():
			c.incomplete = c.incomplete || !c.isDecided(hit.Route) || c.hasFailed(hit.Route)
		case copies[hit.Route] == nil:
			allowed = append(allowed, hit)
		default:
			if i := slices.IndexFunc(own, func(h index.Hit) bool { return h.Route == hit.Route }); i >= 0 {
				allowed, own = append(allowed, own[i]), slices.Delete(own, i, i+1)
			}
		}
	}
	return allowed, err
}

// searchCopies searches the caller's own copies of some pages, in an index that lives for this call only.
func (c *checker) searchCopies(ctx context.Context, query index.Query, copies map[string]*store.Entry) ([]index.Hit, error) {
	if len(copies) == 0 {
		return nil, nil
	}
	c.caller.Private = true
	ix, err := index.Open("")
	if err != nil {
		return nil, err
	}
	defer ix.Close()
	var documents []index.Document
	for _, entry := range copies {
		documents = append(documents, index.Document{Summary: &entry.Summary, ContentHash: entry.ContentHash, Size: entry.Length, Editions: []string{""}})
	}
	if err := ix.SyncGently(ctx, documents, func(path string) (page.Content, error) { return c.caller.load(ctx, copies[path]) }); err != nil {
		return nil, err
	}
	found, err := ix.Find(ctx, index.Query{Text: query.Text, Limit: query.Limit})
	return found.Hits, err
}

// Embedded counts the listed pages that can be searched by meaning. It returns nil if the site has no embeddings.
func (l *Listing) Embedded() *int { return l.checker.guard.Publisher.Embedded(l.All()) }
