package caddytest

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"math/big"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// portable is a site that works under any base.
func portable(word string) map[string]string {
	return map[string]string{
		"index.html":       htmlPage("Home of "+word, links("guide", "/outside.html")),
		"guide/index.html": htmlPage("Guide", "<p>How to keep a "+word+".</p>"+links("../")),
	}
}

// expectMainJob checks tag, script, twin, index and search of a portable site.
func expectMainJob(t *testing.T, client *http.Client, url, word string) {
	t.Helper()
	origin := strings.Join(strings.SplitN(url, "/", 4)[:3], "/")
	var page reply
	eventually(t, "the site answers", func() bool { page = send(client, "GET", url, ""); return page.Err == nil }) // certificates take a moment
	if n := strings.Count(page.Body, "_webmcp/bootstrap."); n != 1 {
		t.Fatalf("%d tags in %s", n, page.Body)
	}
	send(client, "GET", origin+scriptOf(t, page), "").expect(t, 200, "modelContext")
	eventually(t, "the index is ready", func() bool {
		return strings.Contains(send(client, "POST", url+"_webmcp/call/get_site_info", "").expect(t, 200).Body, `"ready"`) || t.Failed()
	})
	send(client, "GET", url+"guide/index.md", "").expect(t, 200, "keep a "+word, "]("+url+")", url+"llms.txt")
	send(client, "GET", url+"llms.txt", "").expect(t, 200, "Home of "+word, url+"guide/index.md", "!outside")
	send(client, "POST", url+"_webmcp/call/search_docs", `{"query": "keep"}`).expect(t, 200, word, `"link":"`+strings.TrimPrefix(url, origin)+"guide/")
	send(client, "POST", url+"_webmcp/call/list_pages", "").expect(t, 200, `"total":2`)
}

func TestSetUps(t *testing.T) {
	t.Parallel()
	const files = "root * {otter}\nfile_server\n"
	const stoat = "root * {stoat}\nfile_server\n"
	for _, c := range []struct {
		name, caddyfile string
		// sites are pairs of a URL and the word that its site is about.
		sites []string
	}{
		{"hostless", ":{port} {\nwebmcp\n" + files + "}", []string{"http://localhost:{port}/", "otter", "http://127.0.0.1:{port}/", "otter"}},
		{"HTTPS and HTTP/2", "docs.example.com:{port} {\ntls internal\nwebmcp\nencode zstd gzip\n" + files + "}", []string{"https://docs.example.com:{port}/", "otter"}},
		{
			"two sites", "http://a.example:{port} {\nwebmcp\n" + files + "}\nhttp://b.example:{port} {\nwebmcp\n" + stoat + "}",
			[]string{"http://a.example:{port}/", "otter", "http://b.example:{port}/", "stoat"},
		},
		{
			"one host on two ports", "http://a.example:{port} {\nwebmcp\n" + files + "}\nhttp://a.example:{port2} {\nwebmcp\n" + stoat + "}",
			[]string{"http://a.example:{port}/", "otter", "http://a.example:{port2}/", "stoat"},
		},
		{
			"wildcard", "http://*.example.com:{port} {\nwebmcp\nroot * {all}/{labels.2}\nfile_server\n}",
			[]string{"http://otter.example.com:{port}/", "otter", "http://stoat.example.com:{port}/", "stoat"},
		},
		{
			"two handle_path blocks",
			"http://localhost:{port} {\nhandle_path /docs/* {\nwebmcp\n" + files + "}\nhandle_path /Other/* {\nwebmcp\n" + stoat + "}\nroot * {all}\nfile_server\n}",
			[]string{"http://localhost:{port}/docs/", "otter", "http://localhost:{port}/Other/", "stoat"},
		},
		{
			"nested handle_path", "http://localhost:{port} {\nhandle_path /a/* {\nhandle_path /b/* {\nwebmcp\n" + files + "}\n}\n}",
			[]string{"http://localhost:{port}/a/b/", "otter"},
		},
		{
			"one directive inside another", "http://localhost:{port} {\nwebmcp\nhandle_path /docs/* {\nwebmcp\n" + stoat + "}\nhandle {\n" + files + "}\n}",
			[]string{"http://localhost:{port}/", "otter", "http://localhost:{port}/docs/", "stoat"},
		},
		{"matcher", "http://localhost:{port} {\nwebmcp /otter/*\nroot * {all}\nfile_server\n}", []string{"http://localhost:{port}/otter/", "otter"}},
		{"base", "http://localhost:{port} {\nwebmcp {\nbase /otter\n}\nroot * {all}\nfile_server\n}", []string{"http://localhost:{port}/otter/", "otter"}},
		{"named route", "&(agents) {\nwebmcp\n}\nhttp://localhost:{port} {\ninvoke agents\n" + files + "}", []string{"http://localhost:{port}/", "otter"}},
		{
			"header_up Host", "http://localhost:{port} {\nwebmcp\nreverse_proxy {remote} {\nheader_up Host pages.example\n}\n}",
			[]string{"http://localhost:{port}/", "otter"},
		},
		{
			"TLS terminator",
			"docs.example.com:{port} {\ntls internal\nreverse_proxy 127.0.0.1:{port2}\n}\nhttp://docs.example.com:{port2} {\nwebmcp {\nfront_proxy open\n}\n" + files + "}",
			[]string{"https://docs.example.com:{port}/", "otter"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			all := writeFiles(t, map[string]string{"outside.html": article("outside")})
			for _, word := range []string{"otter", "stoat"} {
				for name, text := range portable(word) {
					writeFile(t, filepath.Join(all, word, name), text)
				}
			}
			remote := startFiles(t, portable("otter"))
			remote.handle(func(w http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/guide" {
					http.Redirect(w, r, "https://"+r.Host+"/guide/", http.StatusMovedPermanently)
				}
				return r.URL.Path == "/guide"
			})
			s := startCaddy(t, c.caddyfile, "all", all, "otter", all+"/otter", "stoat", all+"/stoat", "remote", remote.Address)
			for i := 0; i < len(c.sites); i += 2 {
				expectMainJob(t, loopback, s.expand(c.sites[i]), c.sites[i+1])
			}
			if log := s.log.String(); strings.Contains(log, `"level":"warn","ts"`) && strings.Contains(log, `webmcp","msg":"the`) {
				t.Errorf("the log is not quiet:\n%s", log)
			}
		})
	}
}

