package index

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/caddywebmcp/caddy-webmcp/internal/page"
	"github.com/caddywebmcp/caddy-webmcp/search"
)

var manual = site{
	"/api/json": `# json: encode and decode
		## Basic usage {usage}
		: dumps(obj, *, indent=None) {json.dumps}
		Serialize obj to a string.
		: loads(s) {json.loads}
		Deserialize s.`,
	"/api/pickle": `# pickle
		: dumps(obj) {pickle.dumps}
		Unlike json.dumps, returns bytes. Prefer json.dumps for text; json.dumps is portable.`,
	"/api/paths": `# pathlib
		## Pure paths {pure}
		: PurePath.stem {pathlib.PurePath.stem}
		The final component, without its suffix.`,
	"/api/table": "# Class TideTable\nA TideTable lists tides.\n## TideTable {new}\nMakes a TideTable to add to.\n## add {add(int)}\nAppends one.",
	"/api/messages": `# Messages
		: Msg_MultiStopParse {multi}
		Ends every running job.
		: Msg_Start {start}
		Begins one.`,
	"/guide/jobs": `# Jobs
		Send Msg_MultiStopParse when done. You may stop at any time, and parse later. See --save-exact too.
		## Cancelling a running job {cancel}
		Press the red button.
		## Troubleshooting {trouble}
		The message "connection refused by peer" means that the daemon is down.`,
	"/guide/network": "# Network\nA peer may be refused. Each connection has a peer, and a refused peer has no connection.",
	"/cli": `# Command line
		: -E, --save-exact {exact}
		Pins the version.
		: -e {env}
		Reads the environment.
		: --save {save}
		Writes the exact file.
		: ~ {tilde}
		Your home.
		: @scope {scope}
		A family of packages.`,
	"/lang/c":         "# C\nBindings for C. C is small, and C is everywhere.",
	"/lang/cpp":       "# C++\nBindings for the other one.",
	"/config":         "# Config\nAll the settings.",
	"/plugins":        "# Plugins\n## Config {a}\nThe config of a.\n## Config {b}\nThe config of b.\n## Config {c}\nMore config.\n## Config {d}\nConfig.\n## Config {e}\nScope of e.",
	"/guide/mirrors":  "# Serving\n## Mirrors {mirrors}\nCopies of the registry.",
	"/changelog":      "# Changelog\n## Mirrors {v2}\nAdded mirrors. Fixed mirrors.",
	"/all":            "!kind contents\n# Contents\n## Mirrors {m}\n> /guide/mirrors#mirrors Mirrors",
	"/guide/schedule": "# Timers\n## Repeating {repeat}\nRuns it every hour.",
	"/guide/tips":     "# Tips\nMany things are possible, too many to list here, and one of them is the\n> /guide/schedule#repeat crontab",
	"/de/haus":        "!lang de-AT\n# Gebäude\nDie Häuser stehen am Fluss.",
	"/fr/cafe":        "!lang fr\n# Boissons\nLe café est servi aux chevaux.",
	"/zh/install":     "!lang zh\n# 安装\n## 配置防火墙 {firewall}\n使用软件\n包管理器。",
	"/ja/start":       "!lang ja\n# はじめに\nサーバーを起動します。",
	"/ko/start":       "!lang ko\n# 시작\n서버를 설치합니다.",
}

func TestFirstResult(t *testing.T) {
	ix := manual.index(t)
	for _, c := range []struct{ name, query, want string }{
		{"definition before mentions", "json.dumps", "/api/json#json.dumps"},
		{"a call", "json.dumps()", "/api/json#json.dumps"},
		{"a name that no page spells out", "pathlib.PurePath.stem", "/api/paths#pathlib.PurePath.stem"},
		{"a member of the class in the title", "TideTable.add", "/api/table#add(int)"},
		{"whole identifier", "Msg_MultiStopParse", "/api/messages#multi"},
		{"part of an identifier", "StopParse", "/api/messages#multi"},
		{"flag", "--save-exact", "/cli#exact"},
		{"short flag", "-E", "/cli#exact"},
		{"short flag in the other case", "-e", "/cli#env"},
		{"operator", "~", "/cli#tilde"},
		{"at sign", "@scope", "/cli#scope"},
		{"C++ above C", "C++", "/lang/cpp"},
		{"C above C++", "C", "/lang/c"},
		{"title above headings", "Config", "/config"},
		{"guide above release notes and contents", "mirrors", "/guide/mirrors#mirrors"},
		{"release notes when asked for", "changelog mirrors", "/changelog#v2"},
		{"question", "How do I cancel a job that's running?", "/guide/jobs#cancel"},
		{"synonym", "abort the job", "/guide/jobs#cancel"},
		{"error message", "connection refused by peer", "/guide/jobs#trouble"},
		{"unclosed quote", `"connection refused by peer`, "/guide/jobs#trouble"},
		{"field syntax is text", "title:timers", "/guide/schedule"},
		{"swapped letters", "pikcle", "/api/pickle"},
		{"missing letter", "troubleshoting", "/guide/jobs#trouble"},
		{"unfinished word", "troublesh", "/guide/jobs#trouble"},
		{"text of an incoming link", "crontab hour", "/guide/schedule#repeat"},
		{"German stem", "Haus", "/de/haus"},
		{"French stem", "cheval", "/fr/cafe"},
		{"without the accent", "cafe", "/fr/cafe"},
		{"full-width letters", "ｐｉｃｋｌｅ", "/api/pickle"},
		{"Chinese question", "如何配置防火墙？", "/zh/install#firewall"},
		{"Chinese across a line break", "件包", "/zh/install#firewall"},
		{"one Chinese character", "墙", "/zh/install#firewall"},
		{"Japanese", "サーバー", "/ja/start"},
		{"Korean without its particle", "서버 설치", "/ko/start"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := links(find(t, ix, c.query)); len(got) == 0 || got[0] != c.want {
				t.Errorf("%q gave %v, want %s first", c.query, got, c.want)
			}
		})
	}
}

