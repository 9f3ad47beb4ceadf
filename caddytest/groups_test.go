package caddytest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// TestTwoGroupsOnOneSite gives each group a folder behind forward_auth, on a public site and on a private one.
func TestTwoGroupsOnOneSite(t *testing.T) {
	t.Parallel()
	words := map[string]string{"hr": "zebra", "eng": "okapi"}
	files, menu := manual(), ""
	for group, word := range words {
		for i := range 30 {
			name := fmt.Sprintf("%s/%c%c.html", group, 'a'+i/6, 'a'+i%6)
			files[name] = article(fmt.Sprintf("lantern %s %c%c", word, 'a'+i/6, 'a'+i%6))
			menu += fmt.Sprintf(`<li><a href="/%s">%s</a></li>`, name, word)
		}
	}
	files["index.html"] = strings.Replace(files["index.html"], "</ul></nav>", menu+"</ul></nav>", 1)
	for _, guarded := range []string{"/hr/* /eng/*", "*"} {
		t.Run(guarded, func(t *testing.T) {
			t.Parallel()
			auth := startFiles(t, nil)
			auth.handle(func(w http.ResponseWriter, r *http.Request) bool {
				user, folder := r.Header.Get("X-Token"), strings.Split(r.Header.Get("X-Forwarded-Uri"), "/")[1]
				if user == "" {
					w.WriteHeader(http.StatusUnauthorized)
				} else if words[folder] != "" && user != folder && user != "crawler" {
					w.WriteHeader(http.StatusForbidden)
				}
				return true
			})
			s := startCaddy(t, "http://localhost:{port} {\nwebmcp {\ncrawl {\nheader X-Token crawler\n}\n}\n@guarded path "+guarded+
				"\nforward_auth @guarded "+authService+"root * {root}\nfile_server\n}", "auth", auth.Address, "root", writeFiles(t, files))
			s.waitReady()
			for group, other := range map[string]string{"hr": "eng", "eng": "hr"} {
				token := "X-Token: " + group
				auth.drain()
				s.get("/llms-full.txt", token).expect(t, 200, "paraffin", words[group]+" aa", words[group]+" ef", "!partial").
					expectHeader(t, "Cache-Control", "private")
				refused := 0
				for _, r := range auth.drain() {
					if strings.HasPrefix(r.Header.Get("X-Forwarded-Uri"), "/"+other+"/") {
						refused++
					}
				}
				if refused > 6 {
					t.Errorf("%s was refused %d times", group, refused)
				}
				s.call("list_pages", "", token).expect(t, 200, `"total":35`)
				s.call("search_docs", `{"query": "lantern `+words[group]+`"}`, token).expect(t, 200, "/"+group+"/")
				s.call("search_docs", `{"query": "`+words[other][:4]+`x"}`, token).expect(t, 200, "!"+words[other], "!/"+other+"/")
				if leaks := holding(harvest(s, outsider, token), words[other]); len(leaks) > 0 {
					t.Errorf("leaked to %s:\n%s", group, strings.Join(leaks, "\n"))
				}
			}
			anonymous := harvest(s, outsider)
			if leaks := append(holding(anonymous, "zebra"), holding(anonymous, "okapi")...); len(leaks) > 0 {
				t.Errorf("leaked:\n%s", strings.Join(leaks, "\n"))
			}
		})
	}
}

func TestRulesThatNameOurURLs(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	caddyfile := func(rule string) string {
		return "http://localhost:{port} {\nwebmcp\n" + rule + "\nreverse_proxy {upstream}\n}"
	}
	s := startCaddy(t, caddyfile(""), "upstream", u.Address, "alice", aliceAccount)
	ask := func(header ...string) string {
		return fmt.Sprint(s.get("/llms.txt", header...).Status, s.get("/llms-full.txt", header...).Status, s.get("/guide/usage.md", header...).Status,
			s.call("list_pages", "", header...).Status, strings.Contains(s.get("/", header...).Body, "_webmcp/"))
	}
	const open = "200 200 200 200 true"
	for _, c := range []struct{ rule, stranger, alice string }{
		{"basic_auth /llms-full.txt {\n{alice}\n}", "200 401 200 200 true", open},
		{"basic_auth /_webmcp/* {\n{alice}\n}", "200 200 200 401 false", open},
		{"@md path *.md\nhandle @md {\nbasic_auth {\n{alice}\n}\nreverse_proxy {upstream}\n}", "200 200 401 200 true", open},
		{"@post {\npath_regexp /call/\nmethod POST\nnot header Authorization *\n}\nrespond @post 403", "200 200 200 403 true", open},
		{"@llms `path('/llms*') && {header.Authorization} == ''`\nrespond @llms 404", "404 404 200 200 true", open},
		{"@md path *.md\nrespond @md 404", open, open},
	} {
		s.reload(caddyfile(c.rule))
		s.waitReady()
		if stranger, alice := ask(), ask(aliceHeader); stranger != c.stranger || alice != c.alice {
			t.Errorf("%s:\na stranger gets %s, want %s\nalice gets %s, want %s", c.rule, stranger, c.stranger, alice, c.alice)
		}
	}

	s.reload(caddyfile("@js path *.js\nheader @js X-Script yes\nbasic_auth /guide/* {\n{alice}\n}"))
	s.waitReady()
	u.drain()
	ask(aliceHeader)
	for _, r := range u.drain() {
		if strings.Contains(r.URL.Path, "_webmcp/") {
			t.Errorf("%s was requested, though no rule names it", r.URL)
		}
	}
}

func TestThePageThatTheCrawlersAddressGotIsItsOwn(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		address := r.Header.Get("X-Forwarded-For")
		w.Header().Set("Etag", `"same"`)
		switch {
		case r.URL.Path != "/reference.html":
			return false
		case address == "203.0.113.1":
			w.WriteHeader(http.StatusForbidden)
		case r.Header.Get("If-None-Match") == `"same"`:
			w.WriteHeader(http.StatusNotModified)
		default:
			fmt.Fprint(w, article("the desk at "+address))
		}
		return true
	})
	s := startProxy(t, u, "crawl {\nclient_ip 10.1.2.3\n}")
	s.waitReady()
	for _, r := range []reply{s.get("/reference.md"), s.get("/llms-full.txt"), s.call("search_docs", `{"query": "desk"}`)} {
		r.expect(t, 200, "desk at 127.0.0.1", "!10.1.2.3")
	}
}

func TestALongListMeetsACaddyRuleOnOnePage(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\n@bot {\npath /secret.html\nheader User-Agent bot\n}\nrespond @bot 403\nroot * {root}\nfile_server\n}",
		"root", writeFiles(t, largeGuardedSite()))
	s.waitReady()
	s.get("/llms-full.txt", "User-Agent: bot").expect(t, 200, "paraffin", "!takeover").expectHeader(t, "Cache-Control", "private")
	s.get("/llms-full.txt").expect(t, 200, "takeover")
}
