package index

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// thesaurus is a model with a dimension for each group of words that mean the same.
type thesaurus struct {
	name            string
	texts, queries  []string
	beforeEachBatch func() error
}

var meanings = [][]string{{"boat", "vessel"}, {"storm", "gale"}, {"rope", "cord"}, {"map", "chart"}}

func (m *thesaurus) Model() string { return m.name }

func vectorOf(text string) []float32 {
	vector := make([]float32, 70)
	for i, group := range meanings {
		for _, word := range group {
			vector[i*23] += float32(strings.Count(strings.ToLower(text), word))
		}
	}
	return vector
}

func (m *thesaurus) Embed(_ context.Context, texts []string, _ int) (vectors [][]float32, err error) {
	if m.beforeEachBatch != nil {
		if err := m.beforeEachBatch(); err != nil {
			return nil, err
		}
	}
	for _, text := range texts {
		m.texts, vectors = append(m.texts, text), append(vectors, vectorOf(text))
	}
	return vectors, nil
}

func (m *thesaurus) EmbedQuery(_ context.Context, text string, _ int) []float32 {
	m.queries = append(m.queries, text)
	return vectorOf(text)
}

// embed returns how many texts had to be embedded.
func (m *thesaurus) embed(ix *Index) int {
	m.texts = nil
	must(0, ix.Embed(context.Background(), m, true))
	return len(m.texts)
}

func (m *thesaurus) find(ix *Index, q Query) []string {
	q.Limit, q.Embedder = 10, m
	return links(must(ix.Find(context.Background(), q)).Hits)
}

func harbour() site {
	return site{
		"/mooring":   "# Mooring\nTie the boat.\n## Weather {weather}\nIn a storm, double the rope.",
		"/plotting":  "# Plotting\nUnfold the map.",
		"/api":       "# API\n: chart {chart}\nReturns a drawing.\n## Errors {errors}\nIt says: the vessel is lost.",
		"/old/chart": "!editions old\n# Plotting\nUnfold the map.",
	}
}

func TestSearchByMeaning(t *testing.T) {
	ix, m := harbour().index(t), &thesaurus{name: "a"}
	if got := m.find(ix, Query{Text: "gale"}); len(got)+len(m.queries) > 0 {
		t.Errorf("with no vectors, got %v and asked for %q", got, m.queries)
	}
	m.embed(ix)
	for _, c := range []struct {
		query Query
		want  []string
	}{
		{Query{Text: "which cord for a gale"}, []string{"/mooring#weather"}},
		{Query{Text: "my chart blew away", Edition: "old"}, []string{"/old/chart"}},
		{Query{Text: "which cord for a gale", Keep: func(route string) bool { return route != "/mooring" }}, nil},
		{Query{Text: "nothing alike"}, nil},
	} {
		if got := m.find(ix, c.query); !slices.Equal(got, c.want) {
			t.Errorf("%q gave %v, want %v", c.query.Text, got, c.want)
		}
	}
	m.queries = nil
	for text, want := range map[string]string{"chart": "/api#chart", "the vessel is lost": "/api#errors"} {
		if got := m.find(ix, Query{Text: text}); got[0] != want || len(m.queries) > 0 {
			t.Errorf("%q gave %v, and asked for %q", text, got, m.queries)
		}
	}
	if got := (&thesaurus{name: "b"}).find(ix, Query{Text: "gale"}); len(got) > 0 {
		t.Errorf("another model's vectors gave %v", got)
	}
}

func TestOnlyNewTextIsEmbedded(t *testing.T) {
	dir, s, m := t.TempDir(), harbour(), &thesaurus{name: "a"}
	vectorFiles := func() []string { return files(t, filepath.Join(dir, "vectors")) }
	var ix *Index
	for _, step := range []struct {
		name            string
		change          func()
		texts, embedded int // embedded counts pages before the step's texts are
	}{
		{"at first", func() { ix = open(t, dir) }, 5, 0},
		{"no change", func() {}, 0, 4},
		{"one passage", func() { s["/mooring"] += " Twice." }, 1, 3},
		{"restart", func() { ix.Close(); ix = open(t, dir) }, 0, 0},
		{"damage", func() {
			for _, name := range vectorFiles() {
				must(0, os.Truncate(name, 3))
			}
			if got := m.find(ix, Query{Text: "tie a gale"}); !slices.Equal(got, []string{"/mooring"}) {
				t.Errorf("by keywords alone, got %v", got)
			}
		}, 5, 4},
		{"another model", func() { m.name = "b" }, 5, 0},
	} {
		step.change()
		s.syncTo(t, ix)
		routes := []string{"/mooring", "/plotting", "/api", "/old/chart", "/unknown"}
		if before, texts, after := ix.Embedded(m.name, routes), m.embed(ix), ix.Embedded(m.name, routes); before != step.embedded || texts != step.texts || after != 4 {
			t.Errorf("%s: embedded %d texts, and %d pages became %d", step.name, texts, before, after)
		}
		if got := m.find(ix, Query{Text: "gale"}); !slices.Equal(got, []string{"/mooring#weather"}) {
			t.Errorf("%s: got %v", step.name, got)
		}
	}
	for i := range 3 * maxPerTier {
		s[fmt.Sprint("/", i)] = fmt.Sprint("# Knots\nNumber ", i)
		s.syncTo(t, ix)
		m.embed(ix)
	}
	if len(vectorFiles()) > maxPerTier {
		t.Errorf("%d files", len(vectorFiles()))
	}
	site{}.syncTo(t, ix)
	if m.embed(ix); len(vectorFiles()) > 0 {
		t.Errorf("with no pages, there are %v", vectorFiles())
	}
}

func TestInterruptedEmbedKeepsItsWork(t *testing.T) {
	s := site{}
	for i := range 3 * embedBatch {
		s[fmt.Sprint("/", i)] = fmt.Sprint("# Knots\nNumber ", i)
	}
	ix, m := s.index(t), &thesaurus{name: "a"}
	m.beforeEachBatch = func() error {
		if len(m.texts) > 0 {
			return context.Canceled
		}
		return nil
	}
	if err := ix.Embed(t.Context(), m, true); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	m.beforeEachBatch = func() error {
		s["/new"] = "# Knots\nAnother"
		s.syncTo(t, ix)
		return nil
	}
	if err := ix.Embed(t.Context(), m, true); !errors.Is(err, ErrSynced) {
		t.Errorf("overtaken: %v", err)
	}
	if left := m.embed(ix); left != embedBatch+1 {
		t.Errorf("%d texts were left", left)
	}
}
