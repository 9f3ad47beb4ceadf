package inject

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

// edited returns page as the scanner edits it.
func edited(page string, s scanner) string {
	s.csp = cspEditor{config: new(testConfig()), host: "docs.test"}
	if s.scan([]byte(page), true); s.skipped != "" {
		return page
	}
	var out bytes.Buffer
	splice(&out, []byte(page), 0, len(page), s.edits)
	return out.String()
}

// In these pages, @ is where the tag belongs and ^ the hint.
var places = map[string]string{
	"comment":               "<!doctype html><!-- <head></head> --><head><!-- </head> -->@</head><body>^x",
	"conditional comment":   "<!doctype html><!--[if IE]><html><head></head><![endif]--><html><head>@</head><body>^x",
	"script":                `<head><script>"</head><body>"</script>@</head><body>^x`,
	"escaped script":        `<head><script><!-- <script></script></head> --></script>@</head><body>^x`,
	"self-closed script":    `<head><script src="a"/></head></script>@</head><body>^x`,
	"title":                 "<head><title></head> <b></title>@</head><body>^x",
	"style":                 "<head><style>/* </head> */</style>@</head><body>^x",
	"noscript":              `<head><noscript><img src="a"></head></noscript>@</head><body>^x`,
	"template":              "<head><template><template></template><p>x</head></template>@</head><body>^x",
	"attribute":             `<head><meta content="</head>" name='>'>@</head><body class=">">^x`,
	"upper case":            "<!DOCTYPE HTML>\r\n<HTML><HEAD><TITLE>T</TITLE>\r\n@</HEAD\r\n>\r\n<BODY>^x",
	"stray end tags":        "<head><meta></meta></p><link>@</head><body>^x",
	"no head":               "<!doctype html><title>T</title>@^<p>x",
	"no head end":           "<!doctype html><head><title>T</title>@<body>^x",
	"no body":               "<!doctype html><head>@</head>^ x",
	"header is not head":    "<!doctype html>@^<header>x</header>",
	"only a doctype":        "<!doctype html>@",
	"only a paragraph":      "@^<p>x",
	"text first":            "@^Warning: x<br><html><head></head>",
	"less-than as text":     "<!doctype html>@^< 3",
	"byte-order mark":       "\ufeff<!doctype html>@^x",
	"mark and no doctype":   "\ufeff@^<p>x",
	"XML prolog":            `<?xml version="1.0"?>` + "\n<!DOCTYPE html><html><head>@</head><body>^x",
	"NUL":                   "\x00<!doctype html>\x00<head><title>\x00</title>@</head><body>^\x00",
	"frameset":              "<html><title>T</title>@<frameset></frameset>",
	"open title":            "<!doctype html><head>@<title>x",
	"open comment":          "<!doctype html><head>@<!-- x >",
	"open tag":              `<!doctype html><head>@<meta name="x`,
	"base elsewhere":        `<head><meta charset="utf-8">@<base href="https://other.test/"></head><body>^x`,
	"base with no scheme":   `<head>@<BASE HREF=" //other.test/"></head><body>^x`,
	"base here":             `<head><base href="/docs/"><base target="_top">@</head><body>^x`,
	"policy that allows us": `<head><meta http-equiv="Content-Security-Policy" content="default-src 'self'">@</head><body>^x`,
	"policy that would not": `<head>@<meta http-equiv="Content-Security-Policy" content="script-src 'sha256-BB'"></head><body>^x`,
	"head past the limit":   "<!doctype html><head><title>T</title>@<style>" + strings.Repeat("x", maxHead) + "</style></head>",
	"only a comment":        "<!-- x -->",
}

var xmlPlaces = map[string]string{
	"empty elements": `<?xml version="1.0"?><html><head><title/><script src="a"/>@</head><body>^x</body></html>`,
	"CDATA":          "<html><head><script><![CDATA[ '</script></head>' ]]></script>@</head><body>^x</body></html>",
	"empty head":     "<html><head/>@<body/></html>",
	"internal DTD":   `<!DOCTYPE html [<!ENTITY a "b">]><html><head>@</head></html>`,
	"noscript":       "<html><head><noscript><style>a</style></noscript>@</head></html>",
	"empty root":     "<!DOCTYPE html><html/>",
	"prefixed":       `<!DOCTYPE html><h:html xmlns:h="x"><h:head></h:head></h:html>`,
}

func TestWhereTheTagGoes(t *testing.T) {
	for xml, pages := range map[bool]map[string]string{false: places, true: xmlPlaces} {
		for name, marked := range pages {
			page := strings.NewReplacer("@", "", "^", "").Replace(marked)
			same(t, name, edited(page, scanner{xml: xml, hint: "^"}), strings.Replace(marked, "@", tag, 1))
		}
	}
}

func TestCharsetStaysInForce(t *testing.T) {
	padding := "<!-- " + strings.Repeat("x", 920) + " -->"
	for page, want := range map[string]string{
		"<head>" + padding + `<meta charset="euc-kr"></head>`:                                                "text/html",
		`<head><base href="//other.test"><meta charset="euc-kr">`:                                            "text/html",
		`<head><base href="//other.test">` + padding + `<meta charset="euc-kr">`:                             "text/html; charset=euc-kr",
		"<head></head>" + padding + `<META HTTP-EQUIV=Content-Type CONTENT="text/html; charset=Shift_JIS">x`: "text/html; charset=Shift_JIS",
		"<head></head>" + padding + `<meta name="about" content="charset=euc-kr, and how to set it">`:        "text/html",
	} {
		newHarness(t, serve(page)).get("/").has(t, "Content-Type: "+want)
		newHarness(t, serve(page, "Content-Type: text/html; charset=utf-8")).get("/").has(t, "Content-Type: text/html; charset=utf-8")
	}
}

