package caddytest

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/caddywebmcp/caddy-webmcp/internal/coding"
)

func TestTwins(t *testing.T) {
	t.Parallel()
	files := manual()
	for _, name := range []string{"café", "术语表", "two words", "100%"} {
		files[name+".html"] = htmlPage("Odd name", "<p>The page called "+name+".</p>")
	}
	files["stub.html"] = `<!doctype html><title>Redirecting</title><meta http-equiv="refresh" content="0; url=guide/usage.html">`
	files["old.htm"] = htmlPage("Old ending", "<p>From the days of three letters.</p>")
	files["reference.html"] = htmlPage("Reference", links("old.htm"))
	files["latin.html"] = "<html><head><meta charset=iso-8859-1><title>Caf\xe9</title><body><p>Cr\xe8me br\xfbl\xe9e for everyone.</p>"
	files["data.json"] = `{"a": 1}`
	root := writeFiles(t, files)
	writeFile(t, filepath.Join(root, "..", "outside.html"), htmlPage("Outside", "<p>Beyond the root.</p>"))
	s := startCaddy(t, `http://localhost:{port} {
		webmcp
		header {
			-Server
			Strict-Transport-Security max-age=60
		}
		header /latin.html >Content-Type text/html
		redir /moved /guide/install.html 301
		redir /away https://other.example/elsewhere
		redir /ping /pong
		redir /pong /ping
		encode gzip
		root * {root}
		file_server
	}`, "root", root)
	s.waitReady()

	t.Run("every URL variant", func(t *testing.T) {
		for path, text := range map[string]string{
			"/guide/install.md": "tar xf", "/guide/install.html.md": "tar xf", "/index.md": "lights up", "/old.md": "three letters", "/old.htm.md": "three letters",
			"/guide/index.md": "from nothing", "/guide/index.html.md": "from nothing", "/guide.md": "from nothing",
			"/caf%C3%A9.md": "café", "/术语表.md": "术语表", "/two%20words.md": "two words", "/100%25.md": "100%", "/latin.md": "Crème brûlée",
		} {
			s.get(path).expect(t, 200, text, "---\ntitle: ", s.URL+"/llms.txt").expectHeader(t, "Content-Type", "text/markdown; charset=utf-8")
		}
		s.get("/guide/install.html").expectHeader(t, "Link", `</guide/install.md>; rel="alternate"`).expectHeader(t, "Link", `</llms.txt>; rel="describedby"`)
	})

	t.Run("negotiation", func(t *testing.T) {
		for accept, markdown := range map[string]bool{
			"text/markdown": true, "Text/Markdown; charset=utf-8, */*;q=0.1": true, "text/markdown, text/html": true,
			"text/html;q=0.5, text/markdown;q=0.9": true, "text/markdown, */*": true,
			"text/html, text/markdown;q=0": false, "*/*": false, "text/*": false, "text/html, text/markdown": false,
			"text/markdown;q=0.5, */*": false, "text/markdown;q=0": false,
		} {
			r := s.get("/guide/", "Accept: "+accept).expect(t, 200).expectHeader(t, "Vary", "Accept")
			if got := strings.HasPrefix(r.Header.Get("Content-Type"), "text/markdown"); got != markdown {
				t.Errorf("Accept: %s gives %s", accept, r.Header.Get("Content-Type"))
			} else if markdown {
				r.expectHeader(t, "Cache-Control", "private").expectHeader(t, "Content-Location", "/guide/index.md")
			}
		}
		s.get("/data.json", "Accept: text/markdown, */*").expect(t, 200, `{"a": 1}`)
	})

	t.Run("redirects", func(t *testing.T) {
		s.get("/moved.md").expect(t, 301).expectHeader(t, "Location", "/guide/install.md")
		s.get("/stub.md").expect(t, 302).expectHeader(t, "Location", "/guide/usage.md")
		s.get("/away.md").expect(t, 302).expectHeader(t, "Location", "https://other.example/elsewhere")
		s.call("get_page", `{"routePath": "/moved"}`).expect(t, 200, `"routePath":"/guide/install.html"`)
		s.call("get_page", `{"routePath": "/ping"}`).expect(t, 403, "in a circle")
	})

	t.Run("no way out", func(t *testing.T) {
		for _, path := range []string{
			"/../outside.md", "/guide/../../outside.md", "/%2e%2e/outside.md", "/..%2foutside.md", "//other.example/index.md",
			`/..%5Coutside.md`, "/guide/...md", "/nope.md", "/" + strings.Repeat("a", 4096) + ".md",
		} {
			if r := s.get(path); r.Status < 400 || strings.Contains(r.Body, "Beyond") {
				t.Errorf("%.40s gives %d %.100s", path, r.Status, r.Body)
			}
		}
	})

	t.Run("headers", func(t *testing.T) {
		for _, path := range []string{"/guide/install.md", "/llms.txt", "/llms-full.txt"} {
			plain := s.get(path).expectHeader(t, "Strict-Transport-Security", "max-age=60").expectHeader(t, "X-Content-Type-Options", "nosniff")
			if plain.Header.Get("Server") != "" || plain.Header.Get("Cache-Control") != "no-cache" {
				t.Errorf("%s: %v", path, plain.Header)
			}
			s.get(path, "If-None-Match: "+plain.Header.Get("ETag")).expect(t, 304).expectHeader(t, "Vary", "Accept-Encoding")
			s.request("HEAD", path, "").expect(t, 200).expectHeader(t, "ETag", plain.Header.Get("ETag"))
			for _, encoding := range []string{"gzip", "br", "zstd"} {
				r := s.get(path, "Accept-Encoding: "+encoding).expectHeader(t, "Content-Encoding", encoding)
				if body, err := coding.Decode([]byte(r.Body), encoding, 1<<20); err != nil || string(body) != plain.Body {
					t.Errorf("%s in %s differs: %v", path, encoding, err)
				}
			}
		}
		s.request("POST", "/guide/install.md", "").expect(t, 404)
	})

	t.Run("llms files", func(t *testing.T) {
		s.get("/llms.txt").expect(t, 200, "# Lantern\n", "[Install]("+s.URL+"/guide/install.html.md): Lantern is a single binary")
		full := s.get("/llms-full.txt").expect(t, 200, "tar xf", "paraffin").Body
		if strings.Index(full, "tar xf") > strings.Index(full, "paraffin") {
			t.Error("llms-full.txt is not in the sidebar's order")
		}
		s.get("/nowhere/llms.txt").expect(t, 404)
	})
}

