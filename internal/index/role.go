package index

import (
	"regexp"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// A role says how likely a page is to be the place that defines what it mentions.
type role uint8

const (
	article role = iota
	releaseNotes
	listing // contents, indexes and copies for printing
)

const releaseWords = `change[ _-]?logs?|rel(?:ease)?[ _-]?notes?|what.?s[ _-]?new|new[ _-]features|release[ _-]history`

var (
	releaseRoute = regexp.MustCompile(`(?i)/(?:` + releaseWords + `|(?:releases?|changes|news)(?:[/.]|$|[_-]v?\d))`)
	releaseTitle = regexp.MustCompile(`(?i)^(?:` + releaseWords + `|release v?\d|更新日志|更新日誌|变更日志|发行说明|リリースノート|変更履歴|릴리스 노트)`)
	// releaseQuery matches queries that may well be about releases.
	releaseQuery = regexp.MustCompile(`(?i)` + releaseWords + `|\b(?:release[sd]?|changes|changed|deprecated|removed|added|new in)\b|\b[v1-9]\d*\.\d|更新|变更|変更|リリース|릴리스`)
)

func roleOf(summary *page.Summary) role {
	switch {
	case summary.Kind == page.Contents || summary.Kind == page.Print || summary.Kind == page.Search:
		return listing
	case releaseRoute.MatchString(summary.Route) || releaseTitle.MatchString(withoutNumbering(summary.Title)):
		return releaseNotes
	}
	return article
}
