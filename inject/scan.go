package inject

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An edit replaces the bytes between two offsets of a page, which are equal for an insertion.
type edit struct {
	from, to int
	text     string
}

// A scanner reads the head of a page, as far as it has arrived, and decides on the edits.
//
// The tag goes last in the head. There it is behind the doctype and the charset, and is the one place where a
// framework that hydrates the whole document tolerates it. It goes earlier only to get ahead of a base or a policy
// that would break it.
type scanner struct {
	csp     cspEditor
	hint    string
	purpose purpose
	xml     bool

	at       int // what lies before is settled, and this is a place where a tag could go
	edits    []edit
	tagged   bool // the edits include the tag
	document bool // a doctype, html, head or body has been seen
	markup   bool // any element has been seen
	done     bool
	skipped  Outcome // set if the page is to be left alone
	byReact  bool    // the head is spelt as React writes it
	trailer  string  // goes after the page's last byte
}

// NUL is among these because Chromium skips it, even ahead of a doctype.
const blank = " \t\r\n\f\x00"

// scan reads on in page, which must start with what earlier calls were given. Unless page is whole, it may stop
// short of done.
func (s *scanner) scan(page []byte, whole bool) {
	if len(page) >= maxHead {
		page, whole = page[:maxHead], true
	}
	if s.done || s.at == 0 && !s.start(page, whole) {
		return
	}
	// A token that takes in the added space was cut off by the end of what has arrived.
	z := html.NewTokenizer(io.MultiReader(bytes.NewReader(page[s.at:]), strings.NewReader(" ")))
	z.AllowCDATA(s.xml)
	end, templates, inRawText := s.at, 0, false
	for !s.done {
		kind := z.Next()
		from := end
		end += len(z.Raw())
		if kind == html.TextToken && templates == 0 && !inRawText && !s.xml {
			// A lone "<" may yet become a tag.
			text := bytes.TrimLeft(page[from:min(end, len(page))], blank)
			if len(text) > 0 && (text[0] != '<' || len(text) > 2 || end <= len(page)) {
				s.startText(page, from, whole)
				return
			}
		}
		if kind == html.ErrorToken || end > len(page) {
			break
		}
		name, _ := z.TagName()
		element := atom.Lookup(name)
		switch kind {
		case html.DoctypeToken:
			s.document = s.document || !s.xml
		case html.StartTagToken, html.SelfClosingTagToken:
			empty := s.xml && kind == html.SelfClosingTagToken
			if s.xml {
				z.NextIsNotRawText()
			}
			switch {
			case element == atom.Template && !empty:
				templates++
			case templates == 0:
				inRawText = s.open(z, element, page[from:end], from, empty)
			}
		case html.EndTagToken:
			switch {
			case element == atom.Template && templates > 0:
				templates--
			case templates > 0:
			case inRawText:
				inRawText = s.xml && !isRawText(element)
			case element == atom.Head:
				s.place(from)
			case element == atom.Body, element == atom.Html, element == atom.Br:
				s.finish(from, -1)
			}
		}
		if templates == 0 && !inRawText && !s.done {
			s.at = end
		}
	}
	if whole && !s.done {
		s.finish(s.at, -1)
	}
}

// start looks at the first bytes, and reports whether to read on.
func (s *scanner) start(page []byte, whole bool) bool {
	const utf8Mark = "\xef\xbb\xbf"
	switch start := string(page[:min(len(page), 4)]); {
	case len(start) < 4 && !whole:
		return false
	case strings.HasPrefix(start, utf8Mark):
		s.at = len(utf8Mark)
	case strings.HasPrefix(start, "\xff\xfe"), strings.HasPrefix(start, "\xfe\xff"), strings.HasPrefix(start, "<\x00"),
		strings.HasPrefix(start, "\x1f\x8b"), start == "\x28\xb5\x2f\xfd": // UTF-16, or gzip or zstd unannounced
		s.skip(SkippedEncoding)
	}
	return !s.done
}

