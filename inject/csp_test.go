package inject

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/dunglas/httpsfv"
)

// spell writes out the sources that stand for the script and the endpoint.
var spell = strings.NewReplacer("SCRIPT", "docs.test/_webmcp/bootstrap.1.js", "ENDPOINT", "docs.test/_webmcp/").Replace

const withIntegrity = ` integrity="sha256-AAAA" crossorigin="anonymous"`

func TestHeaderPolicies(t *testing.T) {
	for _, c := range []struct {
		cspPolicy, want, attributes string
		modules                     bool
	}{
		{cspPolicy: "default-src 'self'; img-src *"},
		{cspPolicy: "frame-ancestors 'none';"},
		{cspPolicy: "script-src * ; connect-src DOCS.test"},
		{cspPolicy: "script-src 'self' 'nonce-abc'"},
		{cspPolicy: "script-src 'Nonce-a+b/c=' 'strict-dynamic' 'self'", attributes: ` nonce="a+b/c="`},
		{cspPolicy: `script-src 'nonce-"><b'`, want: `script-src 'nonce-"><b' SCRIPT`},
		{cspPolicy: "script-src 'sha256-BB'", want: "script-src 'sha256-BB' SCRIPT"},
		{cspPolicy: "script-src 'sha256-BB'", want: "script-src 'sha256-BB' SCRIPT ENDPOINT", modules: true},
		{cspPolicy: "script-src 'sha256-BB' 'strict-dynamic'", want: "script-src 'sha256-BB' 'strict-dynamic' 'sha256-AAAA'", attributes: withIntegrity},
		{cspPolicy: "img-src *; SCRIPT-SRC\t'unsafe-inline'", want: "img-src *; script-src 'unsafe-inline' SCRIPT"},
		{cspPolicy: "default-src 'none'; img-src *", want: "default-src 'none'; connect-src ENDPOINT; script-src SCRIPT; img-src *"},
		{cspPolicy: "default-src cdn.test;", want: "default-src cdn.test; connect-src cdn.test ENDPOINT; script-src cdn.test SCRIPT;"},
		{cspPolicy: "connect-src 'none'", want: "connect-src ENDPOINT"},
		{cspPolicy: "script-src 'none'; script-src-elem cdn.test", want: "script-src 'none'; script-src-elem cdn.test SCRIPT"},
		{cspPolicy: "script-src-attr 'none'; script-src 'self'; script-src 'none'"},
		{cspPolicy: "script-src 'nonce-a', script-src 'nonce-b'", want: "script-src 'nonce-a', script-src 'nonce-b' SCRIPT", attributes: ` nonce="a"`},
		{cspPolicy: "require-trusted-types-for 'script'; trusted-types 'none'"},
	} {
		if c.want == "" {
			c.want = c.cspPolicy
		}
		for _, name := range []string{"Content-Security-Policy: ", "Content-Security-Policy-Report-Only: "} {
			f := newHarness(t, serve(plain, name+c.cspPolicy, `Etag: "1"`), func(config *Config) { config.Modules = c.modules })
			r := f.get("/")
			same(t, c.cspPolicy, r.text, strings.Replace(tagged, `defer=""`, `defer=""`+c.attributes, 1))
			for _, r := range []reply{r, f.get("/"), f.get("HEAD /"), f.get("/", "If-None-Match: "+r.Header.Get("Etag"))} {
				r.has(t, name+spell(c.want))
			}
		}
	}
}

func TestReportOnlyPolicyStopsNothing(t *testing.T) {
	same(t, "body", newHarness(t, serve(plain, "Content-Security-Policy-Report-Only: script-src 'none'")).get("/").text, tagged)
}

func TestIntegrityPolicy(t *testing.T) {
	r := newHarness(t, serve(plain, "Integrity-Policy: blocked-destinations=(script)")).get("/")
	same(t, "body", r.text, strings.Replace(tagged, `defer=""`, `defer=""`+withIntegrity, 1))
}

func TestOddHostStaysOutOfThePolicy(t *testing.T) {
	r := newHarness(t, serve(plain, "Content-Security-Policy: default-src 'none'")).get("/", "Host: a;script-src*")
	same(t, "outcome", r.outcome, SkippedPolicy)
	r.has(t, "Content-Security-Policy: default-src 'none'")
}

func TestMetaPolicies(t *testing.T) {
	const meta = "<meta http-equiv=content-security-policy "
	for page, want := range map[string]string{
		meta + `content="default-src 'none'">`:                          tag + meta + `content="default-src 'none'; connect-src ENDPOINT">`,
		meta + `CONTENT = 'connect-src &#39;none&#39;' id=a />`:         meta + `CONTENT = "connect-src ENDPOINT" id=a />` + tag,
		meta + `content="connect-src a.test; report-uri /?a&amp;b">`:    meta + `content="connect-src a.test ENDPOINT; report-uri /?a&amp;b">` + tag,
		meta + `content="script-src 'nonce-n' 'strict-dynamic'">`:       meta + `content="script-src 'nonce-n' 'strict-dynamic'">` + strings.Replace(tag, `""`, `"" nonce="n"`, 1),
		"</head>" + meta + `content="connect-src 'none'">`:              tag + "</head>" + meta + `content="connect-src ENDPOINT">`,
		meta + `content="script-src 'none'">`:                           meta + `content="script-src 'none'">`,
		meta + `>`:                                                      meta + `>` + tag,
		`<meta name=content-security-policy content="default-src a.b">`: `<meta name=content-security-policy content="default-src a.b">` + tag,
	} {
		same(t, page, edited("<head>"+page, scanner{}), "<head>"+spell(want))
	}
}

