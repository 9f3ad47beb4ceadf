package route

import (
	"regexp"
	"slices"
	"strings"
)

// MaxParams is the most parameters that it takes to name a page.
const MaxParams = 4

const verbs = `add|cancel|create|del|delete|diff|download|edit|export|history|like|log-?in|log-?(out|off)|purge|register|remove|` +
	`reply|reset|restore|revert|revisions?|sign-?(in|up|out|off)|(un)?subscribe|(un)?watch|vote`

var (
	// incidental matches the keys that track a visitor or change how a page looks, and never say which page it is.
	incidental = regexp.MustCompile(`(?i)^(utm_\w+|(fb|g|ms)cl?k?id|mc_[ce]id|_ga|_gl|(php|j)sess(ion)?id|highlight|` +
		`(sort|order)([-_]?(by|dir|order))?|print(able)?|theme|(use)?skin)$`)
	// actionKey matches the keys that do something to a page, or ask for an old revision, a search, a feed or a file.
	actionKey = regexp.MustCompile(`(?i)^(q|s|query|search\w*|rev\d*|oldid|curid|replytocom|feed|media|idx|return\w*|redirect\w*|` +
		`\w*(token|nonce|csrf)|sectok|sesskey)$|(^|[-_])(` + verbs + `)($|[-_])`)
	// verbKey matches the keys whose value says what to do, and reading matches the values that only show the page.
	verbKey = regexp.MustCompile(`(?i)^(do|(ve)?action|act|cmd|op|task)$`)
	reading = regexp.MustCompile(`(?i)^(view|show|read|display|browse|page|article)`)
	verb    = regexp.MustCompile(`(?i)^(` + verbs + `)$`)
	// nameKey matches the keys whose value may be any word: a manual has a page on "delete".
	nameKey = regexp.MustCompile(`(?i)^(id|p|page\w*|title|name|topic|doc|article|slug)$`)
	// special matches signing out, and MediaWiki's namespace of generated pages in its commonest languages.
	special = regexp.MustCompile(`(?i)=(log|sign)-?(out|off)(&|$)|` +
		`[=/](special|spezial|spécial|especial|specia(le|al)|specjalna|служебная|特別|特殊|특수):`)
)

// WithoutIncidentals returns route without the parameters that are known never to name a page.
func WithoutIncidentals(route string) string {
	return WithParams(route, slices.DeleteFunc(Params(route), func(p Param) bool { return incidental.MatchString(p.Key()) }))
}

// IsAction reports whether a route edits, exports, searches or the like, or shows a wiki's special page or an old revision.
func IsAction(route string) bool {
	return strings.ContainsAny(route, "?:") && special.MatchString(route) || slices.ContainsFunc(Params(route), func(p Param) bool {
		key, value := p.Key(), p.Value()
		switch {
		case verbKey.MatchString(key):
			return !reading.MatchString(value)
		case nameKey.MatchString(key):
			return false
		}
		return actionKey.MatchString(key) || verb.MatchString(value)
	})
}
