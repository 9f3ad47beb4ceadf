package markdown

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

var reader = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Footnote),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

func readBack(t *testing.T, markdown []byte) string {
	t.Helper()
	var rendered bytes.Buffer
	if err := reader.Convert(markdown, &rendered); err != nil {
		t.Fatal(err)
	}
	doc, err := html.Parse(&rendered)
	if err != nil {
		t.Fatal(err)
	}
	return dom.Text(doc)
}

var pieces = append(strings.Split("\\`*_~[]()<>&#-+=|:!^.;$\"", ""),
	" ", " ", " ", "a", "a", "b", "1", "字", "。", "amp;", "<b>", "1. ", "---", "](x)", "]: x", "__", "~~~", "```")

func TestTextReadsBackAsText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	marks := []Mark{0, 0, 0, 0, Bold, Italic, Code, Struck, Key, Bold | Italic, Bold | Code, Italic | Superscript}
	links := []string{"", "", "", "", "", "/a", "/b_(c", "/d e|`"}
	for range 10000 {
		var w Writer
		var want strings.Builder
		place := random.IntN(4)
		write := func() {
			for range 1 + random.IntN(5) {
				w.Style = Style{marks[random.IntN(len(marks))], links[random.IntN(len(links))]}
				for range 1 + random.IntN(4) {
					piece := pieces[random.IntN(len(pieces))]
					w.Text(piece)
					want.WriteString(piece)
				}
				if place != 0 && random.IntN(6) == 0 {
					w.Break()
					want.WriteString(" ")
				}
			}
		}
		switch place {
		case 0:
			write()
			w.EndHeading(2)
		case 1:
			w.Table([][]string{{""}, {w.Cell(write)}})
		case 2:
			var list List
			w.OpenItem(&list, "- ")
			write()
			w.CloseItem(&list)
		default:
			write()
			w.EndParagraph()
		}
		if got := readBack(t, w.Markdown()); got != dom.Line(want.String()) {
			t.Errorf("wrote %q as %q, which reads %q", dom.Line(want.String()), w.Markdown(), got)
		}
	}
}

func TestOrdinaryTextIsNotEscaped(t *testing.T) {
	for _, text := range []string{
		"snake_case_name and a__b", "_private", "a * b < c <= d > e & f", "list[0] [--flag] (see above)", `C:\Users\me`,
		"#hashtag", "-1 or +1", "--save-exact", "1.5 times", "AT&T, a | b", "100% of $5!",
		"https://a.test/~ann/ and https://a.test/~bob/", "~/.config or ~/bin", "1.0~rc1",
	} {
		var w Writer
		w.Text(text)
		if w.EndParagraph(); string(w.Markdown()) != text+"\n" {
			t.Errorf("wrote %q as %q", text, w.Markdown())
		}
	}
}
