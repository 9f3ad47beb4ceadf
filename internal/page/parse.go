package page

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/onload"
)

// Parse returns the tree of an HTML document once it has loaded, or the error of one that is past a limit.
func Parse(body []byte, contentType string) (*html.Node, error) {
	if len(body) > MaxSize {
		return nil, ErrTooLarge
	}
	if bytes.Count(body, []byte("<")) > MaxTags {
		return nil, ErrTooDense
	}
	body, err := decode(body, contentType)
	if err != nil {
		return nil, err
	}
	if strings.Contains(contentType, "xml") || bytes.Contains(body[:min(len(body), 1024)], []byte("/xhtml")) {
		body = closeEmptyElements(body)
	}
	doc, err := html.Parse(bytes.NewReader(body))
	if err != nil || !onload.Apply(doc) { // Reading from memory, depth is all that the parser refuses.
		return nil, ErrTooDeep
	}
	return doc, nil
}

// decode returns body as UTF-8, without a byte-order mark and without NUL, which stands for [Origin].
func decode(body []byte, contentType string) ([]byte, error) {
	encoding, name, certain := charset.DetermineEncoding(body, contentType)
	// The guess rests on the first kilobyte, which is often plain ASCII.
	if isUTF8 := utf8.Valid(body) && (name == "utf-8" || !certain && name != "iso-2022-jp"); !isUTF8 {
		decoded, err := encoding.NewDecoder().Bytes(body)
		if err != nil {
			return nil, fmt.Errorf("reading the page as %s: %w", name, err)
		}
		body = bytes.ToValidUTF8(decoded, []byte("\ufffd"))
	}
	if bytes.IndexByte(body, 0) >= 0 {
		body = bytes.ReplaceAll(body, []byte{0}, nil)
	}
	return bytes.TrimPrefix(body, []byte("\ufeff")), nil
}

// closeEmptyElements rewrites XHTML's <a id="x"/> as <a id="x"></a>. An HTML parser would leave it open.
func closeEmptyElements(body []byte) []byte {
	var out []byte
	copied := 0
	for from := 0; ; {
		length := bytes.Index(body[from:], []byte("/>"))
		if length < 0 {
			break
		}
		end := from + length
		tag := body[from+bytes.LastIndexByte(body[from:end], '<')+1 : end]
		isTag := len(tag) < length && bytes.IndexByte(tag, '>') < 0
		from = end + len("/>")
		name := tag
		if i := bytes.IndexAny(tag, " \t\r\n"); i >= 0 {
			// In <a href=/docs/>, the slash belongs to the value.
			name, isTag = tag[:i], isTag && strings.IndexByte("\"' \t\r\n", tag[len(tag)-1]) >= 0
		}
		if isTag && needsEndTag(atom.Lookup(name)) {
			out = append(append(append(append(out, body[copied:end]...), "></"...), name...), '>')
			copied = from
		}
	}
	if out == nil {
		return body
	}
	return append(out, body[copied:]...)
}

func needsEndTag(tag atom.Atom) bool {
	switch tag {
	case 0, atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Frame, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Param, atom.Source, atom.Track, atom.Wbr:
		return false
	}
	return true
}
