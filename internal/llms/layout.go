package llms

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"weak"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// layout says which files an outline has. It holds no reference to the outline itself.
type layout struct {
	files map[string]*file
	dirs  map[outline.Edition]string
	// taken counts the times that a dir was wanted and not free.
	taken map[string]int
}

// layouts remembers each outline's layout for as long as the outline lives.
var layouts sync.Map

func layoutOf(o *outline.Outline) *layout {
	key := weak.Make(o)
	slot, isKnown := layouts.LoadOrStore(key, new(lazyLayout))
	if !isKnown {
		runtime.AddCleanup(o, func(key weak.Pointer[outline.Outline]) { layouts.Delete(key) }, key)
	}
	lazy := slot.(*lazyLayout)
	lazy.once.Do(func() { lazy.layout = lay(o) })
	return lazy.layout
}

type lazyLayout struct {
	once   sync.Once
	layout *layout
}

const (
	// room is what a file's sections may take. The rest is for its head.
	room = Limit - 2500
	// usualOrigin is what lines are measured with.
	usualOrigin   = "https://a-rather-long-name.docs.example.com"
	otherEditions = "Other languages and versions"
)

func lay(o *outline.Outline) *layout {
	base, editions := o.Base(), o.Editions()
	l := &layout{files: map[string]*file{}, dirs: map[outline.Edition]string{}, taken: map[string]int{}}
	root := &file{dir: base, title: "Documentation", summary: "No pages are listed."}
	l.files[base] = root
	if len(editions) == 0 {
		return l
	}
	// Editions claim their dirs before any section can.
	var others []entry
	tops := make([]*file, len(editions))
	for i, e := range editions {
		name := editionName(o, e)
		title := plain(cmp.Or(o.TitleOf(e), "Documentation"), maxTitle)
		f := &file{edition: e, dir: o.FolderOf(e), title: title, summary: cmp.Or(plain(o.DescriptionOf(e), maxNote), "The pages of "+title+".")}
		if name != "" && i > 0 {
			f.title += " (" + name + ")"
		}
		if i > 0 && l.files[f.dir] != nil {
			f.dir = base + slug(e.Lang) + "/"
			if e.Version != editions[0].Version {
				f.dir += slug(e.Version) + "/"
			}
			f.dir = l.free(f.dir)
		}
		tops[i], l.files[f.dir], l.dirs[e] = f, f, f.dir
		if i > 0 {
			others = append(others, entry{file: f, text: name, note: editionNote(e)})
		}
	}
	l.dirs[editions[0]] = base
	for _, f := range tops { // /en/ has the files of /en/latest/
		for end := len(base) + 1; end < len(f.dir); end++ {
			if f.dir[end-1] == '/' && l.files[f.dir[:end]] == nil {
				l.files[f.dir[:end]] = f
			}
		}
	}
	links := section{otherEditions, l.fit(tops[0], others, room/4)}
	for i, f := range tops {
		reserved := 0
		if i == 0 && others != nil {
			reserved = size(links)
		}
		l.fill(f, o.Tree(f.edition), room-reserved)
	}
	*root = *tops[0]
	if root.dir = base; others != nil {
		root.sections = append(slices.Clip(root.sections), links)
	}
	l.files[base] = root
	return l
}

func editionName(o *outline.Outline, e outline.Edition) string {
	var parts []string
	if locales := o.Locales(); len(locales) > 1 {
		parts = append(parts, locales[slices.IndexFunc(locales, func(l outline.Locale) bool { return l.Lang == e.Lang })].Label)
	}
	if e.Version != "" {
		parts = append(parts, e.Version)
	}
	return plain(strings.Join(parts, ", "), maxTitle)
}

func editionNote(e outline.Edition) string {
	note := "Index of the pages in language " + e.Lang
	if e.Version != "" {
		note += ", version " + e.Version
	}
	return plain(note, maxNote)
}

// smallSection is the most pages that a section may have and not get a file of its own in a nested index.
const smallSection = 3

// fill gives f the pages of branches: all in f if they fit in space, or else with a file for each section.
func (l *layout) fill(f *file, branches []outline.Branch, space int) {
	// One group that holds everything is no division.
	for len(branches) == 1 && branches[0].Page == nil {
		branches = branches[0].Branches
	}
	if f.sections = sectionsOf(branches, ""); fits(f.sections, space) {
		return
	}
	var entries []entry
	for _, b := range branches {
		pages := flatten(nil, b)
		if len(pages) <= smallSection {
			entries = append(entries, pages...)
			continue
		}
		name := plain(b.Text, maxTitle)
		sub := l.open(f, l.dirFor(f, b.Text, pages), name)
		note := fmt.Sprintf("Index of %d pages", len(pages))
		if about := about(b); about != "" {
			sub.summary, note = about, note+". "+about
		}
		l.fill(sub, opened(b), room)
		entries = append(entries, entry{file: sub, text: name, note: note})
	}
	f.sections = []section{{"Contents", l.fit(f, entries, space)}}
}

// about describes a section by its own page, or else by what is in it.
func about(b outline.Branch) string {
	if b.Page != nil && b.Page.Kind == page.Article && b.Page.Description != "" {
		return plain(b.Page.Description, maxNote)
	}
	var names []string
	for _, below := range b.Branches[:min(len(b.Branches), 30)] {
		names = append(names, below.Text)
	}
	return plain(strings.Join(names, "; "), maxNote)
}

