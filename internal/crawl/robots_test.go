package crawl

import (
	"strings"
	"testing"
)

func TestRobots(t *testing.T) {
	for name, c := range map[string]struct{ text, allowed, disallowed string }{
		"empty":            {"", "/ /a", ""},
		"prefix":           {"User-agent: *\nDisallow: /a", "/ /b/a", "/a /a/b /ab"},
		"empty disallow":   {"User-agent: *\nDisallow:", "/a", ""},
		"longest wins":     {"User-agent: *\nDisallow: /a\nAllow: /a/b\nDisallow: /a/b/c", "/a/b", "/a /a/b/c"},
		"allow wins a tie": {"User-agent: *\nDisallow: /a\nAllow: /a", "/a", ""},
		"wildcards":        {"User-agent: *\nDisallow: /*.php$\nDisallow: /*/old/", "/a.php5 /old/", "/a/b.php /a/old/b"},
		"encoded":          {"User-agent: *\nDisallow: /caf%C3%A9", "/cafe", "/café"},
		"another agent":    {"User-agent: other\nDisallow: /", "/a", ""},
		"our own group":    {"User-agent: *\nDisallow: /\n\nUser-agent: Caddy-WebMCP/1\nDisallow: /a", "/b", "/a"},
		"our empty group":  {"User-agent: *\nDisallow: /\nUser-agent: caddy-webmcp", "/a", ""},
		"shared group":     {"User-agent: *\nUser-agent: other\nDisallow: /a\nUser-agent: third\nDisallow: /b", "/b", "/a"},
		"two groups":       {"User-agent: *\nDisallow: /a\nUser-agent: *\nDisallow: /b", "/c", "/a /b"},
		"as people type":   {"\ufeffuser-agent : * # all\r\nnonsense\r\n\r\n DISALLOW:/a  # secret\rDisallow: /b", "/c", "/a /b"},
	} {
		robots := ParseRobots(c.text)
		for paths, want := range map[string]bool{c.allowed: true, c.disallowed: false} {
			for path := range strings.FieldsSeq(paths) {
				if robots.Allows(path) != want {
					t.Errorf("%s: Allows(%q) is not %t", name, path, want)
				}
			}
		}
	}
}
