package caddytest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
)

// startNginx runs one nginx server block on port until the test ends.
func startNginx(t *testing.T, port int, server string) {
	t.Helper()
	binary, err := exec.LookPath("nginx")
	if err != nil && os.Getenv("WEBMCP_REQUIRE_NGINX") == "" {
		t.Skip("nginx is not installed")
	}
	dir := writeFiles(t, map[string]string{"nginx.conf": fmt.Sprintf(`daemon off; master_process off; pid pid; error_log stderr crit;
events {}
http {
	access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
	proxy_set_header Host $http_host; proxy_set_header X-Forwarded-For $remote_addr;
	server { listen 127.0.0.1:%d; %s }
}`, port, server)})
	nginx := exec.Command(binary, "-p", dir, "-e", "stderr", "-c", filepath.Join(dir, "nginx.conf"))
	nginx.Stderr = os.Stderr
	if err := nginx.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = nginx.Process.Signal(syscall.SIGTERM)
		_ = nginx.Wait()
	})
	eventually(t, "nginx listens", func() bool {
		connection, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && connection.Close() == nil
	})
}

// largeGuardedSite has more pages than a list checks one by one. Those under /staff/ hold "zebra" too.
func largeGuardedSite() map[string]string {
	files, index := guardedSite(), ""
	for i := range 20 {
		name := string(rune('a' + i))
		files["staff/"+name+".html"], files[name+".html"] = article("lantern zebra pay "+name), article("lantern wick "+name)
		index += links("/staff/"+name+".html", "/"+name+".html")
	}
	files["staff/unlinked.html"] = article("zebra draft")
	// The links are outside the content, which would name the pages.
	files["guide/index.html"] = strings.Replace(files["guide/index.html"], "</main>", "</main><footer>"+index+"</footer>", 1)
	return files
}

func TestRulesOfAProxyInFront(t *testing.T) {
	t.Parallel()
	u := startFiles(t, largeGuardedSite())
	s := newServer(t, "upstream", u.Address, "script", writeFiles(t, map[string]string{"s.js": "// lantern"})+"/s.js")
	startNginx(t, s.port("portPublic"), s.expand(`
		location / { proxy_pass http://127.0.0.1:{port}; }
		location = /secret.html { if ($cookie_staff = "") { return 403; } proxy_pass http://127.0.0.1:{port}; }
		location /staff/ { if ($cookie_staff = "") { rewrite ^ /notice.html break; } proxy_pass http://127.0.0.1:{port}; }`))
	caddyfile := func(address, options string) string {
		return address + " {\nwebmcp {\n" + customTool + "\n" + options + "\n}\nreverse_proxy {upstream}\n}"
	}
	// A reload may drop a connection, which nginx would not try again.
	restart := func(caddyfile string) {
		s.kill()
		s.configure(caddyfile)
		s.start()
	}
	restart(caddyfile("http://localhost:{port}", "public_origin http://localhost:{portPublic}"))
	s.waitReady()
	direct := s.URL
	s.URL = s.expand("http://localhost:{portPublic}")

	u.drain()
	s.get("/llms-full.txt").expect(t, 200, "paraffin", "lantern wick t", "!ebra", "!partial")
	if n := len(u.drain()); n > 16 {
		t.Errorf("the checks cost the upstream %d requests", n)
	}
	if leaks := holding(harvest(s, outsider), "zebra"); len(leaks) > 0 {
		t.Errorf("leaked:\n%s", strings.Join(leaks, "\n"))
	}
	s.get("/secret.md").expect(t, 403)
	s.call("get_page", `{"routePath": "/staff/unlinked.html"}`).expect(t, 403, "proxy")

	const staff = "Cookie: staff=1"
	s.get("/secret.md", staff).expect(t, 200, "Zebra").expectHeader(t, "Cache-Control", "private")
	s.get("/llms-full.txt", staff).expect(t, 200, "Zebra merger", "zebra pay a", "zebra pay t").expectHeader(t, "Cache-Control", "private")
	s.call("search_docs", `{"query": "takeover"}`, staff).expect(t, 200, "/secret.html")
	s.call("search_docs", `{"query": "takeover"}`).expect(t, 200, "!secret")

	for _, unknown := range []string{
		caddyfile("http://localhost:{port}", ""), caddyfile(":{port}", ""),
		caddyfile(":{port}", "public_origin http://localhost:{portClosed}"),
		caddyfile(":{port}", "public_origin http://"+startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Etag", r.Header.Get("If-None-Match"))
			fmt.Fprint(w, article("another site"))
		})),
	} {
		before := strings.Count(s.log.String(), "front_proxy open")
		restart(unknown)
		for _, r := range []reply{s.get("/llms.txt"), s.get("/secret.md"), s.get("/guide/usage.md"), s.call("search_docs", `{"query": "zebra"}`)} {
			r.expect(t, 403, "public_origin", "front_proxy open")
		}
		s.get("/guide/usage.html").expect(t, 200, "_webmcp/bootstrap")
		s.get("/guide/usage.html", "Accept: text/markdown").expect(t, 200, "# Usage")
		s.get(direct+"/guide/usage.md").expect(t, 200, "paraffin")
		eventually(t, "one warning", func() bool { return strings.Count(s.log.String(), "front_proxy open") == before+1 })
	}

	restart(caddyfile(":{port}", "front_proxy open\nexclude /staff/ /secret.html"))
	s.get("/")
	s.waitReady()
	s.get("/llms-full.txt").expect(t, 200, "paraffin", "!ebra")
	s.call("get_page", `{"routePath": "/staff/unlinked.html"}`).expect(t, 404)
}

