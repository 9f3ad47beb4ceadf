package index

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestRefusedPagesLeaveNoTrace(t *testing.T) {
	s := randomSite(7, 60)
	s["/p1-secret"] = "# Zebrafish\nThe takeover.\n> /p2 zebrafish takeover"
	s["/p1-other"] = "!editions other\n# Takeover"
	keep := func(route string) bool { return !strings.HasPrefix(route, "/p1") && !strings.HasPrefix(route, "/p3") }
	without := maps.Clone(s)
	maps.DeleteFunc(without, func(route, _ string) bool { return !keep(route) })

	whole, rest := s.index(t), without.index(t)
	for _, text := range []string{"tide", "anchoring the charts of stations", "zebrafish", "zebrafsh moon", "takeover", "港口预报"} {
		got := must(whole.Find(t.Context(), Query{Text: text, Limit: 10, Keep: keep}))
		if want := must(rest.Find(t.Context(), Query{Text: text, Limit: 10})); !reflect.DeepEqual(got, want) {
			t.Errorf("%q:\n got %+v\nwant %+v", text, got, want)
		}
	}
	if got := links(find(t, whole, "zebrafsh")); !slices.Equal(got, []string{"/p1-secret", "/p2"}) {
		t.Errorf("with every page kept, got %v", got)
	}
}

func TestMissingWords(t *testing.T) {
	ix := site{
		"/files":   "# Reading files\n: Path.stem\nSee pickle and pathlib.",
		"/ja":      "!lang ja\n!editions ja\n# プロキシ\nリバースプロキシを設定します。",
		"/v2":      "!editions v2\n# Excel\nReading an xlsx file.",
		"/v1":      "!editions v1\n# Excel\nReading a file.",
		"/v0":      "!editions v0\n# Reading a file",
		"/nothing": "!editions empty\n# Nothing",
	}.index(t)
	for text, want := range map[string]Results{
		"how do I read a file":   {},
		"pathlib.Path.stem":      {},
		"pathlib.Path.frobnitz":  {Missing: []Missing{{Word: "pathlib.Path.frobnitz"}}},
		"Pikcle":                 {Missing: []Missing{{"Pikcle", "pickle"}}},
		"read Excel xlsx, Excel": {Missing: []Missing{{Word: "Excel"}, {Word: "xlsx"}}, BetterEditions: []string{"v2", "v1"}},
		"リバースプロキシの設定":            {Missing: []Missing{{Word: "リバースプロキシの設定"}}, BetterEditions: []string{"ja"}},
	} {
		got := must(ix.Find(t.Context(), Query{Text: text, Limit: 10}))
		if got.Hits = nil; !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v, want %+v", text, got, want)
		}
	}
}
