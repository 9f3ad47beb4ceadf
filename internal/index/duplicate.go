package index

import "slices"

// A sketch is a MinHash of the pairs of adjacent words in a page: each place has the least hash of those that fall to it,
// or 0. Two sketches agree in about as large a part of their places as the pages do in their pairs.
type sketch [32]uint16

// minResemblance is the part of their word pairs that near-duplicates share.
const minResemblance = 0.6

func (s *sketch) add(previous, word uint32) {
	hash := (previous*31 + word) * 0x9E3779B1
	if place, value := &s[hash>>27], uint16(hash>>8)|1; *place == 0 || value < *place {
		*place = value
	}
}

func (s *sketch) resembles(other *sketch) bool {
	used, same := 0, 0
	for i := range s {
		if s[i] != 0 || other[i] != 0 {
			used++
			if s[i] == other[i] {
				same++
			}
		}
	}
	// A few words in common prove nothing.
	return used >= len(s)/2 && float32(same) >= minResemblance*float32(used)
}

// withoutDuplicates keeps the first of pages that have the same title and nearly the same text, such as a page and the
// copy left at its old path.
func (g *generation) withoutDuplicates(matches []pageMatch) (distinct []pageMatch) {
	for _, m := range matches {
		p := &g.pages[m[0].page]
		title := withoutNumbering(p.Title)
		if !slices.ContainsFunc(distinct, func(better pageMatch) bool {
			q := &g.pages[better[0].page]
			return p.stored().Sketch.resembles(&q.stored().Sketch) && title == withoutNumbering(q.Title)
		}) {
			distinct = append(distinct, m)
		}
	}
	return distinct
}
