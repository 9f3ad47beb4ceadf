package inject

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/dunglas/httpsfv"
)

const toolsFeature = "tools"

// mergePermissions returns the one Permissions-Policy line that adds origins to the tools feature, or nothing if
// there are none to add. It returns false if the page has turned tools off.
func mergePermissions(h http.Header, origins []string) (line string, allowed bool) {
	lines, legacy := h["Permissions-Policy"], h["Feature-Policy"]
	if len(origins) == 0 && !mentionsTools(lines) && !mentionsTools(legacy) {
		return "", true
	}
	features := parsePermissions(lines)
	own, stated := features.Get(toolsFeature)
	var allowlist []httpsfv.Item
	switch own := own.(type) {
	case httpsfv.InnerList:
		allowlist = own.Items
	case httpsfv.Item:
		allowlist = []httpsfv.Item{own}
	}
	has := func(value any) bool {
		return slices.ContainsFunc(allowlist, func(item httpsfv.Item) bool { return item.Value == value })
	}
	if stated && (len(allowlist) == 0 || has(httpsfv.Token("none"))) ||
		!stated && slices.ContainsFunc(slices.Concat(lines, legacy), legacyOptOut.MatchString) {
		return "", false
	}
	if len(origins) == 0 {
		return "", true
	}
	if !has(httpsfv.Token("*")) {
		if !has(httpsfv.Token("self")) {
			allowlist = slices.Insert(allowlist, 0, httpsfv.NewItem(httpsfv.Token("self")))
		}
		for _, origin := range origins {
			if !has(origin) {
				allowlist = append(allowlist, httpsfv.NewItem(origin))
			}
		}
		merged := httpsfv.InnerList{Items: allowlist, Params: httpsfv.NewParams()}
		if list, ok := own.(httpsfv.InnerList); ok {
			merged.Params = list.Params
		}
		features.Add(toolsFeature, merged)
	}
	line, _ = httpsfv.Marshal(features) // On failure the upstream's own lines stand.
	return line, true
}

func mentionsTools(lines []string) bool {
	return slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, toolsFeature) })
}

var legacyOptOut = regexp.MustCompile(`(^|[;,])\s*tools\s+'none'`)

// parsePermissions reads every feature that can be read. A browser drops all lines over one malformed feature,
// and would drop ours with them.
func parsePermissions(lines []string) *httpsfv.Dictionary {
	features := httpsfv.NewDictionary()
	read := func(text string) bool {
		parsed, err := httpsfv.UnmarshalDictionary([]string{strings.TrimSpace(text)})
		if err != nil {
			return false
		}
		for _, name := range parsed.Names() {
			member, _ := parsed.Get(name)
			features.Add(name, member)
		}
		return true
	}
	for _, line := range lines {
		if read(line) {
			continue
		}
		for member := range strings.SplitSeq(line, ",") {
			if !read(member) {
				for part := range strings.SplitSeq(member, ";") { // the separator of Feature-Policy
					read(part)
				}
			}
		}
	}
	return features
}
