package tree

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseKeepsOrderAndTypes(t *testing.T) {
	for text, want := range map[string]string{
		`{"z": 1.50, "a": ["\ud83d\ude00", null, true, "<b>"], "z": {}}`: `{"z": {}, "a": ["😀", null, true, "<b>"]}`,
		"200: ok\r\nb: '1'\r\na: [~, True, 2024-01-02]\r\n":              `{"200": "ok", "b": "1", "a": [null, true, "2024-01-02"]}`,
		"base: &b {x: 1, y: 2}\nmore: {y: 3, <<: [*b]}":                  `{"base": {"x": 1, "y": 2}, "more": {"y": 3, "x": 1}}`,
		"": "null",
	} {
		if n, err := Parse(text); err != nil || n.JSON("", 1000) != want {
			t.Errorf("%q gives %s, %v", text, n.JSON("", 1000), err)
		}
	}
	if _, err := Parse("a: [1"); err == nil {
		t.Error("broken YAML gives no error")
	}
}

func TestAliasesDoNotMultiply(t *testing.T) {
	text := "k0: &k0 [x, *k0]\n"
	for i := 1; i < 60; i++ {
		text += fmt.Sprintf("k%d: &k%[1]d [*k%d, *k%[2]d]\n", i, i-1)
	}
	n, err := Parse(text)
	if got := n.Get("k59").JSON("", 500); err != nil || !strings.HasPrefix(got, "[[[") || len(got) > 500+len("…") {
		t.Errorf("got %q, %v", got, err)
	}
}
