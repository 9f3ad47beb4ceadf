package source

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
)

// files is a site, by route. Whoever asks for a file whose text is refused is refused it.
type files map[string]string

const refused = "refused"

var errAbsent = errors.New("the site answered 404")

func (f files) read(route string) (File, error) {
	switch text, ok := f[route]; {
	case !ok:
		return File{}, errAbsent
	case text == refused:
		return File{}, ErrRefused
	default:
		return File{Body: []byte(text)}, nil
	}
}

func (f files) convert(shell, address string) (*page.Page, error) {
	converter, _ := page.NewConverter("", nil)
	pageURL, _ := url.Parse("https://docs.test" + address)
	return Convert(converter, File{Body: []byte(shell), Type: "text/html"}, pageURL, f.read)
}

func (f files) page(t *testing.T, shell, address string) *page.Page {
	t.Helper()
	p, err := f.convert(shell, address)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func expect(t *testing.T, markdown string, wanted ...string) {
	t.Helper()
	markdown = page.Absolute(markdown, "https://docs.test")
	for _, want := range wanted {
		if unwanted, negated := strings.CutPrefix(want, "not "); strings.Contains(markdown, unwanted) == negated {
			t.Errorf("want %q in:\n%s", want, markdown)
		}
	}
}

func TestOrdinaryPagesReadNoFiles(t *testing.T) {
	const text = "<h1>Viewers</h1><p>Call <code>SwaggerUIBundle({url: 'a.json'})</code> or set window.$docsify."
	for _, head := range []string{"", `<script src="redoc.standalone.js"></script><script src="theme.js"></script>`, `<script>log("$docsify SwaggerUI")</script>`} {
		converter, _ := page.NewConverter("", nil)
		p, err := Convert(converter, File{Body: []byte(head + text)}, &url.URL{Path: "/a", Fragment: "/b"}, func(route string) (File, error) {
			t.Errorf("%s reads %s", head, route)
			return File{}, errAbsent
		})
		if err != nil || p.Route != "/a" || p.Title != "Viewers" || p.Problem != "" {
			t.Errorf("%s gives %+v, %v", head, p, err)
		}
	}
}

func TestTextFiles(t *testing.T) {
	for _, c := range []struct {
		path, contentType, text, title string
		want                           []string
	}{
		{"/a/UP.md", "", "\ufeff---\r\ntitle: Moving up\r\n---\r\nSee [more](b.md).\r\n\r\n## Steps\r\n\r\n> [!TIP]\r\n> Back up.", "Moving up",
			[]string{"[more](https://docs.test/a/b.md)", "## Steps", "> [!TIP]\n> Back up.", "not title:"}},
		{"/notes.txt", "text/plain; charset=iso-8859-1", "Caf\xe9 notes\n==========\n\nUse <b> and\n*stars*.\n\nLimits\n------\n  a   1\n\n  b   2\n", "Café notes",
			[]string{`Use \<b> and \*stars\*.`, "## Limits\n\n```\n  a   1\n\n  b   2\n```"}},
		{"/one.txt", "", "Only a line.", "one.txt", []string{"Only a line."}},
	} {
		converter, _ := page.NewConverter("", nil)
		p, err := ConvertText(converter, File{Body: []byte(c.text), Type: c.contentType}, &url.URL{Scheme: "https", Host: "docs.test", Path: c.path})
		if err != nil || p.Title != c.title {
			t.Fatalf("%s gives %+v, %v", c.path, p, err)
		}
		expect(t, p.Markdown, c.want...)
	}
}
