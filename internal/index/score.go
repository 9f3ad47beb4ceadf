package index

import (
	"slices"
	"sync"
)

// evidence is where and how often one query term occurs in one passage or page.
type evidence struct {
	text              float32 // occurrences
	name              float32 // how well the best word of the name matches
	share             float32 // of the name
	context           float32 // how well the best word of the names above it matches
	links, linkShares int32
	used              bool
}

// total adds up what each term has earned.
type total struct{ score, covered float32 }

// An accumulator holds the evidence for one term, and the totals of all, for the passages or the pages of a segment.
type accumulator struct {
	evidence []evidence
	used     []int32
	totals   []total
}

func (a *accumulator) reset(size int) {
	a.evidence, a.totals = slices.Grow(a.evidence[:0], size)[:size], slices.Grow(a.totals[:0], size)[:size]
	clear(a.totals)
}

func (a *accumulator) at(i int32) *evidence {
	e := &a.evidence[i]
	if !e.used {
		e.used, a.used = true, append(a.used, i)
	}
	return e
}

// accumulators are the working memory for scoring. One segment at a time, they stay small enough for the processor's cache.
type accumulators struct{ passages, pages accumulator }

var accumulatorPool = sync.Pool{New: func() any { return new(accumulators) }}

// A pageMatch is the best passages of a page, best first; unused places score 0.
type pageMatch [perPage]candidate

func byBestScore(a, b pageMatch) int { return byScore(a[0], b[0]) }

// score rates every passage that has a term: BM25 over its text, name, context and incoming links, plus BM25 over its page.
// It returns the n best pages, in order.
func (s *searcher) score(n int) []pageMatch {
	a, best := accumulatorPool.Get().(*accumulators), make([]pageMatch, 0, n)
	for _, r := range s.readers {
		a.passages.reset(len(r.Passages))
		a.pages.reset(len(r.Pages))
		for _, t := range s.query.terms {
			if t.value > 0 {
				a.accumulate(r, t)
				s.addScores(a, r, t.value)
			}
		}
		best = s.collect(a, r, best)
	}
	accumulatorPool.Put(a) // not deferred: a search that fails may leave evidence behind
	return best
}

// insertBest puts item in its place in a sorted list that may not outgrow its capacity.
func insertBest[T any](best []T, item T, order func(a, b T) int) []T {
	if len(best) == cap(best) {
		if order(item, best[len(best)-1]) >= 0 {
			return best
		}
		best = best[:len(best)-1]
	}
	at, _ := slices.BinarySearchFunc(best, item, order)
	return slices.Insert(best, at, item)
}

// accumulate adds up the evidence for a term.
func (a *accumulators) accumulate(r *segmentReader, t *queryTerm) {
	for _, v := range t.segments[r.number].variants {
		for passage, value := range v.texts.all() {
			count := v.weight * float32(value)
			a.passages.at(passage).text += count
			a.pages.at(r.Passages[passage].Page).text += count
		}
		for passage, value := range v.names.all() {
			e := a.passages.at(passage)
			e.name, e.share = max(e.name, v.weight), max(e.share, v.weight*float32(value)/wholeName)
			if t.stop {
				continue
			}
			entry := &r.Passages[passage]
			page := a.pages.at(entry.Page)
			page.text += v.weight
			if passage == r.Pages[entry.Page].First {
				page.name = max(page.name, v.weight)
			}
			for below := passage + 1; below <= entry.Last; below++ {
				e := a.passages.at(below)
				e.context = max(e.context, v.weight)
			}
		}
	}
	for _, link := range t.segments[r.number].inlinks {
		e := a.passages.at(link.passage)
		e.links, e.linkShares = e.links+link.count, e.linkShares+link.share
		a.pages.at(r.Passages[link.passage].Page).links += link.count
	}
}

// saturate rises from 0 towards 1, and is a half at k.
func saturate(x, k float32) float32 { return x / (x + k) }

// addScores turns the evidence for a term into scores, and clears it.
func (s *searcher) addScores(a *accumulators, r *segmentReader, value float32) {
	words := float32(max(1, s.words))
	names := s.query.blend(1, verboseNameWeight)
	perWord := passageB * float32(s.passages) / words
	for _, i := range a.passages.used {
		e := &a.passages.evidence[i]
		text := e.text/(1-passageB+perWord*float32(r.Passages[i].Words)) + contextCount*max(e.context, e.name)
		score := saturate(text, passageK1) + names*(nameReward*e.name+shareReward*e.share)
		if e.links > 0 {
			score += linkReward*saturate(float32(e.links), linkUnit) + linkShareReward*saturate(float32(e.linkShares), linkUnit)
		}
		a.passages.totals[i].score += value * score
		a.passages.totals[i].covered += value
		*e = evidence{}
	}
	perWord = pageB * float32(len(s.members)) / words
	for _, i := range a.pages.used {
		e := &a.pages.evidence[i]
		text := e.text/(1-pageB+perWord*float32(r.Pages[i].Words)) + float32(e.links)/linkUnit
		a.pages.totals[i].score += value * (saturate(text, pageK1) + titleReward*e.name)
		*e = evidence{}
	}
	a.passages.used, a.pages.used = a.passages.used[:0], a.pages.used[:0]
}

// collect adds the pages of a segment that belong among the best, each with its best passages.
func (s *searcher) collect(a *accumulators, r *segmentReader, best []pageMatch) []pageMatch {
	inlinks, pageWeight, perValue := s.inlinks(), s.query.blend(1, verbosePageWeight), s.query.share(coverageShare)
	for slot, visible := range r.visible {
		if !visible {
			continue
		}
		stored, page, fromPage := &r.Pages[slot], r.pages[slot], pageWeight*a.pages.totals[slot].score
		totals := a.passages.totals[stored.First : stored.Last+1]
		scoreOf := func(t total) float32 { return (t.score + fromPage) * (1 - coverageShare + perValue*t.covered) }
		// Most pages that match cannot beat the last of the best, and a bound shows that cheaply.
		var bound total
		for _, t := range totals {
			bound = total{max(bound.score, t.score), max(bound.covered, t.covered)}
		}
		if bound.covered == 0 {
			continue
		}
		prior := s.prior(stored.Type, inlinks[page])
		if len(best) == cap(best) && scoreOf(bound)*prior < best[len(best)-1][0].score {
			continue
		}
		var match pageMatch
		for i, t := range totals {
			if t.covered > 0 {
				match.admit(candidate{page, stored.First + int32(i), scoreOf(t) * prior})
			}
		}
		best = insertBest(best, match, byBestScore)
	}
	return best
}

// prior is how much a match counts on a page, by its type and the links that lead to it.
func (s *searcher) prior(t pageType, inlinks int32) float32 {
	gain, k := s.query.blend(terseInlinkGain, verboseInlinkGain), s.query.blend(terseInlinkK, verboseInlinkK)
	return s.query.prior(t) * (1 + gain*saturate(float32(inlinks), k))
}

// admit takes c in if it beats one of the best so far.
func (m *pageMatch) admit(c candidate) {
	if c.score <= m[perPage-1].score {
		return
	}
	i := perPage - 1
	for ; i > 0 && c.score > m[i-1].score; i-- {
		m[i] = m[i-1]
	}
	m[i] = c
}
