package index

import "slices"

// evidence is what is known of one concept in one passage or page.
type evidence struct {
	text              float32 // occurrences
	name              float32 // how well the best word of the name matches
	share             float32 // of the name
	context           float32 // how well the best word of the names above it matches
	links, linkShares int32
	used              bool
}

// total adds up what each concept has earned.
type total struct{ score, covered float32 }

// A ledger holds the evidence for one concept, and the totals of all, for the passages or the pages of a segment.
type ledger struct {
	evidence []evidence
	used     []int32
	totals   []total
}

func (l *ledger) reset(size int) {
	l.evidence, l.totals = slices.Grow(l.evidence[:0], size)[:size], slices.Grow(l.totals[:0], size)[:size]
	clear(l.totals)
}

func (l *ledger) at(i int32) *evidence {
	e := &l.evidence[i]
	if !e.used {
		e.used, l.used = true, append(l.used, i)
	}
	return e
}

// A tally is the working memory for scoring a segment. One segment at a time, it stays small enough for the processor's cache.
type tally struct{ passages, pages ledger }

// A pageMatch is the best passages of a page, best first; unused places score 0.
type pageMatch [perPage]candidate

// score rates every passage that has a concept: BM25 over its text, name, context and incoming links, plus BM25 over its page.
func (s *searcher) score() []pageMatch {
	s.matches = slices.Grow(s.matches[:0], s.edition.pages)
	matches, t := s.matches, &s.tally
	for _, src := range s.sources {
		t.passages.reset(len(src.Passages))
		t.pages.reset(len(src.Pages))
		for _, c := range s.query.concepts {
			if c.value > 0 {
				t.enter(src, c)
				s.credit(t, src, c.value)
			}
		}
		matches = s.collect(t, src, matches)
	}
	return matches
}

// enter sets down the evidence for a concept.
func (t *tally) enter(src *source, c *concept) {
	for _, r := range c.traces[src.number].runs {
		for passage, amount := range r.texts.all() {
			count := r.weight * float32(amount) / wholeWord
			t.passages.at(passage).text += count
			t.pages.at(src.Passages[passage].Page).text += count
		}
		for passage, amount := range r.names.all() {
			e := t.passages.at(passage)
			e.name, e.share = max(e.name, r.weight), max(e.share, r.weight*float32(amount)/wholeName)
			if c.minor {
				continue
			}
			entry := &src.Passages[passage]
			page := t.pages.at(entry.Page)
			page.text += r.weight
			if passage == src.Pages[entry.Page].First {
				page.name = max(page.name, r.weight)
			}
			for below := passage + 1; below <= entry.Last; below++ {
				e := t.passages.at(below)
				e.context = max(e.context, r.weight)
			}
		}
	}
	for _, link := range c.traces[src.number].citations {
		e := t.passages.at(link.passage)
		e.links, e.linkShares = e.links+link.count, e.linkShares+link.share
		t.pages.at(src.Passages[link.passage].Page).links += link.count
	}
}

// saturate rises from 0 towards 1, and is halfway at half.
func saturate(x, half float32) float32 { return x / (x + half) }

// credit turns the evidence for a concept into scores, and clears it.
func (s *searcher) credit(t *tally, src *source, value float32) {
	words := float32(max(1, s.edition.words))
	names := 1 - describedNameLoss*s.query.describes
	perWord := passageLength * float32(s.edition.passages) / words
	for _, i := range t.passages.used {
		e := &t.passages.evidence[i]
		text := e.text/(1-passageLength+perWord*float32(src.Passages[i].Words)) + contextCount*max(e.context, e.name)
		score := saturate(text, passageHalfway) + names*(nameReward*e.name+shareReward*e.share)
		if e.links > 0 {
			score += linkReward*saturate(float32(e.links), linkUnit) + linkShareReward*saturate(float32(e.linkShares), linkUnit)
		}
		t.passages.totals[i].score += value * score
		t.passages.totals[i].covered += value
		*e = evidence{}
	}
	perWord = pageLength * float32(s.edition.pages) / words
	for _, i := range t.pages.used {
		e := &t.pages.evidence[i]
		text := e.text/(1-pageLength+perWord*float32(src.Pages[i].Words)) + float32(e.links)/linkUnit
		t.pages.totals[i].score += value * (saturate(text, pageHalfway) + titleReward*e.name)
		*e = evidence{}
	}
	t.passages.used, t.pages.used = t.passages.used[:0], t.pages.used[:0]
}

// collect appends the best passages of each page that has any.
func (s *searcher) collect(t *tally, src *source, matches []pageMatch) []pageMatch {
	for slot, stored := range src.Pages {
		if !src.visible[slot] {
			continue
		}
		page, fromPage := src.pages[slot], (1+describedPageGain*s.query.describes)*t.pages.totals[slot].score
		var best pageMatch
		for passage := stored.First; passage <= stored.Last; passage++ {
			if total := t.passages.totals[passage]; total.covered > 0 {
				best.admit(candidate{page, passage, (total.score + fromPage) * (1 - coverageShare + coverageShare*total.covered/s.query.value)})
			}
		}
		if best[0].score > 0 {
			prior := s.query.prior(stored.Role) * (1 + citedGain*saturate(float32(s.citers[page]), citedHalfway))
			for i := range best {
				best[i].score *= prior
			}
			matches = append(matches, best)
		}
	}
	return matches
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