func TestHint(t *testing.T) {
	r := newHarness(t, serve(plain), func(c *Config) { c.Hint, c.Index = true, "/a&b/llms.txt" }).get("/")
	_, body, _ := strings.Cut(r.text, "<body>")
	if !strings.HasPrefix(body, `<webmcp-hint hidden="">`) || !strings.Contains(body, `<a href="/a&amp;b/llms.txt">`) {
		t.Errorf("the body starts with %s", body)
	}
}

// pastHead sends page through an Injector in the given coding, with a pause after each cut. No cuts means no pauses.
func pastHead(t testing.TB, in *Injector, page []byte, contentType string, c coding.Coding, cuts []int) string {
	w := httptest.NewRecorder()
	_ = in.Serve(w, httptest.NewRequest(http.MethodGet, "/", nil), Page{}, func(w http.ResponseWriter, _ *http.Request) error {
		w.Header()["Content-Type"], w.Header()["Content-Encoding"] = []string{contentType}, []string{string(c)}
		res, encoder, rest := w.(*response), coding.NewWriter(w, c), page
		for _, cut := range cuts {
			cut = min(cut, len(rest))
			_, _ = encoder.Write(rest[:cut])
			_ = encoder.Flush()
			rest = rest[cut:]
			res.mu.Lock()
			_ = res.flush() // as the timer does
			res.mu.Unlock()
		}
		_, _ = encoder.Write(rest)
		return encoder.Close()
	})
	out, err := coding.Decode(w.Body.Bytes(), w.Header().Get("Content-Encoding"), 4*maxPage)
	if err != nil {
		t.Fatal(err)
	}
	return string(out)
}

// checkAnySplit returns what is wrong with the treatment of page, if anything.
func checkAnySplit(t testing.TB, in *Injector, page string, xml bool, c coding.Coding, cuts []int) string {
	contentType := map[bool]string{false: "text/html", true: "application/xhtml+xml"}[xml]
	whole := pastHead(t, in, []byte(page), contentType, c, nil)
	switch split := pastHead(t, in, []byte(page), contentType, c, cuts); {
	case split != whole:
		return "split, it gives " + split + " and whole, " + whole
	case whole == page:
		return ""
	case strings.Count(whole, tag) != 1 || strings.Replace(whole, tag, "", 1) != page:
		return "more than one tag was changed: " + whole
	case !xml && !live(whole):
		return "the tag is not an element: " + whole
	}
	return ""
}

// live reports whether a full parser finds the tag where it runs.
func live(page string) bool {
	if strings.Contains(page, "\x00") {
		return true // Chromium skips NUL between tags, and this parser does not.
	}
	doc, err := html.Parse(strings.NewReader(strings.TrimPrefix(page, "\ufeff")))
	if err != nil {
		return true // too deep for the parser
	}
	for n := range doc.Descendants() {
		if n.Data == "script" && len(n.Attr) > 0 && n.Attr[0].Val == testConfig().Script {
			return n.Namespace == "" && n.Parent.Data != "template"
		}
	}
	return false
}

var pieces = strings.Split("<!doctype html>|<?xml?>|<html>|</html>|<head>|</head>|<HEAD >|</HEAD>|<head/>|<body>|</body>|"+
	"<title>|</title>|<script>|</script>|<script/>|<style>|</style>|<noscript>|</noscript>|<template>|</template>|"+
	"<textarea>|</textarea>|<!--|-->|<![CDATA[|]]>|<meta charset=utf-8>|<meta content=\"|\">|<base href=//a>|<p>|<svg>|"+
	"<frameset>|<|</|>|\"|'| |\r\n|\x00|\ufeff|text|{|潮|\xff|&amp;", "|")

func TestAnyPageInAnySplit(t *testing.T) {
	in := New(testConfig())
	defer in.Close()
	type trial struct {
		page string
		xml  bool
		c    coding.Coding
		cuts []int
	}
	trials := rapid.Custom(func(t *rapid.T) trial {
		return trial{
			strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 24).Draw(t, "page"), ""),
			rapid.Bool().Draw(t, "xml"),
			rapid.SampledFrom(codings).Draw(t, "coding"),
			rapid.SliceOfN(rapid.IntRange(0, 12), 1, 24).Draw(t, "cuts"),
		}
	})
	for seed := range 1500 {
		c := trials.Example(seed)
		if fault := checkAnySplit(t, in, c.page, c.xml, c.c, c.cuts); fault != "" {
			t.Fatalf("seed %d, %+v: %q", seed, c, fault)
		}
	}
}

func FuzzAnyPageInAnySplit(f *testing.F) {
	for _, pages := range []map[string]string{places, xmlPlaces} {
		for _, marked := range pages {
			if len(marked) < 1000 {
				f.Add(strings.NewReplacer("@", "", "^", "").Replace(marked), bytes.Repeat([]byte{1}, len(marked)), byte(len(marked)))
			}
		}
	}
	in := New(testConfig())
	defer in.Close()
	f.Fuzz(func(t *testing.T, page string, lengths []byte, choice byte) {
		if lower := strings.ToLower(page); strings.Contains(lower, "security-policy") || strings.Contains(lower, "_webmcp") {
			t.Skip("a meta policy may be edited, and a tag that is there may come to light late")
		}
		cuts := make([]int, len(lengths))
		for i, n := range lengths {
			cuts[i] = int(n)
		}
		if fault := checkAnySplit(t, in, page, choice&4 != 0, codings[choice&3], cuts); fault != "" {
			t.Errorf("%q", fault)
		}
	})
}
