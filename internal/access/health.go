package access

import (
	"github.com/caddywebmcp/caddy-webmcp/internal/health"
)

// Problem returns why the last pass could not read the site, if it could not.
func (v *View) Problem() health.Problem {
	if report := v.guard.Health.Load(); report != nil {
		return report.Problem
	}
	return health.Problem{}
}

// Notice tells an agent why pages are missing, or is empty. A pass that fails after a whole one loses no page.
func (v *View) Notice() string {
	problem := v.Problem()
	if problem == (health.Problem{}) || problem == health.Unfinished && v.catalog != nil && v.catalog.Complete {
		return ""
	}
	return "This site could not be fully read: " + problem.Cause + ". Its operator should " + problem.Fix + "."
}

// LeftOut is the number of URLs that the last pass skipped for one kind of reason.
type LeftOut struct {
	Label string `json:"label"`
	Count int    `json:"count"`
}

// LeftOut counts the skipped URLs that the caller may know of. A URL that is not listed cannot be checked, so it counts
// only if the crawler found it without credentials, and the caller may see every page that might link to it.
func (l *Listing) LeftOut() []LeftOut {
	counts, view := []LeftOut{}, l.checker.View
	report := view.guard.Health.Load()
	if report == nil {
		return counts
	}
	seesAll := view.guard.Crawler.Credentials.IsZero() && l.Len() == view.catalog.Len()
	for _, g := range report.Groups {
		count := 0
		for _, skip := range g.Skips {
			if _, isListed := l.Find(skip.Path); !g.IsSecret && (seesAll || isListed) {
				count++
			}
		}
		if count > 0 {
			counts = append(counts, LeftOut{g.Label, count})
		}
	}
	return counts
}
