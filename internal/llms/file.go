package llms

import (
	"cmp"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/outline"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// file is one llms.txt, before it is given an origin.
type file struct {
	// outline is that of the site or of the product that the file belongs to.
	outline   *outline.Outline
	isProduct bool
	edition   outline.Edition
	dir       string
	// suffix names an edition other than the default. name and summary are set for a section. All are Markdown.
	suffix, name, summary string
	// first and last are the titles at the two ends of a numbered part.
	first, last string
	sections    []section
}

type section struct {
	heading string
	entries []entry
}

// entry is a line of a section. It links to a page or to another file.
type entry struct {
	page *page.Summary
	file *file
	// text and note are the Markdown for a link to a file.
	text, note     string
	isOtherEdition bool
}

// Bounds on what a page may put in a line, in characters.
const (
	maxTitle = 150
	maxNote  = 240
)

func (e entry) line(base, origin string) string {
	text, note, path := e.text, e.note, ""
	if e.page == nil {
		path = e.file.dir + "llms.txt"
	} else {
		text, path = cmp.Or(escape(e.page.Title, maxTitle), escape(e.page.Route, maxTitle)), route.Scope{Base: base}.TwinLink(e.page.Route)
		if e.page.Kind == page.Shell {
			note = "This page has no text until its scripts run."
		} else if e.page.Description != e.page.Title {
			note = escape(e.page.Description, maxNote)
		}
	}
	if note != "" {
		note = ": " + note
	}
	return "- [" + text + "](" + linkURL(origin, path) + ")" + note + "\n"
}

func (f *file) head(options Options) string {
	configured := options.About
	if f.isProduct {
		configured = outline.About{Instructions: configured.Instructions}
	}
	about := f.outline.About(f.edition, configured)
	title := escape(about.Title, outline.MaxTitle)
	summary := cmp.Or(f.summary, escape(about.Description, outline.MaxDescription), "The pages of "+title+".")
	if title += f.suffix; f.name != "" {
		title += ": " + f.name
	}
	paragraphs := []string{
		"# " + title, "> " + summary,
		escape(options.Notice, 2*maxNote), headingMark.ReplaceAllString(about.Instructions, `\#`), options.Endpoints,
	}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n"
}

// headingMark matches what would begin a heading. Parsers take the first one after the title for a list of links.
var headingMark = regexp.MustCompile(`(?m)^ {0,3}#`)

func (f *file) index(base string, options Options) string {
	var text strings.Builder
	origin := options.Origin
	text.WriteString(f.head(options))
	// Not a link, or tools that follow every link would fetch the whole site twice.
	fmt.Fprintf(&text, "\nLinks lead to Markdown. The text of all these pages in one file is at `%s`.\n", linkURL(origin, f.dir+"llms-full.txt"))
	used := map[string]int{}
	for _, s := range f.sections {
		// Parsers key sections by their headings.
		heading := s.heading
		if used[s.heading]++; used[s.heading] > 1 {
			heading = fmt.Sprintf("%s (%d)", heading, used[s.heading])
		}
		text.WriteString("\n## " + heading + "\n\n")
		for _, e := range s.entries {
			text.WriteString(e.line(base, origin))
		}
	}
	return text.String()
}

// pages yields the pages of f and of the files that it links to, except other editions.
func (f *file) pages() iter.Seq[*page.Summary] {
	return func(yield func(*page.Summary) bool) {
		for _, s := range f.sections {
			for _, e := range s.entries {
				if e.page != nil && !yield(e.page) {
					return
				}
				if e.file != nil && !e.isOtherEdition {
					for p := range e.file.pages() {
						if !yield(p) {
							return
						}
					}
				}
			}
		}
	}
}

// length counts as JavaScript does, which is never less than the number of characters.
func length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// escape returns Markdown that reads as text, on one line and cut at limit characters.
func escape(text string, limit int) string {
	out := make([]byte, 0, min(len(text), limit)+8)
	before := ' '
	for i, r := range text {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			if r = ' '; before == ' ' {
				continue
			}
		}
		if limit--; limit < 0 && r != ' ' {
			return strings.TrimSpace(string(out)) + "…"
		}
		switch r {
		case '\\', '[', ']', '`', '*', '<':
			out = append(out, '\\')
		case '_':
			if after, _ := utf8.DecodeRuneInString(text[i+1:]); !isWordPart(before) || !isWordPart(after) {
				out = append(out, '\\')
			}
		case '#', '>':
			if len(out) == 0 {
				out = append(out, '\\')
			}
		}
		out, before = utf8.AppendRune(out, r), r
	}
	return strings.TrimSpace(string(out))
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
