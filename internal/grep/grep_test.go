package grep

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func excerpts(t *testing.T, text, pattern string, isRegex, caseSensitive bool, contextLines int) (found []string) {
	t.Helper()
	p, err := Compile(pattern, isRegex, caseSensitive)
	if err != nil {
		return []string{err.Error()}
	}
	for m := range p.Matches(t.Context(), []byte(text)) {
		e := p.Excerpt(t.Context(), []byte(text), m, contextLines)
		found = append(found, strings.Join(slices.Concat(e.Before, []string{e.Line}, e.After), "\n"))
	}
	return found
}

func TestExcerpts(t *testing.T) {
	long := strings.Repeat("é", 5000) + " needle " + strings.Repeat("ü", 5000)
	text := "# Title\n\nCall \\_\\_init\\_\\_ on a Vec\\<T>.\n\nSee [`walk(a[0])`](\x00/os.md#walk(int)) or [RFC](https://rfc.example/).\n\nПривет, 世界\n" + long
	for _, c := range []struct {
		pattern                string
		isRegex, caseSensitive bool
		context                int
		want                   string
	}{
		{pattern: "__init__", want: `Call \_\_init\_\_ on a Vec\<T>.`},
		{pattern: "vec<t>", want: `Call \_\_init\_\_ on a Vec\<T>.`},
		{pattern: "title", caseSensitive: true},
		{pattern: "T.tle"},
		{pattern: "^# t.tle$", isRegex: true, want: "# Title"},
		{pattern: "привет", want: "Привет, 世界"},
		{pattern: "世界", want: "Привет, 世界"},
		{pattern: "walk", want: "See `walk(a[0])` or [RFC](https://rfc.example/)."},
		{pattern: "os.md", want: "See [`walk(a[0])`](\x00/os.md#walk(int)) or [RFC](https://rfc.example/)."},
		{pattern: "call", context: 1, want: "# Title\nCall \\_\\_init\\_\\_ on a Vec\\<T>.\nSee `walk(a[0])` or [RFC](https://rfc.example/)."},
		{pattern: "ne+dle", isRegex: true, want: "…" + strings.Repeat("é", 65) + " needle " + strings.Repeat("ü", 127) + "…"},
		{pattern: "a(", isRegex: true, want: "error parsing regexp: missing closing ): `a(`"},
		{pattern: "a{999}b{999}c{999}", isRegex: true, want: "it is too complex: use smaller repeat counts"},
		{pattern: "a\nb", want: "a match lies within one line, so it cannot have a line break"},
	} {
		if got := strings.Join(excerpts(t, text, c.pattern, c.isRegex, c.caseSensitive, c.context), "|"); got != c.want {
			t.Errorf("%q gave %q, want %q", c.pattern, got, c.want)
		}
	}
}

func TestLeading(t *testing.T) {
	p, _ := Compile("wick", false, false)
	var leading []bool
	for m := range p.Matches(t.Context(), []byte("## The wick\nTrim the wick.\n- **`wick_length`** is a wick's\n- [wick](a)")) {
		leading = append(leading, m.Leading)
	}
	if want := []bool{true, false, true, false}; !slices.Equal(leading, want) {
		t.Errorf("got %v, want %v", leading, want)
	}
}

func TestAgreesWithRegexpOnEachLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("abAB*é É\n"))).Draw(t, "text")
		pattern := rapid.StringOfN(rapid.RuneFrom([]rune("abA*é |+")), 1, 4, -1).Draw(t, "pattern")
		isRegex := rapid.Bool().Draw(t, "isRegex")
		p, err := Compile(pattern, isRegex, false)
		if err != nil {
			return
		}
		if !isRegex {
			pattern = regexp.QuoteMeta(pattern)
		}
		plain := regexp.MustCompile("(?i:" + pattern + ")")
		want := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" || !plain.MatchString(line) })
		var got []string
		for m := range p.Matches(t.Context(), []byte(text)) {
			got = append(got, p.Excerpt(t.Context(), []byte(text), m, 0).Line)
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// expiring is a context that ends after it has been asked a number of times.
type expiring struct {
	context.Context
	left *int
}

func (e expiring) Err() error {
	if *e.left--; *e.left < 0 {
		return context.DeadlineExceeded
	}
	return nil
}

func TestStopsWithinALongLine(t *testing.T) {
	p, _ := Compile(`\d`, true, false)
	for m := range p.Matches(expiring{t.Context(), new(100)}, []byte(strings.Repeat("a", longLine)+"1")) {
		t.Errorf("the search went on to %d", m.Start)
	}
}

func BenchmarkMatches(b *testing.B) {
	text := []byte(strings.Repeat("The function returns the number of bytes that were read from `file`, or raises an error.\n\n", 10_000))
	for _, pattern := range []string{"removeprefix", "function", "ошибка"} {
		p, _ := Compile(pattern, false, false)
		b.Run(pattern, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				_ = slices.Collect(p.Matches(b.Context(), text))
			}
		})
	}
}
