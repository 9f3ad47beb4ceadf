package crawl

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"
)

func pageWith(text string, links ...string) Result {
	return Result{Done: true, Links: links, Text: func() string { return text }}
}

// prose returns text of its own for each topic, from a small vocabulary.
func prose(topic string) (text string) {
	random := rand.New(rand.NewPCG(xxh3.HashString(topic), 0))
	for range 40 {
		text += fmt.Sprintf("w%c%c ", 'a'+random.IntN(26), 'a'+random.IntN(4))
	}
	return text
}

func calendar(layout string, linkedDays ...int) func(string) Result {
	return func(path string) Result {
		day, err := time.Parse(layout, path)
		if err != nil {
			day = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)
		}
		var links []string
		for _, n := range linkedDays {
			links = append(links, day.AddDate(0, 0, n).Format(layout))
		}
		return pageWith(day.Format("Monday, 2 January 2006\nNothing is planned for Monday, January 2."), links...)
	}
}

func facets(path string) Result {
	values := strings.Fields("red green blue black white pink grey brown small medium large huge cotton wool silk linen new used cheap dear " +
		"men women kids summer winter spring autumn plain striped dotted")
	chosen := strings.Split(strings.TrimPrefix(path, "/docs/trap/"), "/")
	var links, others []string
	for _, value := range values {
		if !slices.Contains(chosen, value) {
			links, others = append(links, path+value+"/"), append(others, value)
		}
	}
	return pageWith(fmt.Sprintf("Shirts: %s\n%d products match your choice.\n%s", chosen, len(path), others), links...)
}

func TestTrapsAreGivenUpAndTheManualAroundThemIsNot(t *testing.T) {
	var month []int
	for n := range 61 {
		month = append(month, n-30)
	}
	for name, trap := range map[string]func(string) Result{
		"days in folders": calendar("/docs/trap/2006/01/02/", -1, 1),
		"a month's grid":  calendar("/docs/trap/2006-01-02", month...),
		"among the pages": calendar("/docs/trap-2006-01-02", -1, 1),
		"facets":          facets,
	} {
		const chapters = 300
		orders, skipped := walk(t, func(path string) Result {
			var n int
			if path == "/" {
				return pageWith(prose(path), "/docs/trap/", "/docs/0/")
			} else if _, err := fmt.Sscanf(path, "/docs/%d/", &n); err != nil {
				return trap(path)
			}
			return pageWith(prose(path), fmt.Sprintf("/docs/%d/", min(n+1, chapters-1)))
		})
		_, complete := orders[fmt.Sprintf("/docs/%d/", chapters-1)]
		if inTrap := len(orders) - chapters; inTrap > 400 || !complete || len(skipped) == 0 || len(skipped) > 10 {
			t.Errorf("%s: %d visits in the trap, the manual complete: %t, %d skipped", name, inTrap, complete, len(skipped))
		}
	}
}

func TestPagesThatRepeatOthersAreNoTrap(t *testing.T) {
	const pages = 400
	for name, c := range map[string]struct {
		site func(string) Result
		want int
	}{
		"versions with the same text": {want: 1 + 4*pages, site: func(path string) Result {
			var version, n int
			if _, err := fmt.Sscanf(path, "/v%d/%d", &version, &n); err != nil {
				return pageWith("Versions", "/v1/0", "/v2/0", "/v3/0", "/v4/0")
			}
			return pageWith(prose(fmt.Sprint(n)), fmt.Sprintf("/v%d/%d", version, min(n+1, pages-1)))
		}},
		"a list of stubs": {want: 2 + pages, site: func(path string) Result {
			return map[string]Result{"/": pageWith("Errors", "/all"), "/all": pageWith("Errors", numbered(pages)...)}[path].orStub()
		}},
	} {
		if orders, skipped := walk(t, c.site); len(orders) != c.want {
			t.Errorf("%s: %d visits, want %d; %v", name, len(orders), c.want, skipped)
		}
	}
}

func (r Result) orStub() Result {
	if r.Done {
		return r
	}
	return pageWith("This error is not documented yet.")
}
