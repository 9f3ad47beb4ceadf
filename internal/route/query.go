package route

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Param is one parameter of a route's query, as the route writes it: "id=ops:failover", or a key alone.
type Param string

// Key returns what comes before the equals sign.
func (p Param) Key() string {
	key, _, _ := strings.Cut(string(p), "=")
	return key
}

// Value returns what comes after the equals sign.
func (p Param) Value() string {
	_, value, _ := strings.Cut(string(p), "=")
	return value
}

// Params returns the parameters of a route's query.
func Params(route string) []Param {
	document, _ := CutHash(route)
	_, query, _ := strings.Cut(document, "?")
	var params []Param
	for param := range strings.FieldsFuncSeq(query, isAmpersand) {
		params = append(params, Param(param))
	}
	return params
}

// WithParams returns the path of route with params as its query.
func WithParams(route string, params []Param) string {
	if len(params) == 0 {
		return Bare(route)
	}
	written := make([]string, len(params))
	for i, param := range params {
		written[i] = string(param)
	}
	return Bare(route) + "?" + strings.Join(written, "&")
}

func isAmpersand(r rune) bool { return r == '&' }

// parseQuery differs from url.ParseQuery in keeping a key without a value, by which some wikis name a page.
func parseQuery(rawQuery string) []Param {
	var params []Param
	for raw := range strings.FieldsFuncSeq(rawQuery, isAmpersand) {
		key, value, hasValue := strings.Cut(raw, "=")
		param := strings.ReplaceAll(normalize(key), "=", "%3D")
		if hasValue {
			param += "=" + normalize(value)
		}
		params = append(params, Param(param))
	}
	slices.SortStableFunc(params, func(a, b Param) int { return strings.Compare(a.Key(), b.Key()) })
	return params
}

// normalize gives all encodings of a key or a value one form.
func normalize(raw string) string {
	text := percentEncode(Unescape(strings.ReplaceAll(raw, "+", " ")), func(r rune) bool {
		// Some servers split a query at semicolons too.
		return strings.ContainsRune("%&#+;", r) || unicode.IsControl(r) || r == utf8.RuneError
	})
	return strings.ReplaceAll(text, " ", "+")
}

func isUnsafeInURL(r rune) bool {
	return r > unicode.MaxASCII || strings.ContainsRune("\"<>[\\]^`{|}", r)
}

// percentEncode encodes the characters that must be, each byte of invalid UTF-8 counting as utf8.RuneError.
func percentEncode(text string, must func(rune) bool) string {
	if !strings.ContainsFunc(text, must) {
		return text
	}
	var encoded []byte
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		for _, c := range []byte(text[:size]) {
			if must(r) {
				encoded = fmt.Appendf(encoded, "%%%02X", c)
			} else {
				encoded = append(encoded, c)
			}
		}
		text = text[size:]
	}
	return string(encoded)
}
