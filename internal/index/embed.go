package index

import (
	"context"
	"slices"
	"strings"
	"time"
)

const (
	// embedBatch is how many passages go to the model at once. OpenAI takes 2,048, but some servers only 32.
	embedBatch = 32
	// saveInterval is how often new vectors are saved and become searchable.
	saveInterval = 5 * time.Second
)

// An Embedder turns text into vectors. Each must have the given number of dimensions, unless that is 0.
type Embedder interface {
	// Model names the vectors: those of another model cannot be compared with them.
	Model() string
	Embed(ctx context.Context, texts []string, dimensions int) ([][]float32, error)
	// EmbedQuery returns nil if the search should go without.
	EmbedQuery(ctx context.Context, text string, dimensions int) []float32
}

// embeddingInput is what a model is given for a passage: its text, and the names that say what that is about.
func (p passage) embeddingInput(title string) string {
	lines := []string{withoutNumbering(title), withoutNumbering(p.heading)}
	if !p.named && p.term != "" { // otherwise the text begins with it
		lines = append(lines, p.term)
	}
	return strings.Join(append(slices.Compact(lines), p.text), "\n")
}

// Embed gets vectors for the passages of the last Sync that have none. Searches and Syncs go on meanwhile, and a cancelled
// Embed keeps what it has done. If prune is set, it then deletes vectors that no passage needs.
func (ix *Index) Embed(ctx context.Context, embedder Embedder, prune bool) error {
	ix.embedding.Lock()
	defer ix.embedding.Unlock()
	g := ix.acquire()
	if g == nil {
		return ErrClosed
	}
	g.searches.Done() // only its metadata is read, until read acquires it again
	store := &ix.vectors
	if err := guard(nil, func() error { store.load(embedder.Model()); return nil }); err != nil {
		return err
	}
	return guard(store.mapped(), func() error {
		wanted, missing := g.passagesToEmbed(store)
		if !prune {
			wanted = nil
		}
		err := ix.embed(ctx, embedder, g, missing)
		if err == nil {
			store.write(vectorRows{}, wanted)
		}
		return err
	})
}

// passagesToEmbed returns the hashes of all texts that should have a vector, and a passage for each that has none.
func (g *generation) passagesToEmbed(store *vectorStore) (wanted map[uint64]bool, missing []candidate) {
	wanted = map[uint64]bool{}
	for i := range g.pages {
		p := &g.pages[i]
		for id := p.stored().First; id <= p.stored().Last; id++ {
			hash := p.segment.Passages[id].TextHash
			if _, stored := store.byKey[hash]; hash != 0 && !stored && !wanted[hash] {
				missing = append(missing, candidate{page: int32(i), passage: id})
			}
			wanted[hash] = true
		}
	}
	return wanted, missing
}

func (ix *Index) embed(ctx context.Context, embedder Embedder, g *generation, missing []candidate) error {
	var rows vectorRows
	saved := time.Now()
	defer func() { ix.vectors.write(rows, nil) }()
	for batch := range slices.Chunk(missing, embedBatch) {
		texts, err := ix.embeddingInputs(g, batch)
		if err != nil {
			return err
		}
		vectors, err := embedder.Embed(ctx, texts, max(rows.dimensions, ix.vectors.dimensions()))
		if err != nil {
			return err
		}
		for i, c := range batch {
			rows.add(g.pages[c.page].segment.Passages[c.passage].TextHash, vectors[i])
		}
		if time.Since(saved) > saveInterval || len(rows.bodies) >= fullVectorFile {
			ix.vectors.write(rows, nil)
			rows, saved = vectorRows{}, time.Now()
		}
	}
	return nil
}

// embeddingInputs reads some passages of g, unless a Sync has replaced it.
func (ix *Index) embeddingInputs(g *generation, batch []candidate) (texts []string, err error) {
	current := ix.acquire() // Close waits for Embed, so there is one
	defer current.searches.Done()
	if current != g {
		return nil, ErrSynced
	}
	err = guard(g.files, func() error {
		for _, c := range batch {
			p := &g.pages[c.page]
			texts = append(texts, p.segment.passage(c.passage).embeddingInput(p.Title))
		}
		return nil
	})
	return texts, err
}

// Embedded counts the routes whose pages have all their vectors from model.
func (ix *Index) Embedded(model string, routes []string) (count int) {
	g := ix.acquire()
	if g == nil {
		return 0
	}
	defer g.searches.Done()
	ix.vectors.mu.RLock()
	defer ix.vectors.mu.RUnlock()
	for _, route := range routes {
		if p := g.page(route); p != nil && ix.vectors.model == model && p.isEmbedded(ix.vectors.of(p.segment)) {
			count++
		}
	}
	return count
}

func (p *livePage) isEmbedded(ids []vectorID) bool {
	for id := p.stored().First; id <= p.stored().Last; id++ {
		if p.segment.Passages[id].TextHash != 0 && !ids[id].exists() {
			return false
		}
	}
	return true
}
