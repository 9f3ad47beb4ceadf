package index

import (
	"context"
	"math"
	"slices"
	"sync"
)

// evidence is what the postings say about one concept in one passage or page.
type evidence struct {
	text    float32 // occurrences
	share   float32 // of the passage's name
	name    float32 // how well the best word of the name matches
	context float32 // the same for the names above it
	// links and linkShares add up over other pages, in no fixed order, so they are exact: in units of 1/linkUnit.
	links, linkShares int32
}

const linkUnit = 64

// total adds up what each concept has earned.
type total struct{ score, covered float32 }

// A sparse is an array that is cheap to walk and to clear when little of it is used.
type sparse[T comparable] struct {
	values []T
	used   []place
}

// at returns the value at i, which belongs to p. The caller must leave it other than zero.
func (s *sparse[T]) at(i int32, p place) *T {
	var zero T
	if s.values[i] == zero {
		s.used = append(s.used, p)
	}
	return &s.values[i]
}

func (s *sparse[T]) fit(size int) {
	if len(s.values) < size {
		s.values = make([]T, size+size/8)
	}
}

// A tally is the working memory of a search, and is all zeros between searches.
type tally struct {
	passageEvidence, pageEvidence sparse[evidence]
	passageTotals, pageTotals     sparse[total]
	matches                       []int32 // by page: 1 + its position in the list of matches
}

var tallies = sync.Pool{New: func() any { return new(tally) }}

// A pageMatch is the best passages of a page, best first; unused places score 0.
type pageMatch [perPage]candidate

// rankPages scores every passage that has a concept: BM25 over its text, name, context and incoming links, plus BM25 over
// its page.
func (s *searcher) rankPages(ctx context.Context) ([]pageMatch, error) {
	s.tally = tallies.Get().(*tally)
	s.passageEvidence.fit(int(s.passages))
	s.passageTotals.fit(int(s.passages))
	s.pageEvidence.fit(len(s.pages))
	s.pageTotals.fit(len(s.pages))
	if len(s.matches) < len(s.pages) {
		s.matches = make([]int32, len(s.pageTotals.values))
	}

	s.weighPairs()
	corrected := 0
	for _, c := range s.query.concepts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.inflect(c, c.term, 1)
		if W.synonym > 0 && s.query.tokens > 1 && c.whole {
			for _, word := range synonyms()[languageOf("en").stem(c.term)] {
				s.inflect(c, word, W.synonym)
			}
		}
		found := s.gather(c)
		if found == 0 && corrected < maxCorrected && mayBeTypo(c) {
			corrected++
			c.forms = nil
			for _, f := range s.corrections(c.term, 0) {
				s.inflect(c, f.word, f.weight)
			}
			found = s.gather(c)
		}
		s.credit(c, found)
	}
	matches := s.collect()
	tallies.Put(s.tally) // only now is it all zeros again
	s.tally = nil
	return matches, nil
}

// gather reads a concept's postings into the evidence, and returns how many passages have it.
func (s *searcher) gather(c *concept) (found int) {
	for _, src := range s.sources {
		for _, f := range c.forms[src.language] {
			lists := src.words.find(f.word, &s.lookup)
			found += s.gatherNames(src, lists[inName], f.weight, !c.minor)
			if !c.minor {
				found += s.gatherTexts(src, lists[inText], f.weight)
				s.gatherLinks(src, lists[inLink], f.weight)
			}
		}
	}
	return found
}

func (s *searcher) gatherTexts(src *source, list postings, weight float32) (found int) {
	for passage, amount := range list.all() {
		if p := src.place(passage); s.edition.has(p.page) {
			e := s.passageEvidence.at(p.passage, p)
			if e.text == 0 && e.name == 0 {
				found++
			}
			e.text += weight * amount / wholeWord
			s.pageEvidence.at(p.page, p).text += weight * amount / wholeWord
		}
	}
	return found
}

// gatherNames credits the passages that a word names and, if spread is set, their pages and the passages under them.
func (s *searcher) gatherNames(src *source, list postings, weight float32, spread bool) (found int) {
	for passage, amount := range list.all() {
		p := src.place(passage)
		if !s.edition.has(p.page) {
			continue
		}
		e := s.passageEvidence.at(p.passage, p)
		if e.text == 0 && e.name == 0 {
			found++
		}
		e.name, e.share = max(e.name, weight), max(e.share, weight*amount/wholeName)
		if !spread {
			continue
		}
		page := s.pageEvidence.at(p.page, p)
		page.text += weight
		if p.passage == s.pages[p.page].first {
			page.name = max(page.name, weight)
		}
		for range src.Passages[passage].Last - passage {
			p.passage++
			e := s.passageEvidence.at(p.passage, p)
			e.context = max(e.context, weight)
		}
	}
	return found
}

