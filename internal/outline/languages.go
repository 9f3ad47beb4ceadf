package outline

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/caddywebmcp/caddy-webmcp/internal/nav"
)

// Locale is a language that the site is published in.
type Locale struct {
	Lang  string `json:"lang"`
	Label string `json:"label"`
}

// switchers is what the site's language and version menus offer.
type switchers struct {
	// labels has an entry, perhaps empty, for each offered language, by lower-case tag.
	labels   map[string]string
	versions []string
}

// switcherSamples is how many pages of each language and version have their switchers read.
const switcherSamples = 3

func (s *structure) readSwitchers(navigation func(string) nav.Navigation) switchers {
	offered, asked := switchers{labels: map[string]string{}}, map[Edition]int{}
	for _, p := range s.listed {
		edition := Edition{p.Lang, p.Version}
		if asked[edition]++; asked[edition] > switcherSamples {
			continue
		}
		n := navigation(p.Route)
		if len(n.Versions) > len(offered.versions) {
			offered.versions = n.Versions
		}
		for _, l := range n.Languages {
			if to := s.lookUp(l.Route); l.Lang == "" && to != none {
				l.Lang = s.pages[to].Lang
			}
			tag := normalTag(l.Lang)
			if !isLanguageLabel(l.Label, tag) {
				l.Label = ""
			}
			offered.labels[tag] = cmp.Or(offered.labels[tag], l.Label)
		}
	}
	return offered
}

// isLanguageLabel reports whether label names a language, in that language or in English. A link to a translation may
// instead carry the translated page's title.
func isLanguageLabel(label, tag string) bool {
	label = strings.ToLower(label)
	full, base := language.Make(tag), language.Make(baseLanguage(tag))
	names := []string{display.Self.Name(full), display.Self.Name(base), display.English.Languages().Name(base)}
	return len(strings.Fields(label)) <= 3 && slices.ContainsFunc(names, func(name string) bool {
		name = strings.ToLower(name)
		return name != "" && (strings.Contains(label, name) || strings.Contains(name, label))
	})
}

func normalTag(tag string) string { return strings.ReplaceAll(strings.ToLower(tag), "_", "-") }

func baseLanguage(tag string) string {
	first, _, _ := strings.Cut(normalTag(tag), "-")
	return first
}

// isLanguageName reports whether a part of a path, such as "pt_BR" or "zh", stands for lang.
func isLanguageName(name, lang string) bool {
	return len(name) <= len("zh-hant-tw") && baseLanguage(name) == baseLanguage(lang) && !strings.Contains(name, ".")
}

// namesLanguage reports whether path has lang as a folder or, as in "ch01.zh-cn.html", in its file's name.
func (s *structure) namesLanguage(path, lang string) bool {
	for name := range strings.FieldsFuncSeq(strings.TrimPrefix(path, s.base), func(r rune) bool { return r == '/' || r == '.' }) {
		if isLanguageName(name, lang) {
			return true
		}
	}
	return false
}

// tagUse is the evidence that a language tag is a locale of the site.
type tagUse struct {
	spellings    map[string]int
	pages, named int
	isOffered    bool
}

func (u *tagUse) hasFolder() bool { return 2*u.named > u.pages }

// minLocale is the fewest pages that make a locale with no other evidence.
const minLocale = 3

// inferLocales decides which tags are locales, and which locale each of the others counts as.
func (s *structure) inferLocales(offered switchers) {
	uses, total := map[string]*tagUse{}, 0
	for _, p := range s.listed {
		tag := normalTag(p.Lang)
		if uses[tag] == nil {
			_, isOffered := offered.labels[tag]
			uses[tag] = &tagUse{spellings: map[string]int{}, isOffered: isOffered}
		}
		uses[tag].spellings[p.Lang]++
		uses[tag].pages++
		total++
		if s.namesLanguage(p.Route, p.Lang) {
			uses[tag].named++
		}
	}
	s.localeOf = map[string]string{}
	for _, tag := range slices.SortedFunc(maps.Keys(uses), func(a, b string) int {
		return cmp.Or(cmp.Compare(uses[b].pages, uses[a].pages), cmp.Compare(a, b))
	}) {
		use, isLocale := uses[tag], false
		related := slices.IndexFunc(s.locales, func(l Locale) bool { return baseLanguage(l.Lang) == baseLanguage(tag) })
		if related >= 0 {
			other := uses[normalTag(s.locales[related].Lang)]
			isLocale = use.isOffered && other.isOffered || use.hasFolder() && use.pages >= minLocale ||
				other.hasFolder() && use.pages >= minLocale && 3*use.pages >= other.pages
		} else {
			// If the main language has a folder, such as /en/, the site expects others, and two pages are enough.
			isLocale = s.locales == nil || use.isOffered || use.hasFolder() || 10*use.pages >= total &&
				(use.pages >= minLocale || use.pages > 1 && uses[normalTag(s.locales[0].Lang)].hasFolder())
		}
		if !isLocale {
			s.localeOf[tag] = s.locales[max(related, 0)].Lang
			continue
		}
		s.localeOf[tag], _ = commonest(use.spellings)
		s.locales = append(s.locales, Locale{s.localeOf[tag], cmp.Or(offered.labels[tag], nativeName(tag))})
	}
}

func nativeName(tag string) string {
	parsed, err := language.Parse(tag)
	if err != nil {
		return tag
	}
	return cmp.Or(display.Self.Name(parsed), tag)
}
