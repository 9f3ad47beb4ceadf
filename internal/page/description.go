package page

import (
	"cmp"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

const (
	// A description takes sentences until it is briefLength bytes long, and is cut at maxDescription.
	briefLength    = 60
	maxDescription = 300
)

// describe returns the page's own description, unless that is boilerplate.
func (p *Page) describe(found findings) string {
	stated := cmp.Or(found.meta["description"], found.meta["og:description"])
	if stated == "" || p.Lead != "" && p.isBoilerplate(stated, found) {
		return p.Lead
	}
	return shorten(stated)
}

// isBoilerplate reports whether a description repeats a title, is a broken-off copy of the lead, or is the whole site's.
func (p *Page) isBoilerplate(stated string, found findings) bool {
	site := p.Navigation.SiteTitle
	switch {
	case strings.EqualFold(stated, p.Title), strings.EqualFold(stated, found.title), strings.EqualFold(stated, site),
		strings.HasPrefix(p.Lead, stated), strings.HasPrefix(stated, "declaration: "):
		return true
	case route.Key(p.Route) == "/", p.Title == site:
		return false
	case found.meta["generator"] == "" && (site == "" || !strings.Contains(stated, site)):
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

// keywords returns the stems of the longer words in s, and the pairs of characters in scripts without spaces.
func keywords(s string) []string {
	var stems []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(shorten(s)), func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters := []rune(word)
		if !unicode.In(letters[len(letters)-1], unicode.Han, unicode.Hiragana, unicode.Katakana) {
			if len(letters) > 3 {
				stems = append(stems, string(letters[:min(len(letters), 5)]))
			}
			continue
		}
		for i := 2; i <= len(letters); i++ {
			stems = append(stems, string(letters[i-2:i]))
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

// leadRank says how well a paragraph would describe its page: 2 for a sentence, 1 for some words, 0 for not at all.
func leadRank(paragraph []byte, linked int) int {
	last, _ := utf8.DecodeLastRune(paragraph)
	label, _, isLabelled := strings.Cut(string(paragraph[:min(len(paragraph), 24)]), ": ")
	switch {
	case len(paragraph) < 8 || linked*3 > len(paragraph)*2:
		return 0
	case isLabelled && strings.Count(label, " ") < 2 && len(paragraph) < 2*briefLength: // "Source code: …"
		return 0
	case strings.ContainsRune(".!?。！？", last) && len(paragraph) > 15 || len(paragraph) >= briefLength:
		return 2
	case strings.Contains(string(paragraph), " - ") || strings.Contains(string(paragraph), " — "): // a manual page's NAME
		return 2
	}
	return 1
}

// nameOf makes a title of a route, for a page that has none.
func nameOf(pageRoute string) string {
	if key := route.Key(pageRoute); key != "/" {
		return path.Base(key)
	}
	return "Home"
}