func TestMutualTLSDoesNotLeakToANeighbour(t *testing.T) {
	t.Parallel()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	if err != nil {
		t.Fatal(err)
	}
	s := startCaddy(t, `staff.example:{port} {
		tls internal {
			client_auth {
				mode require_and_verify
				trust_pool inline {
					trust_der {der}
				}
			}
		}
		webmcp
		root * {staff}
		file_server
	}
	public.example:{port} {
		tls internal
		webmcp
		redir /peek https://staff.example:{port}/guide/
		root * {public}
		file_server
	}`, "der", base64.StdEncoding.EncodeToString(der), "staff", writeFiles(t, portable("zebra")), "public", writeFiles(t, portable("otter")))
	staff, public := s.expand("https://staff.example:{port}/"), s.expand("https://public.example:{port}/")
	member := newClient(insider, tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key})
	expectMainJob(t, member, staff, "zebra")
	expectMainJob(t, loopback, public, "otter")
	send(member, "GET", staff+"llms.txt", "").expectHeader(t, "Cache-Control", "private")
	for _, r := range []reply{
		send(loopback, "GET", staff+"llms-full.txt", ""),
		send(loopback, "GET", public+"llms-full.txt", "", s.expand("Host: staff.example:{port}")),
		send(loopback, "GET", public+"llms-full.txt", "", "X-Forwarded-Host: staff.example"),
		send(loopback, "POST", public+"_webmcp/call/get_page", `{"routePath": "/peek"}`),
		send(loopback, "POST", public+"_webmcp/call/get_page", `{"routePath": "`+staff+`guide/"}`),
	} {
		if strings.Contains(r.Body, "zebra") {
			t.Errorf("leaked: %s", r.Body)
		}
	}
}

func TestNothingFromOutsideTheBase(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, "http://localhost:{port} {\nredir /docs/out /outside.html\nhandle_path /docs/* {\nwebmcp\nroot * {docs}\nfile_server\n}\nroot * {root}\nfile_server\n}",
		"docs", writeFiles(t, portable("otter")), "root", writeFiles(t, map[string]string{"outside.html": article("zebra")}))
	for _, path := range []string{"/outside.html", s.URL + "/outside.html", "/docs/../outside.html", "/docs/out"} {
		if r := s.request("POST", "/docs/_webmcp/call/get_page", fmt.Sprintf(`{"routePath": %q}`, path)); r.Status < 400 || strings.Contains(r.Body, "zebra") {
			t.Errorf("%s gives %d %s", path, r.Status, r.Body)
		}
	}
	s.request("POST", "/docs/_webmcp/call/get_page", `{"routePath": "/guide/"}`).expect(t, 200, `"routePath":"/docs/guide/"`)
	s.get("/outside.html").expect(t, 200, "!_webmcp")
	s.get("/llms.txt").expect(t, 404)
}

func TestNoTagIfTheScriptIsOutOfReach(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp /guide/*.html\nroot * {root}\nfile_server\n}", "root", writeFiles(t, manual()))
	for range 3 {
		s.get("/guide/usage.html").expect(t, 200, "!_webmcp")
	}
	if n := strings.Count(s.log.String(), "give webmcp a matcher"); n != 1 {
		t.Errorf("the fix is logged %d times", n)
	}
}

func TestTemplateIncludesAndAccessLogs(t *testing.T) {
	t.Parallel()
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nlog {\noutput file access.log\n}\nroot * {root}\ntemplates\nfile_server\n}", "root",
		writeFiles(t, map[string]string{"index.html": htmlPage("Home", `{{httpInclude "/part.html"}}`), "part.html": article("parts")}))
	s.waitReady()
	if page := s.get("/").expect(t, 200, "about parts"); strings.Count(page.Body, "bootstrap.") != 1 {
		t.Errorf("want one tag in %s", page.Body)
	}
	s.get("/", "Accept: text/markdown").expect(t, 200, "about parts", "!<p>")
	s.stop()
	log, err := os.ReadFile(filepath.Join(s.Dir, "access.log"))
	if err != nil || len(log) == 0 || strings.Contains(string(log), "203.0.113.1") {
		t.Errorf("want the visitor in the access log, and not the crawler (%v):\n%s", err, log)
	}
}
