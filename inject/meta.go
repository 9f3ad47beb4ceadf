package inject

import (
	"bytes"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/caddywebmcp/caddy-webmcp/internal/header"
)

// rawAttribute matches one attribute of a tag. The tokenizer gives values, but not where they stand.
var rawAttribute = regexp.MustCompile(`([^\s/>][^\s/>=]*)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s>]*))?`)

// metaAttribute returns the value of an attribute of a meta tag, and its offsets with any quotes.
func metaAttribute(tag []byte, name string) (value string, from, to int) {
	for _, m := range rawAttribute.FindAllSubmatchIndex(tag, -1) {
		if !strings.EqualFold(string(tag[m[2]:m[3]]), name) {
			continue
		}
		if from, to = m[4], m[5]; from < 0 {
			break
		}
		value = string(tag[from:to])
		if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
			value = value[1 : len(value)-1]
		}
		return html.UnescapeString(value), from, to
	}
	return "", 0, 0
}

var attributeEscaper = strings.NewReplacer("&", "&amp;", `"`, "&quot;", "<", "&lt;")

// meta handles a meta tag that may hold a Content Security Policy.
func (s *scanner) meta(tag []byte, at int) {
	if name, _, _ := metaAttribute(tag, "http-equiv"); !strings.EqualFold(name, "content-security-policy") {
		return
	}
	text, from, to := metaAttribute(tag, "content")
	s.csp.sawNonce = s.csp.sawNonce || strings.Contains(strings.ToLower(text), "'nonce-")
	texts := strings.Split(text, ",") // Chromium reads a list of policies here too.
	for i := range texts {
		p := parsePolicy(texts[i])
		if p.forbidsScripts() {
			s.skip(SkippedPolicy)
			return
		}
		if !s.tagged {
			// The policy has no hold on a tag that comes before it.
			if s.csp.adoptNonce(p); !s.csp.runs(p.scripts()) {
				s.place(at)
			}
		}
		p, ok := s.csp.amend(p, false)
		if !ok {
			s.skip(SkippedPolicy)
			return
		}
		texts[i] = p.String()
	}
	if amended := strings.Join(texts, ","); amended != text {
		s.edits = append(s.edits, edit{at + from, at + to, `"` + attributeEscaper.Replace(amended) + `"`})
	}
}

// charsetWindow is how far into a page a browser is bound to look for its charset.
const charsetWindow = 1024

var charsetParameter = regexp.MustCompile(`(?i)charset\s*=\s*["']?([\w.:-]+)`)

// typeAfter returns the Content-Type under which page reads as before once the edits are made. If they push its
// meta charset out of the window, the header has to name the charset.
func typeAfter(contentType string, page []byte, edits []edit) string {
	if len(edits) == 0 || edits[0].from >= charsetWindow || header.IsXHTML(contentType) ||
		strings.Contains(strings.ToLower(contentType), "charset") {
		return contentType
	}
	window := page[:min(len(page), charsetWindow)]
	if !bytes.Contains(bytes.ToLower(window[edits[0].from:]), []byte("charset")) { // as on most pages
		return contentType
	}
	charset, end := declaredCharset(window)
	moved := end
	for _, e := range edits {
		if e.from < end {
			moved += len(e.text) - (e.to - e.from)
		}
	}
	if moved <= charsetWindow {
		return contentType
	}
	if strings.HasPrefix(strings.ToLower(charset), "utf-16") {
		charset = "utf-8" // So a browser takes it: the tag could not have been read otherwise.
	}
	return contentType + "; charset=" + charset
}

// declaredCharset returns the charset in the first meta tag that has one, and the offset of that tag's end.
func declaredCharset(page []byte) (charset string, end int) {
	z := html.NewTokenizer(bytes.NewReader(page))
	for kind := z.Next(); kind != html.ErrorToken; kind = z.Next() {
		from := end
		end += len(z.Raw())
		if name, _ := z.TagName(); string(name) != "meta" || kind == html.EndTagToken {
			continue
		}
		tag := page[from:end]
		if match := charsetParameter.FindSubmatch(tag); match != nil {
			direct, _, _ := metaAttribute(tag, "charset")
			if name, _, _ := metaAttribute(tag, "http-equiv"); direct != "" || strings.EqualFold(name, "content-type") {
				return string(match[1]), end
			}
		}
	}
	return "", 0
}
