package publish

import (
	"errors"

	"github.com/caddywebmcp/caddy-webmcp/internal/index"
	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/internal/task"
)

// embedInBackground gets vectors for what each update of the index adds, until the Publisher stops.
func (p *Publisher) embedInBackground() {
	for {
		select {
		case <-p.synced:
		case <-p.ctx.Done():
			return
		}
		if err := p.embed(); err != nil && !errors.Is(err, index.ErrSynced) && p.ctx.Err() == nil {
			p.warn("cannot update the embeddings; the next pass tries again", err)
		}
	}
}

func (p *Publisher) embed() (err error) {
	defer task.Recover(&err)
	ix, err := p.index.open()
	if err != nil {
		return err
	}
	// A draft may lack pages whose vectors have been paid for.
	return ix.Embed(p.ctx, p.embedder, p.indexed.Load().Complete)
}

// Embedder returns what embeds the site's passages, or nil.
func (p *Publisher) Embedder() index.Embedder {
	if p.embedder == nil {
		return nil
	}
	return p.embedder
}

// EmbeddingError says why the latest request for vectors failed, or is empty.
func (p *Publisher) EmbeddingError() string {
	if p.embedder != nil {
		if err := p.embedder.Err(); err != nil {
			return err.Error()
		}
	}
	return ""
}

// Embedded counts the pages that have their vectors. It returns nil if the site has no embedder.
func (p *Publisher) Embedded(pages []*page.Summary) *int {
	if p.embedder == nil {
		return nil
	} else if p.indexed.Load() == nil {
		return new(0)
	}
	var routes []string
	for _, summary := range pages {
		if summary.Kind != page.Shell {
			routes = append(routes, summary.Route)
		}
	}
	count := len(pages) - len(routes) // a shell has no text to embed
	if ix, err := p.index.open(); err == nil {
		count += ix.Embedded(p.embedder.Model(), routes)
	}
	return &count
}
