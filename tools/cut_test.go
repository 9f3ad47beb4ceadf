package tools

import (
	"strings"
	"testing"
)

func TestCutPartsMakeTheWhole(t *testing.T) {
	fence := "````go\n" + strings.Repeat("```\n\ncode\n", 1500) + "````\n\n"
	for name, c := range map[string]struct{ markdown, ending string }{
		"paragraphs":            {strings.Repeat("术语表 and words.\n\n", 9000), ".\n\n"},
		"fences":                {strings.Repeat(fence, 9), "````\n\n"},
		"one block":             {strings.Repeat("| a | b |\n", 12_000), "|\n"},
		"one line":              {strings.Repeat("é", 120_000), "é"},
		"backticks in the text": {strings.Repeat("```a``` is code.\n\n", 9000), ".\n\n"},
	} {
		var parts []string
		for offset := 0; offset > 0 || parts == nil; {
			part, next, err := cut(c.markdown, offset, 60_000)
			if err != nil || size(part) > 60_000 || !strings.HasSuffix(part, c.ending) {
				t.Fatalf("%s, at %d: %d bytes, %v", name, offset, len(part), err)
			}
			parts, offset = append(parts, part), next
		}
		if strings.Join(parts, "") != c.markdown || len(parts) < 3 || len(parts) > 4 {
			t.Errorf("%s: %d parts do not make the whole", name, len(parts))
		}
	}
	if _, _, err := cut("short", 5, 100); err == nil {
		t.Error("an offset past the end is accepted")
	}
}
