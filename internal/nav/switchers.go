package nav

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"
	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// maxChoices bounds a switcher.
const maxChoices = 200

var versionName = regexp.MustCompile(`(?i)^((v|ver\.? ?|version |release[ -])\d+(\.(\d+|x))*|\d+(\.(\d+|x))+)([-+ ]?(alpha|beta|rc|dev|pre|lts)[.\d]*)?$` +
	`|^(latest|stable|current|next|dev|devel|development|main|master|nightly|canary|unreleased|beta)$`)

// IsVersion reports whether name, a folder or a label, reads as a version: "v2", "3.11", "1.x", "latest".
func IsVersion(name string) bool {
	return name != "" && len(name) < 32 && strings.IndexByte("0123456789bcdlmnrsuv", name[0]|0x20) >= 0 && versionName.MatchString(name)
}

// versionIn returns the version that a switcher's label names, without remarks such as "(latest)".
func versionIn(label string) string {
	if IsVersion(label) {
		return label
	}
	if first, rest, _ := strings.Cut(label, " "); IsVersion(first) && (!hasWord(rest) || strings.HasPrefix(rest, "(")) {
		return first
	}
	return ""
}

// takeSwitcher notes b's entries if they are a choice of languages or versions, which belongs in no tree.
func (t treeReader) takeSwitcher(b block, own hints) bool {
	entries := b.entries
	if t.namesLanguages(b) {
		own |= languages
	}
	if own&(languages|versions) != 0 && len(entries) == 1 && entries[0].entries != nil {
		entries = append([]entry{{text: entries[0].text}}, entries[0].entries...) // The label is the current choice.
	}
	if len(entries) == 0 || len(entries) > maxChoices || own&(languages|versions) == 0 && (!b.isList || len(entries) < 2) ||
		slices.ContainsFunc(entries, func(e entry) bool { return e.entries != nil }) {
		return false
	}
	return t.takeLanguages(entries, own) || t.takeVersions(entries, own)
}

// namesLanguages recognises a switcher that no markup names: "English" opens a list that begins with "Deutsch", or a
// list in the menu has nothing else.
func (t treeReader) namesLanguages(b block) bool {
	areLanguages := func(entries ...entry) bool {
		return !slices.ContainsFunc(entries, func(e entry) bool {
			first, _, _ := strings.Cut(e.text, " ")
			return !nativeNames()[strings.ToLower(first)]
		})
	}
	if len(b.entries) != 1 {
		return t.isBar && b.isList && len(b.entries) > 1 && areLanguages(b.entries...)
	}
	e := b.entries[0]
	return e.hints&toggle != 0 && e.link == "" && len(e.entries) > 0 && areLanguages(e, e.entries[0])
}

// nativeNames holds what each language calls itself, in lower case.
var nativeNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, tag := range append(display.Supported.Tags(), language.SimplifiedChinese, language.TraditionalChinese) {
		names[strings.ToLower(display.Self.Name(tag))] = true
	}
	return names
})

func (t treeReader) takeLanguages(entries []entry, own hints) bool {
	tags := map[string]bool{}
	for _, e := range entries {
		if e.lang != "" {
			tags[e.lang] = true
		}
	}
	// The current language may be plain text.
	isTagged := len(tags) >= len(entries)-1 && (len(tags) >= 2 || len(tags) == 1 && t.isBar)
	if !isTagged && own&languages == 0 || len(entries) == 1 && entries[0].isLabel() {
		return false
	}
	for _, e := range entries {
		if e.lang != "" {
			t.addLanguage(Language{Lang: e.lang, Label: e.text})
		} else if e.route != "" && e.hints&toggle == 0 {
			t.addLanguage(Language{Label: e.text, Route: e.route})
		}
	}
	return true
}

func (t treeReader) takeVersions(entries []entry, own hints) bool {
	// In a sidebar, an unnamed list of versions is the release notes.
	if own&versions == 0 && !t.isBar {
		return false
	}
	var names []string
	selected := ""
	for _, e := range entries {
		name := versionIn(e.text)
		if name == "" || slices.Contains(names, name) {
			continue
		}
		names = append(names, name)
		if e.route != "" && t.isSelf(e.route) || e.hints&current != 0 {
			selected = cmp.Or(selected, name)
		}
	}
	if len(names) == 0 || own&versions == 0 && (len(names) < 2 || 2*len(names) < len(entries)) {
		return false
	}
	if len(names) > 1 && len(names) > len(t.versions) {
		t.versions, t.version = names, selected
	}
	return true
}

// addLanguage adds a choice, or the label that an earlier mention lacked.
func (r *reader) addLanguage(l Language) {
	i := slices.IndexFunc(r.languages, func(known Language) bool {
		return l.Lang != "" && strings.EqualFold(known.Lang, l.Lang) || l.Label != "" && known.Label == l.Label
	})
	switch {
	case i >= 0:
		r.languages[i].Label = cmp.Or(r.languages[i].Label, l.Label)
	case l.Lang != "x-default" && len(r.languages) < maxChoices:
		r.languages = append(r.languages, l)
	}
}

// languageLabel prefers a link's title where its text is a bare code.
func languageLabel(link *html.Node, text, lang string) string {
	if text == "" || strings.EqualFold(text, lang) {
		return squeeze(dom.Attr(link, "title"))
	}
	return text
}

// pageVersion prefers the name that readers see in the switcher.
func (r *reader) pageVersion() string {
	declared, _, _ := strings.Cut(cmp.Or(r.metas["docsearch:version"], r.metas["readthedocs-version-slug"]), ",")
	if declared == "current" { // what Docusaurus says of a site that has no versions, too
		declared = ""
	}
	return cmp.Or(r.version, declared)
}
