package crawl

import (
	"regexp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// Some applications act on a GET. A manual has pages with the same verbs in their paths, but no record's ID beside them.
const (
	signOutVerbs = `(log|sign)[-_]?(out|off)`
	deleteVerbs  = `delete|remove|destroy|unsubscribe`
	recordVerbs  = deleteVerbs + `|del|add|edit|toggle|cancel|approve|reject|accept|decline|(un)?(publish|like|follow|lock|ban)|(up|down)?vote|` +
		`subscribe|revoke|purge|trash|restore|(de)?activate|enable|disable|duplicate|buy`
	cartAction = `(cart|basket|wishlist)/(add|clear|empty|update|` + deleteVerbs + `)|add[-_]?to[-_]?cart`
	recordID   = `\d+|[\da-f-]{16,}`
	segmentEnd = `(\.\w+)?(/|$)`
)

var (
	action = regexp.MustCompile(`/(` + recordID + `)/(` + recordVerbs + `|archive|close|complete|done|reset|update)` + segmentEnd +
		`|/(` + recordVerbs + `)([-_]\w+)?/(` + recordID + `)` + segmentEnd +
		`|^(/(accounts?|users?|sessions?|profile))?/(` + signOutVerbs + `|` + cartAction + `)` + segmentEnd)
	possibleAction = regexp.MustCompile(`/(` + signOutVerbs + `|` + deleteVerbs + `|` + cartAction + `)` + segmentEnd)
	signOut        = regexp.MustCompile(`/` + signOutVerbs + segmentEnd)
	manualFolder   = regexp.MustCompile(`/(api|cli|commands?|endpoints?|guides?|reference)/`)
	staticFile     = regexp.MustCompile(`\.(html?|md|txt)$`)
)

func lowerPath(link string) string { return strings.ToLower(route.Path(link)) }

// isAction reports whether a path acts on a record, a cart or the session. Only a sitemap can show it to be a page.
func isAction(link string) bool {
	path := lowerPath(link)
	return !staticFile.MatchString(path) && action.MatchString(path)
}

// mayBeAction reports whether a path has a verb that would do harm. A sidebar can show it to be a page.
func mayBeAction(link string) bool {
	path := lowerPath(link)
	return !staticFile.MatchString(path) && possibleAction.MatchString(path)
}

// maySignOut reports whether a request with credentials might end their session, whoever lists the path.
func maySignOut(link string) bool {
	path := lowerPath(link)
	return signOut.MatchString(path) && !manualFolder.MatchString(path)
}

func listsRoute(items []nav.Item, path string) bool {
	return slices.ContainsFunc(items, func(item nav.Item) bool {
		return route.Key(route.Bare(item.Link)) == route.Key(route.Bare(path)) || listsRoute(item.Items, path)
	})
}
