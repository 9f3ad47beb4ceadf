package site

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/caddywebmcp/caddy-webmcp/internal/store"
)

// Anyone can make up a Host header, so a host that the config does not name must earn its crawl by demand: its requests,
// of which one for the index counts more than a page view.
const (
	indexDemand = 3
	// Each crawl started within idleAfter, beyond freeStarts, raises the demand that the next one takes.
	freeStarts = 2
	// idleAfter is how long a site counts as in use after its last request.
	idleAfter = 10 * time.Minute
	// maxCandidates is for how many hosts without a site the demand is counted.
	maxCandidates = 10_000
)

func (g *Sites) discoveredDir() string {
	return filepath.Join(g.CacheDir, store.FolderName("any-host", g.Key+" "+g.Patterns))
}

// discover returns the site at a host that the config does not name. It is one that lists nothing unless it is crawled.
func (g *Sites) discover(host string, demand int64) *Site {
	g.mu.Lock()
	defer g.mu.Unlock()
	if s := g.byHost[host]; s != nil {
		return s
	}
	if len(g.candidates) >= maxCandidates {
		clear(g.candidates)
	}
	demand += g.candidates[host]
	g.starts = slices.DeleteFunc(g.starts, func(start time.Time) bool { return time.Since(start) > idleAfter })
	if g.ctx.Err() != nil || demand+freeStarts <= int64(len(g.starts)) || !g.makeRoom(host, demand) {
		g.candidates[host] = demand
		return g.newSite(g.ctx, host, new(store.Folder))
	}
	delete(g.candidates, host)
	g.starts = append(g.starts, time.Now())
	return g.startDiscovered(host, demand)
}

func (g *Sites) startDiscovered(host string, demand int64) *Site {
	s := g.start(host, filepath.Join(g.discoveredDir(), store.FolderName(host, "")))
	s.use(demand)
	g.byHost[host] = s
	return s
}

func (s *Site) use(demand int64) {
	s.lastUse.Store(time.Now().Unix())
	s.demanded.Add(demand)
}

// demand is zero for a site that nobody uses, or that has turned out to have no home page.
func (s *Site) demand() int64 {
	if time.Since(time.Unix(s.lastUse.Load(), 0)) > idleAfter || s.reporter.isEmpty() {
		return 0
	}
	return s.demanded.Load()
}

// makeRoom closes the discovered site in least demand if MaxSites is reached, unless host is in no more demand.
func (g *Sites) makeRoom(host string, demand int64) bool {
	if len(g.byHost)-len(g.Hosts) < g.MaxSites {
		return true
	}
	var least string
	for other, s := range g.byHost {
		if d := s.demand(); d < demand && !slices.Contains(g.Hosts, other) {
			least, demand = other, d
		}
	}
	if least == "" {
		g.warned.Do(func() {
			g.Logger.Warn("more hosts than max_sites: this one gets tags and twins, but no listings or search; "+
				"name the hosts in the site address, or raise max_sites", "host", host)
		})
		return false
	}
	g.closing.Go(g.byHost[least].close) // a page view is waiting
	delete(g.byHost, least)
	return true
}
