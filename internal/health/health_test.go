package health

import (
	"fmt"
	"strings"
	"testing"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		listed int
		skips  map[Kind]int
		cause  string
	}{
		{5, nil, ""},
		{5, map[Kind]int{Missing: 50, Robots: 50, NoIndex: 50, Denied: 50, Excluded: 50, Duplicate: 50, NoText: 2}, ""},
		{1, map[Kind]int{Denied: 1}, ""},
		{100, map[Kind]int{Failed: 5}, ""},
		{0, nil, "no page is listed"},
		{0, map[Kind]int{Robots: 1}, "robots.txt"},
		{1, map[Kind]int{Robots: 9, Failed: 1}, "robots.txt"},
		{0, map[Kind]int{Excluded: 3}, "exclude"},
		{1, map[Kind]int{Denied: 3}, "refused"},
		{4, map[Kind]int{NoText: 3}, "scripts"},
		{1, map[Kind]int{NoSource: 1}, "API description"},
		{100, map[Kind]int{Failed: 20}, "upstream fails"},
		{100, map[Kind]int{Limit: 1}, "more pages"},
	} {
		var skips []Skip
		for kind, n := range c.skips {
			for i := range n {
				skips = append(skips, Skip{fmt.Sprint("/", kind, i), kind, "why"})
			}
		}
		r := Judge(c.listed, skips)
		if got := r.Problem.String(); !strings.Contains(got, c.cause) || (got == "") != (c.cause == "") || (got == "") != (r.Detail == "") {
			t.Errorf("%d pages and %v: got %q (%s), want %q", c.listed, c.skips, got, r.Detail, c.cause)
		}
		if len(r.Groups) != len(c.skips) {
			t.Errorf("%v make %d groups", c.skips, len(r.Groups))
		}
	}
}
