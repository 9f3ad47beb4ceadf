package header

import "strings"

// Agent is the crawler's name in User-Agent, robots.txt, X-Robots-Tag and meta tags.
const Agent = "caddy-webmcp"

// Robots reads the lines of X-Robots-Tag, or the contents of robots meta tags, as they apply to our crawler.
func Robots(lines []string) (noIndex, noFollow bool) {
	for _, line := range lines {
		applies := true
		for rule := range strings.SplitSeq(strings.ToLower(line), ",") {
			// "googlebot: noindex" names an agent; "max-image-preview: none" is a rule with a value.
			if name, rest, ok := strings.Cut(rule, ":"); ok && (strings.Contains(name, "max-") || strings.Contains(name, "unavailable")) {
				rule = name
			} else if ok {
				name = strings.TrimSpace(name)
				applies, rule = name == Agent || name == "*", rest
			}
			for word := range strings.FieldsSeq(rule) {
				noIndex = noIndex || applies && (word == "noindex" || word == "none")
				noFollow = noFollow || applies && (word == "nofollow" || word == "none")
			}
		}
	}
	return noIndex, noFollow
}
