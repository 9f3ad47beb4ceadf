package llms

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// layout divides an outline's pages among files.
type layout struct {
	files map[string]*file
	// taken counts the collisions on each dir, for numbering.
	taken map[string]int
}

const (
	// budget is how many characters a file's sections may take. The rest is for its head.
	budget = Limit - 2600 - 2*outline.MaxDescription - outline.MaxInstructions
	// sampleOrigin stands in for the request's when lines are measured, so that the layout does not depend on a request.
	sampleOrigin  = "https://a-rather-long-name.docs.example.com"
	otherEditions = "Other languages and versions"
)

func newLayout(o *outline.Outline) *layout {
	l := &layout{files: map[string]*file{}, taken: map[string]int{}}
	// The base, products and editions take their dirs before any section can.
	root := l.addRoot(o.WithoutProducts(), false)
	var products []entry
	for _, product := range o.Products() {
		f := l.addRoot(product, true)
		note := countNote(len(product.Pages(f.edition)), escape(product.Description(), maxNote))
		products = append(products, entry{file: f, text: escape(product.Title(), maxTitle), note: note})
	}
	for _, product := range products {
		l.fillRoot(product.file, nil)
	}
	l.fillRoot(root, products)
	return l
}

// addRoot adds the file at the base of a site or a product. It has the default edition.
func (l *layout) addRoot(o *outline.Outline, isProduct bool) *file {
	f := &file{outline: o, isProduct: isProduct, dir: asDir(o.Base())}
	if editions := o.Editions(); len(editions) > 0 {
		f.edition = editions[0]
	}
	l.files[f.dir] = f
	return f
}

// fillRoot gives root its pages, and its links to products and to the files of other editions, which it adds.
func (l *layout) fillRoot(root *file, products []entry) {
	o, base := root.outline, root.dir
	tops := []*file{new(*root)}
	tops[0].dir = asDir(o.FolderOf(root.edition))
	l.files[tops[0].dir] = tops[0]
	var others []entry
	for _, e := range o.Editions() {
		if e == root.edition {
			continue
		}
		name := editionName(o, e)
		f := &file{outline: o, isProduct: root.isProduct, edition: e, dir: asDir(o.FolderOf(e)), suffix: " (" + name + ")"}
		if l.files[f.dir] != nil {
			f.dir = base + slug(e.Lang) + "/"
			if e.Version != root.edition.Version {
				f.dir += slug(e.Version) + "/"
			}
			f.dir = l.unique(f.dir)
		}
		tops, l.files[f.dir] = append(tops, f), f
		others = append(others, entry{file: f, text: name, note: editionNote(e), isOtherEdition: true})
	}
	for _, f := range tops { // /en/ has the files of /en/latest/
		for end := len(base) + 1; end < len(f.dir); end++ {
			if f.dir[end-1] == '/' && l.files[f.dir[:end]] == nil {
				l.files[f.dir[:end]] = f
			}
		}
	}
	links, space := []section{}, budget
	for _, s := range []section{{"Products", products}, {otherEditions, others}} {
		if s.entries != nil {
			s.entries = l.paginate(tops[0], s.entries, budget/4)
			links, space = append(links, s), space-size(s)
		}
	}
	for _, f := range tops {
		l.fill(f, o.Tree(f.edition), space)
		space = budget
	}
	root.sections, l.files[base] = slices.Concat(tops[0].sections, links), root
}

// listedIn maps each page to the dir of the file that links to it. The default edition's comes first.
func listedIn(root *file) map[string]string {
	dirs := map[string]string{}
	var visit func(f *file)
	visit = func(f *file) {
		for _, s := range f.sections {
			for _, e := range s.entries {
				if e.page == nil {
					visit(e.file)
				} else if dirs[e.page.Route] == "" {
					dirs[e.page.Route] = f.dir
				}
			}
		}
	}
	visit(root)
	return dirs
}

func countNote(pages int, about string) string {
	note := fmt.Sprintf("Index of %d pages", pages)
	if pages == 1 {
		note = "Index of 1 page"
	}
	return strings.TrimSuffix(note+". "+about, ". ")
}

func editionName(o *outline.Outline, e outline.Edition) string {
	var parts []string
	if locales := o.Locales(); len(locales) > 1 {
		parts = append(parts, locales[slices.IndexFunc(locales, func(l outline.Locale) bool { return l.Lang == e.Lang })].Label)
	}
	if e.Version != "" {
		parts = append(parts, e.Version)
	}
	return escape(strings.Join(parts, ", "), maxTitle)
}

func editionNote(e outline.Edition) string {
	note := "Index of the pages in language " + e.Lang
	if e.Version != "" {
		note += ", version " + e.Version
	}
	return escape(note, maxNote)
}