// fit returns entries if they fit in space, or else links to files that each hold a run of them.
func (l *layout) fit(f *file, entries []entry, space int) []entry {
	for !fits([]section{{otherEditions, entries}}, space) && len(entries) > 1 {
		var parts []entry
		for len(entries) > 0 {
			n, used := 0, 0
			for ; n < len(entries); n++ {
				if used += length(entries[n].line("/", usualOrigin)); used > room && n > 1 {
					break
				}
			}
			name := fmt.Sprintf("Part %d", len(parts)+1)
			part := l.open(f, l.free(f.dir+slug(name)+"/"), name)
			part.sections = []section{{"Contents", entries[:n]}}
			part.first, part.last = entries[0].bound(true), entries[n-1].bound(false)
			part.summary = "From “" + part.first + "” to “" + part.last + "”."
			parts, entries = append(parts, entry{file: part, text: name, note: part.summary}), entries[n:]
		}
		entries = parts
	}
	return entries
}

// bound names the first or the last thing that e leads to.
func (e entry) bound(first bool) string {
	switch {
	case e.page != nil:
		return plain(e.page.Title, maxTitle)
	case first:
		return cmp.Or(e.file.first, e.text)
	}
	return cmp.Or(e.file.last, e.text)
}

// open adds a file for a part of parent.
func (l *layout) open(parent *file, dir, name string) *file {
	site := cmp.Or(parent.site, parent.title)
	l.files[dir] = &file{edition: parent.edition, dir: dir, site: site, title: site + ": " + name, summary: name}
	return l.files[dir]
}

// dirFor returns the folder that holds a section's pages if that is its own, or else makes up one from its name.
func (l *layout) dirFor(parent *file, name string, pages []entry) string {
	folder := pages[len(pages)-1].page.Route
	for _, e := range pages {
		for !strings.HasPrefix(e.page.Route+"/", folder) || !strings.HasSuffix(folder, "/") {
			folder = folder[:len(folder)-1]
		}
	}
	if l.files[folder] == nil && strings.HasPrefix(folder, parent.dir) && len(folder) < maxDir {
		return folder
	}
	if len(parent.dir) > maxDir {
		return l.free(l.dirs[parent.edition] + slug(name) + "/")
	}
	return l.free(parent.dir + slug(name) + "/")
}

// maxDir is the length in bytes past which a dir is not made longer.
const maxDir = 200

// free returns dir, numbered if it is taken.
func (l *layout) free(dir string) string {
	free := dir
	for l.files[free] != nil {
		l.taken[dir]++
		free = fmt.Sprintf("%s-%d/", strings.TrimSuffix(dir, "/"), l.taken[dir]+1)
	}
	return free
}

// slug returns the first words of name, fit for a path.
func slug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	text := []rune(strings.Join(words[:min(len(words), 6)], "-"))
	return cmp.Or(strings.TrimSuffix(string(text[:min(len(text), 48)]), "-"), "section")
}

// longSection is the most pages that a section may have and not be divided by its own groups.
const longSection = 40

// sectionsOf makes a section of each branch that has others under it, and of each run of pages between them. The
// proposal has one level of headings, so those of a divided section begin with its name.
func sectionsOf(branches []outline.Branch, name string) (sections []section) {
	isGroup := func(b outline.Branch) bool { return b.Branches != nil }
	for len(branches) > 0 {
		run := slices.IndexFunc(branches, isGroup)
		if run < 0 {
			run = len(branches)
		}
		heading := "More pages"
		switch {
		case run == 0, run == 1 && sections != nil:
			heading, run = cmp.Or(plain(branches[0].Text, maxTitle), heading), 1
		case sections == nil && run == len(branches):
			heading = "Pages"
		case sections == nil:
			heading = "Start here"
		}
		if name != "" {
			heading = strings.TrimSuffix(name+": "+heading, ": Start here")
		}
		entries := flatten(nil, branches[:run]...)
		if name == "" && len(entries) > longSection && slices.ContainsFunc(branches[0].Branches, isGroup) {
			sections = append(sections, sectionsOf(opened(branches[0]), heading)...)
		} else {
			sections = append(sections, section{heading, entries})
		}
		branches = branches[run:]
	}
	return sections
}

// opened returns b's own page, if it has one, and its branches.
func opened(b outline.Branch) []outline.Branch {
	if b.Page == nil {
		return b.Branches
	}
	return append([]outline.Branch{{Text: b.Text, Page: b.Page}}, b.Branches...)
}

func flatten(entries []entry, branches ...outline.Branch) []entry {
	for _, b := range branches {
		if b.Page != nil {
			entries = append(entries, entry{page: b.Page})
		}
		entries = flatten(entries, b.Branches...)
	}
	return entries
}

// size returns the characters that a section takes, or some number past Limit.
func size(s section) int {
	n := length(s.heading) + len("\n##  (1000)\n\n")
	for i := 0; i < len(s.entries) && n <= Limit; i++ {
		n += length(s.entries[i].line("/", usualOrigin))
	}
	return n
}

func fits(sections []section, space int) bool {
	for i := 0; i < len(sections) && space >= 0; i++ {
		space -= size(sections[i])
	}
	return space >= 0
}
