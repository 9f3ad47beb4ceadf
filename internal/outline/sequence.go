package outline

// placeChains places the pages that next links join, in that order.
func (a *arranger) placeChains() {
	next, hasPrevious := map[id]id{}, map[id]bool{}
	join := func(from, to id) {
		if _, taken := next[from]; !taken && !hasPrevious[to] && from != to && a.has(from) && a.has(to) {
			next[from], hasPrevious[to] = to, true
		}
	}
	// Pairs whose next and previous links agree come first: Texinfo's "next" skips a page's children, and stray pages point into the chain.
	for _, i := range a.members {
		if to := a.resolve(a.pages[i].Digest.Next); to != none && a.resolve(a.pages[to].Digest.Previous) == i {
			join(i, to)
		}
	}
	for _, i := range a.members {
		join(i, a.resolve(a.pages[i].Digest.Next))
	}
	for _, i := range a.members {
		join(a.resolve(a.pages[i].Digest.Previous), i)
	}
	walked := map[id]bool{}
	walk := func(i id) {
		if _, isChained := next[i]; !isChained {
			return
		}
		var before *node
		for ok := true; ok && !walked[i]; i, ok = next[i] {
			walked[i] = true
			if a.nodes[i] == nil {
				a.placeAfter(i, before)
			}
			before = a.nodes[i]
		}
	}
	for _, i := range append([]id{a.front}, a.members...) {
		if !hasPrevious[i] {
			walk(i)
		}
	}
	for _, i := range a.members { // cycles
		walk(i)
	}
}

// placeAfter places a page of a chain so that it is read after before, which is nil at the chain's head.
func (a *arranger) placeAfter(i id, before *node) {
	parent, l := a.resolve(a.pages[i].Digest.Up), a.tocEntries[i]
	if !a.has(parent) && l.confidence > notInTOC && before != nil {
		for above := before; above != nil && !a.has(parent); above = above.parent {
			if above.page != none && (above.page == l.above || l.above == none && l.confidence > inSameFolder && above.page == l.tocPage) {
				parent = above.page
			}
		}
	}
	switch under := a.under(parent, i); {
	case before == nil:
		a.add(under, i, len(a.rank))
	case under != a.root || a.rank[before] > 0 || before.page == a.front:
		if a.add(under, i, len(a.rank)); before.parent == under && a.rank[before] == 0 && before.page != a.front {
			a.follows[a.nodes[i]] = before
		} else if anchor := a.follows[before]; anchor != nil && !a.has(parent) {
			a.move(a.nodes[i], anchor)
		}
	default: // The sidebar has the page before, and lacks this one.
		a.add(a.root, i, len(a.rank))
		a.move(a.nodes[i], before)
	}
}

// move makes n, the last child of its parent, the sibling that follows anchor.
func (a *arranger) move(n, anchor *node) {
	n.parent.children = n.parent.children[:len(n.parent.children)-1]
	n.parent, anchor.parent.children, a.follows[n] = anchor.parent, append(anchor.parent.children, n), anchor
}

// setNeighbours takes a page's own links or, where few pages have any, the reading order.
func (a *arranger) setNeighbours() {
	isLinked := func(i id) bool { return a.pages[i].Digest.Previous != "" || a.pages[i].Digest.Next != "" }
	linked := 0
	for _, i := range a.order {
		if isLinked(i) {
			linked++
		}
	}
	for at, i := range a.order {
		switch p := &a.pages[i]; {
		case p.editions[0] != a.Edition:
		case isLinked(i):
			other := func(path string) id {
				if to := a.resolve(path); to != i {
					return to
				}
				return none
			}
			p.previous, p.next = other(p.Digest.Previous), other(p.Digest.Next)
		case 2*linked < len(a.order):
			if at > 0 {
				p.previous = a.order[at-1]
			}
			if at+1 < len(a.order) {
				p.next = a.order[at+1]
			}
		}
	}
}
