package script

import (
	"strings"
	"testing"
)

func TestArgument(t *testing.T) {
	for code, want := range map[string]string{
		`show({url: 'a.json', "b-c": [1, -2, !0], skipped: compute(), f() {}, /* note */})`:            `{"url": "a.json", "b-c": [1, -2, true]}`,
		"const v = 'v2'; window.onload = () => { window.show(`${location.origin}/${v}/` + 'a.json') }": `"/v2/a.json"`,
		`var c = JSON.parse('{"url":"it\'s \\"x\\""}'); c.more = d || "e"; c.url = f(); new show(c)`:   `{"url": "it's \"x\"", "more": "e"}`,
		`const url = "u", rest = {a: 1}; show(Object.assign({}, {url, ...rest}))`:                      `{"url": "u", "a": 1}`,
		`show("\x41\u00e9\ud83d\ude00\n\/\-")`:                                                         `"Aé😀\n/-"`,
		`show(document.getElementById("docs"))`:                                                        `"#docs"`,
		`show(unknown + "/a.json")`:                                                                    `null`,
		`var a = "x";` + strings.Repeat("a = a + a;", 64) + `show(a + a)`:                              `null`,
	} {
		scope := NewScope("/docs/")
		scope.Read(code)
		if got, called := scope.Argument("show", 0); !called || got.JSON("", 1000) != want {
			t.Errorf("%.80s gives %s", code, got.JSON("", 1000))
		}
	}
}

func TestWhatIsNotCodeIsNotCalled(t *testing.T) {
	for _, code := range []string{`// show(1)`, `"show(1)"`, `show(1); }`} {
		scope := NewScope("/")
		scope.Read(code)
		if _, called := scope.Argument("show", 0); called {
			t.Errorf("%s counts as a call", code)
		}
	}
}
