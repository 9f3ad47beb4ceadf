package crawl

import "maps"

// state is what the crawler has learnt about the upstream and must not forget at a restart.
type state struct {
	Passes   int
	Rate     learnedRate
	Failures map[string]failure
	Missing  map[string]int
	Lacks    lackedFiles
}

func (c *Crawler) loadState() {
	var s state
	if c.upstream.Folder.ReadState(&s) != nil {
		c.saveState() // a folder with none counts as abandoned
		return
	}
	c.passes.Store(int64(s.Passes))
	c.lacked.Store(&s.Lacks)
	c.limiter.mu.Lock()
	c.limiter.learned = s.Rate
	c.limiter.mu.Unlock()
	c.backoff.mu.Lock()
	maps.Copy(c.backoff.failures, s.Failures)
	c.backoff.mu.Unlock()
	c.missing.askedIn = s.Missing
}

func (c *Crawler) saveState() {
	c.saving.Lock()
	defer c.saving.Unlock()
	s := state{Passes: int(c.passes.Load()), Failures: c.backoff.copy(), Lacks: *c.lacked.Load()}
	c.limiter.mu.Lock()
	s.Rate = c.limiter.learned
	c.limiter.mu.Unlock()
	c.missing.mu.Lock()
	s.Missing = c.missing.askedIn
	c.missing.mu.Unlock()
	_ = c.upstream.Folder.WriteState(s) // the pages meet the same fault, and report it
}
