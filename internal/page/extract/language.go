package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/caddywebmcp/caddy-webmcp/internal/page/dom"
)

// languageOf returns the language that a code block states, on itself, inside or on a wrapper; or "".
func (t *tidier) languageOf(block *html.Node) string {
	if code := dom.Find(block, func(n *html.Node) bool { return n.DataAtom == atom.Code || dom.Shows(n) }); code != nil {
		if lang, stated := statedLanguage(code, true); stated {
			return lang
		}
	}
	for n, wrappers := block, 0; n != nil && wrappers < 5; n = n.Parent {
		if lang, stated := statedLanguage(n, n == block || t.classOf(n).hints&codeHint != 0); stated {
			return lang
		}
		switch {
		case n.Data == "td", n.Data == "tr", n.Data == "tbody", n.Data == "table": // by name, as it may have been unwrapped
		case n.DataAtom == atom.Pre, n.DataAtom == atom.Code, n.DataAtom == atom.Div, n.DataAtom == atom.Figure, n.DataAtom == 0:
			wrappers++
		default:
			return ""
		}
	}
	return ""
}

var languagePrefixes = []string{"language-", "lang-", "highlight-source-", "highlight-", "hl-", "src-", "brush:", "sh_"}

// statedLanguage reads the language from one element. On an element that is known to be code, a bare name counts too.
func statedLanguage(n *html.Node, isCode bool) (lang string, stated bool) {
	for _, key := range []string{"data-language", "data-lang", "language", "data-code-language"} {
		if lang, stated = cleanLanguage(dom.Attr(n, key)); stated {
			return lang, true
		}
	}
	names := strings.Fields(dom.Attr(n, "class"))
	for _, name := range names {
		for _, prefix := range languagePrefixes {
			if rest, ok := strings.CutPrefix(name, prefix); ok {
				if lang, stated = cleanLanguage(rest); stated {
					return lang, true
				}
				break
			}
		}
	}
	if isCode {
		for _, name := range append(names, dom.Attr(n, "lang")) {
			if name = strings.ToLower(strings.TrimSuffix(name, ";")); knownLanguages[name] {
				return name, true
			}
		}
	}
	return "", false
}

func cleanLanguage(name string) (lang string, stated bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if end := strings.IndexFunc(name, func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9') && !strings.ContainsRune("+#-_.", r)
	}); end >= 0 {
		name = name[:end]
	}
	switch name {
	case "default", "none", "plaintext", "plain", "fallback", "undefined":
		return "", true
	case "python3", "ipython3", "ipython2":
		return "python", true
	}
	tongue, _, _ := strings.Cut(name, "-")
	if name == "" || notLanguages[tongue] {
		return "", false
	}
	return name, true
}

// notLanguages follow the same prefixes as programming languages do.
var notLanguages = set("en zh ja ko de fr es pt ru it line lines wrap wrapper container block box ipynb")

var knownLanguages = set("bash sh shell console zsh powershell c cpp c++ csharp cs css scss diff dockerfile elixir erlang go " +
	"graphql groovy haskell html ini java javascript js json jsx julia kotlin lisp lua makefile markdown mermaid nginx ocaml " +
	"perl php python py r ruby rust scala scheme sql swift toml ts tsx typescript xml yaml yml")

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