func TestFallbackPageIsNoPage(t *testing.T) {
	t.Parallel()
	files := manual()
	files["reference.html"] = htmlPage("Reference", links("/gone", "deeper/"))
	root := writeFiles(t, files)
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nroot * {root}\ntry_files {path} {path}/ /index.html\nfile_server\n}", "root", root)
	s.waitReady()
	stored := len(cacheFiles(t, s, "pages"))
	s.get("/nope.md").expect(t, 404, "!Lantern")
	s.get("/guide/nope/index.md").expect(t, 404)
	s.call("get_page", `{"routePath": "/nope"}`).expect(t, 404)
	s.get("/index.md").expect(t, 200, "lights up")
	s.get("/guide/usage.md").expect(t, 200, "paraffin", "!<html")
	s.get("/llms.txt").expect(t, 200, "# Lantern", "!<html")
	s.get("/nope", "Accept: text/markdown").expect(t, 200, "<html")
	s.expectRoutes("/", "/guide/", "/guide/install.html", "/guide/usage.html", "/reference.html")
	if now := len(cacheFiles(t, s, "pages")); stored != 5 || now != 5 {
		t.Errorf("%d pages stored by the crawl and %d now, want 5", stored, now)
	}
}

func TestTheSitesOwnFilesWin(t *testing.T) {
	t.Parallel()
	u := startFiles(t, manual())
	const own = "---\nowner: docs team\n---\n\n# Install\n\nAs the author wrote it.\n"
	u.set("guide/install.md", own)
	u.set("llms.txt", "# The author's index\n")
	u.set("NOTES.md", "No page belongs to this file.")
	s := startProxy(t, u, "")
	s.waitReady()
	u.drain()

	for _, r := range []reply{s.get("/guide/install.md"), s.get("/guide/install.html.md"), s.get("/guide/install.html", "Accept: text/markdown")} {
		if r.expectHeader(t, "Content-Type", "text/markdown"); r.Body != own {
			t.Errorf("got %q", r.Body)
		}
	}
	s.get("/llms.txt").expect(t, 200, "The author's index")
	for _, r := range u.drain() {
		if (r.URL.Path == "/guide/install.md" || r.URL.Path == "/llms.txt") && r.Header.Get("If-None-Match") == "" {
			t.Errorf("%s did not go through the cache", r.URL)
		}
	}
	s.get("/NOTES.md").expect(t, 200, "No page belongs")
	s.get("/NOTES.md", "Range: bytes=0-1").expect(t, 206, "No", "!page")
	s.call("get_page", `{"routePath": "/guide/install"}`).expect(t, 200, `"markdown":"# Install\n\nAs the author`, `"frontmatter":{"owner":"docs team"}`, `"id":"linux"`)
	s.get("/llms-full.txt").expect(t, 200, "As the author wrote it", "paraffin", "!tar xf", "!docs team")

	u.set("guide/install.md", "# Revised\n")
	s.get("/guide/install.md").expect(t, 200, "Revised")
	u.set("guide/install.md", "")
	s.get("/guide/install.md").expect(t, 200, "tar xf")
}

