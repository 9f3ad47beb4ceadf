package outline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// unnamedVersion is what we call the pages beside the version folders, when they are a version too and name none.
const unnamedVersion = "current"

// Versions returns, by route, the version that each page would have in an outline of all the pages.
func Versions(base string, pages []Crawled) map[string]string {
	s := newStructure(base, pages)
	s.inferVersions()
	versions := make(map[string]string, len(pages))
	for _, p := range s.pages {
		versions[p.Route] = p.Version
	}
	return versions
}

// inferVersions gives pages that name no version the one that their path shows.
func (s *structure) inferVersions() {
	declared, readable := map[string]int{}, 0
	for i := range s.pages {
		if p := &s.pages[i]; isReadable(p.Kind) {
			declared[p.Version]++
			readable++
		}
	}
	// If no two pages share a version, what looked like a version switcher is a list of release notes.
	isReal := len(declared) == 1
	for version, pages := range declared {
		isReal = isReal || version != "" && pages > 1
	}
	type placed struct {
		*pageInfo
		versionRoot, version string
	}
	var inferred []placed
	folders := s.versionFolders()
	for i := range s.pages {
		p := &s.pages[i]
		if !isReal {
			p.override("", p.Description)
		}
		if p.Version != "" || !isReadable(p.Kind) {
			continue
		}
		parent, name, _ := s.splitAtVersion(p.Route)
		switch {
		case isReal && name != "" && declared[name] > 1:
			p.override(name, p.Description)
		case name != "" && folders[parent+name+"/"]:
			inferred = append(inferred, placed{p, parent, name})
		default:
			for folder := range s.foldersOf(p.Route) {
				if folders[folder] {
					inferred = append(inferred, placed{p, folder, unnamedVersion})
					break
				}
			}
		}
	}
	// Folders of release notes look like versions, but are a small part of their site.
	if len(declared) > 1 && isReal || 2*len(inferred) > readable {
		for _, p := range inferred {
			if p.override(p.version, p.Description); len(declared) == 1 || !isReal {
				p.pageInfo.versionRoot = p.versionRoot
			}
		}
	}
}

// versionFolders returns the folders that are named like versions and repeat the paths of a sibling, or of their
// parent, which is then a version folder too.
func (s *structure) versionFolders() map[string]bool {
	type place struct{ parent, rest string }
	holders := map[place]int{}
	for i := range s.pages {
		if parent, name, rest := s.splitAtVersion(s.pages[i].Route); name != "" && s.isFirstVariant(id(i)) {
			holders[place{parent, rest}]++
		}
	}
	type tally struct {
		parent                     string
		pages, inSibling, inParent int
	}
	tallies := map[string]tally{}
	for i := range s.pages {
		parent, name, rest := s.splitAtVersion(s.pages[i].Route)
		if name == "" || !s.isFirstVariant(id(i)) {
			continue
		}
		t := tallies[parent+name+"/"]
		t.parent = parent
		t.pages++
		if holders[place{parent, rest}] > 1 {
			t.inSibling++
		}
		if same, ok := s.byKey[route.Key(parent+rest)]; ok && isReadable(s.pages[same].Kind) {
			t.inParent++
		}
		tallies[parent+name+"/"] = t
	}
	folders := map[string]bool{}
	for folder, t := range tallies {
		repeats := func(pages int) bool { return pages >= 2 && 3*pages >= t.pages }
		if repeats(t.inSibling) || repeats(t.inParent) {
			folders[folder] = true
		}
		if repeats(t.inParent) {
			folders[t.parent] = true
		}
	}
	return folders
}

func (s *structure) isFirstVariant(i id) bool {
	return isReadable(s.pages[i].Kind) && s.byKey[route.Key(s.pages[i].Route)] == i
}

// splitAtVersion splits a route around its first folder, below the base, that is named like a version.
func (s *structure) splitAtVersion(path string) (parent, name, rest string) {
	parent = s.base
	for folder := range s.foldersOf(path) {
		if name = strings.TrimSuffix(folder[len(parent):], "/"); nav.IsVersion(name) {
			return parent, name, route.Key("/" + path[len(folder):])[1:]
		}
		parent = folder
	}
	return "", "", ""
}

// foldersOf yields the base and each folder below it that holds path.
func (s *structure) foldersOf(path string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for end := len(s.base); end <= len(path); end++ {
			if path[end-1] == '/' && !yield(path[:end]) {
				return
			}
		}
	}
}

var digits = regexp.MustCompile(`\d+`)

// newestFirst orders versions by how likely a reader wants them: released names, numbers from the highest, then the rest.
func newestFirst(a, b string) int {
	class := func(version string) int {
		if i := slices.Index([]string{"stable", unnamedVersion, "latest"}, strings.ToLower(version)); i >= 0 {
			return i
		}
		if digits.MatchString(version) {
			return 3
		}
		return 4
	}
	byValue := func(x, y string) int { return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y)) }
	return cmp.Or(cmp.Compare(class(a), class(b)),
		slices.CompareFunc(digits.FindAllString(b, -1), digits.FindAllString(a, -1), byValue), cmp.Compare(a, b))
}
