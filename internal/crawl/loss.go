package crawl

import (
	"errors"
	"fmt"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
)

const (
	// A loss is large from minLoss pages and a quarter of the site.
	minLoss = 5
	// confirmAfter is how long a large loss must last to be published. While the upstream answers every path with one
	// page, as in maintenance, it is confirmMaintenanceAfter.
	confirmAfter            = 10 * time.Second
	confirmMaintenanceAfter = 10 * time.Minute
	// watchAfterLoss is how long after a large loss passes come sooner, in case the pages come back.
	watchAfterLoss = 20 * time.Minute
)

// errUnconfirmed ends a pass whose result is to be confirmed by another before it is published.
var errUnconfirmed = errors.New("the old list stays until another pass confirms that")

// loss keeps a deploy that is under way from emptying the site's list. Only the goroutine that runs passes uses it.
type loss struct {
	// pages is how many the site had in the last pass that was published.
	pages int
	// since is when the pages were first missed, and published when that was last accepted.
	since, published time.Time
}

// confirm returns an error unless the result of a pass may be published. NotFound is the answer to an unknown path.
func (l *loss) confirm(pages int, notFound reader.Visit) error {
	if lost := l.pages - pages; lost >= max(minLoss, l.pages/4) {
		if l.since.IsZero() {
			l.since = time.Now()
		}
		catchAll := pages <= 1 && (notFound.Outcome == reader.Found || notFound.Outcome == reader.Moved)
		switch age := time.Since(l.since); {
		case catchAll && age < confirmMaintenanceAfter:
			return errors.New("the site shows one page at every path, as in maintenance; the old list stays for now")
		case age < confirmAfter:
			return fmt.Errorf("%d of %d pages have gone at once; %w", lost, l.pages, errUnconfirmed)
		}
		l.published = time.Now()
	}
	l.pages, l.since = pages, time.Time{}
	return nil
}

func (l *loss) isRecent() bool { return !l.since.IsZero() || time.Since(l.published) < watchAfterLoss }
