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
func withoutDuplicates[T any](g *generation, ranked []T, pageOf func(T) int32) (distinct []T) {
	for _, item := range ranked {
		p := &g.pages[pageOf(item)]
		if !slices.ContainsFunc(distinct, func(better T) bool {
			q := &g.pages[pageOf(better)]
			return p != q && p.stored().Sketch.resembles(&q.stored().Sketch) && withoutNumbering(p.Title) == withoutNumbering(q.Title)
		}) {
			distinct = append(distinct, item)
		}
	}
	return distinct
}
