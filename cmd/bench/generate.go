package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

// A writer makes text with the statistics of prose: a few words are everywhere, and most are rare.
type writer struct {
	*rand.Rand
	rank *rand.Zipf
}

func newWriter(seed int) writer {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	return writer{random, rand.NewZipf(random, 1.15, 2, 300_000)}
}

var (
	commonWords = strings.Fields(`the of to and a is in for that with it as be this are by or if on can value file set use when
		not from server name default returns option error data function type request user list table string object`)
	syllables = strings.Fields("ba ce di fo gu han jel kir lo mun nor pa qui res sto tur ven wis xa yon ze pre con ing tion")
)

func (w writer) word() string {
	rank := int(w.rank.Uint64())
	if rank < len(commonWords) {
		return commonWords[rank]
	}
	var word strings.Builder
	for ; rank > 0; rank /= len(syllables) {
		word.WriteString(syllables[rank%len(syllables)])
	}
	return word.String()
}

func (w writer) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = w.word()
	}
	return strings.Join(words, " ")
}

// A site has parts, a part has sections, and a section has pages. A page's sidebar is open down to the page.
const (
	parts      = 20
	perSection = 250
)

func generatedRoute(n int) string {
	if n == 0 {
		return "/"
	}
	return fmt.Sprintf("/section-%d/page-%d.html", n/perSection, n%perSection)
}

// generateSite writes a site of about 700 words a page into dir.
func generateSite(dir string, pages int) error {
	titles, sidebar := make([]string, pages), ""
	for n := range titles {
		titles[n] = fmt.Sprint(newWriter(-n).words(3), " ", n)
	}
	perPart := perSection * max(1, pages/perSection/parts)
	for n := range pages {
		if n%perSection == 0 {
			sidebar = listing(titles, n, 0, pages, []int{perPart, perSection, 1})
		}
		text := fmt.Sprintf(`<!doctype html><html lang="en"><head><meta charset="utf-8"><title>%s | Generated</title></head><body>`+
			`<nav class="sidebar">%s</nav><main><h1>%[1]s</h1>%[3]s</main></body></html>`, titles[n], sidebar, newWriter(n).article(titles))
		path := filepath.Join(dir, generatedRoute(n))
		if n == 0 {
			path = filepath.Join(dir, "index.html")
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// listing lists every steps[0]-th page of a range, and opens the one that leads to the current page.
func listing(titles []string, current, from, to int, steps []int) string {
	var items strings.Builder
	for n := from; n < min(to, len(titles)); n += steps[0] {
		fmt.Fprintf(&items, `<li><a href="%s">%s</a>`, generatedRoute(n), titles[n])
		if len(steps) > 1 && n <= current && current < n+steps[0] {
			items.WriteString(listing(titles, current, n, n+steps[0], steps[1:]))
		}
	}
	return "<ul>" + items.String() + "</ul>"
}

func (w writer) article(titles []string) string {
	var html strings.Builder
	for section := range 2 + w.IntN(7) {
		if section > 0 {
			fmt.Fprintf(&html, `<h2 id="part-%d">%s</h2>`, section, w.words(3))
		}
		for range 1 + w.IntN(3) {
			target := w.IntN(len(titles))
			fmt.Fprintf(&html, `<p>%s. %s <code>%s_%s</code> %s, see <a href="%s">%s</a>.</p>`,
				w.words(20), w.words(20), w.word(), w.word(), w.words(15), generatedRoute(target), titles[target])
		}
		if w.IntN(2) == 0 {
			fmt.Fprintf(&html, "<pre><code class=\"language-python\">%s = %s.%s(%d)\n# %s</code></pre>", w.word(), w.word(), w.word(), w.IntN(1000), w.words(8))
		}
	}
	return html.String()
}