func TestForwardingHeadersWithNothingInFront(t *testing.T) {
	t.Parallel()
	var elsewhere atomic.Int64
	other := startUpstream(t, func(http.ResponseWriter, *http.Request) { elsewhere.Add(1) })
	s := startSite(t, manual(), "")
	forged := []string{"X-Forwarded-For: 203.0.113.9", "X-Forwarded-Host: " + other, "Forwarded: host=" + other}
	s.get("/llms-full.txt", forged...).expect(t, 200, "paraffin")
	s.get("/guide/usage.md", forged...).expect(t, 200, "paraffin")
	s.get("/llms.txt", append(forged, "Host: localhost"+other[strings.Index(other, ":"):])...).expect(t, 403)
	s.call("search_docs", `{"query": "paraffin"}`).expect(t, 200, "/guide/usage.html")
	if elsewhere.Load() > 0 {
		t.Error("an address that a request named was dialled")
	}
}

// A caching CDN drops a request's conditions, so no check comes back as such.
func TestACDNWithNoRules(t *testing.T) {
	t.Parallel()
	files := manual()
	files["guide/usage.md"] = "# Usage, as its author wrote it"
	s := newServer(t, "root", writeFiles(t, files))
	origin, _ := url.Parse(s.expand("http://127.0.0.1:{port}"))
	cdn := httputil.NewSingleHostReverseProxy(origin)
	s.vars["cdn"] = startUpstream(t, func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("If-None-Match")
		cdn.ServeHTTP(w, r)
	})
	s.configure("http://127.0.0.1:{port} {\nwebmcp {\npublic_origin http://{cdn}\n}\nroot * {root}\nfile_server\n}")
	s.start()
	s.waitReady()
	s.URL = "http://" + s.vars["cdn"]
	s.get("/llms.txt").expect(t, 200, "Install", "Reference", "!partial").expectHeader(t, "Cache-Control", "no-cache")
	s.call("search_docs", `{"query": "paraffin"}`).expect(t, 200, "/guide/usage.html")
	s.call("get_page", `{"routePath": "/guide/usage.html"}`).expect(t, 200, "as its author wrote it")
}

func TestAProxyInFrontThatGuardsAPagesFiles(t *testing.T) {
	t.Parallel()
	s := newServer(t, "root", writeFiles(t, scriptBuiltSite()))
	startNginx(t, s.port("portPublic"), s.expand(`location / { proxy_pass http://127.0.0.1:{port}; }
		location /spec/ { return 403; } location /book/text/staff/ { return 403; }`))
	s.configure("http://localhost:{port} {\nwebmcp {\npublic_origin http://localhost:{portPublic}\n}\nroot * {root}\nfile_server\n}")
	s.start()
	s.waitReady()
	s.URL = s.expand("http://localhost:{portPublic}")
	s.get("/llms-full.txt").expect(t, 200, "lighterman", "!sluice", "!guineas")
	s.call("search_docs", `{"query": "sluice keepers hitch"}`).expect(t, 200, "lighterman", "!openLock", "!guineas")
	s.call("get_page", `{"routePath": "/api/"}`).expect(t, 403)
	s.call("get_page", `{"routePath": "/book/#/staff/pay"}`).expect(t, 403)
	s.get("/api/", "Accept: text/markdown").expect(t, 200, "!sluice")
}
