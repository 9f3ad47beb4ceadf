package page

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/markdown"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
	"github.com/caddywebmcp/caddy-webmcp/internal/theme"
)

const (
	// A description takes sentences until it is briefLength bytes long, and is cut at maxDescription.
	briefLength    = 60
	maxDescription = 300
)

// describe returns the page's own description, unless that is boilerplate.
func (p *Page) describe(meta metadata) string {
	stated := cmp.Or(meta.tags["description"], meta.tags["og:description"])
	if stated == "" || stated == meta.title || p.Lead != "" && p.isBoilerplate(stated, meta) {
		return p.Lead
	}
	return shorten(stated)
}

// isBoilerplate reports whether a description repeats a title, is a rough copy of the opening, or is the whole site's.
func (p *Page) isBoilerplate(stated string, meta metadata) bool {
	site := p.Navigation.SiteTitle
	switch {
	case strings.EqualFold(stated, p.Title), strings.EqualFold(stated, meta.title), strings.EqualFold(stated, site),
		strings.HasPrefix(p.Lead, stated), len(p.TOC) > 0 && stated == p.TOC[0].Text, p.runsTogether(stated),
		meta.theme.Any(func(t *theme.Theme) bool { return t.StockDescription != nil && t.StockDescription.MatchString(stated) }):
		return true
	case route.Key(p.Route) == "/", p.Title == site:
		return false
	case !meta.theme.Any(func(t *theme.Theme) bool { return t.SharesDescription }) && (site == "" || !strings.Contains(stated, site)):
		return false // no template is known to have filled it in
	}
	title, text := strings.ToLower(p.Title), strings.ToLower(p.sample(4000))
	var words, shared int
	for _, word := range keywords(stated) {
		if strings.Contains(strings.ToLower(site), word) {
			continue
		}
		if strings.Contains(title, word) {
			return false
		}
		if words++; strings.Contains(text, word) {
			shared++
		}
	}
	return shared < 4 || shared*2 < words
}

// runsTogether reports whether a description is the page's first block run into the second, as Hugo's summaries are.
func (p *Page) runsTogether(stated string) bool {
	const enough = 12 // bytes of the second block
	var blocks []string
	for _, s := range p.Sections[:min(len(p.Sections), 3)] {
		for line := range strings.Lines(s.Heading.Text + "\n" + s.Text[:min(len(s.Text), 4*maxDescription)]) {
			if len(blocks) > 2 {
				break
			}
			if block := letters(line); block != "" || blocks == nil {
				blocks = append(blocks, block)
			}
		}
	}
	if len(blocks) < 3 {
		return false
	}
	title, opening := blocks[0], blocks[1]+blocks[2][:min(len(blocks[2]), enough)]
	stated = letters(stated)
	return strings.HasPrefix(stated, opening) || strings.HasPrefix(stated, title+opening)
}

// letters leaves out digits too, since a summary has the numbers of lines and footnotes.
func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, s)
}

// keywords returns the stems of the longer words in s, and the pairs of characters in scripts without spaces.
func keywords(s string) []string {
	var stems []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(shorten(s)), func(r rune) bool { return !unicode.IsLetter(r) }) {
		runes := []rune(word)
		if !unicode.In(runes[len(runes)-1], unicode.Han, unicode.Hiragana, unicode.Katakana) {
			if len(runes) > 3 {
				stems = append(stems, string(runes[:min(len(runes), 5)]))
			}
			continue
		}
		for i := 2; i <= len(runes); i++ {
			stems = append(stems, string(runes[i-2:i]))
		}
	}
	return stems
}

// firstSentences returns the opening of a paragraph as one line.
func firstSentences(paragraph string) string {
	paragraph = strings.Join(strings.Fields(paragraph[:min(len(paragraph), 4*maxDescription)]), " ")
	for i, r := range paragraph {
		end := i + utf8.RuneLen(r)
		if end >= briefLength && (strings.ContainsRune("。！？", r) || strings.ContainsRune(".!?", r) && startsSentence(paragraph[:i], paragraph[end:])) {
			return shorten(paragraph[:end])
		}
	}
	return shorten(paragraph)
}

// startsSentence reports whether a full stop between before and after ends a sentence, unlike those of "e.g. Linux".
func startsSentence(before, after string) bool {
	word := before[strings.LastIndexByte(before, ' ')+1:]
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, " "))
	return strings.HasPrefix(after, " ") && !unicode.IsLower(next) && len(word) > 1 && word[len(word)-2] != '.' && word != "vs"
}

func shorten(s string) string {
	if len(s) <= maxDescription {
		return s
	}
	cut := strings.ToValidUTF8(s[:maxDescription], "")
	if space := strings.LastIndexByte(cut, ' '); space > maxDescription/2 {
		cut = cut[:space]
	}
	return cut + "…"
}

// A lead is the paragraph that describes a page best, of those seen so far.
type lead struct {
	text string
	rank rank
}

type rank int

const (
	label rank = iota
	phrase
	nestedSentence
	sentence
)

// consider weighs a paragraph that begins at an offset in the page's text, and reports whether the search is over.
func (l *lead) consider(p markdown.Paragraph, offset int) (done bool) {
	const reach = 5000 // bytes
	if offset > reach && l.rank > phrase {
		return true
	}
	if r := rankOf(p); r > l.rank && (offset <= reach || r == sentence) {
		l.text, l.rank = string(p.Text), r
	}
	return l.rank == sentence
}

func rankOf(p markdown.Paragraph) rank {
	if len(p.Text) < 12 || p.Prose*4 < len(p.Text) {
		return label
	}
	start := string(p.Text[:min(len(p.Text), maxDescription)])
	last, _ := utf8.DecodeLastRune(p.Text)
	words := len(keywords(start))
	field, _, isField := strings.Cut(start, ": ")
	isName := strings.Contains(start, " - ") || strings.Contains(start, " — ") // as a manual page gives it
	switch {
	case words < 2, isField && strings.Count(field, " ") < 2 && len(start) < 2*briefLength, // "Source code: …"
		strings.HasPrefix(start, "Copyright"), !strings.Contains(start, " ") && last < utf8.RuneSelf:
		return label
	case !strings.ContainsRune(".!?。！？", last) && words < 7 && !isName:
		if words < 4 {
			return label
		}
		return phrase
	case p.Nested:
		return nestedSentence
	}
	return sentence
}

// listTopics names what a page without prose is about: its headings or, with hardly any, the pages that it lists.
func (p *Page) listTopics() string {
	const most = 8
	var topics []string
	add := func(topic string) {
		if len(topics) < most && len(topic) > 3 && !slices.Contains(topics, topic) { // not the letters of an index
			topics = append(topics, topic)
		}
	}
	listed := p.Navigation.Contents
	if len(listed) == 1 {
		listed = listed[0].Items
	}
	if len(p.TOC) < 2 {
		// Lists outside the content do not count.
		references := p.Sections[len(p.Sections)-1].References
		for _, item := range listed[:min(len(listed), 2*most)] {
			if slices.ContainsFunc(references, func(r Reference) bool { return r.Text == item.Text }) {
				add(item.Text)
			}
		}
	}
	if topics == nil {
		for _, heading := range p.TOC {
			add(heading.Text)
		}
	}
	return shorten(strings.Join(topics, ", "))
}

// nameOf makes a title of a route, for a page that has none.
func nameOf(pageRoute string) string {
	if key := route.Key(pageRoute); key != "/" {
		return path.Base(key)
	}
	return "Home"
}
