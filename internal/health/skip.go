// Package health words what the crawler left out of a site, and judges whether that lets agents down.
package health

import (
	"cmp"
	"slices"
)

// Skip is a URL that is not listed, or has no text.
type Skip struct {
	Path string `json:"path"`
	Kind Kind   `json:"kind"`
	// Reason is particular to the URL, and may name others.
	Reason string `json:"reason"`
}

// Kind groups the reasons for a skip that have one fix.
type Kind string

// The kinds of skip.
const (
	NoText     Kind = "no_text"
	NoSource   Kind = "no_source"
	Incomplete Kind = "incomplete"
	Failed     Kind = "failed"
	Unreadable Kind = "unreadable"
	Limit      Kind = "limit"
	Robots     Kind = "robots"
	NoIndex    Kind = "noindex"
	Denied     Kind = "denied"
	Excluded   Kind = "excluded"
	Missing    Kind = "missing"
	OffSite    Kind = "off_site"
	Avoided    Kind = "avoided"
	NotPage    Kind = "not_a_page"
	Duplicate  Kind = "duplicate"
	Redirect   Kind = "redirect"
)

// Group is the skips of one kind.
type Group struct {
	Kind  Kind
	Skips []Skip
	// Label describes the URLs.
	Label string
	// IsSecret is set if even the number of such URLs is for the operator alone.
	IsSecret bool
	// Problem is the whole site's if isProblem holds for the numbers of skips and of readable pages.
	Problem   Problem
	isProblem func(skips, readable int) bool
}

func atAll(int, int) bool             { return true }
func aTenth(skips, readable int) bool { return 9*skips >= readable }
func half(skips, readable int) bool   { return skips >= readable }
func all(_, readable int) bool        { return readable == 0 }

// allButHome is the test for rules that sites apply on purpose to large parts of themselves.
func allButHome(skips, readable int) bool { return readable == 0 || readable == 1 && skips > 1 }

// kinds begins with those that most need attention.
var kinds = []Group{
	{Kind: NoText, Label: "empty until scripts run", isProblem: half, Problem: Problem{
		"the pages have no text until scripts run, so their twins are empty and search cannot find them",
		"turn on the generator's prerendering or static export"}},
	{Kind: NoSource, Label: "empty, as the file that a script shows could not be read", isProblem: half, Problem: Problem{
		"the pages show a file, such as an API description, that could not be read: it is on another host, missing or invalid",
		"serve a valid copy of that file from this site"}},
	{Kind: Incomplete, Label: "read only in part"},
	{Kind: Failed, Label: "failing", isProblem: aTenth, Problem: Problem{
		"the upstream fails to serve many pages",
		"see the upstream's log, and run \"caddy webmcp refresh\" once they work"}},
	{Kind: Unreadable, Label: "too large or malformed to read", isProblem: aTenth, Problem: Problem{
		"many pages are too large or malformed to read",
		"split or repair them"}},
	{Kind: Limit, Label: "past max_pages", isProblem: atAll, Problem: Problem{
		"the site has more pages than the crawler may visit",
		"raise crawl { max_pages <number> }, or exclude what agents do not need"}},
	{Kind: Robots, Label: "disallowed by robots.txt", isProblem: allButHome, Problem: Problem{
		"robots.txt disallows the site's pages, so listings and search lack them",
		`add the lines "User-agent: caddy-webmcp" and "Allow: /" to robots.txt`}},
	{Kind: NoIndex, Label: "marked noindex", isProblem: allButHome, Problem: Problem{
		"the pages are marked noindex, so listings and search lack them",
		"remove noindex from their robots meta tag or X-Robots-Tag header"}},
	{Kind: Denied, Label: "refused to the crawler", IsSecret: true, isProblem: allButHome, Problem: Problem{
		"the crawler is refused the site's pages, so listings and search lack them", letIn}},
	{Kind: Excluded, Label: "matched by exclude", IsSecret: true, isProblem: all, Problem: Problem{
		"exclude matches every page", "narrow its patterns"}},
	{Kind: Missing, Label: "linked but missing", IsSecret: true}, // Some sites hide private pages behind a 404.
	{Kind: OffSite, Label: "redirected to another site", IsSecret: true},
	{Kind: Avoided, Label: "not followed, as endless or unsafe links", IsSecret: true},
	{Kind: NotPage, Label: "not documentation pages"},
	{Kind: Duplicate, Label: "copies of listed pages"},
	{Kind: Redirect, Label: "redirects", IsSecret: true},
}

// Groups sorts skips by kind, those that most need attention first, and then by path.
func Groups(skips []Skip) (groups []Group) {
	byKind := map[Kind][]Skip{}
	for _, skip := range skips {
		byKind[skip.Kind] = append(byKind[skip.Kind], skip)
	}
	for _, g := range kinds {
		if g.Skips = byKind[g.Kind]; g.Skips != nil {
			slices.SortFunc(g.Skips, func(a, b Skip) int { return cmp.Compare(a.Path, b.Path) })
			groups = append(groups, g)
		}
	}
	return groups
}