func TestResult(t *testing.T) {
	filler := strings.Repeat("Nothing to see here. ", 200)
	ix := site{"/a b": "# Tides\nAn overview.\n## Datum {datum}\nThe zero level.\n## Long {long}\n" + filler + "A lunar day is longer. " + filler}.index(t)
	for query, want := range map[string]search.Result{
		"tides": {Type: "title", Title: "Tides", Header: "Tides", Link: "/a b", Statement: "An overview."},
		"datum": {Type: "header", Title: "Tides", Header: "Datum", Link: "/a b#datum", Statement: "The zero level."},
		"zero":  {Type: "content", Title: "Tides", Header: "Datum", Link: "/a b#datum", Statement: "The zero level."},
	} {
		if got := find(t, ix, query)[0]; got != (Hit{"/a b", want}) {
			t.Errorf("%q gave %+v, want %+v", query, got, want)
		}
	}
	if got := find(t, ix, "lunar")[0].Statement; !strings.HasPrefix(got, "…A lunar day") || len(got) > snippetSizes[0]+6 {
		t.Errorf("the snippet is %q", got)
	}
}

func TestIndexOfTermsLendsItsEntries(t *testing.T) {
	s := site{"/levels": "# Levels\n## Chart datum {datum}\nThe zero of a chart.", "/terms": "# Index\n"}
	for i := range 30 {
		s["/terms"] += fmt.Sprintf("> /levels Levels%d\n", i)
	}
	s["/terms"] += "> /levels#datum Chart datum"
	docs, ix := s.documents(), open(t, "")
	must(0, ix.Sync(t.Context(), docs, func(route string) (page.Content, error) {
		content, err := s.load(route)
		content.Sections[0].Text = strings.Replace(content.Sections[0].Text, "Chart datum", "lowest astronomical tide, Chart datum", 1)
		return content, err
	}))
	if got := links(find(t, ix, "astronomical")); !slices.Equal(got, []string{"/levels#datum", "/terms"}) {
		t.Errorf("got %v", got)
	}
}

func TestOnePageDoesNotFillTheList(t *testing.T) {
	got := links(find(t, manual.index(t), "config"))
	if n := len(slices.DeleteFunc(got, func(link string) bool { return !strings.HasPrefix(link, "/plugins#") })); n != maxRepeats {
		t.Errorf("one page has %d results", n)
	}
}

func TestTwoCharactersFindEveryPageWithThem(t *testing.T) {
	s := site{"/other": "# 其他\n京，都"}
	for i, text := range []string{"京都の寺", "東京都に行く", strings.Repeat("あ", 333) + "京都" + strings.Repeat("あ", 165)} {
		s[fmt.Sprint("/", i)] = "!lang ja\n# 地図\n" + text
	}
	got := links(find(t, s.index(t), "京都"))
	if !slices.Equal(slices.Sorted(slices.Values(got)), []string{"/0", "/1", "/2"}) {
		t.Errorf("got %v", got)
	}
}

func TestEditionsStayApart(t *testing.T) {
	s := site{"/v1": "!editions one\n# Tides", "/v2": "!editions two\n# Tides", "/both": "!editions one two\n# Tides"}
	ix := s.index(t)
	for edition, want := range map[string][]string{"one": {"/both", "/v1"}, "two": {"/both", "/v2"}, "three": nil} {
		if found, err := ix.Find(t.Context(), Query{Text: "tides", Edition: edition, Limit: 10}); err != nil || !slices.Equal(links(found.Hits), want) {
			t.Errorf("%s: got %v, %v; want %v", edition, links(found.Hits), err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	ix := manual.index(t)
	find(t, ix, strings.Repeat("港", MaxQueryLength))
	if _, err := ix.Find(t.Context(), Query{Text: strings.Repeat("a", MaxQueryLength+1), Limit: 10}); !errors.Is(err, ErrQueryTooLong) {
		t.Errorf("long query: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ix.Find(cancelled, Query{Text: "json", Limit: 10}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	for _, nothing := range []string{"", "  ", "?!?!?!", "zzzzqqqq"} {
		if hits := find(t, ix, nothing); len(hits) > 0 {
			t.Errorf("%q gave %v", nothing, links(hits))
		}
	}
	ix.Close()
	if _, err := ix.Find(t.Context(), Query{Text: "json", Limit: 10}); !errors.Is(err, ErrClosed) {
		t.Errorf("closed: %v", err)
	}
}

func TestAnyTextIsAQueryAndAPage(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "B", "_", ".", "-", "+", "#", ":", "'", `"`, "(", " ", "\t", "\x00", "é", "İ", "港", "ー", "\u0301", "1", "word", "Ⅷ", "㍿"})
	text := rapid.Map(rapid.SliceOfN(pieces, 0, 30), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(rt *rapid.T) {
		body := text.Draw(rt, "body")
		ix := site{"/": "# x" + text.Draw(rt, "title") + "\n: x" + body + "\nx " + strings.Repeat(body, 40)}.index(t)
		for _, query := range []string{body, text.Draw(rt, "query")} {
			for _, hit := range find(t, ix, query) {
				if !utf8.ValidString(hit.Statement) || hit.Link != "/" {
					rt.Fatalf("%q gave %+v", query, hit)
				}
			}
		}
	})
}