// startText handles text that starts the body. With no markup before it, it may be data under the wrong type.
func (s *scanner) startText(page []byte, at int, whole bool) {
	if !s.document && !s.markup {
		if len(page) < at+charsetWindow && !whole {
			return
		}
		text := bytes.TrimLeft(page[at:min(len(page), at+charsetWindow)], blank)
		if len(text) > 0 && (text[0] == '{' || text[0] == '[') {
			s.skip(SkippedFragment)
			return
		}
		s.markup = s.purpose == navigation || anyTag.Match(text)
	}
	s.finish(at, at)
}

var anyTag = regexp.MustCompile(`<[A-Za-z!]`)

func isRawText(element atom.Atom) bool {
	switch element {
	case atom.Script, atom.Style, atom.Title, atom.Noscript, atom.Noframes:
		return true
	}
	return false
}

// open handles a start tag, and reports whether what follows is hidden from the parser until its end tag.
func (s *scanner) open(z *html.Tokenizer, element atom.Atom, raw []byte, at int, empty bool) bool {
	s.markup = true
	switch element {
	case atom.Html:
		s.document = s.document || !empty
	case atom.Head:
		s.document = s.document || !s.xml
	case atom.Base:
		// Of a base on the same origin, a script path that starts with a slash takes no notice.
		if href := attribute(z, "href"); strings.Contains(href, ":") || otherHost.MatchString(href) {
			s.place(at)
		}
	case atom.Meta:
		s.byReact = s.byReact || !s.xml && bytes.Contains(raw, []byte(" charSet="))
		if bytes.Contains(bytes.ToLower(raw), []byte("content-security-policy")) {
			s.meta(raw, at)
		}
	case atom.Script:
		if strings.Contains(attribute(z, "src"), "/_webmcp/bootstrap.") {
			s.skip(SkippedTagged)
		}
	case atom.Body:
		s.document = s.document || !s.xml
		if empty {
			s.finish(at, -1)
		} else {
			s.finish(at, at+len(raw))
		}
	case atom.Frameset:
		s.finish(at, -1)
	case atom.Link, atom.Basefont, atom.Bgsound, atom.Style, atom.Title, atom.Noscript, atom.Noframes, atom.Template:
	default:
		if !s.xml {
			s.finish(at, at)
		}
	}
	return isRawText(element) && !empty
}

var otherHost = regexp.MustCompile(`^\s*[/\\]\s*[/\\]`)

func attribute(z *html.Tokenizer, name string) string {
	for more := true; more; {
		var key, value []byte
		if key, value, more = z.TagAttr(); string(key) == name {
			return string(value)
		}
	}
	return ""
}

// wanted reports whether what has been seen is a page, to the client that asked for it.
func (s *scanner) wanted() bool {
	return s.document || s.markup && !s.xml && s.purpose != scripted
}

// place puts the tag at an offset, unless it has a place already.
func (s *scanner) place(at int) {
	if !s.tagged && s.wanted() {
		s.tagged = true
		s.edits = append(s.edits, edit{at, at, s.csp.tag()})
	}
}

// finish ends the scan where the head ends. The content of the body starts at body, or nowhere if that is negative.
func (s *scanner) finish(head, body int) {
	if s.place(head); !s.tagged {
		s.skip(SkippedFragment)
		return
	}
	switch {
	case s.hint == "" || body < 0:
	case s.byReact: // React 18, hydrating a whole document, tolerates an extra element only at the end of the body.
		s.trailer = s.hint
	default:
		s.edits = append(s.edits, edit{body, body, s.hint})
	}
	s.done = true
}

func (s *scanner) skip(why Outcome) { s.skipped, s.done = why, true }

// splice appends page[from:to] to dst, making the edits, which must lie in that range.
func splice(dst *bytes.Buffer, page []byte, from, to int, edits []edit) {
	for _, e := range edits {
		dst.Write(page[from:e.from])
		dst.WriteString(e.text)
		from = e.to
	}
	dst.Write(page[from:to])
}
