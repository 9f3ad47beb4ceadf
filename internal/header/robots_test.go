package header

import "testing"

func TestRobots(t *testing.T) {
	for line, want := range map[string][2]bool{
		"noindex": {true, false}, "NoFollow": {false, true}, "index, NONE": {true, true}, "noindex nofollow": {true, true},
		"max-snippet: 20, noindex": {true, false}, "noindex max-snippet:20": {true, false}, "max-image-preview: none": {},
		"caddy-webmcp: noindex": {true, false}, "googlebot: noindex, *: nofollow": {false, true}, "googlebot: nofollow, noindex": {},
	} {
		if noIndex, noFollow := Robots([]string{line}); want != [2]bool{noIndex, noFollow} {
			t.Errorf("%q: noindex %t, nofollow %t", line, noIndex, noFollow)
		}
	}
}