// smallSection is the most pages that a section may have and not get a file of its own in a nested index.
const smallSection = 3

// fill gives f the pages of branches: all in f if they fit in space, or else with a file for each section.
func (l *layout) fill(f *file, branches []outline.Branch, space int) {
	// A single top-level group would make a single section, so use its children.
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
		name := escape(b.Text, maxTitle)
		sub := l.addFile(f, l.dirFor(f, b.Text, pages), name)
		about := about(b)
		sub.summary = cmp.Or(about, name)
		l.fill(sub, children(b), budget)
		entries = append(entries, entry{file: sub, text: name, note: countNote(len(pages), about)})
	}
	f.sections = []section{{"Contents", l.paginate(f, entries, space)}}
}

// about describes a section by its own page, or else by what is in it.
func about(b outline.Branch) string {
	if b.Page != nil && b.Page.Kind == page.Article && b.Page.Description != "" {
		return escape(b.Page.Description, maxNote)
	}
	var names []string
	for _, below := range b.Branches[:min(len(b.Branches), 30)] {
		names = append(names, below.Text)
	}
	return escape(strings.Join(names, "; "), maxNote)
}

// paginate returns entries if they fit in space, or else links to files that each hold a run of them.
func (l *layout) paginate(f *file, entries []entry, space int) []entry {
	for !fits([]section{{otherEditions, entries}}, space) && len(entries) > 1 {
		var parts []entry
		for len(entries) > 0 {
			n, used := 0, 0
			for ; n < len(entries); n++ {
				if used += length(entries[n].line("/", sampleOrigin)); used > budget && n > 1 {
					break
				}
			}
			name := fmt.Sprintf("Part %d", len(parts)+1)
			part := l.addFile(f, l.unique(f.dir+slug(name)+"/"), name)
			part.sections = []section{{"Contents", entries[:n]}}
			part.first, part.last = entries[0].bound(true), entries[n-1].bound(false)
			part.summary = "From “" + part.first + "” to “" + part.last + "”."
			parts, entries = append(parts, entry{file: part, text: name, note: part.summary, isOtherEdition: entries[0].isOtherEdition}), entries[n:]
		}
		entries = parts
	}
	return entries
}

// bound names the first or the last thing that e leads to.
func (e entry) bound(first bool) string {
	switch {
	case e.page != nil:
		return escape(e.page.Title, maxTitle)
	case first:
		return cmp.Or(e.file.first, e.text)
	}
	return cmp.Or(e.file.last, e.text)
}

// addFile adds a file for a section of parent.
func (l *layout) addFile(parent *file, dir, name string) *file {
	f := &file{outline: parent.outline, isProduct: parent.isProduct, edition: parent.edition, dir: dir, suffix: parent.suffix, name: name}
	l.files[dir] = f
	return f
}

// dirFor returns the folder that holds a section's pages if that is its own, or else makes up one from its name.
func (l *layout) dirFor(parent *file, name string, pages []entry) string {
	folder := pages[len(pages)-1].page.Route
	for _, e := range pages {
		for !strings.HasPrefix(e.page.Route+"/", folder) || !strings.HasSuffix(folder, "/") {
			folder = folder[:len(folder)-1]
		}
	}
	if folder = asDir(folder); l.files[folder] == nil && strings.HasPrefix(folder, parent.dir) && len(folder) < maxDir {
		return folder
	}
	if len(parent.dir) > maxDir {
		return l.unique(parent.outline.Base() + slug(name) + "/")
	}
	return l.unique(parent.dir + slug(name) + "/")
}

// asDir returns a folder as the twins in it spell it: /#/zh/ is /zh/, since a server is never sent a hash.
func asDir(folder string) string { return strings.TrimSuffix(route.Twin(folder), "index.md") }

// maxDir is the length in bytes past which a dir is not made longer.
const maxDir = 200

// unique returns dir, numbered if it is taken.
func (l *layout) unique(dir string) string {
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
			heading, run = cmp.Or(escape(branches[0].Text, maxTitle), heading), 1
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
			sections = append(sections, sectionsOf(children(branches[0]), heading)...)
		} else {
			sections = append(sections, section{heading, entries})
		}
		branches = branches[run:]
	}
	return sections
}

// children returns b's branches, preceded by its own page if it has one.
func children(b outline.Branch) []outline.Branch {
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
		n += length(s.entries[i].line("/", sampleOrigin))
	}
	return n
}

func fits(sections []section, space int) bool {
	for i := 0; i < len(sections) && space >= 0; i++ {
		space -= size(sections[i])
	}
	return space >= 0
}
