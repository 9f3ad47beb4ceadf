package usage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReport(t *testing.T) {
	c := New()
	for _, e := range []Event{
		{Tool: "search_docs", Client: "a", Query: "Reset  token"},
		{Tool: "search_docs", Client: "a", Query: " reset token\n"},
		{Tool: "search_docs", Client: "b", Query: "saml", Unanswered: true},
		{Tool: "search_docs", Query: "refused", Failed: true},
		{Tool: "get_page", Page: "/gone", Missing: true, Failed: true},
		{Page: "/a"},
	} {
		c.Add(e)
	}
	want := Report{
		Since: c.since, Tools: []Count{{"search_docs", 4}, {"get_page", 1}}, Queries: []Count{{"reset token", 2}, {"saml", 1}},
		Unanswered: []Count{{"saml", 1}}, Missing: []Count{{"/gone", 1}}, Pages: []Count{{"/a", 1}}, Clients: []Count{{"a", 2}, {"b", 1}},
	}
	if diff := cmp.Diff(want, c.Report()); diff != "" {
		t.Error(diff)
	}
}

func TestFrequentQueriesOutlastAFloodOfRareOnes(t *testing.T) {
	c := New()
	for i := range 3 * maxTexts {
		if c.Add(Event{Query: fmt.Sprint("rare ", i)}); i%100 == 0 {
			c.Add(Event{Query: "usual"})
		}
	}
	if top := c.Report().Queries[0]; top != (Count{"usual", 3 * maxTexts / 100}) || len(c.queries) > maxTexts {
		t.Errorf("the top query is %v, of %d", top, len(c.queries))
	}
}

func TestClip(t *testing.T) {
	for text, want := range map[string]string{
		"a\x1b[2Jb\u009b\u202e\xff": "a\ufffd[2Jb\ufffd\ufffd\ufffd",
		"\t one\r\n two ":           "one two",
		strings.Repeat("语", 300):    strings.Repeat("语", maxText) + "…",
	} {
		if got := Clip(text); got != want {
			t.Errorf("Clip(%q) = %q, want %q", text, got, want)
		}
	}
}

func BenchmarkAdd(b *testing.B) {
	c, i := New(), 0
	for b.Loop() {
		i++
		c.Add(Event{Tool: "search_docs", Client: "client", Query: fmt.Sprint("a query that nobody repeats ", i)})
	}
}