func TestPagesUnderMarkdownNames(t *testing.T) {
	t.Parallel()
	u := startFiles(t, map[string]string{"index.html": htmlPage("Wiki", links("/setup.md"))})
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/setup.md" {
			_, _ = w.Write([]byte(htmlPage("Setup", "<p>Rendered from Markdown on each request.</p>")))
		}
		return r.URL.Path == "/setup.md"
	})
	s := startProxy(t, u, "")
	s.waitReady()
	s.get("/setup.md").expect(t, 200, "<h1>Setup", "bootstrap.")
	s.get("/setup.md.md").expect(t, 200, "# Setup")
	s.call("get_page", `{"routePath": "/setup.md"}`).expect(t, 200, "# Setup")
}

func TestARuleForOneURLVariantCoversTheOthers(t *testing.T) {
	t.Parallel()
	files := manual()
	files["secret.html"] = htmlPage("Zebra", "<p>Linked from nowhere.</p>")
	u := startFiles(t, files)
	u.set("secret", files["secret.html"]) // the upstream serves both URL variants
	for _, guarded := range []string{"/secret", "/secret.html"} {
		s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nbasic_auth "+guarded+" {\n{alice}\n}\nreverse_proxy {upstream}\n}",
			"alice", aliceAccount, "upstream", u.Address)
		s.get("/secret.md").expect(t, 401).expectHeader(t, "WWW-Authenticate", "Basic")
		s.get("/secret.md", aliceHeader).expect(t, 200, "Zebra")
	}
}

func TestAHostThatRefusesWhatItLacks(t *testing.T) {
	t.Parallel()
	files := manual()
	files["unlinked.html"] = htmlPage("Unlinked", "<p>No crawl finds this page.</p>")
	u := startFiles(t, files)
	u.handle(func(w http.ResponseWriter, r *http.Request) bool {
		missing := files[r.URL.Path[1:]] == "" && files[r.URL.Path[1:]+"index.html"] == ""
		if missing {
			w.WriteHeader(http.StatusForbidden)
		}
		return missing
	})
	s := startProxy(t, u, "")
	s.get("/unlinked.md").expect(t, 200, "No crawl")
	s.get("/nope.md").expect(t, 403)
	s.waitReady()
	s.get("/llms.txt").expect(t, 200, "Usage")
}

func TestAPageAtTwoURLsIsReadWhereItIsLinked(t *testing.T) {
	t.Parallel()
	root := writeFiles(t, map[string]string{
		"index.html":         htmlPage("Lantern", links("guide/")),
		"guide/index.html":   htmlPage("Guide", "<p>The guide begins here.</p>"+links("install.html")),
		"guide/install.html": htmlPage("Install", "<p>Unpack the tarball.</p>"),
	})
	s := startCaddy(t, "http://localhost:{port} {\nwebmcp\nroot * {root}\ntry_files {path} {path}/index.html\nfile_server\n}", "root", root)
	s.waitReady()
	s.get("/guide.md").expect(t, 200, s.URL+"/guide/install.html")
	s.call("navigate", `{"routePath": "/guide"}`).expect(t, 200, `{"routePath":"/guide/"`)
}
