package nav

import "testing"

func TestSectionMayBeCalledNavigation(t *testing.T) {
	n := read(t, "/a/", `<nav class=sidebar><ul><li><a href=/a/>A</a><li><a href=/n/>Navigation</a><ul><li><a href=/n/b/>B</a></ul>
		<li><span>Menu</span><ul><li><a href=/m/>M</a></ul></ul></nav>`)
	if got, want := show(n.Sidebar), "A=/a/ Navigation=/n/{B=/n/b/} Menu{M=/m/}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