func (s *searcher) gatherLinks(src *source, list postings, weight float32) {
	count := int32(weight * linkUnit)
	for link, amount := range list.all() {
		if p := src.targets[link]; s.edition.has(p.page) && s.edition.has(src.pages[src.Links[link].Page].page) {
			e := s.passageEvidence.at(p.passage, p)
			e.links += count
			e.linkShares += count * int32(amount) / wholeName
			s.pageEvidence.at(p.page, p).links += count
		}
	}
}

func saturate(x, half float32) float32 { return x / (x + half) }

// credit turns the evidence for a concept into scores, and clears it.
func (s *searcher) credit(c *concept, found int) {
	if found > 0 {
		c.value = c.weight * float32(math.Pow(math.Log(1+(float64(s.edition.passages-found)+0.5)/(float64(found)+0.5)), float64(W.idf)))
	}
	if c.minor {
		c.value = min(c.value, 3) * W.minor
	}
	words := float32(max(1, s.edition.words))
	perWord := W.b * float32(s.edition.passages) / words
	for _, p := range s.passageEvidence.used {
		e := &s.passageEvidence.values[p.passage]
		if c.value > 0 {
			entry, _ := s.pages[p.page].entry(p.passage)
			text := e.text/(1-W.b+perWord*float32(entry.Words)) + W.context*max(e.context, e.name)
			t := s.passageTotals.at(p.passage, p)
			t.score += c.value * (saturate(text, W.k) + s.query.lookup*(W.name*e.name+W.share*e.share) +
				W.link*saturate(float32(e.links), linkUnit) + W.linkShare*saturate(float32(e.linkShares), linkUnit))
			t.covered += c.value
		}
		*e = evidence{}
	}
	perWord = W.pageB * float32(s.edition.pages) / words
	for _, p := range s.pageEvidence.used {
		e := &s.pageEvidence.values[p.page]
		if c.value > 0 {
			text := e.text/(1-W.pageB+perWord*float32(s.pages[p.page].stored().Words)) + W.pageLink*float32(e.links)/linkUnit
			t := s.pageTotals.at(p.page, p)
			t.score += c.value * (saturate(text, W.pageK) + W.pageTitle*e.name)
			t.covered += c.value
		}
		*e = evidence{}
	}
	s.passageEvidence.used, s.pageEvidence.used = s.passageEvidence.used[:0], s.pageEvidence.used[:0]
}

// collect turns the totals into each page's best passages, and clears them.
func (s *searcher) collect() []pageMatch {
	var possible float32
	for _, c := range s.query.concepts {
		possible += c.value
	}
	priors := [...]float32{article: 1, releaseNotes: W.release, listing: W.listing}
	if releaseQuery.MatchString(s.query.text) {
		priors[releaseNotes] = 1
	}
	matches := make([]pageMatch, 0, len(s.pageTotals.used))
	for _, p := range s.passageTotals.used {
		t := &s.passageTotals.values[p.passage]
		score := (t.score + (W.page+W.pageLong*(1-s.query.lookup))*s.pageTotals.values[p.page].score) / possible
		c := candidate{p, score * (1 - W.coverage + W.coverage*t.covered/possible) * priors[s.pages[p.page].role] * (1 + W.cited*saturate(float32(s.pages[p.page].citers), W.citedK))}
		*t = total{}
		if s.matches[p.page] == 0 {
			matches = append(matches, pageMatch{})
			s.matches[p.page] = int32(len(matches))
		}
		if m := &matches[s.matches[p.page]-1]; c.score >= m[perPage-1].score {
			if at, _ := slices.BinarySearchFunc(m[:], c, byScore); at < perPage {
				copy(m[at+1:], m[at:])
				m[at] = c
			}
		}
	}
	for _, m := range matches {
		s.matches[m[0].page] = 0
	}
	for _, p := range s.pageTotals.used {
		s.pageTotals.values[p.page] = total{}
	}
	s.passageTotals.used, s.pageTotals.used = s.passageTotals.used[:0], s.pageTotals.used[:0]
	return matches
}
