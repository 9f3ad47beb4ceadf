package index

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// A site maps routes to pages in a small notation, a line each: "# Title", "## Heading {id}", ": term {id}",
// "> /route#fragment link text", "!lang de", "!kind contents", "!editions a b", or text.
type site map[string]string

func parse(route, source string) (Document, page.Content) {
	doc := Document{Summary: &page.Summary{Route: route, Lang: "en", Kind: page.Article}, ContentHash: source, Editions: []string{""}}
	var sections []page.Section
	for line := range strings.Lines(source) {
		mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		name, id, _ := strings.Cut(strings.TrimSuffix(rest, "}"), " {")
		switch mark {
		case "#", "##", "###":
			sections = append(sections, page.Section{Heading: page.Heading{ID: id, Text: name, Depth: len(mark)}})
			doc.Title = sections[0].Heading.Text
		case ":":
			s := &sections[len(sections)-1]
			term := page.Term{ID: id, Text: name, Start: len(s.Text), Entry: page.Span{Start: int32(len(s.Text))}}
			if n := len(s.Terms); n > 0 && strings.HasSuffix(s.Text, s.Terms[n-1].Text+"\n") {
				term.Entry = s.Terms[n-1].Entry
			}
			s.Terms = append(s.Terms, term)
			s.Text += name + "\n"
		case ">":
			s := &sections[len(sections)-1]
			target, text, _ := strings.Cut(rest, " ")
			to, fragment, _ := strings.Cut(target, "#")
			s.References = append(s.References, page.Reference{Route: to, Fragment: fragment, Text: text})
			s.Text += text + "\n"
		case "!lang":
			doc.Lang = rest
		case "!kind":
			doc.Kind = page.Kind(rest)
		case "!editions":
			doc.Editions = strings.Fields(rest)
		default:
			sections[len(sections)-1].Text += line
		}
	}
	return doc, page.Content{Markdown: source, Sections: sections}
}

func (s site) documents() []Document {
	var docs []Document
	for route, source := range s {
		doc, _ := parse(route, source)
		docs = append(docs, doc)
	}
	return docs
}

func (s site) load(route string) (page.Content, error) {
	_, content := parse(route, s[route])
	return content, nil
}

// syncTo returns the routes that had to be loaded.
func (s site) syncTo(t testing.TB, ix *Index) []string {
	t.Helper()
	var mu sync.Mutex
	var loaded []string
	err := ix.Sync(t.Context(), s.documents(), func(route string) (page.Content, error) {
		mu.Lock()
		defer mu.Unlock()
		loaded = append(loaded, route)
		return s.load(route)
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(loaded)
	return loaded
}

func open(t testing.TB, dir string) *Index {
	t.Helper()
	ix, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ix.Close() })
	return ix
}

func (s site) index(t testing.TB) *Index {
	t.Helper()
	ix := open(t, "")
	s.syncTo(t, ix)
	return ix
}

func find(t testing.TB, ix *Index, text string) []Hit {
	t.Helper()
	results, err := ix.Find(t.Context(), Query{Text: text, Limit: 10})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return results.Hits
}

func links(hits []Hit) []string {
	var all []string
	for _, hit := range hits {
		all = append(all, hit.Link)
	}
	return all
}

var vocabulary = strings.Fields(`tide tides tidal harbour harbours anchor anchored anchoring chart charts moon buoy station
	stations predict predicted prediction level current wind the of with read_level Station.predict --datum 潮汐 港口 预报`)

func randomWords(r *rand.Rand, n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = vocabulary[r.IntN(1+r.IntN(len(vocabulary)))]
	}
	return strings.Join(words, " ")
}

func randomPage(r *rand.Rand, pages int) string {
	source := fmt.Sprintf("!lang %s\n# %s\n%s\n", []string{"en", "en", "de"}[r.IntN(3)], randomWords(r, 2), randomWords(r, 20))
	for i := range r.IntN(4) {
		source += fmt.Sprintf("## %s {s%d}\n%s\n> /p%d#s%d %s\n", randomWords(r, 2), i, randomWords(r, 30), r.IntN(pages), r.IntN(3), randomWords(r, 2))
	}
	return source
}

func randomSite(seed uint64, pages int) site {
	r, s := rand.New(rand.NewPCG(seed, 0)), site{}
	for i := range pages {
		s[fmt.Sprintf("/p%d", i)] = randomPage(r, pages)
	}
	return s
}

// answers is a sample of all that an index would say.
func answers(t testing.TB, ix *Index) (all [][]Hit) {
	t.Helper()
	for _, text := range []string{"tide", "anchoring charts", "the moon of stations", "predicton", "Station.predict", "港口", "--datum wind"} {
		all = append(all, find(t, ix, text))
	}
	return all
}

// wantAnswersOf fails unless ix answers as a new index of s does.
func wantAnswersOf(t testing.TB, ix *Index, s site) {
	t.Helper()
	got, want := answers(t, ix), answers(t, maps.Clone(s).index(t))
	for i := range want {
		if !slices.Equal(got[i], want[i]) {
			t.Fatalf("query %d:\n got %v\nwant %v", i, links(got[i]), links(want[i]))
		}
	}
}
