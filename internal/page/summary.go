package page

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/language"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/href"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
	"github.com/caddywebmcp/caddy-webmcp/internal/page/extract"
	"github.com/caddywebmcp/caddy-webmcp/internal/route"
)

// summarize fills in the Summary of a rendered page. Its strings are copies, since it outlives the rest.
func (p *Page) summarize(meta metadata, content extract.Content, lead string, links *href.Resolver) {
	if p.Lead = strings.Clone(firstSentences(lead)); p.Lead == "" {
		p.Lead = strings.Clone(p.listTopics())
	}
	if p.Description = p.describe(meta); p.Description == p.Lead {
		p.Description = p.Lead // one copy serves both
	} else {
		p.Description = strings.Clone(p.Description)
	}
	p.Lang = p.language(meta)
	p.Version = strings.Clone(p.Navigation.Version)
	p.SearchTag = strings.Clone(meta.tags["docsearch:docusaurus_tag"])
	p.NoIndex, p.NoFollow = header.Robots(meta.robots)
	if canonical := links.Canonical(); canonical != nil {
		if path, ok := route.Of(canonical); ok {
			p.Canonical, p.CanonicalHost = strings.Clone(path), strings.Clone(canonical.Hostname())
		}
	}
	p.Kind, p.Target = p.classify(meta, content, links)
	p.Target = strings.Clone(p.Target)

	hash := xxh3.New()
	for i, s := range p.Sections {
		// A title made of the URL would tell copies apart.
		if i > 0 || dom.Text(content.Title) != "" {
			_, _ = hash.WriteString(s.Heading.Text)
		}
		_, _ = hash.WriteString("\n")
		_, _ = hash.WriteString(s.Text)
	}
	p.Fingerprint = hash.Sum64()
}

func (p *Page) language(meta metadata) string {
	for _, stated := range []string{meta.lang, meta.tags["content-language"], meta.tags["dc.language"], meta.tags["og:locale"]} {
		first, _, _ := strings.Cut(stated, ",")
		if tag, err := language.Raw.Parse(strings.TrimSpace(first)); err == nil && tag != language.Und {
			return strings.Clone(tag.String())
		}
	}
	return cmp.Or(p.languageOfScript(), "en")
}

// scripts are those that suggest one language. Kana comes before Han, which Japanese uses too.
var scripts = []struct {
	lang string
	// share is the percentage of all letters that the script must reach. Code and names are Latin in any language.
	share  int
	tables []*unicode.RangeTable
}{
	{"ja", 3, []*unicode.RangeTable{unicode.Hiragana, unicode.Katakana}},
	{"ko", 8, []*unicode.RangeTable{unicode.Hangul}},
	{"zh", 8, []*unicode.RangeTable{unicode.Han}},
	{"ru", 25, []*unicode.RangeTable{unicode.Cyrillic}},
	{"el", 25, []*unicode.RangeTable{unicode.Greek}},
	{"ar", 25, []*unicode.RangeTable{unicode.Arabic}},
	{"he", 25, []*unicode.RangeTable{unicode.Hebrew}},
	{"th", 25, []*unicode.RangeTable{unicode.Thai}},
	{"hi", 25, []*unicode.RangeTable{unicode.Devanagari}},
}

func (p *Page) languageOfScript() string {
	letters, counts := 0, make([]int, len(scripts))
	for _, r := range p.sample(20_000) {
		if !unicode.IsLetter(r) {
			continue
		}
		letters++
		for i := 0; r > unicode.MaxLatin1 && i < len(scripts); i++ {
			if unicode.IsOneOf(scripts[i].tables, r) {
				counts[i]++
				break
			}
		}
	}
	for i, script := range scripts {
		if counts[i]*100 > letters*script.share {
			return script.lang
		}
	}
	return ""
}

// sample returns about size bytes of headings and text from the start of the page.
func (p *Page) sample(size int) string {
	var text strings.Builder
	for _, s := range p.Sections {
		if text.Len() >= size {
			break
		}
		text.WriteString(s.Heading.Text + "\n")
		text.WriteString(s.Text[:min(len(s.Text), size)] + "\n")
	}
	return text.String()
}
