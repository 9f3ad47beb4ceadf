package access

import (
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/caddywebmcp/caddy-webmcp/internal/catalog"
	"github.com/caddywebmcp/caddy-webmcp/internal/frontproxy"
	"github.com/caddywebmcp/caddy-webmcp/internal/header"
	"github.com/caddywebmcp/caddy-webmcp/internal/reader"
	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// How long a decision is reused for requests with the same address and identity.
const (
	quoteTTL = 10 * time.Second
	listTTL  = time.Minute
	// refusalTTL is how long a page that was refused needs a check of its own before it is shown again.
	refusalTTL = time.Hour
)

// decision is the upstream's answer when one caller asked for one page.
type decision struct {
	outcome reader.Outcome
	at      time.Time
	// entry describes the caller's own copy of a page that was found.
	entry *store.Entry
}

func decisionOf(v reader.Visit) decision {
	d := decision{outcome: v.Outcome, at: time.Now()}
	if d.allows() {
		d.entry = v.Entry
	}
	return d
}

func (d decision) allows() bool { return d.outcome == reader.Found }

// callerKey is equal for requests that every access rule treats alike.
type callerKey struct {
	guard           *Guard
	identity        header.Identity
	address, host   string
	secure, proxied bool
}

func (g *Guard) keyOf(r *http.Request) callerKey {
	address, _, _ := net.SplitHostPort(r.RemoteAddr)
	return callerKey{g, header.IdentityOf(r, "User-Agent"), address, r.Host, r.TLS != nil, frontproxy.IsForwarded(r)}
}

// maxDecisions bounds the cache, over all callers: the least used make way.
const maxDecisions = 200_000

// Cache holds recent decisions, in memory only. The sites of one directive share it.
type Cache struct {
	// callers has each caller's decisions by route. A map is replaced, never changed.
	callers *otter.Cache[callerKey, map[string]decision]
	// ownURLs has the time at which a rule that names one of our URLs last let a caller pass.
	ownURLs *otter.Cache[ownURL, time.Time]
	// contents spares readers with the same rights from filtering one catalog again.
	contents *otter.Cache[string, catalog.Contents]
}

// NewCache returns an empty Cache.
func NewCache() *Cache {
	return &Cache{
		callers: otter.Must(&otter.Options[callerKey, map[string]decision]{
			MaximumWeight: maxDecisions,
			Weigher: func(_ callerKey, decisions map[string]decision) (weight uint32) {
				for _, d := range decisions {
					if weight++; d.entry != nil {
						weight += uint32(len(d.entry.TOC) / 8)
					}
				}
				return weight + 4
			},
		}),
		ownURLs:  otter.Must(&otter.Options[ownURL, time.Time]{MaximumSize: 4096}),
		contents: otter.Must(&otter.Options[string, catalog.Contents]{MaximumSize: 16}),
	}
}

func (c *Cache) decisions(key callerKey) map[string]decision {
	decisions, _ := c.callers.GetIfPresent(key)
	return decisions
}

func (c *Cache) add(key callerKey, added map[string]decision) {
	c.callers.Compute(key, func(earlier map[string]decision, _ bool) (map[string]decision, otter.ComputeOp) {
		decisions := maps.Clone(added)
		for path, d := range earlier {
			age := time.Since(d.at)
			if _, replaced := added[path]; !replaced && (age < listTTL || !d.allows() && age < refusalTTL) {
				decisions[path] = d
			}
		}
		return decisions, otter.WriteOp
	})
}
