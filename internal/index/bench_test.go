package index

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// prose returns n words, of which a few are everywhere and most are rare.
func prose(r *rand.Rand, n int) string {
	stopWords, syllables := strings.Fields("the of to and a is in for that with it as be this are by or if on can"), "bacedifoguhajekilomunopaquresitovewixayoze"
	ranks, text := rand.NewZipf(r, 1.15, 2, 300_000), strings.Builder{}
	for range n {
		rank := int(ranks.Uint64())
		if rank < len(stopWords) {
			text.WriteString(stopWords[rank])
			rank = 0
		}
		for ; rank > 0; rank /= len(syllables) / 2 {
			text.WriteString(syllables[rank%(len(syllables)/2)*2:][:2])
		}
		text.WriteByte(' ')
	}
	return text.String()
}

// syncGenerated indexes a site of about 700 words a page.
func syncGenerated(ix *Index, pages int) {
	docs := make([]Document, pages)
	for i := range docs {
		title := prose(rand.New(rand.NewPCG(uint64(i), 0)), 3)
		docs[i] = Document{Summary: &page.Summary{Route: fmt.Sprint("/", i), Title: title, Lang: "en"}, Editions: []string{""}}
	}
	must(0, ix.Sync(context.Background(), docs, func(route string) (content page.Content, _ error) {
		r := rand.New(rand.NewPCG(xxh3.HashString(route), 1))
		for i := range 2 + r.IntN(7) {
			a, b := docs[r.IntN(pages)], docs[r.IntN(pages)]
			content.Sections = append(content.Sections, page.Section{
				Heading: page.Heading{ID: fmt.Sprint("part-", i), Text: prose(r, 3), Depth: 2}, Text: prose(r, 70+r.IntN(140)),
				References: []page.Reference{{Route: a.Route, Text: a.Title}, {Route: b.Route, Text: b.Title}},
			})
		}
		return content, nil
	}))
}

// noise is a model whose vectors mean nothing.
type noise struct{}

func (noise) Model() string { return "noise" }

func (n noise) Embed(ctx context.Context, texts []string, _ int) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, n.EmbedQuery(ctx, text, 0))
	}
	return vectors, nil
}

func (noise) EmbedQuery(_ context.Context, text string, _ int) []float32 {
	r, vector := rand.New(rand.NewPCG(xxh3.HashString(text), 2)), make([]float32, 384)
	for i := range vector {
		vector[i] = r.Float32() - 0.5
	}
	return vector
}

func BenchmarkFind(b *testing.B) {
	for _, pages := range []int{500, 50_000} {
		b.Run(fmt.Sprint(pages, " pages"), func(b *testing.B) {
			ix := open(b, b.TempDir())
			syncGenerated(ix, pages)
			must(0, ix.Embed(b.Context(), noise{}, true))
			benchmarkQueries(b, ix)
		})
	}
}

func benchmarkQueries(b *testing.B, ix *Index) {
	for name, q := range map[string]Query{
		"keywords":     {},
		"a tenth kept": {Keep: func(route string) bool { return strings.HasSuffix(route, "7") }},
		"with vectors": {Embedder: noise{}},
	} {
		b.Run(name, func(b *testing.B) {
			var times []time.Duration
			for r := rand.New(rand.NewPCG(0, 3)); b.Loop(); {
				q.Text, q.Limit = prose(r, 1+len(times)%6), 10
				start := time.Now()
				must(ix.Find(b.Context(), q))
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