func TestPermissionsPolicy(t *testing.T) {
	const ours = `tools=(self "https://agent.test")`
	for lines, want := range map[string]string{
		"":                                       ours,
		"camera=()\ngeolocation=(self)":          "camera=(), geolocation=(self), " + ours,
		`tools=(self "https://own.test"), usb=*`: `tools=(self "https://own.test" "https://agent.test"), usb=*`,
		`tools=("https://agent.test");report-to=a`: ours + ";report-to=a",
		"tools=self":              ours,
		"tools=*":                 "tools=*",
		"tools=()\ntools=(self)":  ours,
		"camera 'none'\nusb=()":   "usb=(), " + ours,
		"camera=(), usb=(),":      "camera=(), usb=(), " + ours,
		"camera=(); usb=()":       "camera=(), usb=(), " + ours,
		"tools=(self)\ntools=()":  "opted out",
		"camera 'none', tools=()": "opted out",
		"tools 'none'":            "opted out",
		`camera=("https://tools.test");report-to=tools, midi=( )`: `camera=("https://tools.test");report-to=tools, midi=(), ` + ours,
	} {
		got, allowed := mergePermissions(http.Header{"Permissions-Policy": strings.Split(lines, "\n")}, []string{"https://agent.test"})
		if !allowed {
			got = "opted out"
		}
		same(t, lines, got, want)
	}
	if _, allowed := mergePermissions(headers("Feature-Policy: usb *; tools 'none'"), nil); allowed {
		t.Error("Feature-Policy was overruled")
	}
	// With nothing to add there is no reason to touch the upstream's lines, nor to make browsers warn of an unknown feature.
	newHarness(t, serve(plain, "Permissions-Policy: camera 'none'")).get("/").has(t, "Permissions-Policy: camera 'none'")
}

func FuzzPermissionsPolicy(f *testing.F) {
	f.Add(`camera=(), tools=(self "https://a.test");x=1`, "usb 'none'; midi=*,")
	f.Add("tools=(:AA==: 1.5 ?1)", "tools=:AA==:")
	f.Fuzz(func(t *testing.T, one, two string) {
		lines := []string{one, two}
		line, allowed := mergePermissions(http.Header{"Permissions-Policy": lines}, []string{"https://agent.test"})
		if !allowed || line == "" {
			return
		}
		merged, err := httpsfv.UnmarshalDictionary([]string{line})
		if err != nil || !strings.Contains(line, `"https://agent.test"`) && !strings.Contains(line, "*") {
			t.Fatalf("%q: %v", line, err)
		}
		if own, err := httpsfv.UnmarshalDictionary([]string{one}); err == nil {
			for _, name := range own.Names() {
				if _, kept := merged.Get(name); !kept {
					t.Errorf("%q has lost %s", line, name)
				}
			}
		}
	})
}

func FuzzContentSecurityPolicy(f *testing.F) {
	f.Add("default-src 'none'; script-src 'nonce-a' 'strict-dynamic', connect-src a", "docs.test", true)
	f.Add("default-src 'strict-dynamic'", "docs.test:8080", false)
	f.Fuzz(func(t *testing.T, text, host string, modules bool) {
		config := testConfig()
		config.Modules = modules
		a := cspEditor{config: &config, host: host}
		changed, _ := a.amendHeaders(http.Header{"Content-Security-Policy": {text}})
		if strings.Count(a.tag(), "<") != 2 || strings.Count(a.tag(), `"`)%2 != 0 {
			t.Errorf("the tag is %s", a.tag())
		}
		if changed == nil {
			return
		}
		ours := []string{host + config.Script, host + config.Endpoint, "'" + config.Integrity + "'"}
		before, after := strings.Split(text, ","), strings.Split(changed.Get("Content-Security-Policy"), ",")
		if len(before) != len(after) {
			t.Fatalf("%q became %q", before, after)
		}
		for i := range before {
			for _, names := range [][]string{
				{"script-src-elem", "script-src", "default-src"}, {"connect-src", "default-src"}, {"img-src", "default-src"},
			} {
				was, now := parsePolicy(before[i]).find(names...), parsePolicy(after[i]).find(names...)
				for _, source := range now.sources {
					if !was.has(source) && (names[0] == "img-src" || !slices.Contains(ours, source)) {
						t.Errorf("%s gained %q", names[0], source)
					}
				}
				for _, source := range was.sources {
					if !isNone(source) && !now.has(source) {
						t.Errorf("%s lost %q", names[0], source)
					}
				}
			}
		}
	})
}
