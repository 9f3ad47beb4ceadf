package inject

import (
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// A cspPolicy is one Content Security Policy, split at its semicolons so that it joins back to the same text.
type cspPolicy []string

func parsePolicy(text string) cspPolicy { return strings.Split(text, ";") }
func (p cspPolicy) String() string      { return strings.Join(p, ";") }

// A directive is the part of a policy that governs one kind of request.
type directive struct {
	index   int
	name    string // empty if there is none
	sources []string
}

// find returns the first of the named directives that p has.
func (p cspPolicy) find(names ...string) directive {
	for _, name := range names {
		for i, text := range p {
			text = strings.TrimSpace(text)
			if len(text) >= len(name) && strings.EqualFold(text[:len(name)], name) {
				if words := strings.Fields(text); len(words[0]) == len(name) {
					return directive{i, name, words[1:]}
				}
			}
		}
	}
	return directive{}
}

func (p cspPolicy) scripts() directive { return p.find("script-src-elem", "script-src", "default-src") }

// forbidsScripts reports whether p rules out scripts by name, as opposed to leaving them out of its list.
func (p cspPolicy) forbidsScripts() bool {
	d := p.find("script-src-elem", "script-src")
	return d.name != "" && !slices.ContainsFunc(d.sources, func(source string) bool { return !isNone(source) })
}

func isNone(source string) bool { return strings.EqualFold(source, "'none'") }

// allow adds sources to d. If d is default-src, a directive of the given name takes over, so that other kinds of
// request gain nothing.
func (p cspPolicy) allow(d directive, name string, sources ...string) cspPolicy {
	sources = append(slices.DeleteFunc(slices.Clone(d.sources), isNone), sources...)
	if d.name == "default-src" {
		return slices.Insert(p, d.index+1, " "+name+" "+strings.Join(sources, " "))
	}
	indent := p[d.index][:len(p[d.index])-len(strings.TrimLeft(p[d.index], " \t\r\n"))]
	p[d.index] = indent + d.name + " " + strings.Join(sources, " ")
	return p
}

func (d directive) has(source string) bool {
	return slices.ContainsFunc(d.sources, func(s string) bool { return strings.EqualFold(s, source) })
}

var nonceSource = regexp.MustCompile(`^'(?i:nonce)-([A-Za-z0-9+/_-]+={0,2})'$`)

func (d directive) nonces() (nonces []string) {
	for _, source := range d.sources {
		if len(source) > len("'nonce-'") && source[0] == '\'' && source[1]|0x20 == 'n' {
			if match := nonceSource.FindStringSubmatch(source); match != nil {
				nonces = append(nonces, match[1])
			}
		}
	}
	return nonces
}

// cspEditor works out what the tag must carry, and what policies must gain, for the tools to work on one page.
type cspEditor struct {
	config *Config
	host   string
	secure bool

	nonce     string
	integrity bool
	sawNonce  bool // the page has a nonce, whether or not the tag needs it
}

func (a *cspEditor) tag() string {
	tag := `<script src="` + html.EscapeString(a.config.Script) + `" defer=""`
	if a.nonce != "" {
		tag += ` nonce="` + a.nonce + `"`
	}
	if a.integrity {
		tag += ` integrity="` + html.EscapeString(a.config.Integrity) + `" crossorigin="anonymous"`
	}
	return tag + "></script>"
}

// amendHeaders returns the policy headers that must change, and false if the page is to be left alone.
// Report-only policies are amended too, so that we cause no reports.
func (a *cspEditor) amendHeaders(h http.Header) (changed http.Header, ok bool) {
	a.integrity = h["Integrity-Policy"] != nil || h["Integrity-Policy-Report-Only"] != nil
	for _, name := range [...]string{"Content-Security-Policy", "Content-Security-Policy-Report-Only"} {
		enforced := name == "Content-Security-Policy"
		lines := slices.Clone(h[name])
		for i, line := range lines {
			texts := strings.Split(line, ",")
			for j, text := range texts {
				p := parsePolicy(text)
				a.sawNonce = a.sawNonce || strings.Contains(strings.ToLower(text), "'nonce-")
				amended := !p.forbidsScripts() && p.find("sandbox").name == ""
				if amended {
					a.adoptNonce(p)
					p, amended = a.amend(p, true)
				}
				if amended {
					texts[j] = p.String()
				} else if enforced {
					return nil, false
				}
			}
			lines[i] = strings.Join(texts, ",")
		}
		if !slices.Equal(lines, h[name]) {
			if changed == nil {
				changed = http.Header{}
			}
			changed[name] = lines
		}
	}
	return changed, true
}

// adoptNonce gives the tag p's nonce, if it needs one and has none.
func (a *cspEditor) adoptNonce(p cspPolicy) {
	if d := p.scripts(); a.nonce == "" && !a.runs(d) {
		if nonces := d.nonces(); len(nonces) > 0 {
			a.nonce = nonces[0]
		}
	}
}

// runs reports whether d lets the bootstrap and its modules load as things stand.
func (a *cspEditor) runs(d directive) bool {
	return a.nonce != "" && slices.Contains(d.nonces(), a.nonce) || !d.has("'strict-dynamic'") && a.allowsOrigin(d)
}

// allowsOrigin reports whether d surely allows the page's own origin. Where in doubt, adding our path does no harm.
func (a *cspEditor) allowsOrigin(d directive) bool {
	return d.name == "" || d.has("'self'") || d.has("*") || d.has(a.host) ||
		a.secure && (d.has("https:") || d.has("https://"+a.host))
}

// hostSource matches the hosts that a policy can name. Any other Host header must stay out of one.
var hostSource = regexp.MustCompile(`^[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*\.?(:[0-9]+)?$`)

var sourceEscaper = strings.NewReplacer(";", "%3B", ",", "%2C", "'", "%27")

// amend returns p with the least that it needs to let the tools work, and false if that cannot be written.
// A policy that comes after the tag governs only what the bootstrap goes on to load.
func (a *cspEditor) amend(p cspPolicy, governsTag bool) (cspPolicy, bool) {
	named := false
	source := func(path string) string {
		named = true
		return a.host + sourceEscaper.Replace(path) // With no scheme, it takes the page's.
	}
	switch d := p.scripts(); {
	case a.runs(d):
	case d.has("'strict-dynamic'"):
		// URLs count for nothing here. Elsewhere a hash is avoided: it would switch 'unsafe-inline' off.
		if hash := "'" + a.config.Integrity + "'"; governsTag {
			a.integrity = true
			p = p.allow(d, "script-src", hash)
		}
	default:
		var sources []string
		if governsTag {
			sources = append(sources, source(a.config.Script))
		}
		if a.config.Modules {
			sources = append(sources, source(a.config.Endpoint))
		} else if a.config.Module != "" {
			sources = append(sources, source(a.config.Module))
		}
		if len(sources) > 0 {
			p = p.allow(d, "script-src", sources...)
		}
	}
	if d := p.find("connect-src", "default-src"); !a.allowsOrigin(d) {
		p = p.allow(d, "connect-src", source(a.config.Endpoint))
	}
	return p, !named || hostSource.MatchString(a.host)
}
